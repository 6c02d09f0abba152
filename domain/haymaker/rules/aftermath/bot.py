"""How a sensible bot plays Aftermath: whichever attack promises the most.

These are a fighter's rough sums, made in microseconds. `haymaker.odds` has the exact ones.
"""

from functools import lru_cache, partial

from haymaker.kernel.arms.aim import in_range
from haymaker.kernel.arms.tactics import best_attack, close_in, firing_position, foes_of, rearm
from haymaker.kernel.arms.weapon import dice_of
from haymaker.kernel.forms import HANDS
from haymaker.kernel.menu import Menu
from haymaker.kernel.prompts import Option
from haymaker.rules.aftermath.actions import has_time_for_an_action
from haymaker.rules.aftermath.armour import Piece, piece_at
from haymaker.rules.aftermath.attributes import ast, effect_die
from haymaker.rules.aftermath.sheet import AftermathSheet
from haymaker.rules.aftermath.state import (
    CHOKED,
    DAZED,
    MOTIONLESS,
    OPEN,
    AftermathFighter,
    AftermathState,
)
from haymaker.rules.aftermath.weapons import AftermathWeapon

_LIKELY_LOCATIONS = (1, 5, 8, 13, 23)
_WORTH_A_SECOND_KICK = 12
"""The BCS below which half of it seldom beats a defence, and is not worth being Open for."""
_WORTH_AN_ESCAPE = 8
_USUAL_CHARGE = 4
"""The hexes that a foe covers with time left for an Action."""


def tactics(state: AftermathState, menu: Menu) -> Option | None:
    own = state.fighters[menu.fighter]
    match menu.kind:
        case "turn":
            return _phase(state, own, menu)
        case "counterattack":
            return best_attack(menu, own, "strike", partial(_weapon_worth, own)) or menu.first(
                "kick"
            )
        case "second_kick":
            worth_it = own.has(OPEN) or own.sheet.striking_bcs >= _WORTH_A_SECOND_KICK
            return menu.first("try_again" if worth_it else "decline")
        case "second_strike":
            return menu.first("try_again" if own.has(OPEN) else "decline")
        case "breakfall":
            return menu.first("breakfall")
    return None


def _phase(state: AftermathState, own: AftermathFighter, menu: Menu) -> Option | None:
    if victim := state.victim_of(own.id):
        # A hold that cannot be tightened only keeps the holder from hitting.
        return menu.first("tighten", "pass" if victim.has(MOTIONLESS) else "release")
    good_at_escaping = max(own.sheet.unarmed_bcs, ast(own.sheet.str)) >= _WORTH_AN_ESCAPE
    return (
        (menu.first("escape") if good_at_escaping or own.has(CHOKED) else None)
        or menu.first("stand")
        or _armed(state, own, menu)
        or _best_attack(state, own, menu)
        or menu.first("escape")
        or close_in(state, menu)
        or menu.first("wait" if has_time_for_an_action(own, state.phase - 1) else "pass")
    )


def _armed(state: AftermathState, own: AftermathFighter, menu: Menu) -> Option | None:
    if not (own.sheet.arms or state.lying):
        return None
    worth = partial(_weapon_worth, own)
    attack = best_attack(menu, own, "strike", worth) or best_attack(menu, own, "shoot", worth)
    # Another's weapon would be improvised, which is worse than a kick.
    if ready := rearm(state, menu, own, worth, only_own=True):
        return attack if attack and attack.action == "strike" else ready
    if menu.first("kick", "strike") and attack:
        return attack
    # A better place is worth any phases but those of the turn's first shot.
    spare = state.phase - (own.sheet.pace.pca if attack and not own.actions_used else 0)
    place = firing_position(state, menu, own, _USUAL_CHARGE, spare)
    return place or attack or _hold_ground(state, own, menu)


def _hold_ground(state: AftermathState, own: AftermathFighter, menu: Menu) -> Option | None:
    """Have a shooter with a foe in their sights wait for the next Combat Turn, and not close."""
    ranges = [each.range for each in own.sheet.ready_weapons if each.shoots]
    foes = foes_of(state, own) if ranges else []
    in_sights = any(in_range(state, own.at, foe.at, max(ranges)) for foe in foes)
    return menu.first("pass") if in_sights and not menu.first("kick") else None


def _weapon_worth(own: AftermathFighter, weapon: AftermathWeapon) -> float:
    score = own.sheet.brawling / 2 if weapon.score is None else weapon.score
    most = dice_of(weapon.damage).highest() if weapon.damage else effect_die(own.sheet.str).highest
    return score * most * float(weapon.multiplier) * (2 if weapon.second == "full" else 1)


def _best_attack(state: AftermathState, own: AftermathFighter, menu: Menu) -> Option | None:
    # A kick needs no hand and no training, so it is on offer wherever a blow is.
    aimed = menu.at_weakest("kick") or menu.at_weakest("leaping_kick")
    if aimed is None or aimed.target is None:
        return None
    worth = _worth(own, state.fighters[aimed.target])
    attacks = [o for o in menu.options if o.target == aimed.target and o.action in worth]
    return max(attacks, key=lambda option: worth[option.action])


def _worth(own: AftermathFighter, foe: AftermathFighter) -> dict[str, float]:
    """Estimate the damage of each attack.

    A hidden foe is taken to defend as the bot does, unarmoured.
    """
    sheet, theirs = own.sheet, foe.known_sheet
    defender = theirs or sheet
    defence = defender.dodge + (0 if foe.has(OPEN) or foe.hold else defender.weapon_defence)
    halving = 2 if own.has(DAZED) else 1
    striking, unarmed = sheet.striking_bcs // halving, sheet.unarmed_bcs // halving
    hands = (striking, min(striking, (striking + sheet.offhand) // 2))[HANDS - sheet.hands_free :]
    armour = _armour(theirs)

    def hits(bcs: int) -> float:
        return min(max(bcs - defence, 1), 19) / 20

    kick = hits(striking)
    if sheet.striking_bcs >= _WORTH_A_SECOND_KICK:
        kick += (1 - kick) * hits(striking // 2)
    return {
        "hand_blows": sum(map(hits, hands[:1] if own.hold else hands))
        * _damage(sheet.str, 0, armour),
        "kick": kick * _damage(sheet.str, 1, armour),
        # The leap drops the bot's guard.
        "leaping_kick": 0.8 * hits(unarmed) * _damage(sheet.str, 2, armour),
        # A fall hurts less than this, but it stuns, costs the foe Actions and ignores armour.
        "throw": 2 * hits(unarmed + 1) * _damage(sheet.str, 0, (Piece(0),)),
    }


def _armour(sheet: AftermathSheet | None) -> tuple[Piece, ...]:
    suit = sheet.armour if sheet else 0
    if isinstance(suit, int):
        return (Piece(suit),)
    return tuple([piece_at(suit, location) for location in _LIKELY_LOCATIONS])


@lru_cache(maxsize=1024)
def _damage(strength: int, groups_higher: int, armour: tuple[Piece, ...]) -> float:
    die = effect_die(strength, groups_higher)
    totals = [die.bonus]
    for _ in range(die.dice):
        totals = [total + face for total in totals for face in range(1, die.sides + 1)]
    through = [
        max(0, (total / 2 if piece.rigid and groups_higher == 2 else total) - piece.value)
        for piece in armour
        for total in totals
    ]
    return sum(through) / len(through)
