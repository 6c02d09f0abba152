"""The table of outcomes that Grab, Shove, Trip and Escape share."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from haymaker.kernel.procedures import Procedure, ask
from haymaker.kernel.prompts import Option, plain
from haymaker.kernel.state import FighterId
from haymaker.rules.flurry.bad_things import bad_thing
from haymaker.rules.flurry.checks import Outcome
from haymaker.rules.flurry.conditions import daze
from haymaker.rules.flurry.state import FlurryState, look

SETTLE = plain("settle", "Settle for nothing")
PRESS = plain("press", "Press on: succeed, and take a Bad Thing")


class Manoeuvre(NamedTuple):
    name: str
    possible: Callable[[FlurryState, FighterId, FighterId], bool]
    effect: Callable[[FighterId, FighterId], Procedure[None]]


def resolve(
    manoeuvre: Manoeuvre, outcome: Outcome | None, fighter: FighterId, foe: FighterId
) -> Procedure[None]:
    match outcome:
        case Outcome.COMPLETE_SUCCESS:
            yield from _take_effect(manoeuvre, fighter, foe)
            yield from daze(foe, manoeuvre.name)
        case Outcome.SUCCESS:
            yield from _take_effect(manoeuvre, fighter, foe)
        case Outcome.PARTIAL_SUCCESS:
            yield from _settle_or_press(manoeuvre, fighter, foe)
        case Outcome.FAILURE:
            pass
        case Outcome.COMPLETE_FAILURE:
            yield from bad_thing(fighter, foe)


def _settle_or_press(manoeuvre: Manoeuvre, fighter: FighterId, foe: FighterId) -> Procedure[None]:
    def options(state: FlurryState) -> list[Option]:
        return [SETTLE, PRESS] if manoeuvre.possible(state, fighter, foe) else []

    question = f"Give up the {manoeuvre.name.title()}, or press on at a price?"
    choice = yield from ask(fighter, "partial_manoeuvre", question, options)
    if choice and choice.action == "press":
        yield from manoeuvre.effect(fighter, foe)
        yield from bad_thing(fighter, foe)


def _take_effect(manoeuvre: Manoeuvre, fighter: FighterId, foe: FighterId) -> Procedure[None]:
    # While real dice were being rolled, the GM may have made it impossible.
    if manoeuvre.possible((yield from look()), fighter, foe):
        yield from manoeuvre.effect(fighter, foe)
