"""Reads a log that is all in memory, such as a file's."""

from collections.abc import Iterable, Iterator, Sequence

from haymaker import rules
from haymaker.kernel.codec import Logged, read_creation
from haymaker.kernel.events import Rewound, Unsealed
from haymaker.kernel.fight import Fight
from haymaker.kernel.missing_rules import missing_rules
from haymaker.kernel.records import BrokenLog, Record


def first_moment(record: Record) -> Fight:
    """Give the fight as its first record makes it.

    Folding needs no rules. So a version that is not known is read by the newest that is, and a rule
    set that is not known by a stand-in. Such a fight says what it `lacks`.
    """
    created = read_creation(record)
    ruleset = rules.exact(created.ruleset, created.rules_version)
    ruleset = ruleset or rules.current().get(created.ruleset) or missing_rules(created.ruleset)
    return Fight.begin(ruleset, record, created)


class MemoryLog:
    """Reads a whole log with everything that it unseals. It checks no hash."""

    def __init__(self, records: Sequence[Record]) -> None:
        if not records:
            raise BrokenLog(1, "the log is empty")
        self._first = first_moment(records[0])
        self.rules = self._first.rules
        self.logged: list[Logged] = []
        self._returned_to: dict[int, Fight | None] = {}
        self.extend(map(self.rules.codec.read, records))

    def extend(self, more: Iterable[Logged]) -> None:
        for logged in more:
            self.logged.append(logged)
            if isinstance(logged.event, Rewound):
                self._returned_to.setdefault(logged.event.prompt, None)
            elif isinstance(logged.event, Unsealed):
                self._open(logged.record.seq, logged.event)

    def moments(self) -> Iterator[tuple[Logged, Fight]]:
        """Yield each event with the fight after it. The fight is reused, so copy it to keep it."""
        fight = self._first.copy()
        yield self.logged[0], fight
        for logged in self.logged[1:]:
            fight.apply(logged, self)
            if fight.seq in self._returned_to:
                self._returned_to[fight.seq] = fight.copy()
            yield logged, fight

    def fight_at(self, seq: int) -> Fight:
        if remembered := self._returned_to.get(seq):
            return remembered.copy()
        for _, fight in self.moments():
            if fight.seq == seq:
                return fight
        raise BrokenLog(seq, "the log does not reach it")

    def latest(self) -> Fight:
        return self.fight_at(self.logged[-1].record.seq)

    def record(self, seq: int) -> Record:
        return self.logged[seq - 1].record

    def sealed_records(self) -> list[Record]:
        return [logged.record for logged in self.logged if logged.record.sealed is not None]

    def _open(self, seq: int, unsealed: Unsealed) -> None:
        for opened in unsealed.opened:
            if not 1 < opened.seq < len(self.logged):
                raise BrokenLog(seq, f"it opens {opened.seq}, which is not an earlier event")
            record = self.record(opened.seq).with_sealed(opened.sealed)
            try:
                self.logged[opened.seq - 1] = self.rules.codec.read(record)
            except BrokenLog as error:
                raise BrokenLog(seq, f"it does not open {opened.seq}: {error.problem}") from None
