"""Handles what any seat can do: answer, yield, talk and leave orders."""

from haymaker.kernel import events
from haymaker.kernel.expressions import Pool
from haymaker.kernel.legality import find_fighter
from haymaker.kernel.plans.terms import DEFAULT
from haymaker.kernel.prompts import Answer, How
from haymaker.kernel.real_dice import read_faces
from haymaker.kernel.refusals import Code, Refusal, invalid
from haymaker.kernel.ruleset import PromptKind
from haymaker.kernel.runner import DICE_PROMPT
from haymaker.kernel.table import GM
from haymaker.referee import commands
from haymaker.referee.transaction import Transaction

REAL_DICE = PromptKind(DICE_PROMPT, "Real dice", ("roll",))


def answer(tx: Transaction, command: commands.Answer) -> None:
    prompt = tx.fight.prompt
    if prompt is None or prompt.id != command.prompt:
        raise Refusal(Code.STALE_PROMPT, "That choice is no longer open", "prompt")
    if not tx.table.runs(tx.context.by, prompt.whole.fighter):
        raise Refusal(Code.FORBIDDEN, "That prompt is for someone else")
    text = tx.limits.optional_text(command.text, "text")
    faces = entered_faces(command)
    if isinstance(faces, str):
        faces = _read_typed(faces, prompt.whole, command.option)
    choose(tx, Answer(command.option, command.hex, text, faces, command.keep_movement))


def entered_faces(command: commands.Answer | commands.Roll) -> str | tuple[int, ...] | None:
    if command.faces is not None and command.typed_faces is not None:
        raise invalid("faces", "should be given as numbers or as typed, and not both")
    return command.faces if command.typed_faces is None else command.typed_faces


def _read_typed(typed: str, prompt: events.PromptOpened, option: str) -> tuple[int, ...]:
    for offered in prompt.options or ():
        if offered.id == option and offered.needs and (dice := offered.needs.faces):
            return read_faces(typed, [Pool(dice.count, dice.sides)])[0]
    raise Refusal(Code.ILLEGAL_CHOICE, "That choice takes no real dice", "faces")


def choose(tx: Transaction, given: Answer, how: How = "answered") -> None:
    """Answer the open prompt. The caller has already checked the right to do so."""
    tx.require_no_draw()
    _require_unpaused(tx)
    tx.runner.choose(given, how)
    tx.deal()


def give_up(tx: Transaction, command: commands.Yield) -> None:
    reason = tx.limits.optional_text(command.reason, "reason")
    tx.rule(events.FighterYielded(own_fighter(tx, command.fighter), reason=reason))


def chat(tx: Transaction, command: commands.Chat) -> None:
    tx.write(events.ChatPosted(tx.limits.text(command.text, "text")))


def set_orders(tx: Transaction, command: commands.SetOrders) -> None:
    fighter = own_fighter(tx, command.fighter)
    kinds = {kind.id: kind.orders for kind in (*tx.fight.rules.prompts, REAL_DICE)}
    if command.kind not in kinds:
        raise invalid("kind", f"{command.kind!r} is not one of {', '.join(kinds)}")
    orders = kinds[command.kind]
    if command.option is not None and command.option != DEFAULT:
        action, aimed, target = command.option.partition(":")
        if action not in orders:
            raise invalid("option", f"{command.option!r} is not one of {', '.join(orders)}")
        if aimed:
            find_fighter(tx.state, target, "option")
    if fighter in tx.table.hidden:
        # The browser client of 0.1.0 takes any unknown event inside a draw for a forged input.
        tx.require_no_draw()
        tx.write(events.HiddenOrdersSet(fighter, command.kind, command.option))
    else:
        tx.write(events.OrdersSet(fighter, command.kind, command.option))


def own_fighter(tx: Transaction, named: str | None) -> str:
    if named is None:
        own = fighters_of(tx)
        if len(own) != 1:
            raise invalid("fighter", "is required, unless the seat runs exactly one")
        return own[0]
    fighter = find_fighter(tx.state, named)
    if not tx.table.runs(tx.context.by, named):
        raise Refusal(Code.FORBIDDEN, f"{fighter.name} is run by someone else", "fighter")
    return named


def fighters_of(tx: Transaction) -> list[str]:
    seat = tx.context.by
    return [] if seat == GM else [f for f in tx.state.fighters if tx.table.runs(seat, f)]


def _require_unpaused(tx: Transaction) -> None:
    if tx.table.paused_at is not None:
        raise Refusal(Code.PAUSED, "The fight is paused until the GM resumes it")
