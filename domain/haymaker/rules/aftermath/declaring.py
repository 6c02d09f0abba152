"""An idle fighter's phase: whether they are asked, what they are offered, and what follows."""

from collections.abc import Iterator
from functools import partial

from haymaker.kernel.arms import handling
from haymaker.kernel.board import distance
from haymaker.kernel.effects import check_for_end
from haymaker.kernel.ground import moves
from haymaker.kernel.improvising.surprise import SURPRISED
from haymaker.kernel.procedures import Procedure, ask
from haymaker.kernel.prompts import SOMETHING_ELSE, Extras, Option, plain
from haymaker.kernel.state import FighterId
from haymaker.rules.aftermath import holds, readying, stepping
from haymaker.rules.aftermath.actions import declare, has_time_for_an_action, still_in
from haymaker.rules.aftermath.attacks import routes, unarmed_options
from haymaker.rules.aftermath.conditions import end_what_cannot_last, stop_walking
from haymaker.rules.aftermath.defend import can_defend
from haymaker.rules.aftermath.events import TurnPassed
from haymaker.rules.aftermath.something_else import something_else
from haymaker.rules.aftermath.stand import can_stand
from haymaker.rules.aftermath.state import AftermathFighter, AftermathState, Heading, look
from haymaker.rules.aftermath.tighten import can_tighten

STAND = plain("stand", "Stand up")
DEFEND = plain("defend", "Defend")
PASS = plain("pass", "Pass for the rest of the turn")
WAIT = plain("wait", "Wait a phase")


def is_idle(fighter: AftermathFighter, phase: int) -> bool:
    busy = fighter.declared is not None or fighter.finished_in == phase or fighter.has(SURPRISED)
    return not (busy or fighter.passed) and fighter.can_act and phase <= fighter.sheet.pace.bap


def is_asked(state: AftermathState, fighter: FighterId, phase: int) -> bool:
    """Say whether the fighter is asked in this phase.

    Someone with nothing worth deciding waits unasked.
    """
    actor = state.fighters[fighter]
    if not is_idle(actor, phase):
        return False
    has_time = has_time_for_an_action(actor, phase)
    if victim := state.victim_of(fighter):
        return (
            phase == actor.sheet.pace.bap
            or (has_time and can_tighten(state, fighter, victim.id))
            or bool(holds.hexes_to_walk_to(state, fighter))
        )
    return has_time or (not _has_foe_adjacent(state, actor) and stepping.can_step(state, fighter))


def take_phase(fighter: FighterId) -> Procedure[None]:
    state = yield from look()
    walker = state.fighters[fighter]
    if walker.heading and is_idle(walker, state.phase):
        if stepping.way_ahead(state, fighter, walker.heading):
            yield from stepping.step(fighter, walker.heading)
            return
        yield from stop_walking(fighter, "as_near_as_can_be")

    choice = yield from ask(fighter, "turn", "What do you do?", partial(_options, fighter))
    if choice is None or choice.action == "wait":
        return
    if choice.action == "pass":
        yield TurnPassed(fighter)
    elif choice.action in ("move", "approach", "head_for"):
        yield from stepping.step(fighter, Heading(choice.hex, choice.target))
    elif choice.action == "walk" and choice.target and choice.hex:
        yield from holds.walk_victim(fighter, choice.target, choice.hex)
    elif choice.action == "release":
        yield from holds.let_go(fighter)
        yield from take_phase(fighter)
    elif choice.action == "drop" and choice.weapon:
        yield from handling.drop(fighter, choice.weapon, "drop")
        yield from take_phase(fighter)
    elif choice.action in ("open_door", "shut_door") and choice.hex:
        yield from moves.move_door(fighter, choice.hex)
    elif choice.action == "flee":
        yield from moves.flee(fighter)
        yield from end_what_cannot_last()
        yield from check_for_end(still_in)
    elif choice.action == "something_else" and not (
        yield from something_else(fighter, choice.text)
    ):
        yield from take_phase(fighter)
    elif _may_declare((yield from look()), fighter):
        yield from declare(fighter, choice)


