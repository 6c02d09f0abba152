"""Actions take time: each is declared in one phase, and resolves in that one or a later."""

from haymaker.kernel.arms import handling
from haymaker.kernel.effects import check_for_end
from haymaker.kernel.procedures import Procedure
from haymaker.kernel.prompts import Choice
from haymaker.kernel.state import FighterId
from haymaker.rules.aftermath import readying
from haymaker.rules.aftermath.attacks import EVERY_ATTACK, resolve_attack, routes
from haymaker.rules.aftermath.conditions import DEFEND, LEAPING_KICK, abort_action, recover_guard
from haymaker.rules.aftermath.defend import raise_guard
from haymaker.rules.aftermath.escape import can_escape, escape
from haymaker.rules.aftermath.events import ActionDeclared, ActionResolved
from haymaker.rules.aftermath.leaping_kick import commit_to_leap
from haymaker.rules.aftermath.position import facing_towards
from haymaker.rules.aftermath.stand import can_stand, stand
from haymaker.rules.aftermath.state import AftermathFighter, AftermathState, Declared, look
from haymaker.rules.aftermath.tighten import can_tighten, tighten


def still_in(fighter: AftermathFighter) -> bool:
    """Someone held motionless does not keep their side from losing."""
    return fighter.can_act


def has_time_for_an_action(fighter: AftermathFighter, phase: int) -> bool:
    _, mna, pca = fighter.sheet.pace
    return fighter.actions_used < mna and phase - pca + 1 >= 1


def is_due(fighter: AftermathFighter, phase: int) -> bool:
    return fighter.resolves is not None and fighter.resolves >= phase


def declare(fighter: FighterId, choice: Choice) -> Procedure[None]:
    state = yield from look()
    actor = state.fighters[fighter]
    facing = actor.facing
    if choice.action in EVERY_ATTACK and choice.target:
        facing = facing_towards(actor, state.fighters[choice.target].at)
    resolves = state.phase - actor.sheet.pace.pca + 1
    yield ActionDeclared(
        fighter,
        choice.action,
        facing,
        choice.target,
        choice.hex,
        resolves,
        choice.weapon,
        choice.item,
    )
    if choice.action == LEAPING_KICK:
        yield from commit_to_leap(fighter)
    elif choice.action == DEFEND:
        yield from raise_guard(fighter)


def is_possible(state: AftermathState, fighter: FighterId, declared: Declared) -> bool:
    match declared.action, declared.target:
        case "tighten", str(victim):
            return can_tighten(state, fighter, victim)
        case "escape", str(holder):
            return can_escape(state, fighter, holder)
        case "stand", None:
            return can_stand(state, fighter)
        case "ready" | "reload", None:
            weapon = state.fighters[fighter].declared_weapon
            return readying.is_possible(state, fighter, declared.action, weapon, declared.item)
        case attack, str(target):
            weapon = state.fighters[fighter].declared_weapon
            return bool(routes(state, fighter, attack, target, weapon))
    return True


def resolve(fighter: FighterId, early: bool = False) -> Procedure[None]:
    state = yield from look()
    declared, weapon = state.fighters[fighter].declared, state.fighters[fighter].declared_weapon
    if declared is None:
        return
    if not is_possible(state, fighter, declared):
        yield from abort_action(fighter, "no_longer_possible")
        return
    yield ActionResolved(fighter, declared.action, early)
    yield from recover_guard(fighter)
    match declared.action, declared.target:
        case "tighten", str(victim):
            yield from tighten(fighter, victim)
        case "escape", str(holder):
            yield from escape(fighter, holder)
        case "stand", None:
            yield from stand(fighter)
        case "ready", None:
            yield from handling.ready(fighter, weapon, declared.item)
        case "reload", None if weapon:
            yield from handling.reload(fighter, weapon)
        case attack, str(target):
            yield from resolve_attack(fighter, attack, target, declared.hex, weapon)
    yield from check_for_end(still_in)
