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
from haymaker.referee.desk import Desk

MOST_FREE_DICE = 100
MOST_SIDES = 1000
REAL_DICE = PromptKind(DICE_PROMPT, "Real dice", ("roll",))

_NOTATION = re.compile(r"([0-9]{0,4})d([0-9]{1,5}|%)([+-][0-9]{1,5})?")


def answer(desk: Desk, command: commands.Answer) -> None:
    prompt = desk.fight.prompt
    if prompt is None or prompt.id != command.prompt:
        now = f"prompt {prompt.id} is" if prompt else "none is"
        raise Refusal(Code.STALE_PROMPT, f"Prompt {command.prompt} is not open; {now}", "prompt")
    if not desk.table.runs(desk.call.by, prompt.whole.fighter):
        raise Refusal(Code.FORBIDDEN, "That prompt is for someone else")
    text = desk.limits.optional_text(command.text, "text")
    choose(desk, Answer(command.option, command.hex, text, command.faces, command.keep_movement))


def choose(desk: Desk, given: Answer, how: How = "answered") -> None:
    """Answer the open prompt, whoever may have the right to."""
    desk.require_no_draw()
    _require_unpaused(desk)
    desk.runner.choose(given, how)
    desk.deal()


def give_up(desk: Desk, command: commands.Yield) -> None:
    reason = desk.limits.optional_text(command.reason, "reason")
    desk.rule(events.FighterYielded(own_fighter(desk, command.fighter), reason=reason))


def chat(desk: Desk, command: commands.Chat) -> None:
    desk.write(events.ChatPosted(desk.limits.text(command.text, "text")))


def free_roll(desk: Desk, command: commands.Roll) -> None:
    count, sides, bonus = _read_notation(command.dice)
    label = desk.limits.name(command.label, "label") if command.label else ""
    own = _fighters_of(desk)
    fighter = own_fighter(desk, command.fighter) if command.fighter or len(own) == 1 else None
    roll = FreeRoll(count, sides, bonus, label, command.needed, command.under, fighter)
    desk.require_no_draw()
    if command.faces is None:
        desk.write(events.FreeRollCalled(roll))
        desk.deal()
        return
    if desk.state.options.dice != "table":
        raise invalid("faces", 'real dice need the option dice: "table"')
    check_faces(Dice(count, sides), command.faces)
    desk.write(events.FreeRollCalled(roll, entered=True))
    desk.write(events.DiceRolled.of(roll.as_roll(), command.faces, entered=True)[0])


def set_orders(desk: Desk, command: commands.SetOrders) -> None:
    fighter = own_fighter(desk, command.fighter)
    kinds = {kind.id: kind.orders for kind in (*desk.fight.rules.prompts, REAL_DICE)}
    if command.kind not in kinds:
        raise invalid("kind", f"{command.kind!r} is not one of {', '.join(kinds)}")
    orders = kinds[command.kind]
    if command.option is not None:
        action, aimed, target = command.option.partition(":")
        if action not in orders:
            raise invalid("option", f"{command.option!r} is not one of {', '.join(orders)}")
        if aimed:
            find_fighter(desk.state, target, "option")
    desk.write(events.OrdersSet(fighter, command.kind, command.option))


def own_fighter(desk: Desk, named: str | None) -> str:
    if named is None:
        own = _fighters_of(desk)
        if len(own) != 1:
            raise invalid("fighter", "is required, unless the seat runs exactly one")
        return own[0]
    fighter = find_fighter(desk.state, named)
    if not desk.table.runs(desk.call.by, named):
        raise Refusal(Code.FORBIDDEN, f"{fighter.name} is run by someone else", "fighter")
    return named


def _fighters_of(desk: Desk) -> list[str]:
    seat = desk.call.by
    return [] if seat == GM else [f for f in desk.state.fighters if desk.table.runs(seat, f)]


def _require_unpaused(desk: Desk) -> None:
    if desk.table.paused_at is not None:
        raise Refusal(Code.PAUSED, "The fight is paused until the GM resumes it")


def _read_notation(dice: str) -> tuple[int, int, int]:
    written = _NOTATION.fullmatch("".join(dice.lower().split()))
    if written is None:
        raise invalid("dice", f"{dice!r} should look like 2d6+1")
    count, sides = int(written[1] or 1), int(written[2].replace("%", "100"))
    if not (1 <= count <= MOST_FREE_DICE and 2 <= sides <= MOST_SIDES):
        raise invalid("dice", f"use 1 to {MOST_FREE_DICE} dice, of 2 to {MOST_SIDES} sides")
    return count, sides, int(written[3] or 0)
