"""A fight as one viewer may see it: the public fold, with that viewer's own secrets added."""

from collections.abc import Iterable, Mapping
from operator import attrgetter
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import asdict, replace

from haymaker.kernel.codec import Logged
from haymaker.kernel.events import Event, Names
from haymaker.kernel.fight import Fight, OpenPrompt
from haymaker.kernel.plans.choosing import planned_option, why_asked
from haymaker.kernel.plans.terms import Plan
from haymaker.kernel.prompts import Option
from haymaker.kernel.prompts import Prompt as Prompt
from haymaker.kernel.records import Record
from haymaker.kernel.reserves import Reserve
from haymaker.kernel.state import State
from haymaker.kernel.table import GM, Pledge, Table, for_seat

TABLE_KEYS = (
    "fight", "title", "created", "parent", "next", "public", "seats", "control", "orders",
    "hidden", "paused_at", "disputes", "witnesses",
)  # fmt: skip
"""The parts of the table that clients find in `state`, beside the state of play."""

_shown = attrgetter(*TABLE_KEYS)


class Draw(Struct, frozen=True):
    id: int
    witnesses: tuple[Pledge, ...]
    waiting_for: tuple[int, ...]


class Viewer(NamedTuple):
    """What someone may see. Equal viewers get the same bytes."""

    all_seeing: bool = False
    own: frozenset[str] = frozenset()
    """The fighters, and the seat, whose sealed records are theirs to read."""
    barred: frozenset[str] = frozenset()
    """The fighters who are hidden from them."""

    @classmethod
    def in_seat(cls, seat: str, table: Table) -> "Viewer":
        """Return a seat's viewer. The table should be today's, even for a look at the past."""
        if seat == GM:
            return EVERYTHING
        own = frozenset(fighter for fighter in table.control if table.runs(seat, fighter))
        return cls(False, own | {for_seat(seat)}, frozenset(table.hidden) - own)

    @classmethod
    def as_fighter(cls, fighter: str, table: Table) -> "Viewer":
        return cls(False, frozenset({fighter}), frozenset(table.hidden) - {fighter})

    def opens(self, sealed_for: tuple[str, ...]) -> bool:
        return self.all_seeing or self.own.issuperset(sealed_for)

    def records(self, logged: Iterable[Logged]) -> list[Record]:
        if self.all_seeing:
            return [each.record for each in logged]
        return [self.record(each) for each in logged]

    def record(self, logged: Logged) -> Record:
        record = logged.record
        if record.sealed is None or self.opens(logged.public.sealed_for):
            return record
        return record.with_sealed(None)

    def event(self, logged: Logged) -> Event:
        return logged.event if self.opens(logged.public.sealed_for) else logged.public

    def play(self, fight: Fight) -> State:
        if not self.barred:
            return fight.state
        known = fight.state.fighters
        fighters = {
            key: public if key in self.barred else known[key]
            for key, public in fight.public.fighters.items()
        }
        return replace(fight.public, fighters=fighters)

    def reserves(self, fight: Fight) -> list[Reserve] | None:
        """List those who lie in wait. Return None if the viewer knows of no reserves at all."""
        if not self.all_seeing or fight.table.reserves is None:
            return None
        return [each.reserve for each in fight.table.waiting(fight.state.fighters)]

    def plans(self, table: Table) -> dict[str, Plan]:
        return {key: plan for key, plan in table.plans.items() if self._reads(plan)}

    def orders(self, table: Table) -> Mapping[str, Mapping[str, str]]:
        if not self.barred:
            return table.orders
        return {key: held for key, held in table.orders.items() if key not in self.barred}

    def _reads(self, plan: Plan) -> bool:
        return bool(plan.steps) and self.opens((for_seat(plan.seat),))

    def state(self, fight: Fight) -> dict[str, Any]:
        reserves = self.reserves(fight)
        return {
            "ruleset": fight.rules.name,
            "rules_version": fight.rules_version,
            "voided": fight.voided,
            **{key: getattr(fight.table, key) for key in TABLE_KEYS},
            "orders": self.orders(fight.table),
            "plans": self.plans(fight.table),
            **asdict(self.play(fight)),
            **({} if reserves is None else {"reserves": reserves}),
        }

    def prompt(self, fight: Fight) -> Prompt | None:
        if fight.prompt is None or fight.table.draw is not None:
            return None
        public = fight.prompt.public
        shown = public if public.fighter in self.barred else fight.prompt.whole
        prompt = Prompt(
            fight.prompt.id, shown.fighter, shown.kind, shown.question, shown.options or (),
            shown.default, fight.deadline,
        )  # fmt: skip
        plan = fight.table.plans.get(shown.fighter or "")
        if plan is None or not (self._reads(plan) and shown.options):
            return prompt
        if planned(fight, plan, fight.prompt):
            return replace(prompt, planned=True)
        if shown.kind != plan.kind and _has_order(fight, shown.fighter, shown.kind):
            return prompt
        return replace(prompt, why=why_asked(plan, prompt, fight.public))


