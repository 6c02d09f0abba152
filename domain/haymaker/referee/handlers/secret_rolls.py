"""Rolls dice that only one seat and the GM can read, each from a commitment of its own."""

from msgspec.structs import replace

from haymaker.kernel import events
from haymaker.kernel.dice import Draw, commitment
from haymaker.kernel.refusals import Code, Refusal
from haymaker.kernel.table import GM, Table
from haymaker.referee import commands
from haymaker.referee.transaction import Transaction


def roll_in_secret(
    tx: Transaction, call: events.SecretRolled, entered: list[tuple[int, ...]] | None
) -> None:
    require_room_for_a_secret(tx)
    if entered is not None:
        tx.write(call.rolled(lambda _: entered.pop(0)))
        return
    dice = tx.table.secret_dice
    if dice is None:
        raise Refusal(Code.NOT_NOW, "The server has not committed to any secret dice yet")
    link = tx.dice_source.secret_link(dice.nonce, dice.used)
    following = commitment(tx.dice_source.secret_link(dice.nonce, dice.used + 1))
    draw = Draw(link)
    call = replace(call, link=link, next=following)
    tx.write(call.rolled(lambda due: draw.faces(due.sides, due.dice)))


def lacks_secret_dice(table: Table, seat: str, command: commands.Command) -> bool:
    """Say whether a seat calls for a secret roll in a fight that has no commitment for one."""
    secret = isinstance(command, commands.Roll) and command.secret
    return secret and table.secret_dice is None and (seat == GM or seat in table.seats)


def commit_to_secret_dice(tx: Transaction) -> None:
    """Log a first commitment, if the fight was anchored before there were secret rolls."""
    if tx.table.secret_dice is None:
        tx.require_no_draw()
        dice = tx.dice_source.secret_dice()
        tx.write(events.SecretDiceCommitted(dice.commitment, dice.nonce))


def require_room_for_a_secret(tx: Transaction) -> None:
    if len(tx.table.shut) >= tx.limits.secrets:
        message = f"A fight holds {tx.limits.secrets} secrets at most; unseal some secret rolls"
        raise Refusal(Code.LIMIT_REACHED, message)
