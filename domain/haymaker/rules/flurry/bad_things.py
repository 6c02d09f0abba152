"""Bad Things."""

from __future__ import annotations

from haymaker.kernel.procedures import Procedure, ask
from haymaker.kernel.prompts import Option, plain
from haymaker.kernel.state import FighterId
from haymaker.rules.flurry.blows import self_damage
from haymaker.rules.flurry.conditions import leave_open
from haymaker.rules.flurry.counterattack import can_counterattack, counterattack
from haymaker.rules.flurry.own_things import own_options, own_thing
from haymaker.rules.flurry.state import OPEN, FlurryState

BE_OPEN = plain("open", "Be Open until your next turn")
PROVOKE = plain("counterattack", "Provoke a Counterattack")
SELF_DAMAGE = plain("self_damage", "Take one of your own damage dice")


def bad_thing(attacker: FighterId, foe: FighterId, weapon: str | None = None) -> Procedure[None]:
    def options(state: FlurryState) -> list[Option]:
        if state.fighters[attacker].out:
            return []
        offered = []
        if not state.fighters[attacker].has(OPEN):
            offered.append(BE_OPEN)
        if can_counterattack(state, foe, attacker):
            offered.append(PROVOKE)
        return [*offered, SELF_DAMAGE, *own_options(state, "bad_things", attacker, foe)]

    choice = yield from ask(attacker, "bad_thing", "Choose a Bad Thing.", options)
    match choice and choice.action:
        case "open":
            yield from leave_open(attacker, "bad_thing")
        case "counterattack":
            yield from counterattack(foe, attacker, "bad_thing")
        case "self_damage":
            yield from self_damage(attacker, weapon)
        case "own" if choice and choice.key:
            yield from own_thing("bad_things", choice.key, attacker, foe)
