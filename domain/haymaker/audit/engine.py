"""Makes one pass over a log, and gives each event to every checker."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from haymaker.audit.checks.conduct import ConductChecker
from haymaker.audit.checks.draws import Draws
from haymaker.audit.checks.rules import RulesChecker
from haymaker.audit.checks.seals import SealChecker
from haymaker.audit.context import Checker, EventContext
from haymaker.audit.index import AuditIndex
from haymaker.audit.report import Check, worst
from haymaker.kernel import events
from haymaker.kernel.codec import Logged, UnknownEvent, read_opaque
from haymaker.kernel.events.opaque import OPAQUE
from haymaker.kernel.fight import Fight
from haymaker.kernel.records import BrokenLog, Record, Unsupported
from haymaker.log.memory import MemoryLog

CHECK_NAMES = ("dice", "rules", "conduct", "seals")

# These keep the work in proportion to the log's length, whatever a file holds. Each is far beyond
# what a server allows by default.
_LARGEST_TABLE = 5000
_REPEATS_AN_EVENT = 20
_REPEATS_BESIDES = 100_000


class AuditRun:
    def __init__(self, records: Sequence[Record], whole: bool, bounded: bool = True) -> None:
        """Audit records whose hashes hold. Unless `whole`, they are only the start of the log."""
        self._bounded = bounded
        self.logged: list[Logged] = []
        self.draws, self.seals = Draws(), SealChecker()
        self.secret_rolls = self.draws.secret_rolls
        self.index = AuditIndex(self.draws.sources, self.secret_rolls.levels)
        self.rules: RulesChecker | None = None
        self.fight: Fight | None = None
        self._found: dict[str, list[Check]] = {name: [] for name in ("log", *CHECK_NAMES)}
        self.whole = True
        if not whole or not records:
            self._stop(len(records) + 1, "the log is not intact")
        if records and (log := self._read(records)):
            self._run_checkers(log)

    def check(self, name: str) -> Check | None:
        return worst(self._found[name]) if self._found[name] else None

    def _stop(self, seq: int, why: str) -> None:
        self.whole = False
        for name in CHECK_NAMES:
            self._found[name].append(Check("unchecked", f"not from event {seq} on: {why}", seq))

    def _fail(self, name: str, broken: BrokenLog) -> None:
        self._found[name].append(Check("fail", broken.problem, broken.seq))

    def _unreadable(self, broken: BrokenLog, name: str, lacking: str | None) -> None:
        if lacking and isinstance(broken, Unsupported):
            self._stop(broken.seq, f"{broken.problem}; a newer Haymaker may know it")
        else:
            self._fail(name, broken)
            self._stop(broken.seq, "that event makes no sense")

    def _read(self, records: Sequence[Record]) -> MemoryLog | None:
        try:
            log = MemoryLog([records[0].with_sealed(None)])
        except BrokenLog as broken:
            self._unreadable(broken, "log", None)
            return None
        if records[0].sealed is not None:
            self._fail("seals", BrokenLog(1, "it has a sealed part and no seal"))
        self.logged, self.index.wording = log.logged, log.rules.wording
        lacking = log.fight_at(1).lacks
        for record in records[1:]:
            name = "log"
            try:
                logged = _read_or_skip(log, record.with_sealed(None), lacking)
                name = "seals"
                if record.sealed is not None:
                    logged = _read_or_skip(log, record, lacking)
                log.extend([logged])
            except BrokenLog as broken:
                del log.logged[record.seq - 1 :]
                self._unreadable(broken, name, lacking)
                break
        return log

    def _run_checkers(self, log: MemoryLog) -> None:
        first = log.fight_at(1)
        self.rules = RulesChecker(first)
        checkers: dict[str, Checker] = {
            "dice": self.draws,
            "conduct": ConductChecker(),
            "seals": self.seals,
            "rules": self.rules,
        }
        self.index.preload_names(log.logged)
        last = None
        for last in self._contexts(log, first):
            self._see(last, checkers)
            self.index.see(last)
        assert last is not None
        self.fight = last.after
        self.index.mark_voided(last.after.voided)
        for name, checker in checkers.items():
            self._record(name, last.seq, partial(checker.conclude, last, self.whole))

    def _see(self, now: EventContext, checkers: dict[str, Checker]) -> None:
        """Show an event to each checker, and drop those that fail it or cannot judge it."""
        if now.after.lacks:
            self._give_up(now, checkers, "rules")
        if isinstance(now.event, OPAQUE):
            # The dice need no rules, so they are still checked.
            self._give_up(now, checkers, "conduct", "seals")
            if "dice" in checkers and now.table.draw is None:
                try:
                    self.draws.see(now)
                except BrokenLog:
                    self._give_up(now, checkers, "dice")
            return
        for name, checker in tuple(checkers.items()):
            if not self._record(name, now.seq, partial(checker.see, now)):
                del checkers[name]

    def _give_up(self, now: EventContext, checkers: dict[str, Checker], *names: str) -> None:
        for name in names:
            if checker := checkers.pop(name, None):
                why = f"this Haymaker lacks {now.after.lacks}"
                self._found[name].append(Check("unchecked", why, now.seq))
                if isinstance(checker, RulesChecker):
                    self._record(name, now.seq, partial(checker.conclude, now, False))

    def _record(self, name: str, seq: int, step: Callable[[], Check | None]) -> bool:
        try:
            if check := step():
                self._found[name].append(check)
        except Exception as error:
            self._fail(name, _as_fault(seq, error))
            return False
        return True

    def _contexts(self, log: MemoryLog, first: Fight) -> Iterator[EventContext]:
        before = (first.table, first.state, first.prompt, first.earliest_timeout)
        allowance = _REPEATS_BESIDES + _REPEATS_AN_EVENT * len(log.logged)
        actor, seq = "", 0
        try:
            for logged, fight in log.moments():
                event, seq, table = logged.event, logged.record.seq, fight.table
                if event.command is not None:
                    actor = event.by or ""
                yield EventContext(seq, event, logged, actor, *before, fight)
                before = (table, fight.state, fight.prompt, fight.earliest_timeout)
                if isinstance(event, events.Rewound):
                    rewind = self.index.rewinds[-1]
                    listed = len(rewind.voided) + len(rewind.restored)
                    allowance -= len(fight.trail) + len(fight.voided) // 16 + listed
                if self._bounded and (allowance < 0 or _size(fight) > _LARGEST_TABLE):
                    self._stop(seq + 1, "its table or its rewinds are too many to follow")
                    return
        except Exception as error:
            playing = isinstance(log.logged[seq].event, events.PlayEvent)
            name = "rules" if playing else "conduct"
            self._unreadable(_as_fault(seq + 1, error), name, first.lacks)


def _read_or_skip(log: MemoryLog, record: Record, lacking: str | None) -> Logged:
    """Read a record. One that only a later release can read becomes an opaque event."""
    try:
        return log.rules.codec.read(record)
    except Unsupported as error:
        if lacking or isinstance(error, UnknownEvent):
            return read_opaque(record)
        raise


def _size(fight: Fight) -> int:
    table = fight.table
    parts = (table.seats, table.control, table.witnesses, table.disputes, table.hidden)
    secrets = len(table.shut) + len(table.reserves or ())
    return len(fight.state.fighters) + sum(map(len, parts)) + secrets


def _as_fault(seq: int, error: Exception) -> BrokenLog:
    """Report any error as a fault of the log, since an honest log raises none."""
    if isinstance(error, BrokenLog):
        return error
    return BrokenLog(seq, f"it does not fit the fight so far ({error!r})")
