"""Loads the rule sets that other packages offer through an entry point."""

import logging
import re
from collections.abc import Iterator, Sequence
from importlib.metadata import entry_points

import msgspec

from haymaker.kernel.parsing import adapter
from haymaker.kernel.plaintext import printable
from haymaker.kernel.ruleset import RuleSet

GROUP = "haymaker.rulesets"

_REQUIRED = ("title", "wound_kinds", "grants", "actions", "conditions", "prompts", "rulebook")

log = logging.getLogger("haymaker")


def load(built_in: Sequence[RuleSet]) -> list[RuleSet]:
    """Load each that can be. One that cannot is named in a warning, and stops nothing else."""
    loaded: list[RuleSet] = []
    for entry in sorted(entry_points(group=GROUP), key=lambda each: (each.name, each.value)):
        try:
            offered = list(_instances(entry.load()))
            for number, rules in enumerate(offered):
                _check(rules, built_in, [*loaded, *offered[:number]])
        except (Exception, SystemExit) as error:
            why = printable(f"{entry.name} ({entry.value}) was not loaded: {error!r}")
            log.warning("The rule set %s", why)
        else:
            loaded += offered
    return loaded


def _instances(offered: object) -> Iterator[RuleSet]:
    """Yield the rule sets of an entry point, which names one, its class, or a list of versions."""
    for each in offered if isinstance(offered, list | tuple) else [offered]:
        rules = each() if isinstance(each, type) else each
        if not isinstance(rules, RuleSet):
            raise TypeError(f"{rules!r} is not a RuleSet")
        yield rules


def _check(rules: RuleSet, built_in: Sequence[RuleSet], others: Sequence[RuleSet]) -> None:
    """Try now whatever would otherwise break a route that all rule sets share."""
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", rules.name):
        raise ValueError("its name should be lower-case letters, digits and underscores")
    if type(rules.version) is not int or rules.version < 1:
        raise ValueError("its version should be a whole number from 1")
    if any(rules.name == each.name for each in built_in) or any(
        (rules.name, rules.version) == (each.name, each.version) for each in others
    ):
        raise ValueError(f"the name {rules.name} is taken")
    for attribute in _REQUIRED:
        getattr(rules, attribute)
    state = rules.state_type
    msgspec.json.schema_components([state, *rules.codec.kinds.values()])
    forms: tuple[type, ...] = (state.sheet_type, state.options_type)
    for form in forms:
        adapter(form).json_schema()
