"""The rule sets. Adding one takes a folder beside these and a line in `RULESETS`."""

from haymaker.kernel.parsing import nearest
from haymaker.kernel.refusals import invalid
from haymaker.kernel.ruleset import RuleSet
from haymaker.rules.aftermath import Aftermath, AftermathV2
from haymaker.rules.flurry import Flurry, FlurryV2

RULESETS: list[RuleSet] = [
    Flurry(),
    Aftermath(),
    FlurryV2(),
    AftermathV2(),
]
"""Every version that was ever released stays here, so that its fights can go on and be audited."""


def current() -> dict[str, RuleSet]:
    """The newest version of each rule set, by name."""
    return {rules.name: rules for rules in sorted(RULESETS, key=lambda rules: rules.version)}


def named(name: str) -> RuleSet:
    known = current()
    if name not in known:
        raise invalid("ruleset", f"{name!r} is not one of {', '.join(known)}{nearest(name, known)}")
    return known[name]


def exact(name: str, version: int) -> RuleSet | None:
    return next((r for r in RULESETS if (r.name, r.version) == (name, version)), None)
