"""The dice chain, its witnesses, and the draws that they make together."""

from typing import Literal

from msgspec.structs import replace

from haymaker.kernel.events.base import Names, TableEvent
from haymaker.kernel.table import Chain, FreeRoll, OpenDraw, Pledge, SecretDice, Table, Witness

AnchorReason = Literal["start", "used_up", "fork", "restore"]
Parting = Literal["withdrew", "closed", "lost", "silent", "barred", "dropped"]

_ANCHOR_REASONS = {
    "start": "The server commits to its dice.",
    "used_up": "The server has used up its chain of dice, and commits to another.",
    "fork": "The server commits to fresh dice for this fork.",
    "restore": "The server commits to fresh dice, since its store was restored or failed over.",
}
_PARTINGS = {
    "withdrew": "stops witnessing",
    "closed": "has gone, and stops witnessing",
    "lost": "was cut off, and stops witnessing",
    "silent": "did not answer, and is dropped as a witness",
    "barred": "has missed two draws, so their other witness is dropped too",
    "dropped": "is dropped as a witness by the GM",
}


class DiceAnchored(TableEvent, frozen=True, tag="dice_anchored"):
    anchor: bytes
    length: int
    reason: AnchorReason
    nonce: bytes
    secret_commitment: bytes | None = None
    """What the next secret roll will spend. It has nothing to do with the chain."""

    def enter(self, table: Table, seq: int) -> Table:
        promised = self.secret_commitment
        secret_dice = None if promised is None else SecretDice(promised, self.nonce)
        return replace(table, chain=Chain(self.nonce, self.length, 0), secret_dice=secret_dice)

    def narrate(self, name: Names) -> str:
        return _ANCHOR_REASONS[self.reason]


class WitnessEnlisted(TableEvent, frozen=True, tag="witness_enlisted"):
    seat: str
    commitment: bytes
    node: str
    """The server process that holds its socket."""

    def enter(self, table: Table, seq: int) -> Table:
        witness = Witness(seq, self.seat, self.commitment, self.node)
        return replace(table, witnesses=(*table.witnesses, witness))

    def narrate(self, name: Names) -> str:
        return f"{name.seat(self.seat)} begins to witness the dice."


class WitnessReturned(TableEvent, frozen=True, tag="witness_returned"):
    witness: int
    seat: str
    node: str

    def enter(self, table: Table, seq: int) -> Table:
        return _altering(table, self.witness, node=self.node)

    def narrate(self, name: Names) -> str:
        return f"{name.seat(self.seat)} carries on witnessing from a new connection."


class WitnessLeft(TableEvent, frozen=True, tag="witness_left"):
    witness: int
    seat: str
    reason: Parting

    def enter(self, table: Table, seq: int) -> Table:
        return replace(table, witnesses=tuple(w for w in table.witnesses if w.id != self.witness))

    def narrate(self, name: Names) -> str:
        return f"{name.seat(self.seat)} {_PARTINGS[self.reason]}."


class SeatReadmitted(TableEvent, frozen=True, tag="seat_readmitted"):
    seat: str

    def enter(self, table: Table, seq: int) -> Table:
        forgiven = replace(table.seats[self.seat], strikes=0)
        return replace(table, seats={**table.seats, self.seat: forgiven})

    def narrate(self, name: Names) -> str:
        return f"{name.seat(self.by)} readmits {name.seat(self.seat)}."


class FreeRollCalled(TableEvent, frozen=True, tag="free_roll_called"):
    roll: FreeRoll
    entered: bool = False
    """Its faces came with it, so it needs no draw."""

    def enter(self, table: Table, seq: int) -> Table:
        return table if self.entered else replace(table, free_roll=self.roll)

    def narrate(self, name: Names) -> str:
        roll = self.roll
        dice = f"{roll.count}d{roll.sides}{f'{roll.bonus:+}' if roll.bonus else ''}"
        if roll.part:
            return f"{dice} of the free roll is typed in from real dice."
        label = f" ({roll.label})" if roll.label else ""
        if roll.needed is not None:
            label += f", needing {roll.needed} or {'less' if roll.under else 'more'}"
        return f"{name.seat(self.by)} calls for a free roll of {dice}{label}."


class DrawOpened(TableEvent, frozen=True, tag="draw_opened"):
    witnesses: tuple[Pledge, ...]

    def enter(self, table: Table, seq: int) -> Table:
        draw = OpenDraw(seq, self.at, table.witnesses, (None,) * len(table.witnesses))
        return replace(table, draw=draw)

    def narrate(self, name: Names) -> str:
        count = len(self.witnesses)
        return f"The dice wait for {count} {'witness' if count == 1 else 'witnesses'}."


class SecretRevealed(TableEvent, frozen=True, tag="secret_revealed"):
    witness: int
    secret: bytes
    next: bytes

    def enter(self, table: Table, seq: int) -> Table:
        if table.draw is not None:
            pairs = zip(table.draw.witnesses, table.draw.secrets, strict=True)
            secrets = tuple([self.secret if w.id == self.witness else s for w, s in pairs])
            table = replace(table, draw=replace(table.draw, secrets=secrets))
        return _altering(table, self.witness, commitment=self.next)

    def narrate(self, name: Names) -> str:
        return f"{name.seat(self.by)} adds their secret to the dice."


class DrawDegraded(TableEvent, frozen=True, tag="draw_degraded"):
    silent: tuple[int, ...]
    cause: Literal["timeout", "gm"]

    def enter(self, table: Table, seq: int) -> Table:
        at_fault = {witness.seat for witness in table.draw.silent} if table.draw else set()
        seats = {
            key: replace(seat, strikes=seat.strikes + 1) if key in at_fault else seat
            for key, seat in table.seats.items()
        }
        return replace(table, seats=seats)

    def narrate(self, name: Names) -> str:
        return "A witness did not answer, so these dice rest on the server's word alone."


class DrawRevealed(TableEvent, frozen=True, tag="draw_revealed"):
    link: bytes
    secrets: tuple[bytes, ...]

    def enter(self, table: Table, seq: int) -> Table:
        chain = table.chain and Chain(table.chain.nonce, table.chain.length, table.chain.used + 1)
        return replace(table, chain=chain, draw=None, free_roll=None, free_expression=None)

    def narrate(self, name: Names) -> str:
        return "The server reveals the next link of its dice."


def _altering(table: Table, witness: int, **changes: object) -> Table:
    witnesses = [replace(w, **changes) if w.id == witness else w for w in table.witnesses]
    return replace(table, witnesses=tuple(witnesses))
