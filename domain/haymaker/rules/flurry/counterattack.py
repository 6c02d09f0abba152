"""The Counterattack: a whole Flurry, paid for with a reaction."""

from __future__ import annotations

from haymaker.kernel.arms.handling import attack_option
from haymaker.kernel.effects import end_condition
from haymaker.kernel.events import ConditionBegan
from haymaker.kernel.improvising.surprise import SURPRISED
from haymaker.kernel.procedures import Procedure, ask
from haymaker.kernel.prompts import Option, plain
from haymaker.kernel.state import FighterId
from haymaker.rules.flurry.events import ReactionSpent
from haymaker.rules.flurry.state import COUNTERATTACK, PRONE, FlurryState, look

DECLINE = plain("decline", "Keep your reaction")


def can_counterattack(state: FlurryState, fighter: FighterId, provoker: FighterId) -> bool:
    owed = state.fighters[fighter]
    if not owed.reaction or owed.has(PRONE) or owed.has(SURPRISED):
        return False
    if state.rules_version == 1:
        # With no weapons to look for, a hidden sheet need not be read.
        return state.reaches(fighter, provoker)
    return bool(state.ways_to_hit(fighter, provoker))


def end_lost_counterattacks() -> Procedure[None]:
    """End each Counterattack that can no longer be taken.

    A ruling may end the fight before the Counterattack's own prompt finds that it is void.
    """
    state = yield from look()
    for fighter in state.fighters.values():
        owed = fighter.condition(COUNTERATTACK)
        if owed and owed.source and not can_counterattack(state, fighter.id, owed.source):
            yield from end_condition(fighter.id, COUNTERATTACK, "lost")


def counterattack(fighter: FighterId, provoker: FighterId, cause: str) -> Procedure[None]:
    # A Flurry can provoke a Counterattack, which is a Flurry: one of the two must import late.
    from haymaker.rules.flurry.flurry import flurry

    def options(state: FlurryState) -> list[Option]:
        still_owed = state.fighters[fighter].has(COUNTERATTACK)
        if not (still_owed and can_counterattack(state, fighter, provoker)):
            return []
        own, foe = state.fighters[fighter], state.fighters[provoker]
        unarmed = Option("counterattack", f"Counterattack {foe.name}", "counterattack", provoker)
        ways = [own.sheet.armed(weapon) for weapon in state.ways_to_hit(fighter, provoker)]
        return [*[attack_option(own, way, foe) if way else unarmed for way in ways], DECLINE]

    if not can_counterattack((yield from look()), fighter, provoker):
        return
    yield ConditionBegan(fighter, COUNTERATTACK, cause, source=provoker)
    choice = yield from ask(fighter, "counterattack", "Spend your reaction to hit back?", options)
    match choice and choice.action:
        case "counterattack" | "strike":
            yield from end_condition(fighter, COUNTERATTACK, "taken")
            yield ReactionSpent(fighter)
            yield from flurry(fighter, provoker, choice.weapon if choice else None)
        case "decline":
            yield from end_condition(fighter, COUNTERATTACK, "declined")
        case None:
            yield from end_condition(fighter, COUNTERATTACK, "lost")
