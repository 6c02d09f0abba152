"""Turns in an order that initiative sets and the GM may change, for the rule sets that have one."""

from typing import Any, Self

from msgspec.structs import replace

from haymaker.kernel.events import Names, Ruling
from haymaker.kernel.refusals import Code, Refusal, invalid
from haymaker.kernel.state import FighterId, State


class OrderedState(State, frozen=True, kw_only=True):
    order: tuple[FighterId, ...] = ()
    """Those who are out keep their place, so that nobody is skipped or goes twice."""
    turn: FighterId | None = None
    to_come: tuple[FighterId, ...] | None = None
    """Who has yet to go in a round whose order has changed. Otherwise all after `turn` have."""

    def still_to_come(self) -> tuple[FighterId, ...]:
        if self.to_come is not None:
            return self.to_come
        return self.order if self.turn is None else self.order[self.order.index(self.turn) + 1 :]

    def round_of_next_turn(self, fighter: FighterId) -> int:
        this_round = self.turn is not None and fighter in self.still_to_come()
        return self.round if this_round else self.round + 1

    def reordered(self, order: tuple[FighterId, ...]) -> Self:
        """Change the order.

        Those who have gone in this round have still gone, and the rest go in the new order.
        """
        if self.turn is None:
            return replace(self, order=order)
        waiting = {*self.still_to_come(), *(set(order) - set(self.order))}
        return replace(self, order=order, to_come=tuple([f for f in order if f in waiting]))

    def joined_at(self, fighter: FighterId, place: int) -> Self:
        """Put a latecomer in the order. They first go when their place next comes up."""
        order = (*self.order[:place], fighter, *self.order[place:])
        if self.to_come is None or self.turn is None or place <= self.order.index(self.turn):
            return replace(self, order=order)
        return self.reordered(order)

    def turn_of(self, fighter: FighterId, round_number: int) -> Self:
        to_come = None
        if self.to_come and fighter in self.to_come and round_number == self.round:
            to_come = self.to_come[self.to_come.index(fighter) + 1 :]
        return replace(self, turn=fighter, round=round_number, to_come=to_come)


class OrderSet(Ruling, frozen=True, tag="order_set"):
    order: tuple[FighterId, ...]

    def apply(self, state: Any) -> State:
        ordered: OrderedState = state
        return ordered.reordered((*self.order, *[f for f in ordered.order if f not in self.order]))

    def deed(self, name: Names) -> str:
        return f"sets the turn order to {', '.join(name(each) for each in self.order)}"


def check_order(state: Any, ruling: OrderSet) -> None:
    if state.status == "finished":
        raise Refusal(Code.NOT_NOW, "The fight is over; rewind it to play on")
    for fighter in state.fighters.values():
        times = ruling.order.count(fighter.id)
        if times > 1 or not (times or fighter.out):
            problem = "twice" if times else "nowhere"
            raise invalid(
                "order", f"should list each fighter once, but has {fighter.name} {problem}"
            )
