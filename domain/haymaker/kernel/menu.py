"""A prompt as a sensible bot reads it, with the judgements that suit any rule set."""

from collections.abc import Callable
from typing import Any

from haymaker.kernel.board import distance
from haymaker.kernel.prompts import Option, Prompt
from haymaker.kernel.state import Fighter, State

_QUARTERS_LEFT = {"unhurt": 4, "hurt": 3, "badly_hurt": 1, "spent": 0}


class Menu:
    """The options that need nothing more in the answer, less any that are aimed at an ally."""

    def __init__(self, state: State, prompt: Prompt) -> None:
        self.kind = prompt.kind
        self.fighter = prompt.fighter or ""
        self._fighters = state.fighters
        self._offered = prompt.options
        self.options = [o for o in prompt.options if o.needs is None and not self._at_ally(o)]

    @property
    def default(self) -> Option:
        return (self.options or self._offered)[0]

    def first(self, *actions: str) -> Option | None:
        """Return the earliest of these actions that is on offer."""
        for action in actions:
            for option in self.options:
                if option.action == action:
                    return option
        return None

    def with_a_hex(self, action: str) -> Option | None:
        """Find an option that needs a hex. Tactics give it back with that hex as its `place`."""
        return next((o for o in self._offered if o.action == action and o.needs), None)

    def at_weakest(self, action: str) -> Option | None:
        """Aim the action at the foe who is nearest to dropping."""
        return self._aimed(action, self.health_of)

    def at_nearest(self, action: str) -> Option | None:
        here = self._fighters[self.fighter].at
        return self._aimed(action, lambda foe: (distance(here, foe.at), self.health_of(foe)))

    def health_of(self, fighter: Fighter) -> int:
        """Return a fighter's health. A hidden one is taken to have begun as hardy as the bot."""
        if fighter.health is not None:
            return fighter.health
        return (self._fighters[self.fighter].max_health or 0) * _QUARTERS_LEFT[fighter.shape] // 4

    def _aimed(self, action: str, rank: Callable[[Fighter], Any]) -> Option | None:
        aimed = [each for each in self.options if each.action == action and each.target]
        return min(aimed, key=lambda each: rank(self._fighters[each.target or ""]), default=None)

    def _at_ally(self, option: Option) -> bool:
        # Only a choice of target names it in the id. Escaping an ally's hold is no attack.
        if option.target is None or option.id == option.action:
            return False
        return self._fighters[option.target].side == self._fighters[self.fighter].side
