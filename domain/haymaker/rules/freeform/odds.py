"""What the odds know of Freeform."""

from functools import partial
from typing import Any, ClassVar

from haymaker.kernel.procedures import Ask
from haymaker.kernel.refusals import invalid
from haymaker.kernel.rolls import Roll
from haymaker.kernel.study import Attempt, Study
from haymaker.rules.freeform.attack import ADJUST, attack
from haymaker.rules.freeform.state import FreeformState, PlaceTaken


class FreeformStudy(Study):
    actions: ClassVar = ("attack",)
    outcomes: ClassVar = ("hit", "miss")
    next_business: ClassVar = (PlaceTaken,)

    def begins_afresh(self, ask: Ask) -> bool:
        """The GM is taken to let all of the damage count."""
        return ask.kind != ADJUST and super().begins_afresh(ask)

    def succeeds(self, roll: Roll[Any], total: int) -> bool | None:
        return None if roll.needed is None else bool(roll.read(total) == "hit")

    def between(self, state: FreeformState, attacker: str, foe: str, action: str) -> Attempt:
        for each in state.fighters[attacker].sheet.attacks:
            if state.usable(attacker, foe, each.name):
                return partial(attack, attacker, foe, each.name)
        raise invalid("action", "attack needs a sheet with an attack that reaches")
