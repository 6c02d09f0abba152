"""Handles witnesses who come and go, and draws that are answered or given up on."""

from typing import Literal

from haymaker.kernel import events
from haymaker.kernel.dice import commitment
from haymaker.kernel.events.drawing import Parting
from haymaker.kernel.refusals import Code, Refusal, invalid
from haymaker.kernel.table import Witness
from haymaker.referee import commands
from haymaker.referee.transaction import Transaction

WITNESSES_A_SEAT = 2


def enlist(tx: Transaction, command: commands.Enlist) -> None:
    seat, node = tx.context.by, _socket_node(tx)
    if tx.table.bars(seat):
        raise Refusal(Code.FORBIDDEN, "This seat has missed two draws; ask the GM to readmit it")
    own = [witness for witness in tx.table.witnesses if witness.seat == seat]
    lost = [witness for witness in own if witness.id in tx.context.absent]
    if len(own) - len(lost) >= WITNESSES_A_SEAT:
        raise Refusal(Code.LIMIT_REACHED, f"A seat has {WITNESSES_A_SEAT} witnesses at most")
    for witness in lost:
        dismiss(tx, witness.id, "lost")
    tx.write(events.WitnessEnlisted(seat, command.commitment, node))


def carry_on(tx: Transaction, command: commands.CarryOn) -> None:
    witness = _own(tx, tx.table.witness(command.witness))
    tx.write(events.WitnessReturned(witness.id, witness.seat, _socket_node(tx)))


def withdraw(tx: Transaction, command: commands.Withdraw) -> None:
    dismiss(tx, _own(tx, tx.table.witness(command.witness)).id, "withdrew")


def dismiss(tx: Transaction, number: int, reason: Parting) -> None:
    """Dismiss a witness from the next draw on. One that is open still waits for them."""
    if witness := tx.table.witness(number):
        tx.write(events.WitnessLeft(witness.id, witness.seat, reason))


def reveal(tx: Transaction, command: commands.Reveal) -> None:
    draw = tx.table.draw
    awaited = [
        witness for witness in (draw.silent if draw else ()) if witness.id == command.witness
    ]
    if not awaited:
        raise Refusal(Code.NOT_NOW, f"No draw is waiting for witness {command.witness}")
    witness = _own(tx, awaited[0])
    if commitment(command.secret) != witness.commitment:
        raise invalid("secret", "does not match the commitment")
    if command.next == witness.commitment:
        raise invalid("next", "must commit to a new secret")
    tx.write(events.SecretRevealed(witness.id, command.secret, command.next))
    draw = tx.table.draw
    if draw is not None and all(draw.secrets):
        tx.reveal(tuple([secret for secret in draw.secrets if secret]))


def degrade(tx: Transaction, cause: Literal["timeout", "gm"]) -> None:
    """Roll the open draw with no secrets at all: leaving out some would give the host a choice."""
    assert tx.table.draw is not None
    silent = tx.table.draw.silent
    tx.write(events.DrawDegraded(tuple(witness.id for witness in silent), cause))
    for witness in silent:
        dismiss(tx, witness.id, "silent")
    for witness in tx.table.witnesses:
        if tx.table.bars(witness.seat):
            dismiss(tx, witness.id, "barred")
    tx.reveal(())


def drop_witness(tx: Transaction, command: commands.DropWitness) -> None:
    draw = tx.table.draw
    if draw is not None and any(witness.id == command.witness for witness in draw.silent):
        degrade(tx, "gm")
    elif tx.table.witness(command.witness):
        dismiss(tx, command.witness, "dropped")
    else:
        raise invalid("witness", f"{command.witness} is not a witness")


def readmit(tx: Transaction, command: commands.Readmit) -> None:
    if command.seat not in tx.table.seats:
        raise invalid("seat", f"there is no seat {command.seat!r}")
    tx.write(events.SeatReadmitted(command.seat))


def _own(tx: Transaction, witness: Witness | None) -> Witness:
    if witness is None:
        raise Refusal(Code.NOT_NOW, "That witness has left; enlist anew", "witness")
    if witness.seat != tx.context.by:
        raise Refusal(Code.FORBIDDEN, "That witness belongs to another seat", "witness")
    return witness


def _socket_node(tx: Transaction) -> str:
    if tx.context.node is None:
        raise Refusal(Code.NOT_NOW, "A witness must be on the socket, to hear each draw open")
    return tx.context.node
