"""Checks what needs no knowledge of any event: hashes, the form of bodies and the signature."""

from typing import NamedTuple

from haymaker.audit.report import Check, counted
from haymaker.kernel.events import FightCreated, FightForked
from haymaker.kernel.records import EMPTY, BrokenLog, Head, Record, follow
from haymaker.kernel.signing import signature_holds
from haymaker.log.bodies import read_body
from haymaker.log.fightfile import FightFile, Header

_NAMING = (FightCreated.wire_name(), FightForked.wire_name())


class Intact(NamedTuple):
    check: Check
    records: list[Record]
    """The records before the first that is bad."""
    lineage: dict[str, int]
    """The last event that belongs to each fight: this one, and any that it was forked from."""


def check_log(file: FightFile) -> Intact:
    header, head = file.header, EMPTY
    lineage: dict[str, int] = {}
    fight, named_at = "", 1
    try:
        for record in file.records:
            following = follow(head, (record,))
            body = read_body(record)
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


def _check_header(header: Header, head: Head) -> None:
    if header.head > head.seq or head.seq == 0:
        raise BrokenLog(head.seq + 1, f"it is missing; the header promises {header.head} events")
    if header.head < head.seq:
        raise BrokenLog(max(header.head, 0) + 1, "it comes after the head that the header names")
    if header.hash != head.hash:
        raise BrokenLog(head.seq, "its hash is not the header's, so it or an earlier one changed")
