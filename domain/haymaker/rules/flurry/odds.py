"""What the odds know of Flurry."""

from functools import partial
from typing import ClassVar

from haymaker.kernel.prompts import choice
from haymaker.kernel.refusals import invalid
from haymaker.kernel.study import Attempt, Study
from haymaker.rules.flurry.checks import Outcome
from haymaker.rules.flurry.events import InitiativeTaken
from haymaker.rules.flurry.offers import Left, turn_options
from haymaker.rules.flurry.state import FlurryState
from haymaker.rules.flurry.turn import act

_NEEDS = {
    "flurry": "hands",
    "grab": "a free hand",
    "shove": "a free hex behind the defender",
    "strike": "a ready weapon that has no range",
    "shoot": "a ready weapon that has a range",
    "disarm": "a defender who holds something",
}


class FlurryStudy(Study):
    actions: ClassVar[tuple[str, ...]] = ("flurry", "grab", "shove", "trip")
    outcomes: ClassVar = tuple(map(str, Outcome))
    next_business: ClassVar = (InitiativeTaken,)

    def apart(self, action: str) -> int:
        return 2 if action == "shoot" else 1

    def between(self, state: FlurryState, attacker: str, foe: str, action: str) -> Attempt:
        for option in turn_options(state, attacker, Left(may_move=False)):
            if option.action == action:
                return partial(act, attacker, choice(option))
        raise invalid("action", f"{action} needs {_NEEDS.get(action, 'a foe')}, within its reach")
