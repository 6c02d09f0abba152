"""The events that only Flurry has."""

from typing import ClassVar

from haymaker.kernel.events import Names, PlayEvent
from haymaker.rules.flurry.state import FlurryState


class InitiativeTaken(PlayEvent, frozen=True, tag="initiative_taken"):
    private: ClassVar = ("total",)

    fighter: str
    place: int
    """How many of those who have rolled so far go before them."""
    total: int | None = None

    def apply(self, state: FlurryState) -> FlurryState:
        return _with_total(state, self.fighter, self.total).joined_at(self.fighter, self.place)

    def narrate(self, name: Names) -> str:
        if self.place == 0:
            return f"{name(self.fighter)} is first in the turn order so far."
        others = "one other" if self.place == 1 else f"{self.place} others"
        return f"{name(self.fighter)} comes after {others} in the turn order so far."


class InitiativeChanged(InitiativeTaken, frozen=True, tag="initiative_changed"):
    """The sheet's `initiative` was edited, and their total and place follow it."""

    def apply(self, state: FlurryState) -> FlurryState:
        order = [each for each in state.order if each != self.fighter]
        order.insert(self.place, self.fighter)
        return _with_total(state, self.fighter, self.total).reordered(tuple(order))

    def narrate(self, name: Names) -> str:
        return f"{name(self.fighter)} is now number {self.place + 1} in the turn order."


def _with_total(state: FlurryState, fighter: str, total: int | None) -> FlurryState:
    sheet = state.fighters[fighter].known_sheet
    return state.altering(fighter, initiative=total, initiative_bonus=sheet and sheet.initiative)


class TurnBegan(PlayEvent, frozen=True, tag="turn_began"):
    restart_point: ClassVar = True

    fighter: str
    round: int

    def apply(self, state: FlurryState) -> FlurryState:
        if not state.fighters[self.fighter].reaction:
            state = state.altering(self.fighter, reaction=True)
        return state.turn_of(self.fighter, self.round)

    def narrate(self, name: Names) -> str:
        return f"Round {self.round}: it is {name(self.fighter)}'s turn."


class ReactionSpent(PlayEvent, frozen=True, tag="reaction_spent"):
    fighter: str

    def apply(self, state: FlurryState) -> FlurryState:
        return state.altering(self.fighter, reaction=False)

    def narrate(self, name: Names) -> str:
        return f"{name(self.fighter)} spends their reaction."
