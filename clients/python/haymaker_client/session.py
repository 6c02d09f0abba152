"""Implements the protocol without I/O: it checks incoming frames, and queues commands to send."""

import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import msgspec

from haymaker.kernel.records import Head, Record
from haymaker.kernel.refusals import RETRYABLE, Code, Refusal
from haymaker.kernel.table import GM, INVITE
from haymaker.kernel.views import Prompt
from haymaker.log.receipts import SignedHead
from haymaker_client.commands import Outcome, PendingCommand
from haymaker_client.draws import Draws
from haymaker_client.errors import Diverged, Tampered, read_refusal
from haymaker_client.events import Event, Notice
from haymaker_client.history import History
from haymaker_client.links import Link
from haymaker_client.recorder import ReceiptRecorder
from haymaker_client.witness import Witness

Frame = Mapping[str, Any]

_MALFORMED = (LookupError, TypeError, ValueError, AttributeError, msgspec.MsgspecError)
_OF_AN_UNREAD_FRAME = (Code.TOO_LARGE, Code.MALFORMED, Code.INVALID)


class Reconnect(Exception):
    """The socket must be replaced by a new one."""


class ReceiptAhead(Reconnect):
    """The receipt is ahead of the welcome, which only a later welcome can show to be wrong."""


class Session:
    """Holds one client's protocol state, which lasts across reconnections."""

    def __init__(
        self, link: Link, witness: bool, receipt: Path | None, pulse: bool = False
    ) -> None:
        self.link = link
        self.last_frame_type = ""
        self._pulse = pulse
        self.seat = ""
        self.state: dict[str, Any] = {}
        self.prompt: Prompt | None = None
        self.campaign: str | None = None
        self.finished = self.read_only = self.connected = False
        self.events: list[Event] = []
        """Those that `state` includes. The history runs ahead while a backlog comes in."""
        self.notices: list[Notice] = []
        self.history, self.draws = History(), Draws()
        self.recorder = ReceiptRecorder(receipt, self.notices.append)
        self.witness = Witness(self.draws, self.recorder, self.notices.append)
        self.pending: dict[str, PendingCommand] = {}
        self.clock_ahead = 0.0
        """How many seconds the server's clock is ahead of this one."""
        self._witness_if_seated = witness
        self._welcome: Frame | None = None
        self._pinned: list[Head] | None = None
        self._recorded: dict[str, list[Event]] = {}
        self._command: list[Event] = []

    @property
    def plays(self) -> bool:
        return not self.read_only and (self.seat == GM or self.seat in self.state["seats"])

    def hello(self) -> bytes:
        seq, digest = self.history.head
        resume = {"hash": digest} if seq else {}
        hello = {"type": "hello", "token": self.link.token, "after": seq, **resume}
        return msgspec.msgpack.encode(hello | {"pulse": True} if self._pulse else hello)

    def disconnected(self) -> None:
        self.connected, self._welcome = False, None
        self.witness.reconnected()
        for pending in self.pending.values():
            pending.in_flight = False

    def receive(self, data: bytes | str) -> PendingCommand | None:
        """Handle a frame, and return any command that was refused and should be retried."""
        try:
            frame = msgspec.msgpack.decode(data)  # type: ignore[arg-type]
            self.last_frame_type = frame.get("type")
            match self.last_frame_type:
                case "welcome":
                    self._on_welcome(frame)
                case "update":
                    self._on_update(frame)
                case "heartbeat" if self.connected:
                    self._check_head(frame)
                case "done":
                    self.settle(frame["command"], ())
                case "refused":
                    return self._on_refused(frame)
        except _MALFORMED as error:
            problem = f"this client cannot read what it sent ({error!r}); try a newer Haymaker"
            raise Tampered(self.history.head.seq, problem, proved=False) from None
        self._queue_witness_commands()
        return None

    def to_send(self) -> Iterator[bytes]:
        if not self.connected:
            return
        self._queue_witness_commands()
        # An answer sent before the witness is in place would be rolled without it.
        request = self.witness.request
        held = request is not None and request.command["type"] != "withdraw"
        for pending in sorted(self.pending.values(), key=lambda pending: not pending.urgent):
            if not (pending.in_flight or pending.backing_off or (held and not pending.urgent)):
                pending.in_flight = True
                yield pending.data

    def settle(self, command: str, outcome: Outcome) -> None:
        if pending := self.pending.pop(command, None):
            pending.settle(outcome)

    def refuse_largest(self, refusal: Refusal) -> None:
        """Refuse the largest command in flight, when the server could not read one to name it."""
        sent = [pending for pending in self.pending.values() if pending.in_flight]
        if sent:
            self.settle(max(sent, key=lambda pending: len(pending.data)).id, refusal)

    def _queue_witness_commands(self) -> None:
        if self.connected:
            self.pending |= {each.id: each for each in self.witness.commands(self.finished)}

    def _on_welcome(self, welcome: Frame) -> None:
        self.history.check_key(welcome["key"])
        if welcome["head"] < self.history.head.seq:
            raise Diverged(self.history.head.seq)
        if self.seat not in ("", welcome["seat"]):
            raise Tampered(self.history.head.seq, "it has put you in another seat")
        self._welcome, self.seat = welcome, welcome["seat"]
        self.clock_ahead = welcome["now"] / 1000 - time.time()
        self._catch_up(welcome)

    def _on_update(self, update: Frame) -> None:
        for record in update["events"]:
            self._see(self.history.add(Record(*record[:4])))
        if self._welcome is not None:
            self._catch_up(self._welcome)
        else:
            self.recorder.reconcile(self.history)
            changes = update["changes"]
            fighters = self.state["fighters"] | changes.get("fighters", {})
            staying = {key: fighter for key, fighter in fighters.items() if fighter is not None}
            self._publish(self.state | changes | {"fighters": staying}, update)

    def _see(self, event: Event) -> None:
        if "command" in event.fields:
            self._command = []
            pending = self.pending.get(event["command"]) if event.get("by") == self.seat else None
            if pending is not None:
                pending.check_recorded(event)
                self._recorded[pending.id] = self._command
        self._command.append(event)
        self.draws.see(event)
        self.witness.see(event, self.seat, self.connected)

    def _catch_up(self, welcome: Frame) -> None:
        if self.history.head.seq < welcome["head"]:
            return
        first, self.read_only = not self.events, welcome.get("read_only", False)
        self.campaign = welcome.get("campaign")
        if self.history.fight != self.link.fight and not self.read_only:
            raise Tampered(1, f"this is the log of another fight, {self.history.fight}")
        if first:
            self._check_receipt()
        self._check_head(welcome)
        self._publish(welcome["state"], welcome)
        self._welcome, self.connected = None, True
        if first:
            self.witness.want(self._witness_if_seated and self.plays)

    def _check_receipt(self) -> None:
        if self._pinned is None:
            # An invitation must leave the file to the seat that it leads to.
            self.recorder.path = None if self.seat == INVITE else self.recorder.path
            self._pinned = self.recorder.load(self.history, self.link.fight, self.seat)
            # Another client in this seat may have added to the receipt since the welcome was sent.
            if self._pinned and self._pinned[-1].seq > self.history.head.seq:
                raise ReceiptAhead
        for head in self._pinned:
            self.history.require(head)

    def _publish(self, state: dict[str, Any], frame: Frame) -> None:
        for command, events in self._recorded.items():
            if pending := self.pending.get(command):
                self.witness.check_enlisted(pending, events[-1].seq)
        self.prompt = msgspec.convert(frame["prompt"], Prompt | None)
        self.state, self.finished = state, frame["finished"]
        self.events += self.history.events[len(self.events) :]
        recorded, self._recorded = self._recorded, {}
        for command, events in recorded.items():
            self.settle(command, tuple(events))

    def _check_head(self, frame: Frame) -> None:
        head = Head(frame["head"], frame["hash"])
        if head.seq > self.history.head.seq:
            raise Reconnect("some events did not arrive")
        signed = SignedHead(*head, frame["signature"])
        self.history.check_signed(frame["key"], signed)
        self.recorder.reconcile(self.history)
        self.recorder.add_head(signed)

    def _on_refused(self, frame: Frame) -> PendingCommand | None:
        refusal, command = read_refusal(frame), frame.get("command")
        retry = frame.get("retry", refusal.code in RETRYABLE)
        if command is not None:
            if retry:
                return self.pending.get(command)
            self.settle(command, refusal)
        elif refusal.code == Code.DIVERGED:
            raise Diverged(self.history.head.seq)
        elif self.connected and refusal.code in _OF_AN_UNREAD_FRAME:
            self.refuse_largest(refusal)
        elif retry and self.events:
            raise Reconnect(refusal.message)
        else:
            raise refusal
        return None
