"""A request for dice, and the arithmetic from faces to the reading that a rule sees."""

from collections.abc import Callable, Sequence
from typing import ClassVar, Generic, Literal, TypeVar

from msgspec import Struct

from haymaker.kernel.adjustments import Adjustment, adjusted

T_co = TypeVar("T_co", covariant=True)

FREE_ROLL = "free"
"""The purpose of a roll made outside the rules."""
FREE_PART = "free_part"
"""The purpose of some of the dice of a free roll, whose total comes in an event of its own."""
FREE_PURPOSES = (FREE_ROLL, FREE_PART)


class Modifier(Struct, frozen=True, gc=False, omit_defaults=True):
    prose: ClassVar = ("source",)

    source: str
    value: int
    kind: Literal["bonus", "favour", "chance"]
    """A bonus adds to the total, and a chance to the number needed. Favour adds dice."""
    rule: str | None = None


def as_total(total: int) -> int:
    return total


class Roll(Struct, Generic[T_co], frozen=True, kw_only=True):
    fighter: str | None
    purpose: str
    rule: str
    sides: int
    count: int = 1
    """The dice that count. Favour and slight roll more, and drop the extra."""
    read: Callable[[int], T_co] = as_total  # type: ignore[assignment]
    """From the total to all that the rule learns. A reading that is text is logged in public."""
    read_faces: Callable[[tuple[int, ...]], T_co] | None = None
    """In place of `read`, for pools and matched sets. It is given the kept faces, lowest first."""
    modifiers: tuple[Modifier, ...] = ()
    needed: int | None = None
    least: int | None = None
    """A floor under the total."""
    target: str | None = None
    sheets: tuple[str, ...] = ()
    """The fighters whose sheets the numbers would give away."""
    detail: str | None = None
    adjustments: tuple[Adjustment, ...] = ()
    """What is done to the total, in order, before it is read. Each step is shown in the log."""

    @property
    def favour(self) -> int:
        return sum([term.value for term in self.modifiers if term.kind == "favour"])

    @property
    def dice(self) -> int:
        return self.count + abs(self.favour)

    def kept(self, faces: Sequence[int]) -> tuple[int, ...]:
        """Return the indices of the highest faces with favour, or the lowest with slight.

        Ties go to the first.
        """
        indices = range(len(faces))
        if len(faces) == self.count:
            return tuple(indices)
        best_first = sorted(indices, key=faces.__getitem__, reverse=self.favour > 0)
        return tuple(sorted(best_first[: self.count]))

    def total(self, kept_sum: int) -> int:
        """Return the number that is read."""
        return adjusted(self.unadjusted(kept_sum), self.adjustments)

    def unadjusted(self, kept_sum: int) -> int:
        total = kept_sum + sum([term.value for term in self.modifiers if term.kind == "bonus"])
        return total if self.least is None else max(self.least, total)


def made_or_missed(total: int, needed: int, under: bool) -> str:
    made = total <= needed if under else total >= needed
    return "success" if made else "failure"
