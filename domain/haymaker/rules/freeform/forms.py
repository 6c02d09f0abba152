"""Freeform's sheet and options. Its dice may use the sheet's own numbers, by name."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Annotated

from pydantic import BeforeValidator, Field, StrictBool, StrictInt, StrictStr

from haymaker.kernel.expressions import Expression, read_expression
from haymaker.kernel.forms import MappedOptions, Sheet
from haymaker.kernel.ground.terrain import Terrain
from haymaker.kernel.improvising.forms import Sides
from haymaker.kernel.parsing import NO_UNKNOWN_KEYS, within
from haymaker.kernel.refusals import Refusal, invalid
from haymaker.rules.freeform import brief

MOST_NUMBERS = 40
MOST_ATTACKS = 8
MOST_DICE = 24


def _as_text(written: object) -> object:
    return str(written) if type(written) is int else written


Verbatim = Annotated[str, Field(json_schema_extra={"verbatim": True})]
"""Text that the sheet reads itself, so a roster hands it over as it was typed."""
Sum = Annotated[
    StrictStr,
    Field(max_length=200),
    BeforeValidator(_as_text, json_schema_input_type=Verbatim | int),
]


@lru_cache(maxsize=2048)
def sum_of(text: str, names: tuple[str, ...] = ()) -> Expression:
    return read_expression(text, "dice", names)


@dataclass(frozen=True, slots=True)
class FreeformAttack:
    """It hits if its roll is at least the number needed, or with `under` at most that."""

    __pydantic_config__ = NO_UNKNOWN_KEYS

    name: Annotated[StrictStr, Field(min_length=1, max_length=80)]
    damage: Annotated[Sum, Field(description="Such as 1d8+STR")]
    roll: Annotated[Sum | None, Field(description="Such as 1d20+STR; blank always hits")] = None
    defence: Annotated[
        Sum | None, Field(description="The number needed, from the target's numbers, such as AC")
    ] = None
    skill: Annotated[
        Sum | None, Field(description="Added to the number needed, from the attacker's numbers")
    ] = None
    under: Annotated[StrictBool, Field(description="Low rolls are good")] = False
    range: Annotated[StrictInt, Field(ge=1, le=1000, description="In hexes, and in sight")] = 1


@dataclass(frozen=True, slots=True)
class FreeformSheet(Sheet):
    health: Annotated[StrictInt, Field(ge=1, le=9999, description="Down at 0")] = 20
    speed: Annotated[StrictInt, Field(ge=0, le=30, description="Hexes a turn")] = 6
    numbers: Annotated[
        Mapping[str, Annotated[StrictInt, Field(ge=-9999, le=9999)]],
        BeforeValidator(brief.numbers, json_schema_input_type=dict[str, int] | Verbatim),
        Field(
            description="Whatever your game has, such as: AC 15, STR 3",
            json_schema_extra={"default": {}},
        ),
    ] = field(default_factory=dict)
    initiative: Annotated[
        Sum | None, Field(description="Such as 1d20+DEX; blank takes the fight's")
    ] = None
    attacks: Annotated[
        tuple[FreeformAttack, ...],
        BeforeValidator(
            brief.attacks, json_schema_input_type=list[FreeformAttack | Verbatim] | Verbatim
        ),
        Field(description=f"Up to {MOST_ATTACKS}, such as: {brief.EXAMPLE}"),
    ] = ()

    @property
    def max_health(self) -> int:
        return self.health

    def carried(self, wounds: dict[str, int]) -> dict[str, int]:
        return {kind: min(amount, self.health) for kind, amount in wounds.items()}

    @property
    def weapon_names(self) -> list[str]:
        return [each.name for each in self.attacks]

    def attack(self, name: str | None) -> FreeformAttack | None:
        return next((each for each in self.attacks if each.name == name), None)

    def named_numbers(self) -> dict[str, int]:
        return dict(self.numbers)

    def own(self, text: str) -> Expression:
        """Read a sum that uses this sheet's numbers."""
        return sum_of(text, tuple(self.numbers))

    def borrowed(self, text: str) -> tuple[Expression, dict[str, int]]:
        """Read another's sum with this sheet's numbers. One that the sheet lacks counts as 0."""
        known = {name.casefold(): value for name, value in self.numbers.items()}
        expression = sum_of(text, brief.names_in(text))
        return expression, {name: known.get(name.casefold(), 0) for name in expression.names}

    def lacks(self, text: str) -> list[str]:
        known = set(map(str.casefold, self.numbers))
        return [name for name in brief.names_in(text) if name.casefold() not in known]

    def check(self, where: str) -> None:
        if len(self.numbers) > MOST_NUMBERS:
            raise invalid(within(where, "numbers"), f"should be {MOST_NUMBERS} at most")
        if len(self.attacks) > MOST_ATTACKS:
            raise invalid(within(where, "attacks"), f"should be {MOST_ATTACKS} at most")
        check_sum(self.initiative, tuple(self.numbers), within(where, "initiative"))
        for index, attack in enumerate(self.attacks):
            self._check_attack(attack, within(where, f"attacks[{index}]"))

    def _check_attack(self, attack: FreeformAttack, where: str) -> None:
        whose = f" (the attack {attack.name!r})"
        if not (attack.name.strip() and attack.name.isprintable()):
            raise invalid(f"{where}.name", "should be one line, with no control characters")
        if self.attack(attack.name) is not attack:
            raise invalid(f"{where}.name", f"is given twice{whose}")
        if (attack.roll is None) != (attack.defence is None and attack.skill is None):
            raise invalid(f"{where}.roll", f"and a defence or skill must come together{whose}")
        for part in ("damage", "roll", "skill", "defence"):
            text = getattr(attack, part)
            names = brief.names_in(text or "") if part == "defence" else tuple(self.numbers)
            check_sum(text, names, f"{where}.{part}", part in ("damage", "roll"), whose)


@dataclass(frozen=True)
class FreeformOptions(MappedOptions):
    terrain: Terrain = ()
    surprised: Sides = ()
    initiative: Annotated[
        Sum, Field(description="Everyone's roll, unless their sheet has one, such as 1d20+DEX")
    ] = "1d20"
    adjust_damage: Annotated[
        StrictBool, Field(description="After each hit, the GM is asked how much of it counts")
    ] = False

    def check(self, where: str) -> None:
        super().check(where)
        check_sum(self.initiative, brief.names_in(self.initiative), within(where, "initiative"))


def _lacking(text: str, names: tuple[str, ...]) -> str | None:
    """Name the number that a sheet lacks, if nothing else is wrong with the sum."""
    try:
        used = sum_of(text, brief.names_in(text)).names
    except Refusal:
        return None
    known = set(map(str.casefold, names))
    lacking = next((name for name in used if name.casefold() not in known), None)
    has = f"; it has {', '.join(names)}" if names else ""
    return lacking and f"uses {lacking!r}, but the sheet has no such number{has}"


def check_sum(
    text: str | None, names: tuple[str, ...], where: str, dice: bool = True, whose: str = ""
) -> None:
    if text is None:
        return
    try:
        pools = sum_of(text, names).pools
    except Refusal as refusal:
        problem = _lacking(text, names) or refusal.message.removeprefix("dice: ")
        raise invalid(where, problem + whose) from None
    if sum(pool.count for pool in pools) > (MOST_DICE if dice else 0):
        problem = f"should have {MOST_DICE} dice at most" if dice else "should have no dice"
        raise invalid(where, problem + whose)
