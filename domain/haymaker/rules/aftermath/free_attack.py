"""The free attack: one hand blow or one kick, shown as the Counterattack condition."""

from __future__ import annotations

from haymaker.kernel.effects import end_condition
from haymaker.kernel.events import ConditionBegan
from haymaker.kernel.procedures import Procedure, ask
from haymaker.kernel.prompts import Option, plain
from haymaker.kernel.state import FighterId
from haymaker.rules.aftermath.checks import Attack
from haymaker.rules.aftermath.conditions import can_strike_freely, stop_walking
from haymaker.rules.aftermath.hand_blows import free_hands, one_hand_blow
from haymaker.rules.aftermath.kick import one_kick
from haymaker.rules.aftermath.position import turn_to
from haymaker.rules.aftermath.state import COUNTERATTACK, AftermathState, look

DECLINE = plain("decline", "Let it go by")


def free_attack(fighter: FighterId, target: FighterId, cause: str) -> Procedure[None]:
    def options(state: AftermathState) -> list[Option]:
        owed, name = state.fighters[fighter], state.fighters[target].name
        if not (owed.has(COUNTERATTACK) and can_strike_freely(state, fighter, target)):
            return []
        blow = Option(f"hand_blows:{target}", f"One hand blow at {name}", "hand_blows", target)
        kick = Option(f"kick:{target}", f"One kick at {name}", "kick", target)
        return [blow, kick, DECLINE] if free_hands(owed) else [kick, DECLINE]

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
    attack = Attack(choice.action, fighter, target, here, here)
    if choice.action == "kick":
        yield from one_kick(attack)
    else:
        yield from one_hand_blow(attack)
