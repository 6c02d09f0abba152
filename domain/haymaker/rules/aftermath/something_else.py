"""Something else, for which the GM may call for a saving throw."""

from haymaker.kernel.improvising.something_else import RULE, await_ruling
from haymaker.kernel.procedures import Procedure
from haymaker.kernel.state import FighterId
from haymaker.rules.aftermath.checks import Result, saving_throw
from haymaker.rules.aftermath.sheet import ATTRIBUTES
from haymaker.rules.aftermath.state import look

SAVING_THROWS = {attribute: f"an AST on {attribute.upper()}" for attribute in ATTRIBUTES}


def something_else(fighter: FighterId, attempt: str | None) -> Procedure[bool]:
    """Have the GM rule as it is declared, and return whether it takes an Action."""

    def roll(attribute: str) -> Procedure[Result | None]:
        return saving_throw(fighter, attribute, RULE.id, RULE.id)

    if (yield from look()).rules_version == 1:
        return True
    return (yield from await_ruling(fighter, attempt, lambda _: SAVING_THROWS, roll))
