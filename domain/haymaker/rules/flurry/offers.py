"""What a fighter is offered on their turn."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from haymaker.kernel.arms import handling
from haymaker.kernel.ground import moves
from haymaker.kernel.improvising.surprise import SURPRISED
from haymaker.kernel.prompts import SOMETHING_ELSE, Extras, Option, plain
from haymaker.kernel.state import FighterId
from haymaker.rules.flurry import movement
from haymaker.rules.flurry.disarm import can_disarm
from haymaker.rules.flurry.grab import can_grab
from haymaker.rules.flurry.shoot import can_shoot
from haymaker.rules.flurry.shove import can_shove
from haymaker.rules.flurry.state import GRABBED, PRONE, FlurryState
from haymaker.rules.flurry.trip import can_trip

MAY_KEEP_MOVEMENT = Extras(keep_movement=True)
SOMETHING_ELSE_FIRST = replace(SOMETHING_ELSE, allows=MAY_KEEP_MOVEMENT)
STAND = plain("stand", "Stand up")
END_TURN = plain("end_turn", "End the turn")


class Left(NamedTuple):
    """What remains of a turn."""

    may_move: bool = True
    may_act: bool = True
    spent: int | None = 0
    """The hexes of movement that are gone, or None once all of it is."""


def turn_options(state: FlurryState, fighter: FighterId, left: Left) -> list[Option]:
    own = state.fighters[fighter]
    if own.out or own.has(SURPRISED):
        return []
    may_move, may_act, spent = left.may_move, left.may_act, left.spent or 0
    allows = MAY_KEEP_MOVEMENT if may_move else None
    targets = state.targets(fighter)
    foes = [each for each in targets if state.fighters[each].side != own.side]
    offered: list[Option] = []
    if may_act:
        offered += _attacks(state, fighter, foes, allows)
        offered += _escapes(state, fighter, allows)
    if may_move:
        offered += _approaches(state, fighter, foes, spent)
        if own.has(PRONE) and not own.has(GRABBED) and not spent:
            offered.append(STAND)
    offered.append(END_TURN)
    # Allies come after the end of the turn, so that the default never turns on one.
    if allies := targets[len(foes) :]:
        offered += _attacks(state, fighter, allies, allows) if may_act else ()
        offered += _approaches(state, fighter, allies, spent) if may_move else ()
    if may_move and (hexes := movement.destinations(state, fighter, spent)):
        offered.append(Option("move", "Move", "move", needs=Extras(hex=hexes)))
        offered += _landmarks(state, fighter, spent)
    if may_move and not spent:
        offered += [*handling.reload_options(own), *handling.ready_options(state, own)]
    offered += [*ground_options(state, fighter, left), *handling.drop_options(own)]
    if held := state.held_by(fighter):
        offered.append(Option("release", f"Let go of {state.fighters[held].name}", "release", held))
    if may_act:
        offered.append(SOMETHING_ELSE_FIRST if may_move else SOMETHING_ELSE)
    return offered


def ground_options(state: FlurryState, fighter: FighterId, left: Left) -> Iterator[Option]:
    """Offer doors while a hex of movement is left, and an exit to anyone who is not Grabbed."""
    if not state.options.layout.features or state.fighters[fighter].has(GRABBED):
        return
    if left.spent is not None and movement.hexes_left(state, fighter, left.spent):
        yield from moves.door_options(state, fighter)
    yield from moves.flee_options(state, fighter)


def _attacks(
    state: FlurryState, fighter: FighterId, targets: list[FighterId], allows: Extras | None
) -> Iterator[Option]:
    own = state.fighters[fighter]
    for weapon in sorted(own.sheet.ready_weapons, key=lambda each: each.shoots):
        can_hit = can_shoot if weapon.shoots else FlurryState.reaches
        for foe in targets:
            if can_hit(state, fighter, foe, weapon.name):
                yield handling.attack_option(own, weapon, state.fighters[foe], allows)
    for foe in targets:
        if not state.reaches(fighter, foe):
            continue
        name = state.fighters[foe].name
        if not own.sheet.is_beast:
            yield Option(f"flurry:{foe}", f"Flurry at {name}", "flurry", foe, None, allows)
        if can_grab(state, fighter, foe):
            yield Option(f"grab:{foe}", f"Grab {name}", "grab", foe, None, allows)
        if can_shove(state, fighter, foe):
            yield Option(f"shove:{foe}", f"Shove {name}", "shove", foe, None, allows)
        if can_trip(state, fighter, foe):
            yield Option(f"trip:{foe}", f"Trip {name}", "trip", foe, None, allows)
        if can_disarm(state, fighter, foe):
            yield Option(f"disarm:{foe}", f"Disarm {name}", "disarm", foe, None, allows)


def _escapes(state: FlurryState, fighter: FighterId, allows: Extras | None) -> Iterator[Option]:
    if grabber := state.grabber_of(fighter):
        name = state.fighters[grabber].name
        yield Option("escape", f"Escape from {name}", "escape", grabber, None, allows)


def _approaches(
    state: FlurryState, fighter: FighterId, targets: list[FighterId], spent: int
) -> Iterator[Option]:
    for foe in targets:
        if not state.reaches(fighter, foe) and movement.path_towards(state, fighter, foe, spent):
            yield Option(f"approach:{foe}", f"Approach {state.fighters[foe].name}", "approach", foe)


def _landmarks(state: FlurryState, fighter: FighterId, spent: int) -> Iterator[Option]:
    for option in moves.landmark_options(state, fighter):
        if option.place and movement.path_to(state, fighter, option.place, spent):
            yield option
