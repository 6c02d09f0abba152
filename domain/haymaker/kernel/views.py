"""A fight as one viewer may see it: the public fold, with that viewer's own secrets added."""

from collections.abc import Iterable, Mapping
from operator import attrgetter
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import asdict, replace

from haymaker.kernel.codec import Logged
from haymaker.kernel.events import Event, Names
from haymaker.kernel.fight import Fight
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
        """The table should be today's, even for a look at the past."""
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

    def state(self, fight: Fight) -> dict[str, Any]:
        reserves = self.reserves(fight)
        return {
            "ruleset": fight.rules.name,
            "rules_version": fight.rules_version,
            "voided": fight.voided,
            **{key: getattr(fight.table, key) for key in TABLE_KEYS},
            **asdict(self.play(fight)),
            **({} if reserves is None else {"reserves": reserves}),
        }

    def prompt(self, fight: Fight) -> Prompt | None:
        if fight.prompt is None or fight.table.draw is not None:
            return None
        public = fight.prompt.public
        shown = public if public.fighter in self.barred else fight.prompt.whole
        return Prompt(
            fight.prompt.id, shown.fighter, shown.kind, shown.question, shown.options or (),
            shown.default, fight.deadline,
        )  # fmt: skip


EVERYTHING = Viewer(all_seeing=True)
"""Also the viewer of a log that already holds only what its reader may see."""


def draw(fight: Fight) -> Draw | None:
    waiting = fight.table.draw
    if waiting is None:
        return None
    pledges = tuple([Pledge(witness.id, witness.commitment) for witness in waiting.witnesses])
    return Draw(waiting.id, pledges, tuple([witness.id for witness in waiting.silent]))


def changes(was: Viewer, before: Fight, now: Viewer, after: Fight) -> dict[str, Any]:
    """The keys of `state` that differ, and fighters by id. None removes a fighter."""
    old, new = was.play(before), now.play(after)
    changed = _differing(old, new, new.__struct_fields__)
    if "fighters" in changed:
        changed["fighters"] = _differing_fighters(old.fighters, new.fighters)
        if not changed["fighters"]:
            del changed["fighters"]
    # Every draw changes the table, but seldom a part that clients see.
    if before.table is not after.table and _shown(before.table) != _shown(after.table):
        changed.update(_differing(before.table, after.table, TABLE_KEYS))
    if before.voided is not after.voided:
        changed["voided"] = after.voided
    if (reserves := now.reserves(after)) != was.reserves(before):
        changed["reserves"] = reserves
    return changed


def _differing(old: object, new: object, keys: tuple[str, ...]) -> dict[str, Any]:
    """Values are immutable and shared, so what has not changed is the very same object."""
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