EVERYTHING = Viewer(all_seeing=True)
"""Also the viewer of a log that already holds only what its reader may see."""


def planned(fight: Fight, plan: Plan, prompt: OpenPrompt) -> Option | None:
    """Give a plan's answer. It sees what its fighter sees, so `@weakest` gives no health away."""
    asked = prompt.whole
    named = asked.kind == plan.kind or asked.kind in plan.answers
    if not named and _has_order(fight, asked.fighter, asked.kind):
        return None
    seen = Viewer.as_fighter(asked.fighter or "", fight.table).play(fight)
    options = asked.options or ()
    whole = Prompt(prompt.id, asked.fighter, asked.kind, "", options, asked.default, None)
    return planned_option(plan, whole, seen)


def _has_order(fight: Fight, fighter: str | None, kind: str) -> bool:
    return kind in fight.table.orders.get(fighter or "", ())


def draw(fight: Fight) -> Draw | None:
    waiting = fight.table.draw
    if waiting is None:
        return None
    pledges = tuple([Pledge(witness.id, witness.commitment) for witness in waiting.witnesses])
    return Draw(waiting.id, pledges, tuple([witness.id for witness in waiting.silent]))


def changes(was: Viewer, before: Fight, now: Viewer, after: Fight) -> dict[str, Any]:
    """Return the keys of `state` that differ, and fighters by id. None removes a fighter."""
    old, new = was.play(before), now.play(after)
    changed = _differing(old, new, new.__struct_fields__)
    if "fighters" in changed:
        changed["fighters"] = _differing_fighters(old.fighters, new.fighters)
        if not changed["fighters"]:
            del changed["fighters"]
    # Every draw changes the table, but seldom a part that clients see.
    if before.table is not after.table and _shown(before.table) != _shown(after.table):
        changed.update(_differing(before.table, after.table, TABLE_KEYS))
    if now.barred or was.barred:
        changed.pop("orders", None)
        if (orders := now.orders(after.table)) != was.orders(before.table):
            changed["orders"] = orders
    if before.table.plans is not after.table.plans and (
        (plans := now.plans(after.table)) != was.plans(before.table)
    ):
        changed["plans"] = plans
    if before.voided is not after.voided:
        changed["voided"] = after.voided
    if (reserves := now.reserves(after)) != was.reserves(before):
        changed["reserves"] = reserves
    return changed


def _differing(old: object, new: object, keys: tuple[str, ...]) -> dict[str, Any]:
    """Return the fields that changed. Values are immutable and shared, so identity tells."""
    if old is new:
        return {}
    return {key: value for key in keys if (value := getattr(new, key)) is not getattr(old, key)}


def _differing_fighters(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, Any]:
    changed = {key: fighter for key, fighter in new.items() if fighter is not old.get(key)}
    return changed if old.keys() == new.keys() else dict.fromkeys(old.keys() - new.keys()) | changed


def names(fight: Fight) -> Names:
    present = {fighter.id: fighter.name for fighter in fight.public.fighters.values()}
    return Names(
        {**fight.former_names, **present},
        {key: seat.name for key, seat in fight.table.seats.items()},
        fight.rules.wording,
        {fighter for fighter, control in fight.table.control.items() if control.by == "gm"},
    )
