"""Checks and attack rolls: the five outcomes, and what gives favour or slight."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from enum import StrEnum
from functools import partial

from haymaker.kernel.procedures import Procedure, check
from haymaker.kernel.rolls import Modifier, Roll
from haymaker.kernel.state import FighterId
from haymaker.rules.flurry.forms import FlurryOptions
from haymaker.rules.flurry.state import DAZED, OPEN, PRONE, FlurryFighter, FlurryState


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


def attack_roll(attacker: FighterId, foe: FighterId, action: str) -> Procedure[Outcome | None]:
    def dice(state: FlurryState) -> Roll[Outcome] | None:
        if not state.reaches(attacker, foe):
            return None
        favours = _attack_favours(state.fighters[attacker], state.fighters[foe])
        return _check(state, attacker, foe, action, favours, sheets=(attacker, foe))

    return check(attacker, dice)


def escape_check(fighter: FighterId, grabber: FighterId) -> Procedure[Outcome | None]:
    def dice(state: FlurryState) -> Roll[Outcome] | None:
        if state.grabber_of(fighter) != grabber:
            return None
        return _check(state, fighter, grabber, "escape", (), sheets=(fighter,))

    return check(fighter, dice)


def _attack_favours(attacker: FlurryFighter, target: FlurryFighter) -> Iterator[Modifier]:
    if attacker.sheet.attack_favour:
        yield Modifier("attack favour", attacker.sheet.attack_favour, "favour", "attack_favour")
    if target.sheet.weapon or target.sheet.shield:
        yield Modifier("target has a weapon or shield", -1, "favour", "weapon_or_shield")
    if target.has(OPEN):
        yield Modifier("target Open", +1, "favour", "target_open")
    if target.has(PRONE):
        yield Modifier("target Prone", +1, "favour", "target_prone")
    if attacker.has(PRONE):
        yield Modifier("attacker Prone", -1, "favour", "attacker_prone")


def _check(
    state: FlurryState,
    fighter: FighterId,
    foe: FighterId,
    action: str,
    favours: Iterable[Modifier],
    sheets: tuple[FighterId, ...],
) -> Roll[Outcome]:
    roller, options = state.fighters[fighter], state.options
    modifiers = [Modifier("BOD", roller.sheet.bod, "bonus", "check"), *favours]
    if roller.has(DAZED):
        modifiers.append(Modifier("Dazed", -1, "favour", "dazed"))
    count, sides = options.check_count_and_sides
    return Roll(
        fighter=fighter,
        purpose=action,
        rule=action,
        count=count,
        sides=sides,
        modifiers=as_the_table_plays(options, (*modifiers, *roller.granted)),
        needed=options.bands[2],
        read=partial(outcome, options.bands),
        target=foe,
        sheets=sheets,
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
