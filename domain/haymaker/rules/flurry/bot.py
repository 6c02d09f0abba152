"""How a sensible bot plays Flurry: on its feet, next to a foe, dealing damage."""

from haymaker.kernel.arms.tactics import best_attack, close_in, firing_position, foes_of, rearm
from haymaker.kernel.arms.weapon import dice_of
from haymaker.kernel.board import distance
from haymaker.kernel.menu import Menu
from haymaker.kernel.prompts import Option
from haymaker.rules.flurry.state import OPEN, FlurryState
from haymaker.rules.flurry.weapons import FlurryWeapon

_USUAL_CHARGE = 6
"""The default speed and reach."""


def tactics(state: FlurryState, menu: Menu) -> Option | None:
    own = state.fighters[menu.fighter]
    match menu.kind:
        case "turn":
            return menu.first("stand") or _turn(state, menu) or menu.first("end_turn")
        case "partial_success":
            # An extra blow is worth being Open, but not a Counterattack or a wound.
            return menu.first("settle" if own.has(OPEN) else "press")
        case "partial_manoeuvre":
            return menu.first("press")
        case "good_thing":
            return menu.first("extra_blow")
        case "bad_thing":
            return menu.first("open", *_lesser_evil_first(state, menu))
        case "counterattack":
            return best_attack(menu, own, "strike", _worth) or menu.first("counterattack")
    return None


def _turn(state: FlurryState, menu: Menu) -> Option | None:
    own = state.fighters[menu.fighter]
    if not (own.sheet.arms or state.lying):
        return menu.at_weakest("flurry") or menu.first("escape") or close_in(state, menu)
    # Stepping back from a foe at hand would provoke them just as the shot does.
    engaged = any(distance(own.at, foe.at) == 1 for foe in foes_of(state, own)[:1])
    return (
        rearm(state, menu, own, _worth)
        or best_attack(menu, own, "strike", _worth)
        or (None if engaged else firing_position(state, menu, own, _USUAL_CHARGE))
        or best_attack(menu, own, "shoot", _worth)
        or menu.at_weakest("flurry")
        or menu.first("escape")
        or close_in(state, menu)
    )


def _worth(weapon: FlurryWeapon) -> float:
    dice = dice_of(weapon.damage)
    return (dice.least() + dice.highest()) / 2 * (1 + weapon.bonus / 10)


def _lesser_evil_first(state: FlurryState, menu: Menu) -> tuple[str, str]:
    """Rank two Bad Things, the milder first.

    A foe's whole Flurry usually hurts more than one die, but it can miss.
    """
    own = state.fighters[menu.fighter]
    if menu.health_of(own) * 2 <= own.sheet.damage_die:
        return ("counterattack", "self_damage")
    return ("self_damage", "counterattack")
