"""Drives a procedure down every reading of every roll. Prompts on the way take their defaults.

One run of a procedure stands for all the ways that have given it the same replies, whatever states
they have reached. It branches only where the replies differ. A generator cannot be copied, so each
further branch starts a new one and gives it the same replies again.

A `self_contained` rule is worked out once for each state that it is called in. Its callers are
then given each of its results without running it.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from haymaker.kernel.events import DamageTaken, PlayEvent
from haymaker.kernel.procedures import LOOK, Ask, Call, Request, Returned, Throw
from haymaker.kernel.prompts import choice
from haymaker.kernel.refusals import Code, Refusal
from haymaker.kernel.rolls import Roll
from haymaker.kernel.state import State
from haymaker.kernel.study import Attempt, Study
from haymaker.odds.dice import ways_to_read
from haymaker.odds.merge_keys import MergeKeys
from haymaker.odds.ways import Ways

MOST_STEPS = 1_500_000
_MOST_FORKS_IN_A_ROW = 100
_MOST_NESTED_CALLS = 120

_STOP = object()
"""In place of a reply or a result, where what is being weighed is over."""

_Branches = list[tuple[object, Ways]]
"""Each reply to a request, or each result of a procedure, with the ways that lead to it."""


class Budget:
    """A step is about as much work as answering one request of the rules."""

    def __init__(self, steps: int = MOST_STEPS) -> None:
        self.steps = steps

    def spend(self, steps: int) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise _too_many()


class Scene(NamedTuple):
    """Where the branching begins."""

    fighter: str
    state: State
    attempt: Attempt
    replies: tuple[object, ...] = (None,)
    """What to send a new procedure to bring it here, and set it going."""
    stops_at: tuple[type[PlayEvent], ...] = ()


class Ending(NamedTuple):
    dealt: int = 0
    taken: int = 0
    row: str | None = None
    gained: frozenset[tuple[str, str]] = frozenset()
    """Each fighter and condition that was not there at the start."""


class Branching:
    def __init__(self, scene: Scene, study: Study, budget: Budget) -> None:
        self._scene = scene
        self._study = study
        self._budget = budget
        self._keys = MergeKeys()
        self._calls: dict[Hashable, dict[int, _Branches]] = defaultdict(dict)
        self._depth = 0
        self.first_roll = self._first_roll()

    def endings(self) -> dict[Ending, Fraction]:
        scene = self._scene
        ends = self._follow(scene.attempt, scene.replies, self._keys.of(scene.state))
        every = Ways.together([ways for _, ways in ends])
        gained = {state: self._gained(self._keys.states[state]) for state in every.by_state}
        counts: dict[Ending, int] = defaultdict(int)
        for state, tallies in every.by_state.items():
            for tally, count in tallies.items():
                counts[Ending(*tally, gained[state])] += count
        return {ending: Fraction(count, every.out_of) for ending, count in counts.items()}

    def _first_roll(self) -> Roll[Any] | None:
        """Run the rule up to its first roll, and return that.

        Nothing branches before the first roll, so rules that are called run in line.
        """
        ways, procedure = Ways.certain(self._keys.of(self._scene.state)), self._scene.attempt()
        try:
            for reply in self._scene.replies:
                request = procedure.send(reply)
            while True:
                reply = None
                if isinstance(request, Throw):
                    (state,) = ways.by_state
                    if (roll := request.roll(self._keys.states[state])) is not None:
                        return roll
                elif not isinstance(request, Call):
                    ((reply, ways),) = self._branches(request, ways)
                    if reply is _STOP:
                        return None
                request = procedure.send(reply)
        except StopIteration:
            return None

    def _follow(self, attempt: Attempt, opening: Sequence[object], state: int) -> _Branches:
        """Follow every branch of a procedure to its end. A result may be listed more than once."""
        ends: _Branches = []
        waiting = [(list(opening), Ways.certain(state), 0)]
        while waiting:
            replies, ways, forks = waiting.pop()
            procedure = attempt()
            try:
                for reply in replies:
                    request = procedure.send(reply)
                while True:
                    (reply, ways), *others = self._branches(request, ways)
                    if others and (forks := forks + 1) > _MOST_FORKS_IN_A_ROW:
                        raise _too_many()
                    for other, its_ways in others:
                        if other is _STOP:
                            ends.append((_STOP, its_ways))
                        else:
                            waiting.append(([*replies, other], its_ways, forks))
                    if reply is _STOP:
                        ends.append((_STOP, ways))
                        break
                    replies.append(reply)
                    request = procedure.send(reply)
            except StopIteration as done:
                ends.append((done.value, ways))
            self._budget.spend(len(replies) + 5)
        return ends

    def _branches(self, request: Request, ways: Ways) -> _Branches:
        if request is LOOK:
            return [(self._keys.states[state], alone) for state, alone in ways.apart()]
        if isinstance(request, PlayEvent):
            return [self._happen(request, ways)]
        known = self._known(request) if isinstance(request, Call) else {}
        grouped: dict[object, list[Ways]] = defaultdict(list)
        for state, alone in ways.apart():
            if state not in known:
                known[state] = list(self._replies(request, state))
            for reply, onward in known[state]:
                self._budget.spend(1 + alone.size * onward.size // 2)
                grouped[reply].append(alone.then(onward))
        return [(reply, Ways.together(several)) for reply, several in grouped.items()]

    def _happen(self, event: PlayEvent, ways: Ways) -> tuple[object, Ways]:
        if isinstance(event, self._scene.stops_at):
            return _STOP, ways
        dealt = taken = 0
        row = None
        if not isinstance(event, DamageTaken):
            row = self._study.row(event)
        elif event.fighter == self._scene.fighter:
            taken = event.amount
        else:
            dealt = event.amount
        after = []
        for state, alone in ways.apart():
            self._budget.spend(len(self._scene.state.fighters))
            before = self._keys.states[state]
            changed = state if (now := event.apply(before)) is before else self._keys.of(now)
            after.append(alone.then(Ways.certain(changed, (dealt, taken, row))))
        return _STOP if event.restart_point else None, Ways.together(after)

    def _known(self, call: Call) -> dict[int, _Branches]:
        """Give what this call is already known to lead to, by the state that it is made in."""
        if getattr(call.rule, "__closure__", None):
            return {}  # It may read a variable that its caller has since changed.
        try:
            return self._calls[call.rule, call.args, *call.kwargs.items()]
        except TypeError:  # An argument cannot be hashed.
            return {}

    def _replies(self, request: Request, number: int) -> Iterator[tuple[object, Ways]]:
        state = self._keys.states[number]
        if isinstance(request, Call):
            yield from self._results(request, number)
        elif isinstance(request, Ask):
            if self._study.begins_afresh(request):
                yield _STOP, Ways.certain(number)
            else:
                options = request.options(state)
                yield choice(options[0]) if options else None, Ways.certain(number)
        elif isinstance(request, Throw) and (roll := request.roll(state)) is not None:
            self._budget.spend(50)
            throws = roll.sides**roll.dice
            for reading, count in self._readings(state, roll):
                yield reading, Ways.some(number, count, throws)
        else:
            yield None, Ways.certain(number)

    def _results(self, call: Call, state: int) -> Iterator[tuple[object, Ways]]:
        if self._depth == _MOST_NESTED_CALLS:
            raise _too_many()
        self._depth += 1
        ends = self._follow(call.begin, (None,), state)
        self._depth -= 1
        grouped: dict[object, list[Ways]] = defaultdict(list)
        for result, ways in ends:
            grouped[result].append(ways)
        for result, several in grouped.items():
            yield _STOP if result is _STOP else Returned(result), Ways.together(several)

    def _readings(self, state: State, roll: Roll[Any]) -> list[tuple[Hashable, int]]:
        lumps: dict[Hashable, tuple[Hashable, int]] = {}
        for reading, count in ways_to_read(roll).items():
            lump = self._study.lump(state, roll, reading)
            lumps[lump] = (reading, count + lumps[lump][1] if lump in lumps else count)
        return list(lumps.values())

    def _gained(self, state: State) -> frozenset[tuple[str, str]]:
        before = self._scene.state.fighters
        return frozenset(
            (fighter.id, condition.name)
            for fighter in state.fighters.values()
            for condition in fighter.conditions
            if not before[fighter.id].has(condition.name)
        )


def _too_many() -> Refusal:
    return Refusal(Code.LIMIT_REACHED, "This can go too many ways to be worked out exactly")
