"""The grapple: the location of the hit decides the hold."""

from functools import partial

from haymaker.kernel.forms import HANDS
from haymaker.kernel.procedures import Procedure
from haymaker.rules.aftermath.blows import roll_location
from haymaker.rules.aftermath.checks import Attack, Chance, Strike, attack_roll, skill
from haymaker.rules.aftermath.events import GrappleSlipped
from haymaker.rules.aftermath.holds import apply_force, take_hold
from haymaker.rules.aftermath.locations import HEAD_AND_NECK, LIMBS
from haymaker.rules.aftermath.position import Matchup, Route, combat_moves, into_their_hex, match_up
from haymaker.rules.aftermath.state import CHOKED, LIMBLOCKED, PINNED, PRONE, AftermathState, look


def can_lay_hands(matchup: Matchup) -> bool:
    """Say whether a grapple or a throw can be made: training, both hands, and neither in a hold."""
    return matchup.trained and matchup.hands_free == HANDS and not matchup.either_in_a_hold


def routes(matchup: Matchup) -> list[Route]:
    return combat_moves(matchup) + into_their_hex(matchup) if can_lay_hands(matchup) else []


def grapple(attack: Attack) -> Procedure[None]:
    attacker, target = attack.attacker, attack.target
    still_on = partial(_still_on, attack)
    if (yield from attack_roll(attack, partial(_chance, attack))) in (Strike.MISS, None):
        return
    location = yield from roll_location(attacker, target, still_on)
    if location is None:
        return
    state = yield from look()
    hold = hold_at(state, location)
    if hold is None:
        yield GrappleSlipped(attacker, target, "no_hold_there")
    elif hold == PINNED and not state.fighters[target].has(PRONE):
        yield GrappleSlipped(attacker, target, "target_not_prone")
    else:
        yield from take_hold(attacker, target, hold, location, "grapple")
        yield from apply_force(attacker, target)


def hold_at(state: AftermathState, location: int) -> str | None:
    first_pin, last_pin = state.options.pin_locations
    if location in HEAD_AND_NECK:
        return CHOKED
    if location in LIMBS:
        return LIMBLOCKED
    return PINNED if first_pin <= location <= last_pin else None


def _still_on(attack: Attack, state: AftermathState) -> bool:
    pair = (attack.attacker, attack.target)
    return state.reaches(*pair) and can_lay_hands(match_up(state, *pair))


def _chance(attack: Attack, state: AftermathState) -> Chance | None:
    grappler = state.fighters[attack.attacker]
    return skill(grappler, grappler.sheet.unarmed_bcs) if _still_on(attack, state) else None
