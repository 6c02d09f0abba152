"""The types of an audit's report. Each is also its own JSON, so bytes are held as hex."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from haymaker.audit.luck import Luck

Verdict = Literal["pass", "fail", "unchecked"]
Level = Literal["witnessed", "committed", "degraded", "entered", "unproved", "sealed"]
"""`unproved` is for a roll at or after a fault in the dice; `sealed`, a secret roll not in view."""

_EXIT_STATUS = {"pass": 0, "fail": 1, "unchecked": 3}


class Check(Struct, frozen=True):
    verdict: Verdict
    detail: str
    event: int | None = None
    """The first bad event, or the first that could not be checked."""


class Fault(Struct, frozen=True):
    check: str
    event: int | None
    problem: str


class RollEntry(Struct):
    seq: int
    fighter: str | None
    purpose: str
    sides: int
    faces: tuple[int, ...]
    level: Level
    draw: int | None
    """The number of its `draw_revealed`."""
    witnesses: tuple[str, ...]
    """The seats whose secrets are in its seed."""
    reroll: bool
    sealed: bool
    """Its numbers are withheld from this copy."""
    voided: bool = False
    seen_by_you: bool = False
    """A receipt shows that its holder's own client saw the draw through."""
    voided_by: int | None = None
    """The number of the rewind or fork that last voided it, while it is voided."""
    secret: bool = False
    """It is a secret roll. With dice of several sizes, `sides` is 0."""
    planned: bool = False
    """Its draw was called for by a plan's answer, so the fighter's player may have been away."""


class AnchorEntry(Struct, frozen=True):
    seq: int
    reason: str
    anchor: str
    length: int


class Change(Struct):
    """A ruling, or anything else done to the fight from outside its rules."""

    seq: int
    type: str
    by: str
    text: str
    voided: bool = False
    reason: str | None = None
    """The reason that its maker gave, which `text` also holds."""


class RewindEntry(Struct, frozen=True):
    seq: int
    prompt: int
    by: str
    reason: str | None
    fork: str | None
    """The fight that it began, if it is a fork."""
    rolls_voided: int
    voided: tuple[int, ...] = ()
    """The rolls that were in force before it, and are not after it."""
    restored: tuple[int, ...] = ()
    """The rolls that an earlier rewind had voided, and that it puts back in force."""
    dispute: int | None = None
    """The dispute whose ruling called for it. `reason` is then that of the ruling."""
    omitted: int = 0
    """How many of the parent's last events a fork left out, because they open seals."""
    text: str = ""


class DegradedEntry(Struct):
    """A draw that went ahead without its witnesses' secrets."""

    seq: int
    """The number of its `draw_degraded`."""
    draw: int | None
    """The number of its `draw_opened`."""
    by: str
    cause: str
    """Either `timeout`, or `gm` where the GM would not wait."""
    silent: tuple[str, ...]
    """The seats whose witnesses had not answered."""
    text: str
    rolls: list[int] = []


class DisputeEntry(Struct):
    seq: int
    roll: int
    by: str
    reason: str
    verdict: str | None = None
    ruled_at: int | None = None
    ruling: str | None = None


class Sealed(Struct, frozen=True):
    hidden: tuple[str, ...] = ()
    """The fighters who are still hidden."""
    events: tuple[int, ...] = ()
    """The sealed events that no `unsealed` event has opened."""
    withheld: tuple[int, ...] = ()
    """The sealed events whose sealed part is not in this copy."""


class Report(Struct, frozen=True, kw_only=True):
    verdict: Verdict
    first_bad: Fault | None
    fight: str
    title: str | None
    ruleset: str | None
    rules_version: int | None
    head: str
    """The fingerprint that the file's header claims."""
    key: str
    checks: dict[str, Check]
    """`log`, `signature`, `dice`, `rules`, `conduct`, `seals`; `head` and `receipt` if asked."""
    warnings: list[str]
    """What breaks no rule, and yet weakens the proof."""
    sealed: Sealed
    rolls: list[RollEntry]
    anchors: list[AnchorEntry]
    changes: list[Change]
    rewinds: list[RewindEntry]
    disputes: list[DisputeEntry]
    luck: list[Luck]
    degraded: list[DegradedEntry] = []

    @property
    def exit_status(self) -> int:
        return exit_status(self.verdict)


def exit_status(verdict: Verdict) -> int:
    return _EXIT_STATUS[verdict]


def worst(checks: Iterable[Check]) -> Check:
    """Pick a failure before a doubt before a pass, and the earliest event among equals."""
    rank = {"fail": 0, "unchecked": 1, "pass": 2}
    return min(checks, key=lambda each: (rank[each.verdict], each.event is None, each.event or 0))


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def some(items: Iterable[object], most: int = 8) -> str:
    listed = [str(item) for item in items]
    more = f" and {len(listed) - most} more" if len(listed) > most else ""
    return ", ".join(listed[:most]) + more
