"""What the odds know of Flurry."""

from functools import partial
from typing import ClassVar

from haymaker.kernel.refusals import invalid
from haymaker.kernel.study import Attempt, Study
from haymaker.rules.flurry.checks import Outcome
from haymaker.rules.flurry.state import FlurryState
from haymaker.rules.flurry.turn import ACTIONS, turn_options

_NEEDS = {"grab": "a free hand", "shove": "a free hex behind the defender"}


class FlurryStudy(Study):
    actions: ClassVar = ("flurry", "grab", "shove", "trip")
    outcomes: ClassVar = tuple(map(str, Outcome))

    def between(self, state: FlurryState, attacker: str, foe: str, action: str) -> Attempt:
        offered = turn_options(state, attacker, may_move=False, may_act=True)
        if all(option.action != action for option in offered):
            raise invalid("action", f"{action} needs {_NEEDS[action]}")
        return partial(ACTIONS[action], attacker, foe)
