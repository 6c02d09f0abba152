"""The d20: attack rolls, skill rolls and saving throws, each with its chance term by term."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from enum import StrEnum
from functools import partial
from typing import NamedTuple, TypeVar

from haymaker.kernel.board import Hex
from haymaker.kernel.improvising import effects
from haymaker.kernel.procedures import Procedure, check
from haymaker.kernel.rolls import Modifier, Roll
from haymaker.kernel.state import FighterId
from haymaker.rules.aftermath.attributes import ast
from haymaker.rules.aftermath.attributes import bcs as bcs_of
from haymaker.rules.aftermath.defend import earn_riposte
from haymaker.rules.aftermath.position import Arc, arc
from haymaker.rules.aftermath.state import (
    DAZED,
    DEFENDING,
    GRANTS,
    LEAPING,
    OPEN,
    PRONE,
    AftermathFighter,
    AftermathState,
)
from haymaker.rules.aftermath.weapons import AftermathWeapon

T = TypeVar("T")

ALWAYS_SUCCEEDS = 1
ALWAYS_FAILS = 20


class Strike(StrEnum):
    CRITICAL = "critical"
    HIT = "hit"
    MISS = "miss"


class Result(StrEnum):
    SUCCESS = "success"
    FAILURE = "failure"


class Attack(NamedTuple):
    """An attack whose combat move or leap has been made."""

    action: str
    attacker: FighterId
    target: FighterId
    origin: Hex
    """Where the attacker stood before it."""
    end: Hex
    leapt: int = 0
    weapon: str | None = None
    riposte: bool = False
    """It is the free attack that Defend earned, and so earns none in return."""


Chance = list[Modifier]
"""The terms of a number needed, the base first."""


def term(source: str, value: int, rule: str) -> Modifier:
    return Modifier(source, value, "chance", rule)


def total(chance: Iterable[Modifier]) -> int:
    return sum([each.value for each in chance])


def skill(fighter: AftermathFighter, bcs: int) -> Chance:
    """Dazed halves a BCS before anything else is done to it."""
    chance = [term("BCS", bcs, "bcs")]
    return brought_to(chance, bcs // 2, "Dazed", "dazed") if fighter.has(DAZED) else chance


def averaged(chance: Chance) -> Chance:
    return brought_to(chance, total(chance) // 2, "Average BCS", "average_bcs")


def brought_to(chance: Chance, new_total: int, source: str, rule: str) -> Chance:
    return [*chance, term(source, new_total - total(chance), rule)]


def attack_roll(
    attack: Attack, own_chance: Callable[[AftermathState], Chance | None], detail: str | None = None
) -> Procedure[Strike | None]:
    """Roll to hit.

    `own_chance` is the BCS with what is peculiar to the attack, or None if it is ruled out.
    """

    def d20(state: AftermathState) -> Roll[Strike] | None:
        if not state.reaches(attack.attacker, attack.target, attack.weapon):
            return None
        attacker, target = state.fighters[attack.attacker], state.fighters[attack.target]
        chance = own_chance(state)
        if chance is None or not attacker.can_act or state.victim_of(attacker.id):
            return None
        side, shot = side_of(state, attack), attack.action == "shoot"
        chance += [*_circumstances(attacker, target, side), *_defence(state, target, side, shot)]
        action, sheets = attack.action, (attacker.id, target.id)
        return _d20(state, attacker, action, action, chance, _strike, target.id, sheets, detail)

    strike = yield from check(attack.attacker, d20)
    if strike is Strike.MISS and not attack.riposte:
        yield from earn_riposte(attack.target, attack.attacker)
    return strike


def side_of(state: AftermathState, attack: Attack) -> Arc:
    """Return the side of the target that the attack comes from.

    If the GM has moved the attacker since, the attack comes from where they are now.
    """
    here = state.fighters[attack.attacker].at
    return arc(state.fighters[attack.target], attack.origin if here == attack.end else here)


def weapon_skill(fighter: AftermathFighter, weapon: AftermathWeapon) -> Chance:
    if weapon.score is not None:
        return skill(fighter, bcs_of(weapon.score))
    chance = skill(fighter, bcs_of(fighter.sheet.brawling))
    return brought_to(chance, total(chance) // 2, "improvised", "improvised")


def skill_roll(
    fighter: FighterId, purpose: str, chance: Callable[[AftermathState], Chance | None]
) -> Procedure[Result | None]:
    """Roll against a skill. The purpose is also the id of its rule."""
    return _succeed_or_fail(fighter, purpose, purpose, chance)


def saving_throw(
    fighter: FighterId,
    attribute: str,
    purpose: str,
    rule: str,
    still_called_for: Callable[[AftermathState], bool] = lambda _: True,
) -> Procedure[Result | None]:
    def chance(state: AftermathState) -> Chance | None:
        if not still_called_for(state):
            return None
        score = getattr(state.fighters[fighter].sheet, attribute)
        return [term(f"{attribute.upper()} AST", ast(score), "saving_throw")]

    return _succeed_or_fail(fighter, purpose, rule, chance)


def _succeed_or_fail(
    fighter: FighterId, purpose: str, rule: str, chance: Callable[[AftermathState], Chance | None]
) -> Procedure[Result | None]:
    def d20(state: AftermathState) -> Roll[Result] | None:
        roller = state.fighters[fighter]
        terms = None if roller.out else chance(state)
        if terms is None:
            return None
        return _d20(state, roller, purpose, rule, terms, _result, None, (fighter,), None)

    return check(fighter, d20)


def _circumstances(
    attacker: AftermathFighter, target: AftermathFighter, side: Arc
) -> Iterator[Modifier]:
    if target.has(PRONE):
        yield term("target Prone", +2, "target_prone")
    if side is Arc.SIDE:
        yield term("from the side", +5, "flanking")
    if side is Arc.REAR:
        yield term("from the rear", +10, "flanking")
    if attacker.has(PRONE) and not (attacker.sheet.trained and _holds_nothing(target)):
        yield term("attacker Prone", -10, "attacker_prone")
    if 4 * attacker.damage > 3 * attacker.sheet.max_health:
        yield term("badly wounded", -4, "wound_penalty")
    elif 2 * attacker.damage > attacker.sheet.max_health:
        yield term("wounded", -2, "wound_penalty")
    if attacker.hold:
        yield term("attacker held", -5, "attacker_held")


def _holds_nothing(fighter: AftermathFighter) -> bool:
    return not (fighter.sheet.holding or fighter.sheet.hands_tied)


def _defence(
    state: AftermathState, target: AftermathFighter, side: Arc, shot: bool
) -> Iterator[Modifier]:
    guarded = side is Arc.FRONT and not (shot or target.has(OPEN) or target.hold)
    wda = target.sheet.weapon_defence if guarded else 0
    yield term("WDA", -wda, "defence")
    cda = target.sheet.dodge
    if target.has(LEAPING):
        cda *= 2
        yield term("CDA doubled by a leap", -cda, "leaping_defence")
    elif target.stepped_in in (state.phase, state.phase + 1):
        cda *= 2
        yield term("CDA doubled by a step", -cda, "movement_factor")
    else:
        yield term("CDA", -cda, "defence")
    defence = wda + cda
    if target.has(DEFENDING):
        raised = (defence + 1) // 2
        defence += raised
        yield term("target Defending", -raised, "defending")
    if target.has(DAZED):
        yield term("target Dazed", defence - defence // 2, "dazed")


def _d20(
    state: AftermathState,
    roller: AftermathFighter,
    purpose: str,
    rule: str,
    chance: Chance,
    read: Callable[[int, int], T],
    target: FighterId | None,
    sheets: tuple[FighterId, ...],
    detail: str | None,
) -> Roll[T]:
    base, *rest = chance
    improvised = effects.modifiers(state, roller.id, GRANTS)
    terms = (base, *[each for each in rest if each.value], *improvised)
    needed = total(terms)
    return Roll(
        fighter=roller.id,
        purpose=purpose,
        rule=rule,
        sides=20,
        modifiers=terms,
        needed=needed,
        read=partial(read, needed),
        target=target,
        sheets=sheets,
        detail=detail,
    )


def _succeeds(needed: int, face: int) -> bool:
    return face == ALWAYS_SUCCEEDS or (face <= needed and face != ALWAYS_FAILS)


def _strike(needed: int, face: int) -> Strike:
    if face == ALWAYS_SUCCEEDS:
        return Strike.CRITICAL
    return Strike.HIT if _succeeds(needed, face) else Strike.MISS


def _result(needed: int, face: int) -> Result:
    return Result.SUCCESS if _succeeds(needed, face) else Result.FAILURE
