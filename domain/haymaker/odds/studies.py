"""The rule sets that the odds know more of than the kernel tells."""

from collections.abc import Mapping

from haymaker.kernel.ruleset import RuleSet
from haymaker.odds.aftermath import AftermathStudy
from haymaker.odds.flurry import FlurryStudy
from haymaker.odds.study import Study

STUDIES: Mapping[str, type[Study]] = {"flurry": FlurryStudy, "aftermath": AftermathStudy}


def study_of(rules: RuleSet) -> Study:
    return STUDIES.get(rules.name, Study)(rules)
