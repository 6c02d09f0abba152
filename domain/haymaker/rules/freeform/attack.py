"""An attack: a roll against a defence, and then damage."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from typing import cast

from msgspec.structs import replace

from haymaker.kernel.adjustments import plus, times
from haymaker.kernel.effects import wound
from haymaker.kernel.events import ConditionBegan, ModifiersSpent
from haymaker.kernel.expressions import Pool
from haymaker.kernel.improvising import effects
from haymaker.kernel.procedures import Ask, Procedure, check, self_contained
from haymaker.kernel.prompts import Choice, Extras, Option, plain
from haymaker.kernel.rolls import Modifier, Roll, as_total
from haymaker.kernel.state import FighterId
from haymaker.kernel.workings import roll_expression, work_out
from haymaker.rules.freeform.state import DAMAGE, DOWN, GRANTS, AttackJudged, FreeformState, look
from haymaker.rules.freeform.sums import terms_of

ADJUST = "adjust_damage"
_SHARES = {"full": Fraction(1), "half": Fraction(1, 2), "double": Fraction(2), "none": Fraction(0)}
_ADJUSTMENTS = (
    plain("full", "All of it"),
    plain("half", "Half, rounded down"),
    plain("double", "Double"),
    plain("none", "No damage"),
    Option("amount", "Another amount", "amount", needs=Extras(text=True)),
)


def attack(attacker: FighterId, foe: FighterId, name: str) -> Procedure[None]:
    if not (yield from _hits(attacker, foe, name)):
        return
    damage = yield from _roll_damage(attacker, foe, name)
    if damage is not None:
        damage = yield from _as_the_gm_says(attacker, foe, damage)
        yield from wound(foe, {DAMAGE: damage}, "attack", attacker)
        yield from drop_the_spent()


def drop_the_spent() -> Procedure[None]:
    for fighter in (yield from look()).fighters.values():
        if fighter.shape == "spent" and not fighter.has(DOWN):
            yield ConditionBegan(fighter.id, DOWN, "no_health_left", out=True)


@self_contained
def _hits(attacker: FighterId, foe: FighterId, name: str) -> Procedure[bool]:
    state = yield from look()
    made, sheet = state.usable(attacker, foe, name), state.fighters[attacker].sheet
    if made is None or made.roll is None:
        return made is not None
    dice, expression = partial(_attack_roll, attacker, foe, name, made.roll), sheet.own(made.roll)
    if terms_of(expression, sheet.numbers):
        return (yield from check(attacker, dice)) == "hit"
    total = yield from roll_expression(
        expression, lambda now: _as_a_total(dice(now)), sheet.numbers
    )
    judged = dice((yield from look()))
    if total is None or judged is None:
        return False
    hit = judged.read(total) == "hit"
    yield AttackJudged(attacker, foe, hit, made.under, total, judged.needed)
    if (yield from look()).fighters[attacker].granted:
        yield ModifiersSpent(attacker)
    return hit


def _as_a_total(roll: Roll[str] | None) -> Roll[int] | None:
    return None if roll is None else cast(Roll[int], replace(roll, read=as_total))


def _attack_roll(
    attacker: FighterId, foe: FighterId, name: str, text: str, state: FreeformState
) -> Roll[str] | None:
    """Build an attack's roll.

    Where the dice are one pool and some numbers, each number is a named term of one roll.
    """
    made, own = state.usable(attacker, foe, name), state.fighters[attacker].sheet
    if made is None or made.roll != text:
        return None
    pool, terms = terms_of(own.own(text), own.numbers) or (Pool(1, 1), [])
    wanted = list(_number_needed(state, attacker, foe, name))
    improvised = effects.modifiers(state, attacker, GRANTS)
    if made.under:
        wanted += [replace(each, kind="chance") for each in improvised if each.kind == "bonus"]
        favours = [each for each in improvised if each.kind == "favour"]
        improvised = (*[_keeping_low(each) for each in favours], *wanted)
    needed, under = sum(each.value for each in wanted), made.under
    against = " + ".join(f"{each.source} {each.value}" for each in wanted)
    return Roll(
        fighter=attacker,
        purpose="attack",
        rule="attack",
        count=pool.keep or pool.count,
        sides=pool.sides,
        modifiers=(*terms, *improvised),
        needed=needed,
        read=lambda total: "hit" if (total <= needed if under else total >= needed) else "miss",
        target=foe,
        sheets=(attacker, foe),
        detail=name if under else f"{name}, against {against}",
    )


def _keeping_low(favour: Modifier) -> Modifier:
    return Modifier(f"{favour.source}, where low is good", -favour.value, "favour", favour.rule)


def _number_needed(
    state: FreeformState, attacker: FighterId, foe: FighterId, name: str
) -> Iterator[Modifier]:
    made = state.fighters[attacker].sheet.attack(name)
    for text, fighter in ((made and made.skill, attacker), (made and made.defence, foe)):
        if isinstance(text, str):
            sheet = state.fighters[fighter].sheet
            expression, numbers = sheet.borrowed(text)
            label = "the number" if not expression.names else str(expression)
            label += " (not on their sheet)" if sheet.lacks(text) else ""
            yield Modifier(label, expression.least(numbers), "chance", "attack")


@self_contained
def _roll_damage(attacker: FighterId, foe: FighterId, name: str) -> Procedure[int | None]:
    def die(state: FreeformState) -> Roll[int] | None:
        if state.usable(attacker, foe, name) is None:
            return None
        return Roll(
            fighter=attacker, purpose="damage", rule="damage", sides=1, least=0, read=as_total,
            target=foe, sheets=(attacker,), detail=name,
        )  # fmt: skip

    sheet = (yield from look()).fighters[attacker].sheet
    made = sheet.attack(name)
    if made is None:
        return None
    total: int | None = yield from roll_expression(sheet.own(made.damage), die, sheet.numbers)
    return total


def _as_the_gm_says(attacker: FighterId, foe: FighterId, damage: int) -> Procedure[int]:
    def options(state: FreeformState) -> tuple[Option, ...]:
        return _ADJUSTMENTS if state.options.adjust_damage and not state.fighters[foe].out else ()

    name = (yield from look()).fighters[foe].name
    question = f"How much of the damage does {name} take?"
    while True:
        answer: Choice | None = yield Ask(None, ADJUST, question, options)
        if answer is None:
            return damage
        if answer.action in _SHARES:
            change = times("the GM's ruling", _SHARES[answer.action], ADJUST, "down")
            break
        if (typed := (answer.text or "").strip()).isdecimal() and len(typed) <= 5:
            change = plus("the GM's ruling", int(typed) - damage, ADJUST)
            break
        question = f"How much of the damage does {name} take? Another amount is a whole number."
    return (yield from work_out(attacker, "damage", damage, change, sheets=(attacker,)))
