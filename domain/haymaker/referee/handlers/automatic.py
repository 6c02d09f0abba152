"""Handles what a server writes to a log without a command from any seat."""

from collections.abc import Callable, Iterable

from haymaker.kernel.events import MoraleBroke
from haymaker.kernel.fight import Fight
from haymaker.kernel.prompts import Answer
from haymaker.kernel.table import BOT, Policy
from haymaker.referee.budgets import require_room
from haymaker.referee.handlers.player import choose
from haymaker.referee.handlers.witnesses import degrade, dismiss
from haymaker.referee.scheduled import ScheduledAction, next_scheduled
from haymaker.referee.transaction import Transaction


def perform_scheduled(
    tx: Transaction,
    due: Callable[[ScheduledAction], int],
    bot: Callable[[Policy, Fight], Answer | MoraleBroke],
) -> None:
    """Carry out the fight's next scheduled action, if it is due and the right caller asks.

    The log may have moved on since the caller set its timer, and then nothing is written.
    """
    action = next_scheduled(tx.fight)
    if action is None or due(action) > tx.context.at:
        return
    if (action.kind == "bot") != (tx.context.by == BOT):
        return
    if action.kind == "give_up_on_draw":
        degrade(tx, "timeout")
        return
    require_room(tx)
    if action.kind == "bot":
        assert tx.fight.prompt is not None
        policy = tx.table.control[tx.fight.prompt.whole.fighter or ""].policy
        move = bot(policy or "sensible", tx.fight)
        if isinstance(move, Answer):
            choose(tx, move)
        else:
            tx.rule(move)
    else:
        assert action.answer is not None
        choose(tx, action.answer, action.kind)


def dismiss_disconnected(tx: Transaction, witnesses: Iterable[int], node: str) -> None:
    """Log that these witnesses have left the node, unless they have carried on from another."""
    for number in witnesses:
        witness = tx.table.witness(number)
        if witness is not None and witness.node == node:
            dismiss(tx, number, "closed")


def anchor_after_restore(tx: Transaction) -> None:
    """Start a new dice chain, because the store may have lost draws that players have seen."""
    tx.write(tx.dice_source.anchor("restore"))
