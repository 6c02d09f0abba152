"""Witnesses come and go, and draws are answered or given up on."""

from typing import Literal

from haymaker.kernel import events
from haymaker.kernel.dice import commitment
from haymaker.kernel.events.drawing import Parting
from haymaker.kernel.refusals import Code, Refusal, invalid
from haymaker.kernel.table import Witness
from haymaker.referee import commands
from haymaker.referee.desk import Desk

WITNESSES_A_SEAT = 2


def enlist(desk: Desk, command: commands.Enlist) -> None:
    seat, node = desk.call.by, _socket_node(desk)
    if desk.table.bars(seat):
        raise Refusal(Code.FORBIDDEN, "This seat has missed two draws; ask the GM to readmit it")
    own = [witness for witness in desk.table.witnesses if witness.seat == seat]
    lost = [witness for witness in own if witness.id in desk.call.absent]
    if len(own) - len(lost) >= WITNESSES_A_SEAT:
        raise Refusal(Code.LIMIT_REACHED, f"A seat has {WITNESSES_A_SEAT} witnesses at most")
    for witness in lost:
        dismiss(desk, witness.id, "lost")
    desk.write(events.WitnessEnlisted(seat, command.commitment, node))


def carry_on(desk: Desk, command: commands.CarryOn) -> None:
    witness = _own(desk, desk.table.witness(command.witness))
    desk.write(events.WitnessReturned(witness.id, witness.seat, _socket_node(desk)))


def withdraw(desk: Desk, command: commands.Withdraw) -> None:
    dismiss(desk, _own(desk, desk.table.witness(command.witness)).id, "withdrew")


def dismiss(desk: Desk, number: int, reason: Parting) -> None:
    """It counts from the next draw: one that is open still waits for this witness."""
    if witness := desk.table.witness(number):
        desk.write(events.WitnessLeft(witness.id, witness.seat, reason))


def reveal(desk: Desk, command: commands.Reveal) -> None:
    draw = desk.table.draw
    awaited = [
        witness for witness in (draw.silent if draw else ()) if witness.id == command.witness
    ]
    if not awaited:
        raise Refusal(Code.NOT_NOW, f"No draw is waiting for witness {command.witness}")
    witness = _own(desk, awaited[0])
    if commitment(command.secret) != witness.commitment:
        raise invalid("secret", "does not match the commitment")
    if command.next == witness.commitment:
        raise invalid("next", "must commit to a new secret")
    desk.write(events.SecretRevealed(witness.id, command.secret, command.next))
    draw = desk.table.draw
    if draw is not None and all(draw.secrets):
        desk.reveal(tuple([secret for secret in draw.secrets if secret]))


def degrade(desk: Desk, cause: Literal["timeout", "gm"]) -> None:
    """Roll the open draw with no secrets at all: leaving out some would give the host a choice."""
    assert desk.table.draw is not None
    silent = desk.table.draw.silent
    desk.write(events.DrawDegraded(tuple(witness.id for witness in silent), cause))
    for witness in silent:
        dismiss(desk, witness.id, "silent")
    for witness in desk.table.witnesses:
        if desk.table.bars(witness.seat):
            dismiss(desk, witness.id, "barred")
    desk.reveal(())


def drop_witness(desk: Desk, command: commands.DropWitness) -> None:
    draw = desk.table.draw
    if draw is not None and any(witness.id == command.witness for witness in draw.silent):
        degrade(desk, "gm")
    elif desk.table.witness(command.witness):
        dismiss(desk, command.witness, "dropped")
    else:
        raise invalid("witness", f"{command.witness} is not a witness")


def readmit(desk: Desk, command: commands.Readmit) -> None:
    if command.seat not in desk.table.seats:
        raise invalid("seat", f"there is no seat {command.seat!r}")
    desk.write(events.SeatReadmitted(command.seat))


def _own(desk: Desk, witness: Witness | None) -> Witness:
    if witness is None:
        raise Refusal(Code.NOT_NOW, "That witness has left; enlist anew", "witness")
    if witness.seat != desk.call.by:
        raise Refusal(Code.FORBIDDEN, "That witness belongs to another seat", "witness")
    return witness


def _socket_node(desk: Desk) -> str:
    if desk.call.node is None:
        raise Refusal(Code.NOT_NOW, "A witness must be on the socket, to hear each draw open")
    return desk.call.node
