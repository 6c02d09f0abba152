"""Handles the ways into and out of a fight: its links, its webhook, and the fight that follows.

The log records only that these changed. The server keeps the tokens and addresses apart from it.
"""

from haymaker.kernel import events
from haymaker.kernel.fight import Fight
from haymaker.kernel.refusals import Code, Refusal, invalid
from haymaker.kernel.table import GM, INVITE, RESERVED_SEATS, SPECTATOR, Table
from haymaker.referee.handlers.recruits import free_id
from haymaker.referee.transaction import Transaction


def seats_with_links(fight: Fight) -> list[str]:
    """Return the seats that get a link when this fight is made."""
    invite = [INVITE] if fight.state.status == "lobby" else []
    return [GM, SPECTATOR, *invite, *fight.table.seats]


def seat_for_newcomer(table: Table, name: str) -> str:
    """Return an id, made from the name, that no seat or fighter has yet."""
    return free_id(name, {*table.seats, *table.control, *table.hidden})


def issue_link(tx: Transaction, seat: str) -> None:
    require_seat(tx.table, seat)
    tx.write(events.LinkIssued(seat))


def revoke_link(tx: Transaction, seat: str) -> None:
    require_revocable(tx.table, seat)
    tx.write(events.LinkRevoked(seat))


def change_webhook(tx: Transaction, is_set: bool) -> None:
    tx.write(events.WebhookChanged(is_set))


def continue_in(tx: Transaction, sequel: str, deleted: str | None = None) -> None:
    """Log that the party has gone on to another fight, in place of any that was `deleted`."""
    require_no_sequel(tx.table, deleted)
    tx.write(events.FightContinued(sequel))


def require_seat(table: Table, seat: str) -> None:
    if seat not in (*RESERVED_SEATS, *table.seats):
        raise Refusal(Code.NOT_FOUND, f"There is no seat {seat[:80]!r}", "seat")


def require_revocable(table: Table, seat: str) -> None:
    if seat == GM:
        raise invalid("seat", "the GM's link can be reissued, but not left revoked")
    require_seat(table, seat)


def require_no_sequel(table: Table, deleted: str | None = None) -> None:
    if table.next not in (None, deleted):
        raise Refusal(Code.NOT_NOW, "This party has already gone on to its next fight")
