"""What all events share."""

from collections.abc import Container, Mapping
from typing import Any, ClassVar, NamedTuple, Self

from msgspec import Struct
from msgspec.structs import replace

from haymaker.kernel.board import Hex, show
from haymaker.kernel.events.wording import PLAIN, Wording, title, words
from haymaker.kernel.state import State
from haymaker.kernel.table import BOT, GM, HOST, SERVER, Table

__all__ = [
    "AttackMade",
    "Event",
    "Names",
    "PlacedEvent",
    "PlayEvent",
    "TableEvent",
    "because",
    "located",
    "title",
    "words",
]

_TITLES = {GM: "The GM", BOT: "A bot", HOST: "The host", SERVER: "The server"}


class Names(NamedTuple):
    """What narration calls people, and how it words what happens to them."""

    fighters: Mapping[str, str]
    seats: Mapping[str, str]
    wording: Wording = PLAIN
    """The rule set's own."""
    run_by_gm: Container[str] = ()
    """The fighters for whom it goes without saying that the GM answers."""

    def __call__(self, fighter: str | None, /) -> str:
        return "The GM" if fighter is None else self.fighters.get(fighter, fighter)

    def seat(self, seat: str | None) -> str:
        seat = seat or SERVER
        return _TITLES.get(seat) or self.seats.get(seat, seat)


class AttackMade(NamedTuple):
    fighter: str
    target: str
    hit: bool


class Event(Struct, frozen=True, kw_only=True, omit_defaults=True, tag_field="type"):
    private: ClassVar[tuple[str, ...]] = ()
    """Fields to seal when a fighter concerned is hidden. Each must default to None."""
    prose: ClassVar[tuple[str, ...]] = ()
    """Fields that only word what happened. Audit and resuming let them differ."""
    names_its_maker: ClassVar[bool] = False
    """It has `by` even when it is not the first event of its command."""

    at: int = 0
    by: str | None = None
    command: str | None = None
    seal: bytes | None = None
    sealed_for: tuple[str, ...] = ()

    @classmethod
    def wire_name(cls) -> str:
        return cls.__struct_config__.tag  # type: ignore[return-value]

    def concerns(self) -> tuple[str, ...]:
        """Name the fighters whose secrets the private fields are.

        Those fields may change no other fighter's state.
        """
        fighter = getattr(self, "fighter", None)
        return () if fighter is None else (fighter,)

    def readers(self, hidden: Container[str]) -> tuple[str, ...]:
        """Return what its private fields must be sealed for. With nothing, they are public."""
        return tuple([each for each in self.concerns() if each in hidden]) if hidden else ()

    def bare(self) -> Self:
        """Return the event without its time, author, command and seal."""
        return replace(self, at=0, by=None, command=None, seal=None, sealed_for=())

    def placed(self, state: State) -> Self:
        """Put any hex that it names into words, from the state before it."""
        return self

    def narrate(self, name: Names) -> str:
        raise NotImplementedError


class PlayEvent(Event, frozen=True):
    """Something that a rewind can void."""

    restart_point: ClassVar[bool] = False
    """After this no procedure holds anything, so the rules start afresh from the state."""

    def apply(self, state: Any) -> State:
        """Apply what is recorded, sealed or not. Never roll, and never read a rule."""
        unchanged: State = state
        return unchanged

    def as_attack(self) -> AttackMade | None:
        """Return the attack that this event settles, if it settles one."""
        return None


class PlacedEvent(PlayEvent, frozen=True, kw_only=True):
    prose: ClassVar[tuple[str, ...]] = ("place",)

    place: str | None = None
    """Its hex in words, such as "behind the bar"."""


class TableEvent(Event, frozen=True):
    """Something that stands whatever is rewound."""

    def enter(self, table: Table, seq: int) -> Table:
        return table


def located(where: Hex, place: str | None) -> str:
    return f"{show(where)} ({place})" if place else show(where)


def because(reason: str | None) -> str:
    return f": {reason}" if reason else "."
