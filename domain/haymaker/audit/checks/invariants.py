"""Checks what holds under any rules, and so needs no hidden sheet."""

from haymaker.audit.context import EventContext, is_answer
from haymaker.kernel import events
from haymaker.kernel.adjustments import adjusted
from haymaker.kernel.events.free_rolls import is_free_roll
from haymaker.kernel.events.rulings import SheetRuling
from haymaker.kernel.prompts import chosen
from haymaker.kernel.records import BrokenLog
from haymaker.kernel.refusals import Refusal
from haymaker.kernel.rolls import Roll, as_total
from haymaker.kernel.state import shape_of


def check_invariants(now: EventContext, veiled: set[str]) -> None:
    """Check one play event. `veiled` are the fighters whose health this copy cannot follow."""
    event, prompt = now.event, now.prompt
    if isinstance(event, events.OptionChosen) and is_answer(event):
        _check_answer(now, event)
    elif isinstance(event, events.PromptWithdrawn):
        now.require(prompt and prompt.id == event.prompt, "it withdraws a prompt that is not open")
    elif prompt and not (isinstance(event, events.Ruling) or is_free_roll(event)):
        raise BrokenLog(now.seq, f"play goes on while prompt {prompt.id} awaits its answer")
    if isinstance(event, events.DiceRolled):
        _check_arithmetic(now, event)
    elif isinstance(event, events.WorkedOut) and event.start is not None:
        total = adjusted(event.start, event.adjustments or ())
        now.require(event.total == total, f"its steps come to {total}")
    elif isinstance(event, events.DamageTaken) and event.fighter not in veiled:
        _check_health(now, event)
    elif isinstance(event, events.Ruling):
        check_forms(now)


def check_forms(now: EventContext) -> None:
    """Refuse a sheet or options that a server would have refused, before any rule reads them."""
    event, state = now.event, now.state
    try:
        if isinstance(event, events.FightCreated | events.OptionsEdited):
            state.options_type.read(event.options, "options")
        elif isinstance(event, SheetRuling) and not now.withheld:
            state.sheet_type.read(event.sheet, "sheet")
    except Refusal as refusal:
        raise BrokenLog(now.seq, f"it is not legal: {refusal.message}") from None


def _check_answer(now: EventContext, answer: events.OptionChosen) -> None:
    if now.prompt is None or now.prompt.id != answer.prompt:
        raise BrokenLog(now.seq, "it answers a prompt that is not open")
    asked = now.prompt.whole
    same = (asked.fighter, asked.kind) == (answer.fighter, answer.kind)
    now.require(same, "it answers for another fighter, or another question")
    if asked.options is None:
        return
    try:
        option = chosen(asked.options, answer.answer)
    except Refusal as refusal:
        raise BrokenLog(now.seq, f"it is not legal: {refusal.message}") from None
    now.require(
        (option.told or option.label) == answer.label, "its label is not that of the option"
    )
    by_default = answer.how != "timeout" or answer.option == asked.default
    now.require(by_default, "a timeout must choose the default")


def _check_arithmetic(now: EventContext, rolled: events.DiceRolled) -> None:
    faces, kept = rolled.faces, rolled.kept
    roll = Roll(
        fighter=None,
        purpose="",
        rule="",
        sides=rolled.sides,
        count=len(kept),
        read=as_total,
        modifiers=rolled.modifiers or (),
    )
    if now.withheld:
        by_height = [
            sorted(range(len(faces)), key=faces.__getitem__, reverse=r) for r in (False, True)
        ]
        extremes = [tuple(sorted(order[: len(kept)])) for order in by_height]
        now.require(kept and kept in extremes, "it keeps neither its best dice nor its worst")
        return
    now.require(roll.dice == len(faces), "its favours and slights call for another number of dice")
    now.require(kept and roll.kept(faces) == kept, "it keeps the wrong dice")
    if rolled.total is None:
        # The rule read its faces one by one.
        return
    total = roll.total(sum(faces[index] for index in kept))
    # A roll does not record whether it has a floor, but the only floor in any rule is 0.
    now.require(rolled.total in (total, max(0, total)), f"its dice and modifiers add up to {total}")
    if chance := [term.value for term in roll.modifiers if term.kind == "chance"]:
        now.require(rolled.needed == sum(chance), f"its chances add up to {sum(chance)}")


def _check_health(now: EventContext, hurt: events.DamageTaken) -> None:
    victim, wounds = now.state.fighters[hurt.fighter], hurt.wounds or {}
    sheet, had = victim.sheet, victim.known_wounds
    added = hurt.kinds or dict.fromkeys(had, hurt.amount)
    carried = sheet.carried({kind: had[kind] + added.get(kind, 0) for kind in had})
    health = sheet.health_with(wounds)
    due = (sum(added.values()), carried, health, shape_of(health, sheet.max_health))
    agrees = (hurt.amount, wounds, hurt.health, hurt.shape) == due
    now.require(agrees, "its damage and health do not agree")
