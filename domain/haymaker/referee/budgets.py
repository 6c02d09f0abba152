"""Refuses what would take a seat, a fight or its creator key further past its budget."""

from haymaker.kernel.fight import Fight
from haymaker.kernel.refusals import Code, Refusal
from haymaker.kernel.table import GM
from haymaker.referee import commands
from haymaker.referee.limits import Limits, in_units
from haymaker.referee.transaction import Transaction

__all__ = [
    "check_command",
    "is_full",
    "is_full_for_players",
    "key_is_spent",
    "require_room",
    "spent_seats",
    "warnings",
]

# The last eighth of a fight's bytes is the GM's. A seat has an eighth more for what it needs.
_RESERVE = 8
_RULINGS = (
    commands.AddFighters, commands.SendIn, commands.RemoveFighter, commands.Damage, commands.Heal,
    commands.ApplyCondition, commands.LiftCondition, commands.MoveFighter, commands.SetDoor,
    commands.EditSheet, commands.EditOptions, commands.Grant, commands.TakeBack,
    commands.ApplyEffect, commands.LiftEffect, commands.SetOrder,
)  # fmt: skip


def check_command(tx: Transaction, command: commands.Command) -> None:
    fight, seat, limits = tx.fight, tx.context.by, tx.limits
    try:
        require_room(tx)
        if fight.spent.get(seat, 0) >= limits.seat_bytes:
            _require_free(command, fight.spent[seat], limits.seat_bytes)
    except Refusal:
        if not _winds_up(command, fight):
            raise
    # The whole turn is kept in memory and in each snapshot, and is run again after each reload.
    too_long = len(fight.trail) >= limits.turn_events and fight.state.status == "live"
    if too_long and isinstance(command, _RULINGS):
        message = "This turn has had as many rulings as it can hold; play on to the next, or rewind"
        raise Refusal(Code.LIMIT_REACHED, message)


def require_room(tx: Transaction) -> None:
    """Refuse to go on with a fight that is full, or whose creator key is."""
    fight, limits = tx.fight, tx.limits
    if fight.seq >= limits.events:
        message = f"A fight holds {limits.events} events at most; end it and start another"
    elif fight.size >= limits.fight_bytes:
        message = f"A fight holds {in_units(limits.fight_bytes)} at most; end it and start another"
    elif fight.size >= _for_players(limits) and tx.context.by != GM:
        message = "This fight is nearly full; ask the GM to end it and start another"
    elif tx.context.key_is_spent:
        raise key_is_spent()
    else:
        return
    raise Refusal(Code.LIMIT_REACHED, message)


def is_full(fight: Fight, limits: Limits) -> bool:
    return fight.seq >= limits.events or fight.size >= limits.fight_bytes


def is_full_for_players(fight: Fight, limits: Limits) -> bool:
    return fight.seq >= limits.events or fight.size >= _for_players(limits)


def key_is_spent() -> Refusal:
    return Refusal(
        Code.LIMIT_REACHED,
        "The fights of this creator key, or those that came from one of the host's, have used up "
        "their storage; whoever holds the key can export and delete some, or ask the host for more",
    )


def spent_seats(fight: Fight, limits: Limits) -> list[str]:
    return [seat for seat, spent in fight.spent.items() if spent >= limits.seat_bytes]


def warnings(fight: Fight, limits: Limits) -> list[str]:
    """Tell the GM of each budget that is spent, or nearly."""
    found = [
        f"{fight.table.seats[seat].name} has used up the {in_units(limits.seat_bytes)} that a "
        "seat may add in chat, rolls and edits. They can still fight; readmit them for the rest."
        for seat in spent_seats(fight, limits)
    ]
    if 4 * fight.size >= 3 * limits.fight_bytes:
        found.append(
            f"This fight holds {in_units(fight.size)} of its {in_units(limits.fight_bytes)}, and "
            f"from {in_units(_for_players(limits))} only the GM can act. Go on to the next fight."
        )
    return found


def _for_players(limits: Limits) -> int:
    return limits.fight_bytes - limits.fight_bytes // _RESERVE


def _require_free(command: commands.Command, spent: int, budget: int) -> None:
    """Let a seat whose budget is spent go on fighting, and witnessing the dice."""
    if isinstance(command, commands.Answer) and not command.text:
        return
    if isinstance(command, commands.Yield) and not command.reason:
        return
    if _is_needed(command) and spent < budget + budget // _RESERVE:
        return
    raise Refusal(
        Code.LIMIT_REACHED,
        f"This seat has used up its {in_units(budget)} for chat, rolls and edits. "
        "You can still fight; for the rest, ask the GM to readmit you",
    )


def _is_needed(command: commands.Command) -> bool:
    """Return whether the command witnesses the dice, or takes back the choice from an order."""
    match command:
        case commands.Enlist() | commands.CarryOn() | commands.SetOrders(option=None):
            return True
        case commands.SetPlan(steps=()):
            return not command.answers
    return False


def _winds_up(command: commands.Command, fight: Fight) -> bool:
    """Return whether a full fight still takes the command. None of these can go on for ever."""
    match command:
        case commands.Reveal() | commands.Withdraw() | commands.DropWitness() | commands.End():
            return True
        case commands.Publish(public=False):
            return fight.table.public
        case commands.Unseal(roll=None):
            return True
    return False
