"""Initiative, and a turn of one action and some movement, in any order."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from haymaker.kernel.board import Path, distance
from haymaker.kernel.effects import check_for_end, check_round_limit, end_condition
from haymaker.kernel.events import ConditionBegan, FighterMoved
from haymaker.kernel.ground import moves
from haymaker.kernel.improvising import effects
from haymaker.kernel.improvising.something_else import await_ruling
from haymaker.kernel.improvising.surprise import SURPRISED, caught_unawares
from haymaker.kernel.procedures import Procedure, ask, nothing
from haymaker.kernel.prompts import SOMETHING_ELSE, Choice, Extras, Option, plain
from haymaker.kernel.rolls import Roll, as_total
from haymaker.kernel.state import Fighter, FighterId
from haymaker.kernel.workings import roll_expression
from haymaker.rules.freeform.attack import attack, drop_the_spent
from haymaker.rules.freeform.state import (
    PRONE,
    STUNNED,
    FreeformState,
    PlaceTaken,
    TurnOpened,
    look,
)

END_TURN = plain("end_turn", "End the turn")
STAND = plain("stand", "Stand up")
MAY_KEEP_MOVEMENT = Extras(keep_movement=True)


def still_in(fighter: Fighter) -> bool:
    return not fighter.out


def play() -> Procedure[None]:
    state = yield from look()
    if state.turn is not None:
        yield from _take_turn(state.turn)
    else:
        for unready in caught_unawares(state):
            yield ConditionBegan(unready, SURPRISED, "surprise")
    yield from _give_everyone_a_place()
    for fighter in (yield from look()).still_to_come():
        yield from _begin_turn(fighter, max(state.round, 1))
    yield from effects.pass_round(None, drop_the_spent)
    yield from _give_everyone_a_place()
    yield from check_round_limit()
    for fighter in (yield from look()).order:
        yield from _begin_turn(fighter, state.round + 1)


def roll_initiative(fighter: FighterId) -> Procedure[None]:
    """Roll for a place in the order. The highest goes first, and of equals whoever rolled first."""

    def die(state: FreeformState) -> Roll[int] | None:
        if fighter in state.order or state.fighters[fighter].out:
            return None
        return Roll(
            fighter=fighter, purpose="initiative", rule="initiative", sides=1, read=as_total,
            sheets=(fighter,),
        )  # fmt: skip

    state = yield from look()
    sheet = state.fighters[fighter].sheet
    expression, numbers = sheet.borrowed(sheet.initiative or state.options.initiative)
    total = yield from roll_expression(expression, die, numbers)
    if total is not None:
        state = yield from look()
        rolled = [state.fighters[each].initiative for each in state.order]
        yield PlaceTaken(fighter, sum(each is None or each >= total for each in rolled), total)


def _give_everyone_a_place() -> Procedure[None]:
    while True:
        yield from check_for_end(still_in)
        state = yield from look()
        waiting = [f.id for f in state.fighters.values() if not f.out and f.id not in state.order]
        if not waiting:
            return
        yield from roll_initiative(waiting[0])


def _begin_turn(fighter: FighterId, round_number: int) -> Procedure[None]:
    """Begin a turn.

    A turn that begins is a restart point, so this returns only for someone who is out.
    """
    if not (yield from look()).fighters[fighter].out:
        yield TurnOpened(fighter, round_number)
    yield from _end_turn(fighter)


def _end_turn(fighter: FighterId) -> Procedure[None]:
    yield from end_condition(fighter, SURPRISED, "recovered")
    yield from effects.pass_round(fighter, drop_the_spent)


def _take_turn(fighter: FighterId) -> Procedure[None]:
    spent, may_act = 0, True
    while True:
        choice = yield from ask(
            fighter, "turn", "What do you do?", partial(options, fighter, spent, may_act)
        )
        if choice is None or choice.action == "end_turn":
            break
        if choice.action in ("attack", "something_else"):
            may_act = not (yield from _act(fighter, choice))
            if not (may_act or choice.keep_movement):
                break
        else:
            spent += yield from _move(fighter, choice, spent)
        yield from check_for_end(still_in)
    yield from _end_turn(fighter)


def _act(fighter: FighterId, choice: Choice) -> Procedure[bool]:
    """Return whether the action is spent. For something else, the GM calls for free rolls."""
    if choice.target and choice.weapon:
        yield from attack(fighter, choice.target, choice.weapon)
        return True
    return (yield from await_ruling(fighter, choice.text, lambda _: {}, lambda _: nothing()))


def _move(fighter: FighterId, choice: Choice, spent: int) -> Procedure[int]:
    """Return the hexes of movement that it takes."""
    state = yield from look()
    if choice.action == "flee":
        yield from moves.flee(fighter)
        return 0
    if choice.action == "stand":
        yield from end_condition(fighter, PRONE, "stood_up")
        return state.fighters[fighter].sheet.speed // 2
    if choice.action in ("open_door", "shut_door") and choice.hex:
        yield from moves.move_door(fighter, choice.hex)
        return 1
    path, layout = _path(state, fighter, choice, spent), state.options.layout
    walked = 0
    for index, step in enumerate((*path, None)):
        if step is None or step in layout.shut:
            if walked < index:
                yield FighterMoved(fighter, path[walked:index], "move")
            yield from moves.move_door(fighter, step) if step else nothing()
            walked = index
    return layout.cost(path)


def _path(state: FreeformState, fighter: FighterId, choice: Choice, spent: int) -> Path:
    own = state.fighters[fighter]
    ground = state.ground() if choice.action == "move" else moves.ground_for(state, fighter)
    if choice.target:
        there = state.fighters[choice.target].at
        # Close to where the longest attack that does not yet reach would.
        short = [
            a.range for a in own.sheet.attacks if not state.usable(fighter, choice.target, a.name)
        ]
        beside = distance(own.at, there) == 1
        path = () if beside else ground.approach(own.at, there, max(short, default=1))
    else:
        path = ground.path(own.at, choice.hex or own.at)
    return state.options.layout.affordable(path, max(0, own.sheet.speed - spent))


def options(fighter: FighterId, spent: int, may_act: bool, state: FreeformState) -> list[Option]:
    own = state.fighters[fighter]
    if own.out or own.has(SURPRISED) or own.has(STUNNED):
        return []
    left = 0 if own.has(PRONE) else max(0, own.sheet.speed - spent)
    targets = state.targets(fighter)
    foes = [each for each in targets if state.fighters[each].side != own.side]
    allows = MAY_KEEP_MOVEMENT if own.sheet.speed > spent else None
    offered = [*_attacks(state, fighter, foes, allows)] if may_act else []
    for foe in foes if left else ():
        if _path(state, fighter, Choice("approach", foe), spent):
            name = state.fighters[foe].name
            offered.append(Option(f"approach:{foe}", f"Approach {name}", "approach", foe))
    offered += [STAND, END_TURN] if own.has(PRONE) else [END_TURN]
    if hexes := state.ground().destinations(own.at, left):
        offered.append(Option("move", "Move", "move", needs=Extras(hex=hexes)))
    if left:
        for option in moves.landmark_options(state, fighter):
            if _path(state, fighter, Choice("head_for", hex=option.place), spent):
                offered.append(option)
        offered += moves.door_options(state, fighter)
    offered += moves.flee_options(state, fighter)
    if may_act:
        offered += _attacks(state, fighter, targets[len(foes) :], allows)
        offered.append(replace(SOMETHING_ELSE, allows=allows))
    return offered


def _attacks(
    state: FreeformState, fighter: FighterId, targets: list[FighterId], allows: Extras | None
) -> Iterator[Option]:
    for number, each in enumerate(state.fighters[fighter].sheet.attacks, 1):
        for foe in targets:
            if state.usable(fighter, foe, each.name):
                told = f"Attack {state.fighters[foe].name}"
                key, label = f"attack:{foe}:{number}", f"{told} with {each.name}"
                yield Option(key, label, "attack", foe, None, allows, each.name, told=told)
