"""What people fill in: a fighter's sheet and a fight's options. Each rule set extends both.

These are plain dataclasses so that their ranges are checked once, on the way in. Reading an old
log never checks them again.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Literal, Self

import msgspec
from pydantic import Field, StrictBool, StrictInt

from haymaker.kernel.ground.hexes import CENTRE, distance, show
from haymaker.kernel.ground.terrain import BARE, Feature, Layout, check_terrain
from haymaker.kernel.parsing import NO_UNKNOWN_KEYS, HexField, parse, titled, within
from haymaker.kernel.refusals import Refusal, invalid

HANDS = 2
YEAR_IN_SECONDS = 366 * 24 * 3600


@dataclass(frozen=True, slots=True)
class Form:
    __pydantic_config__ = NO_UNKNOWN_KEYS

    @classmethod
    def read(cls, data: object, where: str) -> Self:
        form = parse(cls, data, where)
        try:
            form.check(where)
            form.check_given(data if isinstance(data, dict) else (), None, where)
        except Refusal as refusal:
            raise titled(refusal, cls, where) from None
        return form

    def amended(self, changes: Mapping[str, Any], where: str) -> Self:
        form = self.read({**self.written(), **changes}, where)
        form.check_given(changes, self, where)
        return form

    def check(self, where: str) -> None:
        """Refuse what is wrong only in combination."""

    def check_given(self, keys: Collection[str], before: Self | None, where: str) -> None:
        """Refuse a field that was given without another that must come with it."""

    @classmethod
    def unknown_key(cls, written: Mapping[str, Any] | None) -> str | None:
        """Find a key of a stored form that this release has no field for."""
        return next((key for key in written or () if key not in cls.__dataclass_fields__), None)

    def written(self) -> dict[str, Any]:
        written: dict[str, Any] = msgspec.msgpack.decode(msgspec.msgpack.encode(self))
        return written


@dataclass(frozen=True)
class Sheet(Form):
    """A sheet never changes, so a figure that the rules read often can be a `cached_property`."""

    @property
    def max_health(self) -> int:
        raise NotImplementedError

    def derived(self) -> dict[str, int]:
        """Give the figures that the rules work out from the sheet, for display."""
        return {}

    def named_numbers(self) -> Mapping[str, int]:
        """Give the numbers that a free roll for this fighter may use by name."""
        return {}

    def carried(self, wounds: dict[str, int]) -> dict[str, int]:
        """Give the wounds that count, of those that were dealt."""
        return wounds

    def health_with(self, wounds: Mapping[str, int]) -> int:
        return max(0, self.max_health - sum(wounds.values()))

    # A sheet with no `weapons` answers these as below. `kernel.arms.sheets` has the other answers.

    @property
    def arms(self) -> tuple[Any, ...]:
        """The weapons that they carry."""
        return ()

    @property
    def weapon_names(self) -> list[str]:
        """What an option's `weapon` may be, for a plan to name."""
        return [each.name for each in self.arms]

    @property
    def in_hand(self) -> tuple[str, ...]:
        return ()

    @property
    def is_beast(self) -> bool:
        return False

    @property
    def hands_tied(self) -> int:
        """The hands that hold something that cannot be put down, such as a shield."""
        return 0

    @cached_property
    def hands_free(self) -> int:
        if self.is_beast:
            return 0
        return HANDS - self.hands_tied - sum(map(self.hands_for, self.in_hand))

    @cached_property
    def ready_weapons(self) -> list[Any]:
        return [each for each in self.arms if not each.hands or each.name in self.in_hand]

    @cached_property
    def _arms_by_name(self) -> dict[str | None, Any]:
        return {each.name: each for each in self.arms}

    def armed(self, name: str | None) -> Any:
        """Find the weapon of this name, or None."""
        return self._arms_by_name.get(name)

    def ready(self, name: str | None) -> Any:
        """Find the weapon of this name if it is ready, or None."""
        weapon = self.armed(name)
        return weapon if weapon and (not weapon.hands or name in self.in_hand) else None

    def hands_for(self, held: str) -> int:
        weapon = self.armed(held)
        return weapon.hands if weapon else 1

    def farthest(self, weapon: Any) -> int:
        """Give the most hexes at which they can hit anyone with this weapon."""
        farthest: int = weapon.farthest
        return farthest


@dataclass(frozen=True, slots=True)
class Options(Form):
    board_radius: Annotated[
        StrictInt, Field(ge=1, le=30, description="Hexes from the centre to the board's edge")
    ] = 8
    blocked: Annotated[
        tuple[HexField, ...], Field(max_length=2000, description="Hexes that nobody can enter")
    ] = ()
    friendly_fire: Annotated[StrictBool, Field(description="Allies can be attacked")] = False
    gm_ends: Annotated[
        StrictBool, Field(description="With one side left, wait for the GM to end the fight")
    ] = False
    round_limit: Annotated[
        StrictInt, Field(ge=1, le=100_000, description="The fight is a draw after this round")
    ] = 200
    dice: Annotated[
        Literal["server", "table"],
        Field(description="Who rolls: the server, or players who type in real dice"),
    ] = "server"
    time_limit: Annotated[
        Annotated[StrictInt, Field(ge=1, le=YEAR_IN_SECONDS)] | None,
        Field(description="Seconds to answer a prompt before its default is chosen"),
    ] = None
    witness_wait: Annotated[
        Annotated[StrictInt, Field(ge=1, le=3600)] | None,
        Field(description="Seconds that a draw waits for a witness; null waits for the GM"),
    ] = 3
    unseal_at_end: Annotated[
        StrictBool, Field(description="A promise to open every hidden sheet when the fight ends")
    ] = False

    @property
    def layout(self) -> Layout:
        return BARE

    def check(self, where: str) -> None:
        for blocked in self.blocked:
            if distance(CENTRE, blocked) > self.board_radius:
                raise invalid(within(where, "blocked"), f"{show(blocked)} is off the board")


class MappedOptions(Options):
    """Options with the field `terrain`. It goes first among the bases."""

    terrain: tuple[Feature, ...]

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.terrain, self.blocked) if self.terrain or self.blocked else BARE

    def check(self, where: str) -> None:
        super().check(where)
        check_terrain(self.terrain, self.board_radius, self.blocked, within(where, "terrain"))
