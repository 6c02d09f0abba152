"""Named steps of arithmetic that follow the dice, such as a multiplier, armour or a floor."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import ClassVar, Literal

from msgspec import Struct

Rounding = Literal["down", "nearest", "up"]
"""With `nearest`, halves go up."""


class Adjustment(Struct, frozen=True, gc=False, omit_defaults=True):
    prose: ClassVar = ("source",)

    source: str
    kind: Literal["plus", "times", "at_least"]
    value: int
    per: int = 1
    """A multiplier is `value` / `per`."""
    rounding: Rounding = "nearest"
    rule: str | None = None

    def applied_to(self, number: int) -> int:
        if self.kind == "plus":
            return number + self.value
        if self.kind == "at_least":
            return max(number, self.value)
        nudge = {"down": 0, "nearest": self.per // 2, "up": self.per - 1}[self.rounding]
        return (number * self.value + nudge) // self.per

    def shown(self, number: int) -> str:
        """Write the step out, as in `7 x 1.5 (WDM) = 10.5, rounded to 11`."""
        result = self.applied_to(number)
        if self.kind == "at_least":
            return f"{number} is raised to {result} ({self.source})"
        if self.kind == "plus":
            sign = "-" if self.value < 0 else "+"
            return f"{number} {sign} {abs(self.value)} ({self.source}) = {result}"
        factor = Fraction(self.value, self.per)
        said = f"{number} \u00d7 {_decimal(factor)} ({self.source}) = {_decimal(number * factor)}"
        return said if number * factor == result else f"{said}, rounded to {result}"


def plus(source: str, value: int, rule: str | None = None) -> Adjustment:
    return Adjustment(source, "plus", value, rule=rule)


def times(
    source: str, factor: Fraction | int, rule: str | None = None, rounding: Rounding = "nearest"
) -> Adjustment:
    return Adjustment(source, "times", factor.numerator, factor.denominator, rounding, rule)


def at_least(floor: int) -> Adjustment:
    return Adjustment("the least that it can be", "at_least", floor)


def adjusted(number: int, adjustments: Iterable[Adjustment]) -> int:
    for adjustment in adjustments:
        number = adjustment.applied_to(number)
    return number


def worth_showing(number: int, adjustments: Iterable[Adjustment]) -> Iterator[Adjustment]:
    """Leave out a 0 that is added, a factor of 1, and a floor that is not reached."""
    for adjustment in adjustments:
        before, number = number, adjustment.applied_to(number)
        if number != before or (adjustment.kind == "times" and adjustment.value != adjustment.per):
            yield adjustment


def _decimal(number: Fraction) -> str:
    return (
        f"{float(number):.3f}".rstrip("0").rstrip(".")
        if 1000 % number.denominator == 0
        else str(number)
    )
