"""The free attack: one hand blow, kick or strike, shown as the Counterattack condition."""

from __future__ import annotations

from haymaker.kernel.arms.handling import attack_option
from haymaker.kernel.effects import end_condition
from haymaker.kernel.events import ConditionBegan
from haymaker.kernel.procedures import Procedure, ask
from haymaker.kernel.prompts import Option, plain
from haymaker.kernel.state import FighterId
from haymaker.rules.aftermath.checks import Attack
from haymaker.rules.aftermath.conditions import (
    DEFEND,
    can_strike_freely,
    stop_walking,
    weapons_in_reach,
)
from haymaker.rules.aftermath.hand_blows import free_hands, one_hand_blow
from haymaker.rules.aftermath.kick import one_kick
from haymaker.rules.aftermath.position import turn_to
from haymaker.rules.aftermath.state import COUNTERATTACK, AftermathState, look
from haymaker.rules.aftermath.strike import one_strike

DECLINE = plain("decline", "Let it go by")


def free_attack(fighter: FighterId, target: FighterId, cause: str) -> Procedure[None]:
    def options(state: AftermathState) -> list[Option]:
        owed, name = state.fighters[fighter], state.fighters[target].name
        if not (owed.has(COUNTERATTACK) and can_strike_freely(state, fighter, target)):
            return []
        blow = Option(f"hand_blows:{target}", f"One hand blow at {name}", "hand_blows", target)
        kick = Option(f"kick:{target}", f"One kick at {name}", "kick", target)
        foe = state.fighters[target]
        offered = [
            attack_option(owed, each, foe) for each in weapons_in_reach(state, fighter, target)
        ]
        if state.reaches(fighter, target) and not owed.sheet.is_beast:
            offered += [blow, kick] if free_hands(owed) else [kick]
        return [*offered, DECLINE]

    if cause != DEFEND:
        if not can_strike_freely((yield from look()), fighter, target):
            return
        yield ConditionBegan(fighter, COUNTERATTACK, cause, source=target)
    choice = yield from ask(fighter, COUNTERATTACK, "Take a free attack?", options)
    if choice is None or choice.action == "decline":
        yield from end_condition(fighter, COUNTERATTACK, "declined" if choice else "lost")
        return
    yield from end_condition(fighter, COUNTERATTACK, "taken")
    yield from turn_to(fighter, target)
    yield from stop_walking(target, "attacked")
    here = (yield from look()).fighters[fighter].at
    attack = Attack(choice.action, fighter, target, here, here, 0, choice.weapon, cause == DEFEND)
    if choice.action == "strike":
        yield from one_strike(attack)
    elif choice.action == "kick":
        yield from one_kick(attack)
    else:
        yield from one_hand_blow(attack)
    yield from riposte(target, fighter)


def riposte(defender: FighterId, attacker: FighterId) -> Procedure[None]:
    """Offer the free attack that a defender has earned from this attacker, if they have."""
    owed = (yield from look()).fighters[defender].condition(COUNTERATTACK)
    if owed and (owed.cause, owed.source) == (DEFEND, attacker):
        yield from free_attack(defender, attacker, DEFEND)
