"""Defines the events of plans, which only their seat and the GM can read."""

from collections.abc import Container
from typing import ClassVar

from msgspec.structs import replace

from haymaker.kernel.events.base import Names, TableEvent
from haymaker.kernel.plans.terms import Plan, PlanStep, Until
from haymaker.kernel.plans.wording import in_words
from haymaker.kernel.table import Table, for_seat


class PlanSet(TableEvent, frozen=True, tag="plan_set"):
    """Gives each of these fighters the same plan, in place of any that they had."""

    private: ClassVar = ("steps", "until", "answers")
    names_its_maker: ClassVar = True

    fighters: tuple[str, ...]
    seat: str
    """Who runs them. For a bot's fighters, that is the GM."""
    kind: str
    upto: int
    steps: tuple[PlanStep, ...] | None = None
    until: Until | None = None
    answers: dict[str, tuple[str, ...]] | None = None

    def readers(self, hidden: Container[str]) -> tuple[str, ...]:
        return (for_seat(self.seat),)

    def enter(self, table: Table, seq: int) -> Table:
        terms = (self.steps or (), self.until or Until(), self.answers or {})
        plan = Plan(seq, self.seat, self.kind, self.upto, *terms)
        table = table.without_plans(self.fighters)
        return replace(table, plans={**table.plans, **dict.fromkeys(self.fighters, plan)})

    def narrate(self, name: Names) -> str:
        said = f"{name.seat(self.by)} makes a plan{_for_whom(self, self.fighters, name)}"
        if not self.steps:
            return f"{said}."
        return f"{said}: {in_words(self.steps, self.until or Until(), self.answers or {}, name)}."


class PlanDropped(TableEvent, frozen=True, tag="plan_dropped"):
    fighters: tuple[str, ...]

    def enter(self, table: Table, seq: int) -> Table:
        return table.without_plans(self.fighters)

    def narrate(self, name: Names) -> str:
        return f"{name.seat(self.by)} drops the plan{_for_whom(self, self.fighters, name)}."


def _for_whom(event: TableEvent, fighters: tuple[str, ...], name: Names) -> str:
    return "" if fighters == (event.by,) else f" for {', '.join(name(each) for each in fighters)}"
