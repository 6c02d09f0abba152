"""The Flurry, the Strike that is a Flurry with a weapon, and the Good Thing that can follow."""

from __future__ import annotations

from haymaker.kernel.procedures import Procedure, ask, self_contained
from haymaker.kernel.prompts import Option, plain
from haymaker.kernel.state import FighterId
from haymaker.rules.flurry.bad_things import bad_thing
from haymaker.rules.flurry.blows import blows
from haymaker.rules.flurry.checks import Outcome, attack_roll
from haymaker.rules.flurry.grab import can_grab, grab
from haymaker.rules.flurry.own_things import own_options, own_thing
from haymaker.rules.flurry.shove import can_shove, shove
from haymaker.rules.flurry.state import FlurryState
from haymaker.rules.flurry.trip import can_trip, trip

SETTLE = plain("settle", "Settle for one blow")
PRESS = plain("press", "Press your luck: one blow, a Good Thing and a Bad Thing")

EXTRA_BLOW = plain("extra_blow", "Land an extra blow")
GRAB = plain("grab", "Grab, as a free action")
SHOVE = plain("shove", "Shove, as a free action")
TRIP = plain("trip", "Trip, as a free action")
NONE = plain("none", "No Good Thing")


@self_contained
def flurry(attacker: FighterId, foe: FighterId, weapon: str | None = None) -> Procedure[None]:
    match (yield from attack_roll(attacker, foe, "strike" if weapon else "flurry", weapon)):
        case Outcome.COMPLETE_SUCCESS:
            yield from blows(attacker, foe, weapon, count=2)
            yield from good_thing(attacker, foe, weapon, optional=True)
        case Outcome.SUCCESS:
            yield from blows(attacker, foe, weapon, count=1)
            yield from good_thing(attacker, foe, weapon, optional=True)
        case Outcome.PARTIAL_SUCCESS:
            yield from settle_or_press(attacker, foe, weapon)
        case Outcome.FAILURE:
            pass
        case Outcome.COMPLETE_FAILURE:
            yield from bad_thing(attacker, foe, weapon)


def settle_or_press(attacker: FighterId, foe: FighterId, weapon: str | None) -> Procedure[None]:
    def options(state: FlurryState) -> list[Option]:
        return [SETTLE, PRESS] if state.reaches(attacker, foe, weapon) else []

    choice = yield from ask(attacker, "partial_success", "Settle, or press your luck?", options)
    match choice and choice.action:
        case "settle":
            yield from blows(attacker, foe, weapon, count=1)
        case "press":
            yield from blows(attacker, foe, weapon, count=1)
            yield from good_thing(attacker, foe, weapon, optional=False)
            yield from bad_thing(attacker, foe, weapon)


def good_thing(
    attacker: FighterId, foe: FighterId, weapon: str | None, optional: bool
) -> Procedure[None]:
    def options(state: FlurryState) -> list[Option]:
        if not state.reaches(attacker, foe, weapon):
            return []
        offered = [EXTRA_BLOW]
        if can_grab(state, attacker, foe):
            offered.append(GRAB)
        if can_shove(state, attacker, foe):
            offered.append(SHOVE)
        if can_trip(state, attacker, foe):
            offered.append(TRIP)
        offered += own_options(state, "good_things", attacker, foe)
        if optional:
            offered.append(NONE)
        return offered

    choice = yield from ask(attacker, "good_thing", "Choose a Good Thing.", options)
    match choice and choice.action:
        case "extra_blow":
            yield from blows(attacker, foe, weapon, count=1)
        case "grab":
            yield from grab(attacker, foe)
        case "shove":
            yield from shove(attacker, foe)
        case "trip":
            yield from trip(attacker, foe)
        case "own" if choice and choice.key:
            yield from own_thing("good_things", choice.key, attacker, foe)
