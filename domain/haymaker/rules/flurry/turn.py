"""A turn: one movement and one action."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from haymaker.kernel.effects import check_for_end, check_round_limit
from haymaker.kernel.events import ConditionEnded
from haymaker.kernel.procedures import Procedure, ask
from haymaker.kernel.prompts import SOMETHING_ELSE, Choice, Extras, Option, plain
from haymaker.kernel.state import Fighter, FighterId
from haymaker.rules.flurry import conditions, movement
from haymaker.rules.flurry.escape import escape
from haymaker.rules.flurry.events import TurnBegan
from haymaker.rules.flurry.flurry import flurry
from haymaker.rules.flurry.grab import can_grab, grab
from haymaker.rules.flurry.initiative import next_without_a_place, roll_initiative
from haymaker.rules.flurry.shove import can_shove, shove
from haymaker.rules.flurry.state import GRABBED, PRONE, FlurryState, look
from haymaker.rules.flurry.trip import can_trip, trip

ACTIONS = {"flurry": flurry, "grab": grab, "shove": shove, "trip": trip, "escape": escape}

MAY_KEEP_MOVEMENT = Extras(keep_movement=True)
SOMETHING_ELSE_FIRST = replace(SOMETHING_ELSE, allows=MAY_KEEP_MOVEMENT)
STAND = plain("stand", "Stand up")
END_TURN = plain("end_turn", "End the turn")


def still_in(fighter: Fighter) -> bool:
    return not fighter.out


def play() -> Procedure[None]:
    state = yield from look()
    if state.turn is not None:
        yield from take_turn(state.turn)
    yield from check_for_end(still_in)
    # Everyone, at the start. Later, anyone who was out then and whom the GM has brought back.
    while fighter := next_without_a_place((yield from look())):
        yield from roll_initiative(fighter)
        yield from check_for_end(still_in)
    yield from begin_next_turn()


def take_turn(fighter: FighterId) -> Procedure[None]:
    yield from conditions.expire_at_start_of_turn(fighter)
    may_move = may_act = True
    while may_move or may_act:
        options = partial(turn_options, fighter=fighter, may_move=may_move, may_act=may_act)
        choice = yield from ask(fighter, "turn", "What do you do?", options)
        if choice is None or choice.action == "end_turn":
            break
        if choice.action == "release":
            yield from conditions.let_go(fighter)
        elif choice.action in ("move", "approach", "stand"):
            yield from _use_movement(fighter, choice)
            may_move = False
        else:
            if choice.target:
                yield from ACTIONS[choice.action](fighter, choice.target)
            may_act, may_move = False, choice.keep_movement
        yield from check_for_end(still_in)
    yield from conditions.expire_at_end_of_turn(fighter, (yield from look()).round)


def _use_movement(fighter: FighterId, choice: Choice) -> Procedure[None]:
    state = yield from look()
    if choice.hex:
        yield from movement.move(
            fighter, state.ground().path(state.fighters[fighter].at, choice.hex)
        )
    elif choice.target:
        yield from movement.move(fighter, movement.path_towards(state, fighter, choice.target))
    else:
        yield ConditionEnded(fighter, PRONE, "stood_up")


def begin_next_turn() -> Procedure[None]:
    state = yield from look()
    place = 0 if state.turn is None else state.order.index(state.turn) + 1
    this_round = [(each, max(state.round, 1)) for each in state.order[place:]]
    next_round = [(each, state.round + 1) for each in state.order]
    for fighter, round_number in this_round + next_round:
        if round_number > state.round:
            yield from check_round_limit()
        if not state.fighters[fighter].out:
            yield TurnBegan(fighter, round_number)
            return
        # They cannot act, but their conditions still run out on time.
        yield from conditions.expire_at_start_of_turn(fighter)
        yield from conditions.expire_at_end_of_turn(fighter, round_number)


def turn_options(
    state: FlurryState, fighter: FighterId, may_move: bool, may_act: bool
) -> list[Option]:
    if state.fighters[fighter].out:
        return []
    allows = MAY_KEEP_MOVEMENT if may_move else None
    side, targets = state.fighters[fighter].side, state.targets(fighter)
    foes = [each for each in targets if state.fighters[each].side != side]
    offered: list[Option] = []
    if may_act:
        offered += _attacks(state, fighter, foes, allows)
        offered += _escapes(state, fighter, allows)
    if may_move:
        offered += _approaches(state, fighter, foes)
        if state.fighters[fighter].has(PRONE) and not state.fighters[fighter].has(GRABBED):
            offered.append(STAND)
    offered.append(END_TURN)
    # Allies come after the end of the turn, so that the default never turns on one.
    if allies := targets[len(foes) :]:
        offered += _attacks(state, fighter, allies, allows) if may_act else ()
        offered += _approaches(state, fighter, allies) if may_move else ()
    if may_move and (hexes := movement.destinations(state, fighter)):
        offered.append(Option("move", "Move", "move", needs=Extras(hex=hexes)))
    if held := state.held_by(fighter):
        offered.append(Option("release", f"Let go of {state.fighters[held].name}", "release", held))
    if may_act:
        offered.append(SOMETHING_ELSE_FIRST if may_move else SOMETHING_ELSE)
    return offered


def _attacks(
    state: FlurryState, fighter: FighterId, targets: list[FighterId], allows: Extras | None
) -> Iterator[Option]:
    for foe in targets:
        if not state.reaches(fighter, foe):
            continue
        name = state.fighters[foe].name
        yield Option(f"flurry:{foe}", f"Flurry at {name}", "flurry", foe, None, allows)
        if can_grab(state, fighter, foe):
            yield Option(f"grab:{foe}", f"Grab {name}", "grab", foe, None, allows)
        if can_shove(state, fighter, foe):
            yield Option(f"shove:{foe}", f"Shove {name}", "shove", foe, None, allows)
        if can_trip(state, fighter, foe):
            yield Option(f"trip:{foe}", f"Trip {name}", "trip", foe, None, allows)


def _escapes(state: FlurryState, fighter: FighterId, allows: Extras | None) -> Iterator[Option]:
    if grabber := state.grabber_of(fighter):
        name = state.fighters[grabber].name
        yield Option("escape", f"Escape from {name}", "escape", grabber, None, allows)


def _approaches(
    state: FlurryState, fighter: FighterId, targets: list[FighterId]
) -> Iterator[Option]:
    for foe in targets:
        if not state.reaches(fighter, foe) and movement.path_towards(state, fighter, foe):
            yield Option(f"approach:{foe}", f"Approach {state.fighters[foe].name}", "approach", foe)
