"""Turns a log into lines of narration."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from haymaker.kernel import events
from haymaker.kernel.codec import Logged
from haymaker.kernel.fight import Fight
from haymaker.log.memory import MemoryLog
from haymaker.projections.summary import voided_in

_BOOKKEEPING = (
    events.WitnessEnlisted, events.WitnessLeft, events.DrawOpened, events.SecretRevealed,
    events.DrawRevealed, events.DiceAnchored, events.SeatOpened, events.ControlGiven,
    events.LinkIssued, events.LinkRevoked, events.PromptOpened, events.PromptWithdrawn,
    events.WitnessReturned, events.SecretDiceCommitted,
)  # fmt: skip
_EPOCH = datetime(1970, 1, 1)


class Line(NamedTuple):
    logged: Logged
    fight: Fight
    """The fight after the event. It and `names` change with the next line."""
    names: events.Names
    voided: bool

    @property
    def text(self) -> str:
        """Return the line unescaped, with names and chat as they were typed."""
        return self.logged.event.narrate(self.names)

    @property
    def bookkeeping(self) -> bool:
        """Return whether the line matters only to an audit, and not to the story."""
        event = self.logged.event
        if isinstance(event, events.FreeRollCalled):
            return event.roll.part
        return isinstance(event, _BOOKKEEPING)


def story(log: MemoryLog) -> Iterator[Line]:
    voided = voided_in(log.latest())
    fighters: dict[str, str] = {}
    seats: dict[str, str] = {}
    run_by_gm: set[str] = set()
    names = events.Names(fighters, seats, log.rules.wording, run_by_gm)
    # A fighter is mentioned a little before joining, so everyone starts with their first name.
    for logged in reversed(log.logged):
        if isinstance(logged.event, events.FighterJoined):
            fighters[logged.event.fighter] = logged.event.name
    for logged, fight in log.moments():
        event = logged.event
        if isinstance(event, events.SeatOpened):
            seats[event.seat] = event.name
        elif isinstance(event, events.ControlGiven):
            (run_by_gm.add if event.control.by == "gm" else run_by_gm.discard)(event.fighter)
        elif isinstance(event, events.FighterJoined | events.SheetEdited | events.Rewound):
            fighters.update({each.id: each.name for each in fight.state.fighters.values()})
        yield Line(logged, fight, names, voided(fight.seq, event))


def utc(milliseconds: int) -> str:
    """Format a time like `2026-03-01 19:30:05`. One that no calendar holds stays a number."""
    try:
        return (_EPOCH + timedelta(milliseconds=milliseconds)).isoformat(" ", "seconds")
    except OverflowError:
        return str(milliseconds)
