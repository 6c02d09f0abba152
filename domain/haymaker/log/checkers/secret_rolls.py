"""Checks that each secret roll spends the commitment that was logged for it, and no other dice.

The audit and the Python client both run this, and clients/web/src/client/secrets.ts mirrors it.
"""

from typing import Any, Literal, NamedTuple

import msgspec

from haymaker.kernel.dice import SECRET_BYTES, Draw, commitment
from haymaker.kernel.events.secrets import secret_roll_in
from haymaker.kernel.expressions import DiceRequest
from haymaker.kernel.records import BrokenLog, Record
from haymaker.kernel.refusals import Refusal

_TYPES = ("dice_anchored", "draw_revealed", "secret_dice_committed", "secret_rolled", "unsealed")
_fields = msgspec.msgpack.Decoder(dict[str, Any]).decode


class Commitment(NamedTuple):
    seq: int
    digest: bytes


class SecretRollChecker:
    """Takes a log's records in order, and raises `BrokenLog` at the first fault."""

    def __init__(self) -> None:
        self.levels: dict[int, Literal["sealed", "committed", "entered"]] = {}
        """The level of each secret roll in which no fault has been found."""
        self.spent: dict[int, Commitment] = {}
        """The commitment of each that was not made with real dice."""
        self.late: list[int] = []
        """The rolls whose commitment was made for them, in the event just before."""
        self._standing: Commitment | None = None
        self._made_at = 0
        self._public: set[bytes] = set()
        self._secret: set[bytes] = set()

    def check(self, kind: str, record: Record, draw_open: bool, real_dice: bool) -> None:
        if kind not in _TYPES:
            return
        seq, body = record.seq, _fields(record.body)
        if kind == "dice_anchored":
            self._see_link(seq, body["anchor"])
            self._commit(seq, body.get("secret_commitment"))
        elif kind == "draw_revealed":
            self._see_link(seq, body["link"])
        elif kind == "unsealed":
            for opened in body["opened"]:
                if self.levels.get(opened["seq"]) == "sealed":
                    self._read(opened["seq"], opened["sealed"])
        elif draw_open:
            raise BrokenLog(seq, f"it is {kind}, inside an open draw")
        elif kind == "secret_dice_committed":
            _require(seq, self._standing is None, "it replaces the secret dice without cause")
            self._commit(seq, body.get("commitment", b""))
            self._made_at = seq
        else:
            _require(seq, body.get("command"), "it is a secret roll that nobody called for")
            self._spend(seq, body.get("next"), real_dice)
            if record.sealed is not None:
                self._read(seq, record.sealed)

    def _see_link(self, seq: int, link: bytes) -> None:
        _require(seq, link not in self._secret, "its link was also promised for a secret roll")
        self._public.add(link)

    def _commit(self, seq: int, digest: bytes | None) -> None:
        if digest is not None:
            is_hash = isinstance(digest, bytes) and len(digest) == SECRET_BYTES
            _require(seq, is_hash, "its commitment for secret dice is no hash")
            fresh = digest not in self._secret and digest not in self._public
            _require(seq, fresh, "it commits again to dice that were already promised")
            self._secret.add(digest)
        self._standing = None if digest is None else Commitment(seq, digest)

    def _spend(self, seq: int, following: bytes | None, real_dice: bool) -> None:
        if following is None:
            _require(seq, real_dice, "it is marked as real dice, but the fight does not use them")
        elif self._standing is None:
            raise BrokenLog(seq, "no commitment was logged before this secret roll")
        else:
            self.spent[seq] = self._standing
            self._commit(seq, following)
            if self._made_at == seq - 1:
                self.late.append(seq)
        self.levels[seq] = "sealed"

    def _read(self, seq: int, sealed: bytes) -> None:
        del self.levels[seq]
        _check_result(seq, sealed, self.spent.get(seq))
        self.levels[seq] = "committed" if seq in self.spent else "entered"


def _check_result(seq: int, sealed: bytes, spent: Commitment | None) -> None:
    roll = secret_roll_in(sealed)
    if roll is None:
        raise BrokenLog(seq, "its sealed part is not a roll")
    link, given = roll.link or b"", iter(roll.throws or ())
    if spent is not None:
        kept = len(link) == SECRET_BYTES and commitment(link) == spent.digest
        _require(seq, kept, f"its link does not hash to the commitment in event {spent.seq}")
    draw = Draw(link)

    def faces_for(due: DiceRequest) -> tuple[int, ...]:
        throw = next(given, None)
        faces = throw.faces if throw else ()
        possible = len(faces) == due.dice and all(1 <= face <= due.sides for face in faces)
        _require(seq, possible, "these are not the dice that its expression calls for")
        dealt = draw.faces(due.sides, due.dice) if spent else faces
        _require(seq, faces == dealt, f"it shows {list(faces)}, but its link gives {list(dealt)}")
        return faces

    try:
        due = roll.rolled(faces_for)
    except Refusal as refusal:
        raise BrokenLog(seq, f"it is not legal: {refusal.message}") from None
    _require(seq, roll == due, f"it is not what its dice come to, {due.working}")


def _require(seq: int, holds: object, problem: str) -> None:
    if not holds:
        raise BrokenLog(seq, problem)
