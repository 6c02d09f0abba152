"""Holds the log as this client has seen it, and checks each record as it is added."""

from hashlib import sha256
from typing import Any

from haymaker.kernel.records import EMPTY, BrokenLog, Head, Record, follow
from haymaker.kernel.signing import signature_holds
from haymaker.log.bodies import contract_map, read_body
from haymaker.log.receipts import SignedHead
from haymaker_client.errors import Diverged, Tampered
from haymaker_client.events import Event


class History:
    """Reads bodies as plain maps, so that it can follow unknown events and rule sets."""

    def __init__(self) -> None:
        self.events: list[Event] = []
        self.head = EMPTY
        self.fight = ""
        """The id that the log gives itself. An imported fight is served under another."""
        self.key: bytes | None = None

    def add(self, record: Record) -> Event:
        try:
            head = follow(self.head, [record])
            fields = read_body(record)
            if record.sealed is not None:
                fields |= _opened(record.seq, fields, record.sealed)
        except BrokenLog as broken:
            raise Tampered(broken.seq, broken.problem) from None
        event = Event(record.seq, fields["type"], fields, record)
        if (event.type == "fight_created") != (event.seq == 1):
            raise Tampered(event.seq, "a log has one fight_created, and begins with it")
        if event.type in ("fight_created", "fight_forked"):
            self.fight = event["fight"]
        elif event.type == "unsealed":
            self._check_unsealing(event)
        self.events.append(event)
        self.head = head
        return event

    def holds(self, head: Head) -> bool:
        return 0 < head.seq <= self.head.seq and self.events[head.seq - 1].record.hash == head.hash

    def require(self, head: Head) -> None:
        if not self.holds(head):
            raise Diverged(head.seq, proved=head.seq <= self.head.seq)

    def check_key(self, key: bytes) -> None:
        if self.key not in (None, key):
            raise Tampered(self.head.seq, "its signing key is not the one that it had before")
        self.key = key

    def check_signed(self, key: bytes, signed: SignedHead) -> None:
        self.check_key(key)
        head = Head(signed.seq, signed.hash)
        if not signature_holds(key, signed.signature, self.fight, head):
            raise Tampered(head.seq, "its signature on that head does not hold")
        if not self.holds(head):
            raise Tampered(head.seq, "it signed a history other than the one that it showed you")

    def _check_unsealing(self, event: Event) -> None:
        for opened in event["opened"]:
            earlier = self.events[opened["seq"] - 1] if 0 < opened["seq"] < event.seq else None
            if earlier is None or sha256(opened["sealed"]).digest() != earlier.get("seal"):
                raise Tampered(event.seq, f"it is not what was sealed in event {opened['seq']}")


def _opened(seq: int, public: dict[str, Any], sealed: bytes) -> dict[str, Any]:
    if sha256(sealed).digest() != public.get("seal"):
        raise Tampered(seq, "its sealed part does not match its seal")
    private = contract_map(seq, sealed, "its sealed part")
    private.pop("salt", None)
    if any(public.get(name) is not None for name in private):
        raise Tampered(seq, "its sealed part overrides a public field")
    return private
