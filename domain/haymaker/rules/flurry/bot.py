"""How a sensible bot plays Flurry: on its feet, next to a foe, dealing damage."""

from haymaker.kernel.menu import Menu
from haymaker.kernel.prompts import Option
from haymaker.rules.flurry.state import OPEN, FlurryState


def tactics(state: FlurryState, menu: Menu) -> Option | None:
    match menu.kind:
        case "turn":
            return (
                menu.first("stand")
                or menu.at_weakest("flurry")
                or menu.first("escape")
                or menu.at_nearest("approach")
                or menu.first("end_turn")
            )
        case "partial_success":
            # An extra blow is worth being Open, but not a Counterattack or a wound.
            return menu.first("settle" if state.fighters[menu.fighter].has(OPEN) else "press")
        case "partial_manoeuvre":
            return menu.first("press")
        case "good_thing":
            return menu.first("extra_blow")
        case "bad_thing":
            return menu.first("open", *_lesser_evil_first(state, menu))
        case "counterattack":
            return menu.first("counterattack")
    return None


def _lesser_evil_first(state: FlurryState, menu: Menu) -> tuple[str, str]:
    """A foe's whole Flurry usually hurts more than one die, but it can miss."""
    own = state.fighters[menu.fighter]
    if menu.health_of(own) * 2 <= own.sheet.damage_die:
        return ("counterattack", "self_damage")
    return ("self_damage", "counterattack")
