"""Runs the shared dice checker on a live fight, and grades each roll."""

import msgspec

from haymaker.kernel.records import BrokenLog
from haymaker.log.bodies import read_body
from haymaker.log.checkers.dice import DiceChecker
from haymaker.log.checkers.free_rolls import READS, FreeRollChecker
from haymaker.log.checkers.secret_rolls import SecretRollChecker
from haymaker_client.errors import Tampered
from haymaker_client.events import Event

_READ_IN_FULL = {kind.wire_name(): kind for kind in READS}


class Draws(DiceChecker):
    def __init__(self) -> None:
        super().__init__()
        self._free_rolls = FreeRollChecker()
        self._secret = SecretRollChecker()
        self._ungraded: dict[int, Event] = {}
        """The secret rolls that this seat cannot read yet."""

    def see(self, event: Event) -> None:
        public = event.fields if event.record.sealed is None else read_body(event.record)
        waiting = self.open is not None
        try:
            self.check(event.seq, public)
            self._check_free_rolls(event, waiting)
            self._secret.check(event.type, event.record, self.open is not None, self._real_dice)
        except BrokenLog as broken:
            raise Tampered(broken.seq, broken.problem) from None
        if source := self.sources.get(event.seq):
            event.level = source.draw.level if source.draw else "entered"
        elif event.type == "secret_rolled":
            event.level = self._secret.levels[event.seq]
            if event.level == "sealed":
                self._ungraded[event.seq] = event
        elif event.type == "unsealed":
            for opened in event["opened"]:
                if roll := self._ungraded.pop(opened["seq"], None):
                    roll.level = self._secret.levels[roll.seq]
                    roll.record = roll.record.with_sealed(opened["sealed"])
                    roll.fields = {**msgspec.msgpack.decode(opened["sealed"]), **roll.fields}

    def _check_free_rolls(self, event: Event, waiting: bool) -> None:
        if event.type not in self._kinds:
            return
        kind = _READ_IN_FULL.get(event.type)
        try:
            read = msgspec.convert(event.fields, kind) if kind else None
        except msgspec.ValidationError:
            raise BrokenLog(event.seq, f"it lacks the fields of {event.type}") from None
        withheld = event.get("seal") is not None and event.record.sealed is None
        self._free_rolls.check(event.seq, event.type, read, waiting=waiting, withheld=withheld)
