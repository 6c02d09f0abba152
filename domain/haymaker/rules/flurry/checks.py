"""Checks and attack rolls: the five outcomes, and what gives favour or slight."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from enum import StrEnum
from functools import partial

from haymaker.kernel.arms.aim import cover
from haymaker.kernel.board import distance
from haymaker.kernel.ground.places import what_is_at
from haymaker.kernel.improvising import effects
from haymaker.kernel.procedures import Procedure, check
from haymaker.kernel.rolls import Modifier, Roll
from haymaker.kernel.state import FighterId
from haymaker.rules.flurry.forms import FlurryOptions
from haymaker.rules.flurry.state import DAZED, GRANTS, OPEN, PRONE, FlurryFighter, FlurryState
from haymaker.rules.flurry.weapons import FlurryWeapon


class Outcome(StrEnum):
    COMPLETE_SUCCESS = "complete_success"
    SUCCESS = "success"
    PARTIAL_SUCCESS = "partial_success"
    FAILURE = "failure"
    COMPLETE_FAILURE = "complete_failure"


_BEST_FIRST = tuple(Outcome)


def outcome(bands: tuple[int, ...], total: int) -> Outcome:
    for least, result in zip(bands, _BEST_FIRST, strict=False):
        if total >= least:
            return result
    return Outcome.COMPLETE_FAILURE


def attack_roll(
    attacker: FighterId, foe: FighterId, action: str, weapon: str | None = None
) -> Procedure[Outcome | None]:
    def dice(state: FlurryState) -> Roll[Outcome] | None:
        if not state.reaches(attacker, foe, weapon):
            return None
        one, other = state.fighters[attacker], state.fighters[foe]
        used = one.sheet.ready(weapon)
        terms = [*_attack_favours(one, other, used), *_weapon_terms(state, one, other, used)]
        return _check(state, attacker, foe, action, terms, (attacker, foe), weapon)

    return check(attacker, dice)


def escape_check(fighter: FighterId, grabber: FighterId) -> Procedure[Outcome | None]:
    def dice(state: FlurryState) -> Roll[Outcome] | None:
        if state.grabber_of(fighter) != grabber:
            return None
        return _check(state, fighter, grabber, "escape", (), sheets=(fighter,))

    return check(fighter, dice)


def plain_check(fighter: FighterId, purpose: str) -> Procedure[Outcome | None]:
    def dice(state: FlurryState) -> Roll[Outcome] | None:
        if state.fighters[fighter].out:
            return None
        return _check(state, fighter, None, purpose, (), sheets=(fighter,))

    return check(fighter, dice)


def _attack_favours(
    attacker: FlurryFighter, target: FlurryFighter, weapon: FlurryWeapon | None
) -> Iterator[Modifier]:
    if attacker.sheet.attack_favour:
        yield Modifier("attack favour", attacker.sheet.attack_favour, "favour", "attack_favour")
    if weapon is None and (
        target.sheet.weapon or target.sheet.holds_a_weapon or target.sheet.shield
    ):
        yield Modifier("target has a weapon or shield", -1, "favour", "weapon_or_shield")
    elif target.sheet.shield:
        yield Modifier("target has a shield", -1, "favour", "weapon_or_shield")
    if target.has(OPEN):
        yield Modifier("target Open", +1, "favour", "target_open")
    if target.has(PRONE) and weapon and weapon.shoots and distance(attacker.at, target.at) > 1:
        yield Modifier("target Prone, at a distance", -1, "favour", "prone_at_range")
    elif target.has(PRONE):
        yield Modifier("target Prone", +1, "favour", "target_prone")
    if attacker.has(PRONE):
        yield Modifier("attacker Prone", -1, "favour", "attacker_prone")


def _weapon_terms(
    state: FlurryState, attacker: FlurryFighter, target: FlurryFighter, weapon: FlurryWeapon | None
) -> Iterator[Modifier]:
    if weapon is None:
        return
    if weapon.bonus:
        yield Modifier(weapon.name, weapon.bonus, "bonus", "weapon_bonus")
    if weapon.range is None:
        return
    if shelter := cover(state, attacker.id, target.at):
        yield Modifier(f"cover from {what_is_at(state, shelter)}", -1, "favour", "cover")
    if distance(attacker.at, target.at) > weapon.range:
        yield Modifier("long range", -1, "favour", "long_range")


def _check(
    state: FlurryState,
    fighter: FighterId,
    foe: FighterId | None,
    action: str,
    favours: Iterable[Modifier],
    sheets: tuple[FighterId, ...],
    detail: str | None = None,
) -> Roll[Outcome]:
    roller, options = state.fighters[fighter], state.options
    modifiers = [Modifier("BOD", roller.sheet.bod, "bonus", "check"), *favours]
    if roller.has(DAZED):
        modifiers.append(Modifier("Dazed", -1, "favour", "dazed"))
    improvised = effects.modifiers(state, fighter, GRANTS)
    count, sides = options.check_count_and_sides
    return Roll(
        fighter=fighter,
        purpose=action,
        rule=action,
        count=count,
        sides=sides,
        modifiers=as_the_table_plays(options, (*modifiers, *improvised)),
        needed=options.bands[2],
        read=partial(outcome, options.bands),
        target=foe,
        sheets=sheets,
        detail=detail,
    )


def as_the_table_plays(
    options: FlurryOptions, modifiers: tuple[Modifier, ...]
) -> tuple[Modifier, ...]:
    """With `favour_step`, each favour or slight is a flat bonus or penalty and not a die."""
    if not options.favour_step:
        return modifiers
    return tuple(
        Modifier(term.source, term.value * options.favour_step, "bonus", term.rule)
        if term.kind == "favour"
        else term
        for term in modifiers
    )


def unreachable_outcomes(options: FlurryOptions, bod: int) -> list[Outcome]:
    count, sides = options.check_count_and_sides
    possible = {outcome(options.bands, bod + dice) for dice in range(count, count * sides + 1)}
    return [result for result in Outcome if result not in possible]
