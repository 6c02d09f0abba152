"""Flurry's weapons."""

from dataclasses import dataclass
from typing import Annotated, ClassVar

from pydantic import Field, StrictInt, StrictStr

from haymaker.kernel.arms.weapon import DamageDice, Weapon
from haymaker.kernel.parsing import within
from haymaker.kernel.refusals import invalid


@dataclass(frozen=True, slots=True, kw_only=True)
class FlurryWeapon(Weapon):
    bare_word: ClassVar = "type"

    damage: Annotated[DamageDice, Field(description="Dice, such as 1d8+1")]
    type: Annotated[
        Annotated[StrictStr, Field(min_length=1, max_length=80)] | None,
        Field(description="The type of its damage, such as edged"),
    ] = None
    bonus: Annotated[StrictInt, Field(ge=-20, le=20, description="Added to its attack rolls")] = 0
    reach: Annotated[StrictInt, Field(ge=1, le=5, description="In hexes")] = 1

    @property
    def farthest(self) -> int:
        """A shot carries twice its range."""
        return self.reach if self.range is None else 2 * self.range

    def check(self, where: str) -> None:
        Weapon.check(self, where)
        if self.shoots and self.reach > 1:
            raise invalid(within(where, "reach"), "is for a weapon that has no range")
