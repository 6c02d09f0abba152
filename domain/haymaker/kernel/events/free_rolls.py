"""The events of a free roll that is more than dice of one kind and a bonus, or that is sealed.

Its faces are in ordinary `dice_rolled` events between these two, so any client can check them.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import ClassVar

from msgspec.structs import replace

from haymaker.kernel.events.base import Event, Names, PlayEvent, TableEvent, title
from haymaker.kernel.events.rolling import DiceRolled
from haymaker.kernel.expressions import DiceRequest, Pool, read_expression
from haymaker.kernel.rolls import FREE_PURPOSES, made_or_missed
from haymaker.kernel.table import FreeExpression, FreeRoll, Table


class ExpressionCalled(TableEvent, frozen=True, tag="expression_called"):
    private: ClassVar = ("expression", "label", "needed")

    fighter: str | None
    pools: tuple[Pool, ...]
    """Its dice alone, which are never sealed."""
    entered: bool = False
    under: bool = False
    expression: str | None = None
    label: str | None = None
    needed: int | None = None

    def called(self, seq: int) -> FreeExpression | None:
        """Return None in a copy that lacks the sealed part."""
        if self.expression is None:
            return None
        return FreeExpression(
            seq, self.fighter, self.expression, self.label, self.needed, self.under
        )

    def enter(self, table: Table, seq: int) -> Table:
        return table if self.entered else replace(table, free_expression=self.called(seq))

    def narrate(self, name: Names) -> str:
        what = self.expression or f"{' and '.join(map(str, self.pools))}, with the rest sealed"
        what += f" ({self.label})" if self.label else ""
        if self.needed is not None:
            what += f", needing {self.needed} or {'less' if self.under else 'more'}"
        return f"{name.seat(self.by)} calls for a free roll of {what}."


class ExpressionRolled(PlayEvent, frozen=True, tag="expression_rolled"):
    private: ClassVar = ("working", "total", "label", "needed")
    prose: ClassVar = ("working",)

    fighter: str | None
    call: int
    """The number of its `expression_called`."""
    outcome: str | None = None
    under: bool = False
    working: str | None = None
    total: int | None = None
    label: str | None = None
    needed: int | None = None

    def narrate(self, name: Names) -> str:
        said = f"{name(self.fighter)}'s free roll" if self.fighter else "The free roll"
        said += f" ({self.label})" if self.label else ""
        said += f": {self.working or 'the sum is sealed'}"
        if self.needed is not None:
            said += f" (needs {self.needed} or {'less' if self.under else 'more'})"
        return f"{said}. {title(self.outcome)}." if self.outcome else f"{said}."


def part_of(fighter: str | None, faces: Sequence[int], sides: int) -> FreeRoll:
    return FreeRoll(len(faces), sides, fighter=fighter, part=True)


def roll_called(
    call: FreeExpression, faces_for: Callable[[DiceRequest], tuple[int, ...]], entered: bool = False
) -> Iterator[DiceRolled | ExpressionRolled]:
    """Give a roll for each pool and each wave of explosions, and then what they come to."""
    parts: list[DiceRolled] = []

    def throw(wanted: DiceRequest) -> tuple[int, ...]:
        faces = faces_for(wanted)
        part = part_of(call.fighter, faces, wanted.sides)
        parts.append(DiceRolled.of(part.as_roll(), faces, entered)[0])
        return faces

    result = read_expression(call.expression, "dice").rolled(throw)
    yield from parts
    outcome = None if call.needed is None else made_or_missed(result.total, call.needed, call.under)
    yield ExpressionRolled(
        call.fighter, call.seq, outcome, call.under, result.working, result.total, call.label,
        call.needed,
    )  # fmt: skip


def is_free_roll(event: Event) -> bool:
    """Return whether this play event belongs to a free roll, which the rules never see."""
    if isinstance(event, DiceRolled):
        return event.purpose in FREE_PURPOSES
    return isinstance(event, ExpressionRolled)
