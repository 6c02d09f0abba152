"""The hash-chained record: the form in which an event is stored, sent and checked."""

from collections.abc import Iterable
from hashlib import sha256
from typing import NamedTuple

from msgspec import Struct

GENESIS = bytes(32)
FINGERPRINT_DIGITS = 32


class Record(Struct, frozen=True, array_like=True, order=True, gc=False):
    seq: int
    body: bytes
    hash: bytes
    sealed: bytes | None = None

    def with_sealed(self, sealed: bytes | None) -> "Record":
        return Record(self.seq, self.body, self.hash, sealed)


class Head(NamedTuple):
    """The last record of a log, which stands for everything before it."""

    seq: int
    hash: bytes

    @property
    def fingerprint(self) -> str:
        return f"{self.seq}:{self.hash.hex()[:FINGERPRINT_DIGITS]}"


EMPTY = Head(0, GENESIS)


class BrokenLog(Exception):
    """A record that does not follow from those before it, or cannot be read."""

    def __init__(self, seq: int, problem: str) -> None:
        super().__init__(f"event {seq}: {problem}")
        self.seq = seq
        self.problem = problem

    def __reduce__(self) -> tuple[type, tuple[int, str]]:
        return type(self), (self.seq, self.problem)


class Unsupported(BrokenLog):
    """An intact record that this release cannot read or play. Another release may."""


def chain_hash(previous: bytes, body: bytes) -> bytes:
    return sha256(previous + body).digest()


def follow(head: Head, records: Iterable[Record]) -> Head:
    """Check that the records extend `head` with no gap or change, and give the new head."""
    seq, digest = head
    for record in records:
        seq += 1
        if record.seq != seq:
            raise BrokenLog(seq, f"it is missing; number {record.seq} stands in its place")
        digest = sha256(digest + record.body).digest()  # `chain_hash`, without the call
        if record.hash != digest:
            raise BrokenLog(seq, "its hash does not match its contents")
    return Head(seq, digest)
