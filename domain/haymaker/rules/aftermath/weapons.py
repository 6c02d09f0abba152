"""Aftermath's weapons and shields, and the tables that go with them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import BeforeValidator, Field, PlainValidator, StrictInt

from haymaker.kernel.arms.weapon import DamageDice, Weapon
from haymaker.kernel.parsing import NO_UNKNOWN_KEYS, within
from haymaker.kernel.refusals import invalid
from haymaker.rules.aftermath.armour import ArmourValue, read_span

DamageType = Literal["L", "B", "C", "S"]

LETHAL_SHARE: dict[DamageType, Fraction] = {
    "L": Fraction(1),
    "B": Fraction(1, 2),
    "C": Fraction(1, 4),
    "S": Fraction(0),
}
ON_A_CRITICAL: dict[DamageType, DamageType] = {"L": "L", "B": "L", "C": "B", "S": "C"}
UNARMED: DamageType = "C"

REACH = {"S": 1, "A": 1, "L": 2, "XL": 2}
ZONE = {"S": 1, "A": 1, "L": 1, "XL": 2}


class RangeStep(NamedTuple):
    name: str
    ends_at: Fraction
    """As a multiple of the weapon's range."""
    to_hit: int
    damage_lost: Fraction = Fraction(0)


RANGE_STEPS = (
    RangeStep("point-blank range", Fraction(1, 4), +1),
    RangeStep("short range", Fraction(1, 2), +1),
    RangeStep("effective range", Fraction(1), 0),
    RangeStep("long range", Fraction(2), -1, Fraction(1, 10)),
    RangeStep("extreme range", Fraction(4), -2, Fraction(1, 4)),
    RangeStep("maximum range", Fraction(8), -5, Fraction(1, 2)),
)

_MULTIPLIER = re.compile(r"[x\u00d7*]?\s*([0-9]{0,2})(?:[.,]([0-9]{1,2}))?")


def _multiplier(written: object) -> str | None:
    """Keep a multiplier as decimal text, since a log holds no floats."""
    if written is None:
        return None
    found = _MULTIPLIER.fullmatch(str(written).strip().lower())
    text = f"{int(found[1] or 0)}.{found[2] or ''}".rstrip("0").rstrip(".") if found else "0"
    if not 0 < Fraction(text or 0) <= 20:
        raise ValueError("should be a number above 0 and up to 20, such as 1.5")
    return text


def _spans(written: Any) -> str:
    parts = written if isinstance(written, list | tuple) else re.split("[,;]", str(written))
    spans = [read_span(str(part).strip()) for part in parts]
    if not spans:
        raise ValueError("should name at least one location")
    return ", ".join(str(s[0]) if len(s) == 1 else f"{s[0]}-{s[-1]}" for s in spans)


_CAPITALS = BeforeValidator(lambda word: word.strip().upper() if isinstance(word, str) else word)
_SMALL = BeforeValidator(lambda word: word.strip().lower() if isinstance(word, str) else word)


@dataclass(frozen=True, slots=True, kw_only=True)
class AftermathWeapon(Weapon):
    score: Annotated[
        Annotated[StrictInt, Field(ge=0, le=100)] | None,
        Field(description="The skill with it; blank if it is improvised"),
    ] = None
    wdm: Annotated[
        str | None,
        PlainValidator(_multiplier, json_schema_input_type=str | float | None),
        Field(title="WDM", description="Multiplies the STR Effect Die, such as 1.5; blank is 1"),
    ] = None
    damage: Annotated[
        DamageDice | None, Field(description="For a weapon that shoots: dice, such as 2d6")
    ] = None
    type: Annotated[
        DamageType, _CAPITALS, Field(description="L is all lethal, B half, C a quarter and S none")
    ] = "L"
    length: Annotated[
        Literal["S", "A", "L", "XL"], _CAPITALS, Field(description="L and XL reach two hexes")
    ] = "A"
    second: Annotated[
        Literal["full", "average"] | None,
        _SMALL,
        Field(description="Full attacks twice; average may follow a miss at Average BCS"),
    ] = None

    @property
    def farthest(self) -> int:
        if self.range is None:
            return REACH[self.length]
        return int(self.range * RANGE_STEPS[-1].ends_at)

    @property
    def multiplier(self) -> Fraction:
        return Fraction(self.wdm or 1)

    @property
    def family(self) -> str:
        """Its name without case or a number: Knife 2 is a knife."""
        return re.sub(r" [0-9]+$", "", self.name.casefold())

    def in_new_hands(self, familiar: Iterable[Self]) -> Self:
        """A score is its owner's skill. A finder brings their own, or else improvises."""
        scores = [each.score for each in familiar if each.family == self.family]
        return replace(self, score=max((s for s in scores if s is not None), default=None))

    def range_step(self, hexes: int) -> RangeStep:
        within_step = (step for step in RANGE_STEPS if hexes <= (self.range or 0) * step.ends_at)
        return next(within_step, RANGE_STEPS[-1])

    def check(self, where: str) -> None:
        Weapon.check(self, where)
        if not self.shoots:
            if self.damage:
                problem = "is for a weapon with a range; one that strikes has a wdm instead"
                raise invalid(within(where, "damage"), problem)
            return
        if not self.damage:
            raise invalid(within(where, "damage"), "is required for a weapon with a range")
        for field in ("wdm", "second"):
            if getattr(self, field):
                raise invalid(within(where, field), "is for a weapon that has no range")


@dataclass(frozen=True, slots=True)
class Shield:
    """It takes a hand, and adds to the armour of some locations against attacks from the front."""

    __pydantic_config__ = NO_UNKNOWN_KEYS

    value: ArmourValue
    locations: Annotated[
        str,
        PlainValidator(_spans, json_schema_input_type=str | list[int | str]),
        Field(description="Those that it covers, such as: 4-9, 21-30"),
    ]

    def covers(self, location: int) -> bool:
        return any(location in read_span(span) for span in self.locations.split(", "))
