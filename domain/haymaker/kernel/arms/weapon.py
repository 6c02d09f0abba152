"""A weapon, as far as it is the same in every rule set."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Any, ClassVar, Self

from pydantic import AfterValidator, Field, StrictBool, StrictInt, StrictStr

from haymaker.kernel.expressions import Expression, read_expression
from haymaker.kernel.forms import HANDS, Form
from haymaker.kernel.parsing import within
from haymaker.kernel.refusals import Refusal, invalid

MOST_WEAPONS = 8
MOST_DAMAGE_DICE = 12
LONGEST_NAME = 80


@lru_cache(maxsize=1024)
def dice_of(text: str) -> Expression:
    return read_expression(text, "damage")


def canonical_dice(text: str, most: int = MOST_DAMAGE_DICE) -> str:
    try:
        expression = dice_of(text)
    except Refusal as refusal:
        raise ValueError(refusal.wording.problem) from None
    if sum(pool.count for pool in expression.pools) > most:
        raise ValueError(f"should have {most} dice at most")
    return str(expression)


DamageDice = Annotated[StrictStr, AfterValidator(lambda text: canonical_dice(text))]


@dataclass(frozen=True, slots=True, kw_only=True)
class Weapon(Form):
    bare_word: ClassVar[str | None] = None
    """The field that a word gives when it stands by itself after a weapon's dice."""

    name: Annotated[StrictStr, Field(min_length=1, max_length=LONGEST_NAME)]
    hands: Annotated[
        StrictInt, Field(ge=0, le=HANDS, description="0 is for teeth and claws, always ready")
    ] = 1
    range: Annotated[
        Annotated[StrictInt, Field(ge=1, le=1000)] | None,
        Field(description="In metres. A weapon with a range shoots"),
    ] = None
    shots: Annotated[
        Annotated[StrictInt, Field(ge=1, le=1000)] | None,
        Field(description="How many before it must be reloaded; blank for a bow"),
    ] = None
    thrown: Annotated[StrictBool, Field(description="It lands on the target's hex")] = False

    @property
    def shoots(self) -> bool:
        return self.range is not None

    @property
    def farthest(self) -> int:
        """The most hexes at which it can hit anyone."""
        raise NotImplementedError

    def in_new_hands(self, familiar: Iterable[Self]) -> Self:
        """Give this weapon as it is for a finder who has had those weapons."""
        return self

    def figures(self) -> dict[str, Any]:
        """Write out only what differs from the defaults, so that a later field changes nothing."""
        fields = self.__dataclass_fields__
        return {key: value for key, value in self.written().items() if value != fields[key].default}

    def check(self, where: str) -> None:
        if not (self.name.strip() and self.name.isprintable()):
            raise invalid(within(where, "name"), "should be one line, with no control characters")
        if not self.shoots and (self.shots or self.thrown):
            why = "is thrown" if self.thrown else "has shots"
            raise invalid(within(where, "range"), f"is required for a weapon that {why}")
        if self.thrown and (self.shots or not self.hands):
            raise invalid(within(where, "thrown"), "is for a weapon in hand, with no shots")
