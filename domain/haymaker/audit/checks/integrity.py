"""The checks that need no knowledge of any event: hashes, the form of bodies, the signature."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import msgpack
import msgspec

from haymaker.audit.report import Check, counted
from haymaker.kernel.events import FightCreated, FightForked
from haymaker.kernel.parsing import LARGEST_INTEGER
from haymaker.kernel.records import EMPTY, BrokenLog, Head, Record, follow
from haymaker.kernel.signing import signature_holds
from haymaker.log.fightfile import FightFile, Header

_NAMING = (FightCreated.wire_name(), FightForked.wire_name())
_PLAIN = frozenset({str, bytes, bool, type(None)})
_skim = msgspec.msgpack.Decoder(msgspec.Raw).decode


class Intact(NamedTuple):
    check: Check
    records: list[Record]
    """Those before the first that is bad."""
    lineage: dict[str, int]
    """The last event that belongs to each fight: this one, and any that it was forked from."""


def check_log(file: FightFile) -> Intact:
    header, head = file.header, EMPTY
    lineage: dict[str, int] = {}
    fight, named_at = "", 1
    try:
        for record in file.records:
            following = follow(head, (record,))
            body = contract_map(record.seq, record.body, "its body")
            if type(body.get("type")) is not str or type(body.get("at")) is not int:
                raise BrokenLog(record.seq, "its body lacks a type or a time")
            if body["type"] in _NAMING:
                fight, named_at = str(body.get("fight")), record.seq
            lineage[fight], head = record.seq, following
        _check_header(header, head)
        if fight != header.fight:
            problem = f"it begins the fight {fight!r}, but the header names {header.fight!r}"
            raise BrokenLog(named_at, problem)
        check = Check("pass", f"{counted(head.seq, 'event')}, each hashed onto the last")
    except BrokenLog as broken:
        check = Check("fail", broken.problem, broken.seq)
    return Intact(check, file.records[: head.seq], lineage)


def check_signature(header: Header, expected_key: bytes | None) -> Check:
    key = header.key.hex()
    if not signature_holds(header.key, header.signature, header.fight, claimed_head(header)):
        return Check("fail", f"the header's signature does not hold for its key {key}")
    if expected_key is not None and expected_key != header.key:
        return Check("fail", f"it is signed by the key {key}, not by {expected_key.hex()}")
    return Check("pass", f"signed by {'the' if expected_key is None else 'your'} key {key}")


def claimed_head(header: Header) -> Head:
    return Head(header.head, header.hash)


def contract_map(seq: int, packed: bytes, what: str) -> dict[str, Any]:
    """Refuse whatever two readers might read differently, and so show two players two fights."""
    try:
        _skim(packed)  # Proves every claimed length before memory is set aside for it.
        found = msgpack.unpackb(packed, object_pairs_hook=_checked_map, list_hook=_checked_list)
    except _OffContract as error:
        raise BrokenLog(seq, f"{what} holds {error}, which the format forbids") from None
    except (ValueError, OverflowError, RecursionError, msgspec.DecodeError):
        raise BrokenLog(seq, f"{what} is not a well-formed msgpack map") from None
    if not isinstance(found, dict):
        raise BrokenLog(seq, f"{what} is not a map")
    return found


class _OffContract(Exception):
    pass


def _checked_map(pairs: Iterable[tuple[Any, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if type(key) is not str:
            raise _OffContract("a key that is not text")
        if key in found:
            raise _OffContract(f"the key {key[:40]!r} twice")
        found[key] = value
    _checked_list(found.values())
    return found


def _checked_list(values: Any) -> Any:
    for value in values:
        kind = type(value)
        if kind is int:
            if abs(value) > LARGEST_INTEGER:
                raise _OffContract("an integer of more than 53 bits")
        elif kind not in _PLAIN and kind is not list and kind is not dict:
            raise _OffContract("a float" if kind is float else "an extension type")
    return values


def _check_header(header: Header, head: Head) -> None:
    if header.head > head.seq or head.seq == 0:
        raise BrokenLog(head.seq + 1, f"it is missing; the header promises {header.head} events")
    if header.head < head.seq:
        raise BrokenLog(max(header.head, 0) + 1, "it comes after the head that the header names")
    if header.hash != head.hash:
        raise BrokenLog(head.seq, "its hash is not the header's, so it or an earlier one changed")
