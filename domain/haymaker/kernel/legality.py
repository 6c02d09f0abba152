"""Whether a ruling makes sense. Live play and the audit both ask here."""

from difflib import get_close_matches
from typing import Any

from msgspec.structs import replace

from haymaker.kernel import events
from haymaker.kernel.board import CENTRE, Hex, distance, show
from haymaker.kernel.events.doors import DoorRuled
from haymaker.kernel.events.effects import EffectApplied, EffectLifted
from haymaker.kernel.events.rulings import Departure, SheetRuling
from haymaker.kernel.forms import Sheet
from haymaker.kernel.improvising.legality import check_application, check_lifting, require_dice
from haymaker.kernel.refusals import Code, Refusal, invalid, label_for
from haymaker.kernel.rolls import Modifier
from haymaker.kernel.ruleset import RuleSet
from haymaker.kernel.state import Fighter, State, shape_of
from haymaker.kernel.turn_order import OrderSet, check_order

MOST_GRANTS = 8
MOST_FAVOUR = 5
MOST_RULED_DICE = 100


def find_fighter(state: State, fighter: str, field: str = "fighter") -> Fighter:
    if fighter not in state.fighters:
        near = get_close_matches(fighter.lower(), state.fighters, n=1)
        hint = "".join(f"; did you mean {state.fighters[key].name} ({key})?" for key in near)
        raise Refusal(Code.INVALID, f"{fighter!r} is not in this fight{hint}", field)
    return state.fighters[fighter]


def vitals(sheet: Sheet, wounds: dict[str, int]) -> dict[str, Any]:
    """Return the fields of a sheet ruling that follow from the sheet and the wounds."""
    wounds = sheet.carried(wounds)
    health = sheet.health_with(wounds)
    return {
        "sheet": sheet.written(),
        "derived": sheet.derived(),
        "health": health,
        "max_health": sheet.max_health,
        "wounds": wounds,
        "shape": shape_of(health, sheet.max_health),
    }


def check_ruling(rules: RuleSet, state: State, ruling: events.Ruling) -> None:
    if type(ruling) not in rules.codec.classes:
        raise Refusal(Code.NOT_NOW, _not_in(rules, ruling))
    named = getattr(ruling, "fighter", None)
    if named is not None and not isinstance(ruling, events.FighterJoined):
        find_fighter(state, named)
    match ruling:
        case events.FighterJoined():
            _check_arrival(rules, state, ruling)
        case events.SheetEdited():
            _check_sheet(state, ruling, dict(state.fighters[ruling.fighter].known_wounds))
        case Departure():
            _check_departure(state, ruling)
        case events.FightStarted():
            _check_start(state)
        case events.EndRuled():
            _check_end(state, ruling.winner)
        case events.DamageRuled() | events.HealingRuled():
            if ruling.kind is not None:
                check_wound_kind(rules, ruling.kind, "kind")
            if ruling.amount < 1:
                raise invalid("amount", "should be at least 1")
        case events.ConditionImposed():
            _check_condition(rules, state, ruling.fighter, ruling.condition, ruling.source)
        case events.ConditionLifted():
            if not state.fighters[ruling.fighter].has(ruling.condition):
                raise _not_borne(state.fighters[ruling.fighter], ruling.condition)
        case events.MoveRuled():
            if ruling.hex != state.fighters[ruling.fighter].at:
                _check_free(state, ruling.hex, "hex")
        case events.ModifierGranted() | events.HiddenModifierGranted():
            _check_grant(rules, state, ruling.fighter, ruling.modifier)
        case events.DiceRuled():
            _check_dice(rules, state, ruling)
        case EffectApplied():
            _check_unfinished(state)
            if ruling.kind is not None:
                check_wound_kind(rules, ruling.kind, "kind")
            check_application(rules, state, ruling)
        case EffectLifted():
            check_lifting(state, ruling)
        case OrderSet():
            for fighter in ruling.order:
                find_fighter(state, fighter, "order")
            check_order(state, ruling)
        case DoorRuled():
            _check_door(state, ruling)
        case events.ModifierWithdrawn():
            if ruling.modifier not in state.fighters[ruling.fighter].granted:
                raise invalid("name", "is not a modifier that they hold")
        case events.OptionsEdited():
            _check_options(state, ruling)
    rules.object_to(state, ruling)


def check_wound_kind(rules: RuleSet, kind: str, field: str) -> None:
    if kind not in rules.wound_kinds:
        raise invalid(
            field, f"{kind!r} is not a kind of wound; use {' or '.join(rules.wound_kinds)}"
        )


def _check_arrival(rules: RuleSet, state: State, joined: events.FighterJoined) -> None:
    _check_unfinished(state)
    if joined.fighter in state.fighters:
        raise invalid("id", f"{joined.fighter!r} is taken")
    wounds = joined.wounds or {}
    if tuple(wounds) != rules.wound_kinds or min(wounds.values()) < 0:
        raise invalid("damage", f"should give {', '.join(rules.wound_kinds)}, none negative")
    _check_sheet(state, joined, wounds)
    _check_free(state, joined.hex, "at")
    for condition in joined.conditions:
        _check_condition(rules, state, joined.fighter, condition, None, "conditions")


def _check_sheet(state: State, ruling: SheetRuling, wounds: dict[str, int]) -> None:
    for field, value in vitals(state.sheet_type.read(ruling.sheet, "sheet"), wounds).items():
        recorded = getattr(ruling, field)
        if recorded != value and not (field in ("sheet", "derived") and _part_of(recorded, value)):
            raise invalid(field, "does not follow from the sheet")


