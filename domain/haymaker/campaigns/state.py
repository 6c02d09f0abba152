"""Holds a campaign as its log leaves it."""

from copy import copy
from typing import Any, Literal, Self

from msgspec import Struct, field

from haymaker.kernel.parsing import nearest
from haymaker.kernel.records import EMPTY, Head
from haymaker.kernel.refusals import Code, Refusal
from haymaker.kernel.state import Effect, Shape
from haymaker.kernel.table import Control


class Character(Struct, frozen=True, kw_only=True):
    id: str
    name: str
    side: str
    control: Control
    hidden: bool
    sheet: dict[str, Any]
    derived: dict[str, int]
    health: int
    max_health: int
    wounds: dict[str, int]
    shape: Shape
    conditions: tuple[str, ...]
    effects: tuple[Effect, ...]
    out: str | None
    """The condition that would keep them out of a fight."""


class Tie(Struct, frozen=True):
    """A character's latest fight, whose results reach them until anything else changes them."""

    fight: str
    before: Character
    """As they went in."""


class Resting(Struct, frozen=True):
    """Tracks a rest that nothing has broken yet."""

    minutes: int
    wounds: dict[str, int]
    """The wounds that the character had when the rest began."""


class Outing(Struct, frozen=True, kw_only=True):
    """Holds what the campaign knows of one of its fights."""

    id: str
    title: str
    party: tuple[str, ...]
    began: int
    status: Literal["open", "finished"] = "open"
    deleted: bool = False
    winner: str | None = None
    head: int = 0
    """The number of the fight's last event when this was last changed."""
    passed_over: tuple[str, ...] = ()
    """Those who had moved on when it was rewound, or ended otherwise."""


class Campaign(Struct, kw_only=True):
    """Holds a log's fold. Applying an event changes it, so `copy` it first if it is shared."""

    id: str = ""
    ruleset: str = ""
    title: str = ""
    created: int = 0
    updated: int = 0
    head: Head = EMPTY
    size: int = 0
    """The bytes in its events."""
    previous: str | None = None
    next: str | None = None
    characters: dict[str, Character] = field(default_factory=dict)
    retired: set[str] = field(default_factory=set)
    seats: dict[str, str] = field(default_factory=dict)
    """The name of each seat that has ever had a character."""
    fights: dict[str, Outing] = field(default_factory=dict)
    ties: dict[str, Tie] = field(default_factory=dict)
    resting: dict[str, Resting] = field(default_factory=dict)
    commands: set[str] = field(default_factory=set)

    def copy(self) -> Self:
        return type(self)(**{name: copy(getattr(self, name)) for name in self.__struct_fields__})

    @property
    def active(self) -> list[Character]:
        return [each for each in self.characters.values() if each.id not in self.retired]

    def find(self, character: str, where: str | None = None) -> Character:
        """Find a character whom a request names: in the field `where`, or else in its path."""
        if character not in self.characters:
            hint = nearest(character[:80], self.characters)
            message = f"{character[:80]!r} is not a character in this campaign{hint}"
            raise Refusal(Code.INVALID if where else Code.NOT_FOUND, message, where)
        return self.characters[character]

    def fight_of(self, character: str) -> Outing | None:
        """Return the fight that a character is in now."""
        tie = self.ties.get(character)
        outing = self.fights[tie.fight] if tie else None
        return outing if outing and outing.status == "open" and not outing.deleted else None

    def tied_to(self, outing: Outing) -> list[str]:
        """List those of a fight's party whom its results still reach."""
        return [c for c in outing.party if c in self.ties and self.ties[c].fight == outing.id]

    def put(self, character: Character) -> None:
        self.characters[character.id] = character
        if seat := character.control.seat:
            self.seats[seat] = character.name if seat == character.id else seat

    def move_on(self, character: str) -> None:
        """Free a character from their latest fight, and break their rest."""
        self.ties.pop(character, None)
        self.resting.pop(character, None)