def _may_declare(state: AftermathState, fighter: FighterId) -> bool:
    """Say whether the fighter can still declare an Action.

    While the GM ruled on something else, the fighter may have been stopped or slowed.
    """
    actor = state.fighters[fighter]
    return is_idle(actor, state.phase) and has_time_for_an_action(actor, state.phase)


def _options(fighter: FighterId, state: AftermathState) -> list[Option]:
    if not is_asked(state, fighter, state.phase):
        return []
    actor = state.fighters[fighter]
    has_time = has_time_for_an_action(actor, state.phase)
    if victim := state.victim_of(fighter):
        return list(_holders_options(state, fighter, victim, has_time))
    return list(_free_options(state, actor, has_time))


def _holders_options(
    state: AftermathState, holder: FighterId, victim: AftermathFighter, has_time: bool
) -> Iterator[Option]:
    if has_time and can_tighten(state, holder, victim.id):
        yield Option("tighten", f"Tighten the hold on {victim.name}", "tighten", victim.id)
    yield PASS
    yield WAIT
    if hexes := tuple(holds.hexes_to_walk_to(state, holder)):
        yield Option("walk", f"Walk {victim.name}", "walk", victim.id, needs=Extras(hex=hexes))
    yield Option("release", f"Let go of {victim.name}", "release", victim.id)


def _free_options(
    state: AftermathState, actor: AftermathFighter, has_time: bool
) -> Iterator[Option]:
    """Yield the options of a fighter who is in no hold.

    Allies come after `pass`, so that attacking one is never the default.
    """
    targets = [state.fighters[each] for each in state.targets(actor.id)]
    targets.sort(key=lambda target: distance(actor.at, target.at))
    foes = [target for target in targets if target.side != actor.side]
    allies = [target for target in targets if target.side == actor.side]
    if has_time:
        yield from _attacks(state, actor.id, foes)
        if holder := state.holder_of(actor.id):
            yield Option("escape", f"Escape from {state.fighters[holder].name}", "escape", holder)
        if can_stand(state, actor.id):
            yield STAND
    yield from _approaches(state, actor.id, foes)
    yield PASS
    yield WAIT
    if hexes := stepping.destinations(state, actor.id):
        yield Option("move", "Step or walk", "move", needs=Extras(hex=hexes))
    yield from _ground_options(state, actor.id)
    yield from _approaches(state, actor.id, allies)
    yield from handling.drop_options(actor)
    if has_time:
        yield from readying.options(state, actor.id)
        if can_defend(state, actor.id):
            yield DEFEND
        yield from _attacks(state, actor.id, allies) if allies else ()
        yield SOMETHING_ELSE


def _attacks(
    state: AftermathState, attacker: FighterId, targets: list[AftermathFighter]
) -> Iterator[Option]:
    own = state.fighters[attacker]
    for weapon in sorted(own.sheet.ready_weapons, key=lambda each: each.shoots):
        action = "shoot" if weapon.shoots else "strike"
        for target in targets:
            if possible := routes(state, attacker, action, target.id, weapon.name):
                ends = Extras(hex=tuple([route.end for route in possible]))
                yield handling.attack_option(own, weapon, target, ends)
    yield from unarmed_options(state, attacker, [target.id for target in targets])


def _approaches(
    state: AftermathState, fighter: FighterId, targets: list[AftermathFighter]
) -> Iterator[Option]:
    for target in targets:
        if stepping.way_ahead(state, fighter, Heading(foe=target.id)):
            yield Option(f"approach:{target.id}", f"Approach {target.name}", "approach", target.id)


def _ground_options(state: AftermathState, fighter: FighterId) -> Iterator[Option]:
    """Yield the options that the map gives. A door takes the phase, as a step does."""
    if not state.options.layout.features or not state.is_able(fighter):
        return
    for option in moves.landmark_options(state, fighter):
        if stepping.way_ahead(state, fighter, Heading(option.place)):
            yield option
    yield from moves.door_options(state, fighter)
    yield from moves.flee_options(state, fighter)


def _has_foe_adjacent(state: AftermathState, fighter: AftermathFighter) -> bool:
    others = state.fighters.values()
    return any(each.side != fighter.side and state.reaches(fighter.id, each.id) for each in others)
