"""Sums a fight up, counting only the events that are still in force."""

from collections.abc import Callable, Mapping

from msgspec import Struct, field

from haymaker.kernel import events
from haymaker.kernel.fight import Fight
from haymaker.kernel.state import Shape, Status
from haymaker.log.memory import MemoryLog

__all__ = ["Summary", "Tally", "summarise", "voided_in"]


class Tally(Struct):
    """One fighter's part in it."""

    id: str
    name: str
    side: str
    health: int | None
    max_health: int | None
    shape: Shape
    out: str | None
    damage_dealt: int = 0
    """The damage that they dealt to other fighters."""
    damage_taken: int = 0
    healed: int = 0
    attacks: int = 0
    hits: int = 0
    hit_rate: float | None = None
    outcomes: dict[str, int] = field(default_factory=dict)
    """How often their attack rolls came to each outcome."""
    conditions: dict[str, int] = field(default_factory=dict)
    """How often each condition began on them."""
    final_conditions: list[str] = field(default_factory=list)
    """The conditions that they have at the end, or at the latest event."""


class Summary(Struct, kw_only=True):
    fight: str
    title: str
    ruleset: str
    parent: str | None
    head: int
    status: Status
    winner: str | None
    rounds: int
    created: int
    duration: int = 0
    """Milliseconds from the start to the end, or to the latest play."""
    decisions: int = 0
    rolls: int = 0
    rewinds: int = 0
    fighters: list[Tally]

    @property
    def result(self) -> str:
        if self.status == "lobby":
            return "It has not started."
        if self.status == "live":
            return f"Unfinished, in round {self.rounds}."
        ending = "A draw" if self.winner is None else f"Won by {self.winner}"
        return f"{ending}, in round {self.rounds}."


def voided_in(fight: Fight) -> Callable[[int, events.Event], bool]:
    """Return a test of whether an event was rewound away, whose cost ignores how many were."""
    struck = bytearray(fight.seq + 1)
    for first, last in fight.voided:
        struck[first : last + 1] = b"\1" * (last + 1 - first)
    return lambda seq, event: bool(struck[seq]) and isinstance(event, events.PlayEvent)


def summarise(log: MemoryLog) -> Summary:
    fight = log.latest()
    state, table = fight.state, fight.table
    tallies = {
        f.id: Tally(f.id, f.name, f.side, f.health, f.max_health, f.shape, f.out)
        for f in state.fighters.values()
    }
    for fighter in state.fighters.values():
        held = dict.fromkeys(condition.name for condition in fighter.conditions)
        tallies[fighter.id].final_conditions = list(held)
    summary = Summary(
        fight=fight.id,
        title=table.title,
        ruleset=fight.rules.name,
        parent=table.parent,
        head=fight.seq,
        status=state.status,
        winner=state.winner,
        rounds=state.round,
        created=table.created,
        fighters=list(tallies.values()),
    )
    voided, started = voided_in(fight), None
    for record, event, _ in log.logged:
        if voided(record.seq, event):
            continue
        _count(summary, tallies, event)
        if isinstance(event, events.FightStarted):
            started = event.at
        elif started is not None and isinstance(event, events.FightForked):
            # The wait between a fight and its fork, perhaps a year, is no part of either.
            started = event.at - summary.duration
        elif started is not None and isinstance(event, events.PlayEvent):
            summary.duration = max(summary.duration, event.at - started)
            if isinstance(event, events.FightEnded):
                started = None
    return summary


def _count(summary: Summary, tallies: Mapping[str, Tally], event: events.Event) -> None:
    if isinstance(event, events.PlayEvent) and (attack := event.as_attack()):
        outcome = event.outcome if isinstance(event, events.DiceRolled) else None
        _count_attack(tallies[attack.fighter], attack.hit, outcome)
    match event:
        case events.DamageTaken():
            tallies[event.fighter].damage_taken += event.amount
            if event.source and event.source != event.fighter and event.source in tallies:
                tallies[event.source].damage_dealt += event.amount
        case events.DamageHealed():
            tallies[event.fighter].healed += event.amount
        case events.ConditionBegan():
            _add_one(tallies[event.fighter].conditions, event.condition)
        case events.OptionChosen(prompt=int()):
            summary.decisions += 1
        case events.DiceRolled():
            summary.rolls += 1
        case events.SecretRolled():
            summary.rolls += 1
        case events.FightForked():
            summary.rewinds = 0
        case events.Rewound():
            summary.rewinds += 1


def _count_attack(tally: Tally, hit: bool, outcome: str | None) -> None:
    tally.attacks += 1
    tally.hits += hit
    tally.hit_rate = round(tally.hits / tally.attacks, 3)
    _add_one(tally.outcomes, outcome or ("hit" if hit else "miss"))


def _add_one(counts: dict[str, int], name: str) -> None:
    counts[name] = counts.get(name, 0) + 1
