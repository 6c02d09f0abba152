"""The Combat Turn: Action Phases counted down to 1, and then the bookkeeping."""

from collections.abc import Callable

from haymaker.kernel.effects import check_for_end, check_round_limit
from haymaker.kernel.improvising import effects
from haymaker.kernel.improvising.surprise import caught_unawares
from haymaker.kernel.procedures import Procedure
from haymaker.kernel.state import FighterId
from haymaker.rules.aftermath import conditions, rulings
from haymaker.rules.aftermath.actions import is_due, resolve, still_in
from haymaker.rules.aftermath.declaring import is_asked, is_idle, take_phase
from haymaker.rules.aftermath.events import PhaseBegan
from haymaker.rules.aftermath.holds import apply_force, limblocked_earlier
from haymaker.rules.aftermath.state import BOOKKEEPING, AftermathState, look


def play() -> Procedure[None]:
    state = yield from look()
    if state.round == 0:
        for unready in caught_unawares(state):
            yield from conditions.surprise(unready, "surprise")
        yield from check_for_end(still_in)
        yield from _begin_combat_turn()
    elif state.phase == BOOKKEEPING:
        yield from _bookkeeping()
        yield from _begin_combat_turn()
    else:
        yield from _action_phase()
        yield from _count_down()


def _action_phase() -> Procedure[None]:
    yield from _each_in_order(_has_something_to_decide, take_phase)
    yield from _each_in_order(_has_an_action_due, resolve)
    yield from conditions.close_phase()


def _bookkeeping() -> Procedure[None]:
    yield from _each_in_order(_has_a_limblock_due, _wrench)
    for bearer in (*(yield from look()).fighters, None):
        yield from effects.pass_round(bearer, rulings.tidy)
    yield from conditions.close_phase()
    yield from conditions.run_out((yield from look()))
    yield from check_for_end(still_in)


def _wrench(holder: FighterId) -> Procedure[None]:
    if victim := limblocked_earlier((yield from look()), holder):
        yield from apply_force(holder, victim)


def _each_in_order(
    is_ready: Callable[[AftermathState, FighterId, int], bool],
    act: Callable[[FighterId], Procedure[None]],
) -> Procedure[None]:
    """Run a step for each fighter.

    The order is read afresh for each, so that no ruling skips anyone or lets them go twice.
    """
    done: set[FighterId] = set()
    while True:
        state = yield from look()
        for fighter in state.in_order():
            if fighter not in done:
                done.add(fighter)
                if is_ready(state, fighter, state.phase):
                    yield from act(fighter)
                    break
        else:
            return


def _count_down() -> Procedure[None]:
    """Go on to the next phase in which anything happens."""
    state = yield from look()
    fighting = state.in_order()
    for phase in range(state.phase - 1, BOOKKEEPING, -1):
        for fighter in fighting:
            if _has_an_action_due(state, fighter, phase) or _has_something_to_decide(
                state, fighter, phase
            ):
                yield PhaseBegan(state.round, phase)
                return
    wrenches = any(limblocked_earlier(state, each) for each in fighting)
    if wrenches or conditions.run_out(state) or effects.any_to_pass(state):
        yield PhaseBegan(state.round, BOOKKEEPING)
    else:
        yield from _begin_combat_turn()


def _begin_combat_turn() -> Procedure[None]:
    yield from check_round_limit()
    state = yield from look()
    highest_bap = max(each.sheet.pace.bap for each in state.fighters.values() if each.can_act)
    yield PhaseBegan(state.round + 1, highest_bap)


def _has_something_to_decide(state: AftermathState, fighter: FighterId, phase: int) -> bool:
    actor = state.fighters[fighter]
    return is_idle(actor, phase) if actor.heading else is_asked(state, fighter, phase)


def _has_an_action_due(state: AftermathState, fighter: FighterId, phase: int) -> bool:
    return is_due(state.fighters[fighter], phase)


def _has_a_limblock_due(state: AftermathState, fighter: FighterId, phase: int) -> bool:
    return limblocked_earlier(state, fighter) is not None
