"""The registry of rule sets: those that are built in, and those that pip has installed."""

from functools import cache

from haymaker.kernel.entry_points import load
from haymaker.kernel.parsing import nearest
from haymaker.kernel.refusals import invalid
from haymaker.kernel.ruleset import RuleSet
from haymaker.rules.aftermath import Aftermath, AftermathV2
from haymaker.rules.flurry import Flurry, FlurryV2
from haymaker.rules.freeform import Freeform

RULESETS: list[RuleSet] = [
    Flurry(),
    Aftermath(),
    FlurryV2(),
    AftermathV2(),
    Freeform(),
]
"""Every version that was ever released stays here, so that its fights can go on and be audited."""


def every() -> list[RuleSet]:
    """List every version of every rule set."""
    return [*RULESETS, *_installed()]


def current() -> dict[str, RuleSet]:
    """Give the newest version of each rule set, by name."""
    return {rules.name: rules for rules in sorted(every(), key=lambda rules: rules.version)}


def named(name: str) -> RuleSet:
    known = current()
    if name not in known:
        raise invalid("ruleset", f"{name!r} is not one of {', '.join(known)}{nearest(name, known)}")
    return known[name]


def exact(name: str, version: int) -> RuleSet | None:
    return next((r for r in every() if (r.name, r.version) == (name, version)), None)


@cache
def _installed() -> list[RuleSet]:
    """Load them on first use, so that one of them can import this package."""
    return load(RULESETS)
