"""Handles whispers between the GM and one seat."""

from haymaker.kernel import events
from haymaker.kernel.parsing import nearest
from haymaker.kernel.refusals import Code, Refusal, invalid
from haymaker.kernel.table import GM
from haymaker.referee import commands
from haymaker.referee.transaction import Transaction


def whisper(tx: Transaction, command: commands.Whisper) -> None:
    text = tx.limits.text(command.text, "text")
    seat = _listener(tx, command.to) if tx.context.by == GM else tx.context.by
    if tx.context.by != GM and command.to not in (None, GM):
        raise Refusal(Code.FORBIDDEN, "A player can whisper only to the GM", "to")
    # The browser client of 0.1.0 takes any unknown event inside a draw for a forged input.
    tx.require_no_draw()
    tx.write(events.Whispered(seat, text))


def _listener(tx: Transaction, to: str | None) -> str:
    seats = tx.table.seats
    if to is None:
        raise invalid("to", "is required: name the seat to whisper to")
    if to not in seats:
        raise invalid("to", f"no player has the seat {to!r}{nearest(to, seats)}")
    return to
