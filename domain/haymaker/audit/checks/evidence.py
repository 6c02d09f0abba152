"""Holds a log against what a player kept for themselves: a fingerprint, or a receipt."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from haymaker.audit.checks.integrity import Intact
from haymaker.audit.engine import AuditRun
from haymaker.audit.report import Check, counted, some, worst
from haymaker.kernel import events
from haymaker.kernel.records import FINGERPRINT_DIGITS, Head
from haymaker.kernel.signing import signature_holds
from haymaker.log.checkers.dice import Drawn
from haymaker.log.receipts import AnsweredDraw, Receipt, SignedHead

_FINGERPRINT = re.compile(rf"([1-9][0-9]{{0,15}})[:\s-]\s*([0-9a-f]{{{FINGERPRINT_DIGITS},64}})")

_RESTORED = ". Restoring an older backup does this too, so ask the host whether they did"
_DAMAGED = "so it would convince nobody else. The receipt may be damaged: download it again"
_ELSEWHERE = "If that was you in another browser or on another device, add its receipt too"


class Fingerprint(NamedTuple):
    seq: int
    digits: str

    @classmethod
    def read(cls, text: str) -> "Fingerprint":
        found = _FINGERPRINT.fullmatch(text.strip().lower())
        if found is None:
            raise ValueError(
                f"a fingerprint is an event's number, a colon and {FINGERPRINT_DIGITS} hex digits"
            )
        return cls(int(found[1]), found[2])


def check_head(log: Intact, head: Fingerprint) -> Check:
    last = len(log.records)
    if head.seq > last:
        return _cut_off(log, head.seq, "your fingerprint")
    if not log.records[head.seq - 1].hash.hex().startswith(head.digits):
        problem = "it is not the event of your fingerprint, so it or an earlier one was rewritten"
        return Check("fail", problem, head.seq)
    rest = f"; it says nothing of the {last - head.seq} after" if head.seq < last else ""
    return Check("pass", f"your fingerprint vouches for events 1 to {head.seq}{rest}")


class Comparison:
    """Compares receipts with a log. Several may come from one seat, as from two devices."""

    def __init__(self, log: Intact, key: bytes, run: AuditRun, receipts: Sequence[Receipt]) -> None:
        self.seen: set[int] = set()
        """The `draw_revealed` of each draw that a receipt's holder saw through."""
        self.warnings: list[str] = []
        self._log, self._key, self._logged = log, key, run.logged
        self._draws = {drawn.opened: drawn for drawn in run.draws.draws}
        self._own = {witness.id for receipt in receipts for witness in receipt.witnesses}
        self._answered = {(d.id, d.witness) for receipt in receipts for d in receipt.draws}
        self._own.update(witness for _, witness in self._answered)
        self._reach = 0
        found = [check for receipt in receipts for check in self._compare(receipt)]
        through = f"{counted(len(self.seen), 'draw')} seen through by you"
        detail = f"the log agrees with your receipt up to event {self._reach}; {through}"
        self.check = worst([*found, Check("pass", detail)])
        if self.check.verdict == "fail":
            self.seen.clear()

    def _compare(self, receipt: Receipt) -> Iterator[Check]:
        log = self._log
        if receipt.fight not in log.lineage:
            problem = f"the receipt is for another fight, {receipt.fight!r}"
            yield Check("unchecked", f"{problem}; check it against that fight's file")
            return
        # A head that the server did not sign shows a damaged receipt, and accuses nobody.
        signed = {head for head in receipt.heads if self._is_signed(receipt, head)}
        for head in receipt.heads:
            if head not in signed:
                doubt = f"the server's signature on your head {head.seq} does not hold"
                yield Check("unchecked", f"{doubt}, {_DAMAGED}", head.seq)
        if receipt.key not in (None, self._key):
            yield Check("fail", "the file is not signed by the key in your receipt")
        # A fork holds its parent's log only as far as that had got.
        forked = log.lineage[receipt.fight] < len(log.records)
        shared = log.lineage[receipt.fight] if forked else 2**63
        pins = [(head.seq, head.hash) for head in signed]
        pins += [(draw.id, draw.hash) for draw in receipt.draws]
        reach = 0
        for seq, digest in sorted(pin for pin in pins if pin[0] <= shared):
            if seq > len(log.records):
                yield _cut_off(log, seq, "your receipt")
                break
            if log.records[seq - 1].hash != digest:
                where = f"somewhere in events {min(reach + 1, seq)} to {seq}"
                yield Check(
                    "fail", f"the history that you were shown was rewritten {where}{_RESTORED}", seq
                )
                break
            reach = seq
        self._reach = max(self._reach, reach)
        if reach == 0:
            yield Check("unchecked", "the receipt holds no head or draw from this log")
        yield from self._check_witnesses(receipt, shared)
        for draw in receipt.draws:
            if draw.id <= reach and (drawn := self._draws.get(draw.id)):
                yield from self._check_draw(draw, drawn)
            elif draw.id <= reach:
                yield Check("unchecked", f"your draw {draw.id} could not be followed", draw.id)
        yield from self._check_strangers(receipt, reach)

    def _is_signed(self, receipt: Receipt, head: SignedHead) -> bool:
        key = receipt.key or self._key
        return signature_holds(key, head.signature, receipt.fight, Head(head.seq, head.hash))

    def _check_witnesses(self, receipt: Receipt, shared: int) -> Iterator[Check]:
        for own in receipt.witnesses:
            if len(self._log.records) < own.id <= shared:
                yield _cut_off(self._log, own.id, "your receipt")
            elif own.id <= min(shared, len(self._logged)):
                event = self._logged[own.id - 1].event
                if (
                    not isinstance(event, events.WitnessEnlisted)
                    or event.commitment != own.commitment
                ):
                    problem = "your witness is impersonated: this is not the commitment you sent"
                    yield Check("fail", problem, own.id)
                elif event.seat != receipt.seat:
                    seats = f"in the seat {event.seat!r}, but the receipt names {receipt.seat!r}"
                    yield Check("unchecked", f"your witness is {seats}. Download it again", own.id)

    def _check_draw(self, own: AnsweredDraw, drawn: Drawn) -> Iterator[Check]:
        answer = drawn.answers.get(own.witness)
        pledged = any(
            (w.id, w.commitment) == (own.witness, own.commitment) for w in drawn.witnesses
        )
        if not pledged or (answer is not None and answer.next != own.next):
            problem = "your witness is impersonated: this draw has a commitment that is not yours"
            yield Check("fail", problem, own.id)
        elif drawn.degraded and answer is None:
            self.warnings.append(
                f"You answered draw {own.id}, yet the log calls your witness silent. That is usual "
                "after a sleep or a weak connection, and proves nothing against the host. If you "
                "were awake and connected, dispute its rolls."
            )
        elif drawn.revealed and not drawn.degraded:
            self.seen.add(drawn.revealed)

    def _check_strangers(self, receipt: Receipt, reach: int) -> Iterator[Check]:
        """Doubt a witness that the receipt lacks: it is the host's puppet, or another device."""
        ends = self._log.lineage
        inherited = max((end for end in ends.values() if end < ends[receipt.fight]), default=0)
        strangers = [
            record.seq
            for record, event, _ in self._logged[inherited:reach]
            if isinstance(event, events.WitnessEnlisted)
            and event.seat == receipt.seat
            and record.seq not in self._own
        ]
        if receipt.since > 1:
            self.warnings.append(
                f"Your receipt is complete only from event {receipt.since}. Before that, your seat "
                "witnessed from another device, or from storage that was since cleared or full, "
                "so the receipt vouches only for the draws that it lists."
            )
        if strangers := [seq for seq in strangers if seq >= receipt.since]:
            doubt = f"witness {some(strangers)} enlisted in your seat, and is not in your receipt"
            yield Check("unchecked", f"{doubt}. {_ELSEWHERE}", strangers[0])
        for opened, drawn in self._draws.items():
            for witness in self._own.intersection(drawn.answers):
                covered = opened and receipt.since <= opened < reach
                if covered and (opened, witness) not in self._answered:
                    doubt = f"your witness answered draw {opened}, but not by your receipt"
                    yield Check("unchecked", f"{doubt}. {_ELSEWHERE}", opened)


def _cut_off(log: Intact, seq: int, evidence: str) -> Check:
    last = len(log.records)
    if log.check.verdict != "pass":
        return Check("unchecked", f"the log is not intact as far as event {seq}", last + 1)
    return Check(
        "unchecked",
        f"{evidence} is ahead of this file: it reaches event {seq}, and the file ends at {last}. "
        "Export the fight again. If a new export is short too, the log was cut off",
        last + 1,
    )
