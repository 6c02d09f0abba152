"""The events that only Flurry has."""

from typing import ClassVar

from msgspec.structs import replace

from haymaker.kernel.events import Names, PlayEvent
from haymaker.rules.flurry.state import FlurryState


class InitiativeTaken(PlayEvent, frozen=True, tag="initiative_taken"):
    private: ClassVar = ("total",)

    fighter: str
    place: int
    """How many of those who have rolled so far go before them."""
    total: int | None = None

    def apply(self, state: FlurryState) -> FlurryState:
        order = (*state.order[: self.place], self.fighter, *state.order[self.place :])
        return replace(state.altering(self.fighter, initiative=self.total), order=order)

    def narrate(self, name: Names) -> str:
        if self.place == 0:
            return f"{name(self.fighter)} is first in the turn order so far."
        others = "one other" if self.place == 1 else f"{self.place} others"
        return f"{name(self.fighter)} comes after {others} in the turn order so far."


class TurnBegan(PlayEvent, frozen=True, tag="turn_began"):
    restart_point: ClassVar = True

    fighter: str
    round: int

    def apply(self, state: FlurryState) -> FlurryState:
        if not state.fighters[self.fighter].reaction:
            state = state.altering(self.fighter, reaction=True)
        return replace(state, turn=self.fighter, round=self.round)

    def narrate(self, name: Names) -> str:
        return f"Round {self.round}: it is {name(self.fighter)}'s turn."


class ReactionSpent(PlayEvent, frozen=True, tag="reaction_spent"):
    fighter: str

    def apply(self, state: FlurryState) -> FlurryState:
        return state.altering(self.fighter, reaction=False)

    def narrate(self, name: Names) -> str:
        return f"{name(self.fighter)} spends their reaction."
