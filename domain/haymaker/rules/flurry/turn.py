"""A turn: one movement and one action."""

from collections.abc import Callable
from functools import partial

from haymaker.kernel.arms import handling
from haymaker.kernel.effects import check_for_end, check_round_limit
from haymaker.kernel.events import ConditionEnded
from haymaker.kernel.ground import moves
from haymaker.kernel.improvising import effects
from haymaker.kernel.improvising.surprise import caught_unawares
from haymaker.kernel.procedures import Procedure, ask, self_contained
from haymaker.kernel.prompts import Choice
from haymaker.kernel.state import Fighter, FighterId
from haymaker.rules.flurry import conditions, movement
from haymaker.rules.flurry.disarm import disarm
from haymaker.rules.flurry.escape import escape
from haymaker.rules.flurry.events import TurnBegan
from haymaker.rules.flurry.flurry import flurry
from haymaker.rules.flurry.grab import grab
from haymaker.rules.flurry.initiative import next_without_a_place, roll_initiative
from haymaker.rules.flurry.offers import Left, ground_options, turn_options
from haymaker.rules.flurry.shoot import shoot
from haymaker.rules.flurry.shove import shove
from haymaker.rules.flurry.something_else import something_else
from haymaker.rules.flurry.state import PRONE, look
from haymaker.rules.flurry.trip import trip

ACTIONS: dict[str, Callable[[FighterId, FighterId], Procedure[None]]] = {
    "flurry": flurry,
    "grab": grab,
    "shove": shove,
    "trip": trip,
    "escape": escape,
    "disarm": disarm,
}


def still_in(fighter: Fighter) -> bool:
    return not fighter.out


def play() -> Procedure[None]:
    state = yield from look()
    if state.turn is not None:
        yield from take_turn(state.turn)
    else:
        for unready in caught_unawares(state):
            yield from conditions.surprise(unready)
    yield from check_for_end(still_in)
    yield from roll_for_places()
    yield from begin_next_turn()


def roll_for_places() -> Procedure[None]:
    """Everyone rolls at the start. Later, so does anyone who was out then and has come back."""
    while fighter := next_without_a_place((yield from look())):
        yield from roll_initiative(fighter)
        yield from check_for_end(still_in)


def take_turn(fighter: FighterId) -> Procedure[None]:
    yield from conditions.expire_at_start_of_turn(fighter)
    left = Left()
    while left.may_move or left.may_act or (yield from _has_ground_to_use(fighter, left)):
        options = partial(turn_options, fighter=fighter, left=left)
        choice = yield from ask(fighter, "turn", "What do you do?", options)
        if choice is None or choice.action == "end_turn":
            break
        left = yield from _carry_out(fighter, choice, left)
        yield from check_for_end(still_in)
    yield from end_turn(fighter, (yield from look()).round)


def end_turn(fighter: FighterId, round_number: int) -> Procedure[None]:
    yield from conditions.expire_at_end_of_turn(fighter, round_number)
    yield from effects.pass_round(fighter, conditions.tidy)


def _has_ground_to_use(fighter: FighterId, left: Left) -> Procedure[bool]:
    """Say whether a fighter who has moved can still shut a door, or flee."""
    return left.spent is not None and any(ground_options((yield from look()), fighter, left))


@self_contained
def _carry_out(fighter: FighterId, choice: Choice, left: Left) -> Procedure[Left]:
    spent = left.spent or 0
    match choice:
        case Choice("release"):
            yield from conditions.let_go(fighter)
        case Choice("drop", weapon=str(held)):
            yield from handling.drop(fighter, held, "drop")
        case Choice("flee"):
            yield from conditions.let_go(fighter)
            yield from moves.flee(fighter)
        case Choice("open_door" | "shut_door", hex=tuple() as door):
            yield from moves.move_door(fighter, door)
            yield from conditions.end_broken_grabs()
            return left._replace(spent=spent + 1)
        case Choice("move" | "approach" | "head_for"):
            cost = yield from _move(fighter, choice, spent)
            return left._replace(may_move=False, spent=spent + cost)
        case Choice("stand" | "ready" | "reload"):
            yield from _use_up_movement(fighter, choice)
            return left._replace(may_move=False, spent=None)
        case Choice("something_else") if not (yield from something_else(fighter, choice.text)):
            pass
        case _:
            yield from act(fighter, choice)
            return Left(choice.keep_movement, False, spent if choice.keep_movement else None)
    return left


def act(fighter: FighterId, choice: Choice) -> Procedure[None]:
    match choice:
        case Choice("strike", str(foe), weapon=str(weapon)):
            yield from flurry(fighter, foe, weapon)
        case Choice("shoot", str(foe), weapon=str(weapon)):
            yield from shoot(fighter, foe, weapon)
        case Choice(action, str(foe)):
            yield from ACTIONS[action](fighter, foe)


def _move(fighter: FighterId, choice: Choice, spent: int) -> Procedure[int]:
    """Move, and return what the path costs."""
    state = yield from look()
    if choice.target:
        path = movement.path_towards(state, fighter, choice.target, spent)
    elif choice.hex and choice.action == "head_for":
        path = movement.path_to(state, fighter, choice.hex, spent)
    else:
        here = state.fighters[fighter].at
        path = state.ground().path(here, choice.hex or here)
    yield from movement.move(fighter, path)
    return state.options.layout.cost(path)


def _use_up_movement(fighter: FighterId, choice: Choice) -> Procedure[None]:
    if choice.action == "stand":
        yield ConditionEnded(fighter, PRONE, "stood_up")
    elif choice.action == "reload" and choice.weapon:
        yield from handling.reload(fighter, choice.weapon)
    else:
        yield from handling.ready(fighter, choice.weapon, choice.item)
        if not (yield from look()).fighters[fighter].sheet.has_free_hand:
            yield from conditions.let_go(fighter)


def begin_next_turn() -> Procedure[None]:
    state = yield from look()
    for fighter in state.still_to_come():
        yield from _begin_turn(fighter, max(state.round, 1))
    yield from effects.pass_round(None, conditions.tidy)
    yield from check_for_end(still_in)
    yield from roll_for_places()
    yield from check_round_limit()
    for fighter in (yield from look()).order:
        yield from _begin_turn(fighter, state.round + 1)


def _begin_turn(fighter: FighterId, round_number: int) -> Procedure[None]:
    """Begin a turn.

    A turn that begins is a restart point, so this returns only for someone who is out.
    """
    if not (yield from look()).fighters[fighter].out:
        yield TurnBegan(fighter, round_number)
    # They cannot act, but their conditions and effects still run out on time.
    yield from conditions.expire_at_start_of_turn(fighter)
    yield from end_turn(fighter, round_number)
