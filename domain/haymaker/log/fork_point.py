"""Finds how much of its parent's log a fork may copy without giving away what was hidden."""

from collections.abc import Iterable

import msgspec

from haymaker.kernel.codec import envelope
from haymaker.kernel.events import ReserveRevealed, Unsealed
from haymaker.kernel.records import Record

_read_unsealed = msgspec.msgpack.Decoder(Unsealed).decode


class ForkPoint:
    """Finds the fork point as a log is read in order, a page at a time.

    An `unsealed` event holds the sealed bytes in its body, and the hash chain allows no gap. So
    the copy ends before the first command after the fork's prompt that unseals anything, or that
    sends in a reserve.
    """

    def __init__(self, prompt: int) -> None:
        self.prompt = prompt
        self.copied = 0
        """How many of the parent's events the fork copies."""
        self.omitted = 0
        self.exposed: set[str] = set()
        """The fighters whose seals the omitted events open."""
        self.omits_reserves = False
        self._before_command = 0
        self._sealed_for: dict[int, tuple[str, ...]] = {}

    def read(self, records: Iterable[Record]) -> None:
        for record in records:
            event = envelope(record)
            if event.command is not None:
                self._before_command = record.seq - 1
            if event.sealed_for:
                self._sealed_for[record.seq] = event.sealed_for
            unseals = event.type == Unsealed.wire_name() and record.seq > self.prompt
            if unseals:
                for opened in _read_unsealed(record.body).opened:
                    self.exposed.update(self._sealed_for.get(opened.seq, ()))
            if event.type == ReserveRevealed.wire_name() and record.seq > self.prompt:
                unseals = self.omits_reserves = True
            if not self.omitted:
                self.copied = max(self.prompt, self._before_command) if unseals else record.seq
            self.omitted = record.seq - self.copied
