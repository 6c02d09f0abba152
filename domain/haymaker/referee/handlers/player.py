"""What any seat can do: answer, yield, talk, roll and leave orders."""

import re

from haymaker.kernel import events
from haymaker.kernel.legality import find_fighter
from haymaker.kernel.prompts import Answer, Dice, How, check_faces
from haymaker.kernel.refusals import Code, Refusal, invalid
from haymaker.kernel.ruleset import PromptKind
from haymaker.kernel.runner import DICE_PROMPT
from haymaker.kernel.table import GM, FreeRoll
from haymaker.referee import commands
from haymaker.referee.transaction import Transaction

MOST_FREE_DICE = 100
MOST_SIDES = 1000
REAL_DICE = PromptKind(DICE_PROMPT, "Real dice", ("roll",))

_NOTATION = re.compile(r"([0-9]{0,4})d([0-9]{1,5}|%)([+-][0-9]{1,5})?")


def answer(tx: Transaction, command: commands.Answer) -> None:
    prompt = tx.fight.prompt
    if prompt is None or prompt.id != command.prompt:
        now = f"prompt {prompt.id} is" if prompt else "none is"
        raise Refusal(Code.STALE_PROMPT, f"Prompt {command.prompt} is not open; {now}", "prompt")
    if not tx.table.runs(tx.context.by, prompt.whole.fighter):
        raise Refusal(Code.FORBIDDEN, "That prompt is for someone else")
    text = tx.limits.optional_text(command.text, "text")
    choose(tx, Answer(command.option, command.hex, text, command.faces, command.keep_movement))


def choose(tx: Transaction, given: Answer, how: How = "answered") -> None:
    """Answer the open prompt, whoever may have the right to."""
    tx.require_no_draw()
    _require_unpaused(tx)
    tx.runner.choose(given, how)
    tx.deal()


def give_up(tx: Transaction, command: commands.Yield) -> None:
    reason = tx.limits.optional_text(command.reason, "reason")
    tx.rule(events.FighterYielded(own_fighter(tx, command.fighter), reason=reason))


def chat(tx: Transaction, command: commands.Chat) -> None:
    tx.write(events.ChatPosted(tx.limits.text(command.text, "text")))


def free_roll(tx: Transaction, command: commands.Roll) -> None:
    count, sides, bonus = _read_notation(command.dice)
    label = tx.limits.name(command.label, "label") if command.label else ""
    own = _fighters_of(tx)
    fighter = own_fighter(tx, command.fighter) if command.fighter or len(own) == 1 else None
    roll = FreeRoll(count, sides, bonus, label, command.needed, command.under, fighter)
    tx.require_no_draw()
    if command.faces is None:
        tx.write(events.FreeRollCalled(roll))
        tx.deal()
        return
    if tx.state.options.dice != "table":
        raise invalid("faces", 'real dice need the option dice: "table"')
    check_faces(Dice(count, sides), command.faces)
    tx.write(events.FreeRollCalled(roll, entered=True))
    tx.write(events.DiceRolled.of(roll.as_roll(), command.faces, entered=True)[0])


def set_orders(tx: Transaction, command: commands.SetOrders) -> None:
    fighter = own_fighter(tx, command.fighter)
    kinds = {kind.id: kind.orders for kind in (*tx.fight.rules.prompts, REAL_DICE)}
    if command.kind not in kinds:
        raise invalid("kind", f"{command.kind!r} is not one of {', '.join(kinds)}")
    orders = kinds[command.kind]
    if command.option is not None:
        action, aimed, target = command.option.partition(":")
        if action not in orders:
            raise invalid("option", f"{command.option!r} is not one of {', '.join(orders)}")
        if aimed:
            find_fighter(tx.state, target, "option")
    tx.write(events.OrdersSet(fighter, command.kind, command.option))


def own_fighter(tx: Transaction, named: str | None) -> str:
    if named is None:
        own = _fighters_of(tx)
        if len(own) != 1:
            raise invalid("fighter", "is required, unless the seat runs exactly one")
        return own[0]
    fighter = find_fighter(tx.state, named)
    if not tx.table.runs(tx.context.by, named):
        raise Refusal(Code.FORBIDDEN, f"{fighter.name} is run by someone else", "fighter")
    return named


def _fighters_of(tx: Transaction) -> list[str]:
    seat = tx.context.by
    return [] if seat == GM else [f for f in tx.state.fighters if tx.table.runs(seat, f)]


def _require_unpaused(tx: Transaction) -> None:
    if tx.table.paused_at is not None:
        raise Refusal(Code.PAUSED, "The fight is paused until the GM resumes it")


def _read_notation(dice: str) -> tuple[int, int, int]:
    written = _NOTATION.fullmatch("".join(dice.lower().split()))
    if written is None:
        raise invalid("dice", f"{dice!r} should look like 2d6+1")
    count, sides = int(written[1] or 1), int(written[2].replace("%", "100"))
    if not (1 <= count <= MOST_FREE_DICE and 2 <= sides <= MOST_SIDES):
        raise invalid("dice", f"use 1 to {MOST_FREE_DICE} dice, of 2 to {MOST_SIDES} sides")
    return count, sides, int(written[3] or 0)