def _part_of(recorded: Any, today: Any) -> bool:
    """Say whether the two agree, but for fields that were added after the event was written."""
    if isinstance(recorded, dict) and isinstance(today, dict):
        return all(key in today and _part_of(each, today[key]) for key, each in recorded.items())
    if isinstance(recorded, list) and isinstance(today, list):
        return len(recorded) == len(today) and all(map(_part_of, recorded, today))
    return bool(recorded == today)


def _check_departure(state: State, departure: Departure) -> None:
    _check_unfinished(state)
    fighter = state.fighters[departure.fighter]
    yielding = isinstance(departure, events.FighterYielded)
    if fighter.has(departure.condition) or (yielding and fighter.out):
        raise Refusal(Code.NOT_NOW, f"{fighter.name} is already out of the fight")


def _check_start(state: State) -> None:
    if state.status != "lobby":
        raise Refusal(Code.NOT_NOW, "The fight has already started")
    sides = {fighter.side for fighter in state.fighters.values() if not fighter.out}
    if len(sides) < (1 if state.options.gm_ends else 2):
        raise invalid("fighters", "a fight needs fighters on at least two sides to start")


def _check_end(state: State, winner: str | None) -> None:
    _check_unfinished(state)
    if winner is not None and all(each.side != winner for each in state.fighters.values()):
        raise invalid("winner", f"nobody is on the side {winner!r}")


def _check_unfinished(state: State) -> None:
    if state.status == "finished":
        raise Refusal(Code.NOT_NOW, "The fight is over; rewind it to play on")


def _check_free(state: State, where: Hex, field: str) -> None:
    if not state.ground().is_free(where):
        raise invalid(field, f"{show(where)} is taken, blocked or off the board")


def _check_condition(
    rules: RuleSet,
    state: State,
    fighter: str,
    name: str,
    source: str | None,
    field: str = "condition",
) -> None:
    kinds = {kind.id: kind for kind in rules.conditions}
    if name not in kinds:
        raise invalid(field, f"{name!r} is not one of {', '.join(map(label_for, kinds))}")
    if not kinds[name].needs_source:
        if source is not None:
            raise invalid("source", f"{kinds[name].name} does not take one")
    elif source is None:
        problem = "needs a source, so apply it once both fighters are there"
        raise invalid(field, f"{kinds[name].name} {problem}")
    elif source == fighter or find_fighter(state, source, "source").out:
        raise invalid("source", "should be another fighter who is still in the fight")
    elif state.fighters[fighter].out or state.status == "finished":
        raise Refusal(Code.NOT_NOW, f"{state.fighters[fighter].name} is no longer fighting")


def _not_borne(fighter: Fighter, condition: str) -> Refusal:
    borne = ", ".join(label_for(each.name) for each in fighter.conditions) or "none"
    message = f"{fighter.name} is not {condition}; their conditions: {borne}"
    return Refusal(Code.INVALID, message, "condition")


def _check_grant(rules: RuleSet, state: State, fighter: str, term: Modifier | None) -> None:
    if term is None:
        raise invalid("value", "is required")
    if term.kind not in rules.grants.values():
        raise invalid("kind", f"{rules.title} has no {term.kind}")
    if term.value == 0 or (term.kind == "favour" and abs(term.value) > MOST_FAVOUR):
        raise invalid("value", f"should not be 0, nor more than {MOST_FAVOUR} favours or slights")
    if len(state.fighters[fighter].granted) >= MOST_GRANTS:
        raise Refusal(Code.LIMIT_REACHED, f"A roll takes {MOST_GRANTS} granted modifiers at most")


def _not_in(rules: RuleSet, ruling: events.Ruling) -> str:
    lacked = {OrderSet: "turn order for the GM to set", DoorRuled: "doors"}.get(type(ruling))
    return f"Version {rules.version} of {rules.title} has no {lacked or 'effects'}"


def _check_dice(rules: RuleSet, state: State, ruling: events.DiceRuled) -> None:
    if state.status != "live":
        raise invalid("amount", "should be a number, since dice are rolled only in a live fight")
    require_dice(ruling.dice, "amount", MOST_RULED_DICE)
    if not ruling.fighters or len(set(ruling.fighters)) != len(ruling.fighters):
        raise invalid("fighters", "should name each fighter once")
    for each in ruling.as_amount(1, rules.wound_kinds[0]):
        check_ruling(rules, state, each)


def _check_door(state: State, ruling: DoorRuled) -> None:
    layout = state.options.layout
    if ruling.hex not in layout.doors:
        raise invalid("hex", f"there is no door at {show(ruling.hex)}")
    door = layout.at[ruling.hex]
    if ruling.state == ("open" if door.open else "locked" if door.locked else "shut"):
        raise Refusal(Code.NOT_NOW, f"That door is already {ruling.state}")
    if door.open and not state.ground().is_free(ruling.hex):
        raise invalid("hex", "someone stands in the doorway; move them first")


def _check_options(state: State, edit: events.OptionsEdited) -> None:
    options = state.options_type.read(edit.options, "options")
    before = state.options.written()
    if edit.changed != tuple(k for k, value in options.written().items() if value != before[k]):
        raise invalid("changed", "does not list the options that differ")
    if "unseal_at_end" in edit.changed:
        raise invalid("options.unseal_at_end", "is a promise, made when the fight is created")
    ground = replace(state, options=options, fighters={}).ground()
    for fighter in state.fighters.values():
        off_board = distance(CENTRE, fighter.at) > options.board_radius
        if off_board or not (fighter.out or ground.is_free(fighter.at)):
            walled = "terrain" if fighter.at in options.layout.at else "blocked"
            field = f"options.{'board_radius' if off_board else walled}"
            raise invalid(field, f"{fighter.name} is at {show(fighter.at)}; move them first")
