"""An Aftermath sheet, and the figures that follow from it."""

import builtins
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, NamedTuple

from pydantic import Field, StrictInt, StrictStr

from haymaker.kernel.forms import HANDS, Sheet
from haymaker.kernel.parsing import within
from haymaker.kernel.refusals import invalid
from haymaker.rules.aftermath.armour import WrittenSuit
from haymaker.rules.aftermath.attributes import ast, bcs, cst, group, nearest

ATTRIBUTES = ("wt", "wl", "str", "dft", "spd", "hlh")

Attribute = Annotated[StrictInt, Field(ge=1, le=74)]
Score = Annotated[StrictInt, Field(ge=0, le=100)]
Phases = Annotated[StrictInt, Field(ge=1, le=50)]
Points = Annotated[StrictInt, Field(ge=1, le=999)]
ObjectName = Annotated[StrictStr, Field(min_length=1, max_length=80)]

_PRINTED = "the printed sheet's own figure, or blank to work it out"


class Pace(NamedTuple):
    bap: int
    """The phase from which a fighter takes part."""
    mna: int
    """The most Actions that they may declare in a Combat Turn."""
    pca: int
    """The phases that each Action takes."""


@dataclass(frozen=True, slots=True)
class AftermathSheet(Sheet):
    wt: Annotated[Attribute, Field(title="Wit", description="WT")] = 12
    wl: Annotated[Attribute, Field(title="Will", description="WL: adds to DRT")] = 12
    str: Annotated[Attribute, Field(title="Strength", description="STR: sets the Effect Die")] = 12
    dft: Annotated[
        Attribute, Field(title="Deftness", description="DFT: sets the Actions in a turn")
    ] = 12
    spd: Annotated[
        Attribute, Field(title="Speed", description="SPD: sets the first phase of a turn")
    ] = 12
    hlh: Annotated[
        Attribute, Field(title="Health", description="HLH: resists damage and System Shock")
    ] = 12
    unarmed_combat: Annotated[
        Score, Field(title="Unarmed Combat", description="Skill score; 0 is untrained")
    ] = 0
    brawling: Annotated[
        Score, Field(title="Brawling", description="Skill score, for hand blows, kicks and WDA")
    ] = 50
    offhand: Annotated[
        StrictInt,
        Field(ge=0, le=20, title="Off-hand Dexterity", description="As a BCS, not as a score"),
    ] = 8
    armour: Annotated[
        WrittenSuit,
        Field(
            title="Armour",
            description="0 to 30 all over, or by location, such as: 1: 5 rigid, 4-12: 3",
        ),
    ] = 0
    holding: Annotated[
        tuple[ObjectName, ...],
        Field(
            title="Holding",
            description="Up to two objects, one to a hand",
            json_schema_extra={"maxItems": HANDS},
        ),
    ] = ()
    drt: Annotated[
        Points | None, Field(title="Damage Resistance Total", description=f"DRT: {_PRINTED}")
    ] = None
    shock_factor: Annotated[
        Points | None, Field(title="Shock Factor", description=f"SF: {_PRINTED}")
    ] = None
    cda: Annotated[
        Annotated[StrictInt, Field(ge=0, le=20)] | None,
        Field(title="Combat Dodge Ability", description=f"CDA: {_PRINTED}"),
    ] = None
    bap: Annotated[
        Phases | None, Field(title="Base Action Phase", description=f"BAP: {_PRINTED}")
    ] = None
    mna: Annotated[
        Phases | None, Field(title="Maximum Number of Actions", description=f"MNA: {_PRINTED}")
    ] = None
    pca: Annotated[
        Phases | None, Field(title="Phases Consumed in Action", description=f"PCA: {_PRINTED}")
    ] = None

    @cached_property
    def trained(self) -> bool:
        return self.unarmed_combat > 0

    @cached_property
    def unarmed_bcs(self) -> int:
        return bcs(self.unarmed_combat)

    @cached_property
    def striking_bcs(self) -> int:
        """For hand blows and the kick."""
        return bcs(max(self.unarmed_combat, self.brawling))

    @cached_property
    def weapon_defence(self) -> int:
        """WDA."""
        return nearest(max(self.unarmed_combat, self.brawling), 20)

    @cached_property
    def dodge(self) -> int:
        """CDA."""
        return nearest(self.dft + self.spd, 20) if self.cda is None else self.cda

    @cached_property
    def pace(self) -> Pace:
        bap = self.bap or max(1, self.spd // 2)
        mna = self.mna or group(self.dft)
        return Pace(bap, mna, self.pca or max(1, bap // mna))

    @cached_property
    def max_health(self) -> int:
        """DRT."""
        return self.drt or self.hlh + nearest(self.str + self.wl, 2)

    @cached_property
    def most_lethal(self) -> int:
        """The most lethal damage that leaves them alive."""
        return self.max_health + group(self.hlh)

    @cached_property
    def shock_limit(self) -> int:
        """The Shock Factor."""
        return self.shock_factor or 10 + group(self.hlh)

    @property
    def in_hand(self) -> tuple[builtins.str, ...]:
        return self.holding

    def shield_at(self, location: int) -> int:
        return 0

    def derived(self) -> dict[builtins.str, int]:
        return {
            "bcs": self.unarmed_bcs,
            "average_bcs": self.unarmed_bcs // 2,
            "brawling_bcs": bcs(self.brawling),
            "wda": self.weapon_defence,
            "cda": self.dodge,
            **self.pace._asdict(),
            "drt": self.max_health,
            "shock_factor": self.shock_limit,
            "str_group": group(self.str),
            **{f"{name}_ast": ast(getattr(self, name)) for name in ATTRIBUTES},
            **{f"{name}_cst": cst(getattr(self, name)) for name in ATTRIBUTES},
        }

    def check(self, where: builtins.str) -> None:
        if self.hands_free < 0:
            raise invalid(within(where, "holding"), "should list two objects at most, one a hand")
        for index, name in enumerate(self.holding):
            if not (name.strip() and name.isprintable()):
                problem = "should name the object, on one line and with no control characters"
                raise invalid(within(where, f"holding[{index}]"), problem)
        bap, _, pca = self.pace
        if pca > bap:
            problem = f"should be no more than the BAP, which is {bap}, or no Action could resolve"
            raise invalid(within(where, "pca"), problem)
