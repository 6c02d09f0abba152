"""Finds the events around a roll: what called for it, what came of it, and what it replaces."""

from collections.abc import Iterator
from itertools import islice

from haymaker.audit.context import is_input
from haymaker.audit.engine import AuditRun
from haymaker.kernel import events
from haymaker.kernel.events.free_rolls import is_free_roll
from haymaker.kernel.rolls import FREE_ROLL
from haymaker.kernel.runner import DICE_PROMPT


def declared(run: AuditRun, seq: int, roll: events.DiceRolled) -> Iterator[int]:
    """Yield the input that called for the roll, and the roller's action if that came earlier."""
    timeline = _timeline_before(run, seq)
    if is_free_roll(roll):
        call = events.FreeRollCalled if roll.purpose == FREE_ROLL else events.ExpressionCalled
        yield from islice((n for n, e in timeline if isinstance(e, call)), 1)
        return
    this_throw, same_turn = True, True
    for earlier, event in timeline:
        if isinstance(event, events.OptionChosen) and event.kind == DICE_PROMPT:
            if this_throw:
                yield earlier
            this_throw = False
        elif isinstance(event, events.OptionChosen) or is_input(event):
            yield earlier
            own = isinstance(event, events.OptionChosen) and event.fighter == roll.fighter
            if own and (same_turn or _aims(run, event, roll) is not None):
                return
            if is_input(event):
                break
        elif isinstance(event, events.PlayEvent) and event.restart_point:
            same_turn = False
    # Under some rules an action takes time, and others choose before it lands.
    for earlier, event in timeline:
        if (aims := _aims(run, event, roll)) is not None:
            if aims:
                yield earlier
            return


def consequences(run: AuditRun, seq: int) -> Iterator[int]:
    """Yield the events that followed from a roll, as far as the next prompt or turn."""
    assert run.fight is not None
    for record, event, _ in run.logged[seq : run.fight.seq]:
        if isinstance(event, events.FreeRollCalled) and event.roll.part:
            continue
        if not isinstance(event, events.PlayEvent) or is_input(event):
            return
        yield record.seq
        if event.restart_point or isinstance(event, events.PromptOpened):
            return


def voided_attempts(run: AuditRun, seq: int) -> list[int]:
    since = run.index.replayed_from.get(seq, seq)
    in_force = {earlier for earlier, _ in _timeline_before(run, seq)}
    return [roll for roll in run.index.rolls if since < roll < seq and roll not in in_force]


def _aims(run: AuditRun, event: events.Event, roll: events.DiceRolled) -> bool | None:
    """Say whether the roller's action is the one rolled for. Any other event gives None."""
    assert run.fight is not None
    if not isinstance(event, events.OptionChosen) or event.fighter != roll.fighter:
        return None
    action, _, target = event.option.partition(":")
    if all(action != known.id for known in run.fight.rules.actions):
        return None
    return action == roll.purpose or (target != "" and target == roll.target)


def _timeline_before(run: AuditRun, seq: int) -> Iterator[tuple[int, events.Event]]:
    """Yield the earlier events, latest first, but for those that had been rewound by then."""
    while (seq := seq - 1) > 0:
        event = run.logged[seq - 1].event
        if isinstance(event, events.Rewound):
            seq = event.prompt + 1
        else:
            yield seq, event
