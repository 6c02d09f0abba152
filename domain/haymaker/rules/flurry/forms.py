"""Flurry's sheet and options."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated, Self

from pydantic import Field, StrictBool, StrictInt, StrictStr

from haymaker.kernel.forms import Options, Sheet
from haymaker.kernel.parsing import within
from haymaker.kernel.refusals import invalid

USUAL_DICE = "2d10"
USUAL_BANDS = (24, 20, 13, 9)

Band = Annotated[StrictInt, Field(ge=-1000, le=1000)]


@dataclass(frozen=True, slots=True)
class FlurrySheet(Sheet):
    bod: Annotated[StrictInt, Field(ge=-5, le=15, title="BOD", description="Added to checks")] = 4
    health: Annotated[StrictInt, Field(ge=1, le=999, description="Fallen at 0")] = 20
    armour: Annotated[
        StrictInt, Field(ge=0, le=5, description="Slights on each damage die against them")
    ] = 0
    damage_die: Annotated[StrictInt, Field(ge=2, le=20, description="Its number of sides")] = 6
    damage_type: Annotated[StrictStr, Field(min_length=1, max_length=80)] = "blunt"
    weapon: Annotated[StrictBool, Field(description="Fills a hand; slights attackers")] = False
    shield: Annotated[StrictBool, Field(description="Fills a hand; slights attackers")] = False
    attack_favour: Annotated[
        StrictInt, Field(ge=-5, le=5, description="Favour on every attack roll; negative is slight")
    ] = 0
    initiative: Annotated[StrictInt, Field(ge=-10, le=10, description="Added to its roll")] = 0
    speed: Annotated[StrictInt, Field(ge=0, le=12, description="Hexes a turn")] = 5
    reach: Annotated[StrictInt, Field(ge=1, le=3, description="In hexes")] = 1

    @property
    def max_health(self) -> int:
        return self.health

    @property
    def has_free_hand(self) -> bool:
        return self.hands_free > 0

    @property
    def holds_a_weapon(self) -> bool:
        return bool(self.in_hand) and any(map(self.armed, self.in_hand))

    @property
    def hands_tied(self) -> int:
        """A listed weapon stands for the sheet's `weapon`, and does not fill a hand twice."""
        return self.shield + (self.weapon and not self.arms)


@dataclass(frozen=True, slots=True)
class FlurryOptions(Options):
    check_dice: Annotated[
        StrictStr,
        Field(
            pattern=r"^[1-4]d([2-9]|[1-9][0-9]|100)$",
            description="The dice of a check: 1 to 4 of them, with 2 to 100 sides",
        ),
    ] = USUAL_DICE
    bands: Annotated[
        tuple[Band, Band, Band, Band],
        Field(description="The least for Complete Success, Success, Partial Success and Failure"),
    ] = USUAL_BANDS
    favour_step: Annotated[
        StrictInt,
        Field(ge=0, le=20, description="Each favour is a flat bonus of this size; 0 adds a die"),
    ] = 0

    @property
    def check_count_and_sides(self) -> tuple[int, int]:
        count, _, sides = self.check_dice.partition("d")
        return int(count), int(sides)

    def check(self, where: str) -> None:
        Options.check(self, where)
        if any(higher <= lower for higher, lower in pairwise(self.bands)):
            raise invalid(within(where, "bands"), "should run from the highest to the lowest")

    def check_given(self, keys: Collection[str], before: Self | None, where: str) -> None:
        banded_for = USUAL_DICE if before is None else before.check_dice
        if self.check_dice != banded_for and "bands" not in keys:
            problem = f"must be given with {self.check_dice}; {list(self.bands)} suit {banded_for}"
            raise invalid(within(where, "bands"), problem)
