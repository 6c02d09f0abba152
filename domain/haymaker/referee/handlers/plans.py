"""Handles the making and dropping of plans."""

from collections.abc import Iterable, Mapping, Sequence

from haymaker.kernel import events
from haymaker.kernel.parsing import nearest
from haymaker.kernel.plans.plain import plan_actions, turn_kind
from haymaker.kernel.plans.terms import (
    ANY_KIND,
    DEFAULT,
    MOST_EVENTS,
    NEAREST,
    WEAKEST,
    PlanStep,
    Until,
)
from haymaker.kernel.refusals import Code, Refusal, invalid
from haymaker.kernel.ruleset import RuleSet
from haymaker.kernel.state import State
from haymaker.kernel.table import GM
from haymaker.referee import commands
from haymaker.referee.handlers.naming import fighters_meant
from haymaker.referee.handlers.player import REAL_DICE, own_fighter
from haymaker.referee.plan_forms import StepForm, UntilForm, as_id
from haymaker.referee.transaction import Transaction


def set_plan(tx: Transaction, command: commands.SetPlan) -> None:
    fighters = _planned_for(tx, command)
    # The browser client of 0.1.0 takes any unknown event inside a draw for a forged input.
    tx.require_no_draw()
    if not command.steps:
        tx.write(events.PlanDropped(fighters))
        return
    tx.fight.require_playable()
    rules = tx.fight.rules
    if tx.fight.finished or (turn := turn_kind(rules)) is None:
        raise Refusal(Code.NOT_NOW, "There are no more turns to plan for")
    steps = tuple([
        _step(tx, form, fighters, f"steps[{number}]") for number, form in enumerate(command.steps)
    ])  # fmt: skip
    until = _until(rules, command.until or UntilForm())
    answers = _answers(rules, turn.id, command.answers)
    # Each plan leaves half of the log's room for whatever comes after it.
    upto = tx.fight.seq + min(MOST_EVENTS, (tx.limits.events - tx.fight.seq) // 2)
    by_seat: dict[str, list[str]] = {}
    for fighter in fighters:
        by_seat.setdefault(tx.table.control[fighter].seat or GM, []).append(fighter)
    for seat, own in by_seat.items():
        tx.write(events.PlanSet(tuple(own), seat, turn.id, upto, steps, until, answers))


def _planned_for(tx: Transaction, command: commands.SetPlan) -> tuple[str, ...]:
    if not command.fighters:
        return (own_fighter(tx, command.fighter),)
    if command.fighter is not None:
        raise invalid("fighters", "give either one fighter or several, not both")
    meant = fighters_meant(tx.state, dict.fromkeys(command.fighters), "fighters")
    return tuple([own_fighter(tx, each) for each in dict.fromkeys(meant)])


def _step(tx: Transaction, form: StepForm, fighters: Sequence[str], field: str) -> PlanStep:
    action = _one_of(plan_actions(tx.fight.rules), form.action, f"{field}.action")
    target = form.target and _target(tx.state, form.target, f"{field}.target")
    if (target,) == tuple(fighters):
        raise invalid(f"{field}.target", "should be someone other than the fighter")
    weapon = form.weapon and _weapon(tx.state, fighters, form.weapon, f"{field}.weapon")
    return PlanStep(action, target or None, weapon or None)


def _target(state: State, typed: str, field: str) -> str:
    word = as_id(typed)
    if word.startswith("@") or (f"@{word}" in (NEAREST, WEAKEST) and word not in state.fighters):
        return _one_of((NEAREST, WEAKEST), f"@{word.removeprefix('@')}", field)
    first, *others = fighters_meant(state, [typed], field)
    if others:
        raise invalid(field, f"{typed!r} is several fighters; name one, {NEAREST} or {WEAKEST}")
    return first


def _weapon(state: State, fighters: Sequence[str], typed: str, field: str) -> str:
    carried = {name for each in fighters for name in state.fighters[each].sheet.weapon_names}
    for name in sorted(carried, key=lambda name: (name != typed, name)):
        if as_id(name) == as_id(typed):
            return name
    raise invalid(field, f"they have no weapon called {typed!r}{nearest(typed, carried)}")


def _until(rules: RuleSet, form: UntilForm) -> Until:
    ids = [kind.id for kind in rules.conditions]
    by_name = {as_id(kind.name): kind.id for kind in rules.conditions}
    conditions = [
        _one_of(ids, each if each in ids else by_name.get(as_id(each), each), "until")
        for each in form.conditions
    ]
    switches = (form.badly_hurt, form.new_foes, form.target_down)
    return Until(*switches, form.rounds, tuple(dict.fromkeys(conditions)))


def _answers(
    rules: RuleSet, turn: str, written: Mapping[str, Sequence[str]]
) -> dict[str, tuple[str, ...]]:
    kinds = {kind.id: kind.orders for kind in (*rules.prompts, REAL_DICE) if kind.id != turn}
    kinds[ANY_KIND] = tuple(dict.fromkeys(each for orders in kinds.values() for each in orders))
    answers = {}
    for typed, actions in written.items():
        kind = _one_of(kinds, typed, "answers")
        known = (*kinds[kind], DEFAULT)
        answers[kind] = tuple([_one_of(known, each, f"answers.{kind}") for each in actions])
    return answers


def _one_of(known: Iterable[str], typed: str, field: str) -> str:
    choices = list(known)
    for each in choices:
        if each == typed or as_id(each) == as_id(typed):
            return each
    raise invalid(field, f"{typed!r} is not one of {', '.join(choices)}")
