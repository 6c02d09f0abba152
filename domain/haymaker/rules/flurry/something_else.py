"""Something else, for which the GM may call for a check."""

from haymaker.kernel.improvising.something_else import RULE, await_ruling
from haymaker.kernel.procedures import Procedure
from haymaker.kernel.state import FighterId
from haymaker.rules.flurry.checks import plain_check
from haymaker.rules.flurry.state import look


def something_else(fighter: FighterId, attempt: str | None) -> Procedure[bool]:
    """Return whether the action is spent. In version 1 it is, and play does not wait."""
    if (yield from look()).rules_version == 1:
        return True
    checks = {"bod": "a check"}
    return (
        yield from await_ruling(
            fighter, attempt, lambda _: checks, lambda _: plain_check(fighter, RULE.id)
        )
    )
