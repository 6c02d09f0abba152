"""Finds what the odds know of a fight's rules."""

from haymaker.kernel.ruleset import RuleSet
from haymaker.kernel.study import Study

STUDIES: dict[str, type[Study]] = {}
"""The older way to give a rule set a `study`: by its name, for all of its versions."""


def study_of(rules: RuleSet) -> Study:
    return STUDIES.get(rules.name, rules.study)(rules)
