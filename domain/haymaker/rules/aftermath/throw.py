"""Throws and foot sweeps."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from haymaker.kernel.adjustments import at_least, plus
from haymaker.kernel.procedures import Procedure, ask, roll, self_contained
from haymaker.kernel.prompts import Option, plain
from haymaker.kernel.rolls import Modifier, Roll
from haymaker.kernel.state import FighterId
from haymaker.kernel.workings import work_out
from haymaker.rules.aftermath.blows import roll_location
from haymaker.rules.aftermath.checks import (
    Attack,
    Chance,
    Result,
    Strike,
    attack_roll,
    averaged,
    saving_throw,
    skill,
    skill_roll,
    term,
)
from haymaker.rules.aftermath.conditions import abort_action, begin, daze
from haymaker.rules.aftermath.events import ThrowResolved, ThrowRow
from haymaker.rules.aftermath.free_attack import free_attack
from haymaker.rules.aftermath.grapple import can_lay_hands
from haymaker.rules.aftermath.harm import hurt, save_against_shock
from haymaker.rules.aftermath.landing import land
from haymaker.rules.aftermath.locations import BELOW_THE_BELT
from haymaker.rules.aftermath.position import (
    Matchup,
    Route,
    combat_moves,
    into_their_hex,
    match_up,
    turn_to,
)
from haymaker.rules.aftermath.state import PRONE, SUBDUAL, AftermathState, look
from haymaker.rules.aftermath.strength import strength_roll

StillOn = Callable[[AftermathState], bool]

ROWS: dict[ThrowRow, int] = {"10+": 10, "7-9": 7, "4-6": 4, "2-3": 2, "0-1": 0}
"""The least effect number of each."""

BREAKFALL = plain("breakfall", "Break the fall")
TAKE_THE_FALL = plain("decline", "Take it as it comes")


def can_throw(matchup: Matchup) -> bool:
    return not matchup.either_prone and can_lay_hands(matchup)


def routes(matchup: Matchup) -> list[Route]:
    return into_their_hex(matchup) + combat_moves(matchup) if can_throw(matchup) else []


def throw(attack: Attack) -> Procedure[None]:
    thrower, target = attack.attacker, attack.target
    still_on = partial(_still_on, attack)

    strike = yield from attack_roll(attack, partial(_chance, attack))
    if strike in (Strike.MISS, None):
        return
    sweep = yield from _lands_below_the_belt(thrower, target, still_on)
    if sweep is None:
        return
    deft = yield from saving_throw(thrower, "dft", "a_free_attack", "throw_free_attack", still_on)
    strong = None
    if not sweep:
        strong = yield from saving_throw(thrower, "str", "an_extra_metre", "extra_metre", still_on)
    row = yield from _roll_row(attack, strike is Strike.CRITICAL, sweep)
    cause = "sweep" if sweep else "throw"
    match row:
        case None:
            return
        case "0-1":
            yield from abort_action(target, cause)
        case "2-3":
            yield from daze(target, cause)
        case "4-6" | "7-9" | "10+":
            if not sweep:
                yield from land(thrower, target, farther=strong is Result.SUCCESS)
            yield from _fall(thrower, target, row, cause)
    if deft is Result.SUCCESS:
        yield from free_attack(thrower, target, cause)


@self_contained
def _lands_below_the_belt(
    thrower: FighterId, target: FighterId, still_on: StillOn
) -> Procedure[bool | None]:
    location = yield from roll_location(thrower, target, still_on)
    return None if location is None else location in BELOW_THE_BELT


@self_contained
def _roll_row(attack: Attack, critical: bool, sweep: bool) -> Procedure[ThrowRow | None]:
    """Find the row of the effect number, less any breakfall."""
    still_on = partial(_still_on, attack)
    effect = yield from roll(partial(_effect_die, attack, critical))
    if effect is None:
        return None
    broken = plus("breakfall", -(yield from _breakfall(attack.target, still_on)), "breakfall")
    if not still_on((yield from look())):
        return None
    both = (attack.attacker, attack.target)
    effect = yield from work_out(both[0], "effect_number", effect, broken, at_least(0), sheets=both)
    row = next(row for row, least in ROWS.items() if effect >= least)
    yield ThrowResolved(attack.attacker, attack.target, row, sweep, effect)
    return row


def _fall(thrower: FighterId, target: FighterId, row: ThrowRow, cause: str) -> Procedure[None]:
    def damage_die(state: AftermathState) -> Roll[int] | None:
        if state.fighters[thrower].out or state.fighters[target].out:
            return None
        return strength_roll(state.fighters[thrower], "damage", "throw_rows", target=target)

    if (yield from look()).fighters[target].out:
        return
    yield from turn_to(target, thrower)
    yield from begin(target, PRONE, cause)
    yield from abort_action(target, cause)
    if (yield from saving_throw(target, "dft", "avoiding_daze", "throw_rows")) is Result.FAILURE:
        yield from daze(target, cause)
    if row in ("7-9", "10+") and (damage := (yield from roll(damage_die))) is not None:
        yield from hurt(target, {SUBDUAL: damage}, cause, thrower)
    if row == "10+":
        yield from save_against_shock(target, "throw_rows")


def _breakfall(target: FighterId, still_on: StillOn) -> Procedure[int]:
    """Offer a breakfall, and return what it takes off the effect number."""

    def may_try(state: AftermathState) -> bool:
        return still_on(state) and state.fighters[target].sheet.trained

    def options(state: AftermathState) -> list[Option]:
        return [BREAKFALL, TAKE_THE_FALL] if may_try(state) else []

    def chance(state: AftermathState) -> Chance | None:
        falling = state.fighters[target]
        return averaged(skill(falling, falling.sheet.unarmed_bcs)) if may_try(state) else None

    def own_die(state: AftermathState) -> Roll[int] | None:
        falling = state.fighters[target]
        return strength_roll(falling, "breakfall_effect", "breakfall") if may_try(state) else None

    choice = yield from ask(target, "breakfall", "Try to break your fall?", options)
    if choice is None or choice.action != "breakfall":
        return 0
    if (yield from skill_roll(target, "breakfall", chance)) is not Result.SUCCESS:
        return 0
    return (yield from roll(own_die)) or 0


def _still_on(attack: Attack, state: AftermathState) -> bool:
    pair = (attack.attacker, attack.target)
    return state.reaches(*pair) and can_throw(match_up(state, *pair))


def _chance(attack: Attack, state: AftermathState) -> Chance | None:
    if not _still_on(attack, state):
        return None
    thrower = state.fighters[attack.attacker]
    chance = skill(thrower, thrower.sheet.unarmed_bcs)
    if thrower.at == state.fighters[attack.target].at:
        chance.append(term("same hex", +1, "same_hex"))
    return chance


def _effect_die(attack: Attack, critical: bool, state: AftermathState) -> Roll[int] | None:
    if not _still_on(attack, state):
        return None
    terms = (Modifier("critical", +10, "bonus", "effect_number"),) if critical else ()
    thrower = state.fighters[attack.attacker]
    return strength_roll(
        thrower, "effect_number", "effect_number", target=attack.target, terms=terms
    )
