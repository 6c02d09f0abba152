"""Gives each fighter to whoever runs them: a player, the GM or a bot."""

from collections.abc import Iterable
from typing import Any

from haymaker.kernel import events
from haymaker.kernel.legality import find_fighter
from haymaker.kernel.refusals import Code, Refusal, invalid
from haymaker.kernel.table import RESERVED_SEATS, Control, Controller, Morale, Policy
from haymaker.referee import commands
from haymaker.referee.morale import MoraleForm
from haymaker.referee.transaction import Transaction


def hand_over(tx: Transaction, command: commands.HandOver) -> None:
    morale = morale_for(command.morale, tx.state.fighters.values())
    for fighter in command.fighters:
        name = find_fighter(tx.state, fighter, "fighters").name
        give_control(tx, fighter, name, command.control, command.seat, command.policy, morale)


def give_control(
    tx: Transaction,
    fighter: str,
    name: str,
    by: Controller,
    seat: str | None,
    policy: Policy | None,
    morale: Morale | None = None,
) -> None:
    control = control_for(fighter, by, seat, policy, morale)
    if control.seat is not None and control.seat not in tx.table.seats:
        if len(tx.table.seats) >= 2 * tx.limits.fighters:
            raise Refusal(Code.LIMIT_REACHED, "The table has no room for another seat")
        tx.write(events.SeatOpened(control.seat, name if control.seat == fighter else control.seat))
    tx.write(events.ControlGiven(fighter, control))


def control_for(
    fighter: str, by: Controller, seat: str | None, policy: Policy | None, morale: Morale | None
) -> Control:
    if morale is not None and by != "bot":
        raise invalid("morale", "is only for a fighter whom a bot runs")
    if seat is not None and by != "player":
        raise invalid("seat", "is only for a fighter whom a player runs")
    if policy is not None and by != "bot":
        raise invalid("policy", "is only for a fighter whom a bot runs")
    if by == "player":
        seat = seat or fighter
        if seat in RESERVED_SEATS:
            raise invalid("seat", f"{seat!r} is reserved; give the player's seat another name")
    return Control(by, seat, (policy or "sensible") if by == "bot" else None, morale)


def morale_for(form: MoraleForm | None, everyone: Iterable[Any]) -> Morale | None:
    """Find the leader, who may be given by name and may be joining in the same command."""
    if form is None:
        return None
    if form.leader is None:
        if form.badly_hurt is False:
            raise invalid("morale", "needs a leader, or to break when badly hurt")
        return Morale(form.then, True)
    word = form.leader.strip().casefold().removeprefix("the ")
    for each in everyone:
        if word in (each.id.casefold(), each.name.casefold().removeprefix("the ")):
            return Morale(form.then, bool(form.badly_hurt), each.id)
    raise invalid("morale", f"names the leader {form.leader!r}, but no fighter is called that")
