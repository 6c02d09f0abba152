"""Drives a procedure down every reading of every roll. Prompts on the way take their defaults.

A generator cannot be copied, so each branch starts a new one and gives it the same replies again.
"""

from collections import defaultdict
from collections.abc import Hashable
from fractions import Fraction
from typing import Any, NamedTuple

from haymaker.kernel.events import DamageTaken, PlayEvent
from haymaker.kernel.procedures import LOOK, Ask, Procedure, Throw
from haymaker.kernel.prompts import choice
from haymaker.kernel.refusals import Code, Refusal
from haymaker.kernel.rolls import Roll
from haymaker.kernel.state import State
from haymaker.odds.dice import chances_of
from haymaker.odds.merge_keys import MergeKeys
from haymaker.odds.study import Attempt, Study

MOST_STEPS = 1_500_000
_MOST_ROLLS_IN_A_ROW = 100


class Budget:
    """A step is one request of the rules, answered or answered again."""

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


class _Stop(NamedTuple):
    """At a roll, or with none at the end."""

    roll: Roll[Any] | None
    procedure: Procedure[Any]
    replies: list[object]
    state: State
    so_far: Ending


class _Fork:
    __slots__ = ("branches", "chance")

    def __init__(self) -> None:
        self.branches: list[tuple[Fraction, _Fork | Ending]] = []
        self.chance = Fraction(0)


class Branching:
    def __init__(self, scene: Scene, study: Study, budget: Budget) -> None:
        self._scene = scene
        self._study = study
        self._budget = budget
        self._merge_keys = MergeKeys()
        self._forks: dict[Hashable, _Fork] = {}
        self._follows: dict[Hashable, dict[object, _Fork | Ending]] = {}
        self._start = self._run(list(scene.replies), scene.state, Ending())

    @property
    def first_roll(self) -> Roll[Any] | None:
        return self._start.roll

    def endings(self) -> dict[Ending, Fraction]:
        root = self._explore(self._start, 0)
        if isinstance(root, Ending):
            return {root: Fraction(1)}
        root.chance = Fraction(1)
        endings: dict[Ending, Fraction] = defaultdict(Fraction)
        # A fork is filed after all that it leads to, so backwards each has its whole chance.
        for fork in reversed(self._forks.values()):
            for chance, onward in fork.branches:
                if isinstance(onward, Ending):
                    endings[onward] += fork.chance * chance
                else:
                    onward.chance += fork.chance * chance
        return endings

    def _explore(self, stop: _Stop, depth: int) -> _Fork | Ending:
        if stop.roll is None:
            return stop.so_far._replace(gained=self._gained(stop.state))
        if depth == _MOST_ROLLS_IN_A_ROW:
            raise _too_many()
        self._budget.spend(100 + len(stop.state.fighters))
        place = self._merge_keys.key(stop.procedure, stop.state, stop.so_far[:3])
        key = (place, self._merge_keys.key(stop.roll))
        if key not in self._forks:
            # Rolls at one place, as against different armours, share what follows a reading.
            fork, follows = _Fork(), self._follows.setdefault(place, {})
            for reading, chance in self._readings(stop.state, stop.roll):
                self._budget.spend(2)
                if reading not in follows:
                    onward = self._run([*stop.replies, reading], stop.state, stop.so_far)
                    self._budget.spend(len(onward.replies) + len(onward.state.fighters))
                    follows[reading] = self._explore(onward, depth + 1)
                fork.branches.append((chance, follows[reading]))
            self._forks[key] = fork
        return self._forks[key]

    def _readings(self, state: State, roll: Roll[Any]) -> list[tuple[object, Fraction]]:
        lumps: dict[Hashable, tuple[object, Fraction]] = {}
        for reading, chance in chances_of(roll, roll.read).items():
            lump = self._study.lump(state, roll, reading)
            lumps[lump] = (reading, chance + lumps[lump][1] if lump in lumps else chance)
        return list(lumps.values())

    def _run(self, replies: list[object], state: State, so_far: Ending) -> _Stop:
        procedure, roll = self._scene.attempt(), None
        try:
            for reply in replies:
                request = procedure.send(reply)
            while True:
                reply = None
                if request is LOOK:
                    reply = state
                elif isinstance(request, self._scene.stops_at):
                    break
                elif isinstance(request, PlayEvent):
                    state, so_far = request.apply(state), self._tally(request, so_far)
                    if request.restart_point:
                        break
                elif isinstance(request, Throw):
                    if (roll := request.roll(state)) is not None:
                        break
                elif isinstance(request, Ask):
                    if self._study.begins_afresh(request):
                        break
                    options = request.options(state)
                    reply = choice(options[0]) if options else None
                replies.append(reply)
                request = procedure.send(reply)
        except StopIteration:
            pass
        return _Stop(roll, procedure, replies, state, so_far)

    def _tally(self, event: PlayEvent, so_far: Ending) -> Ending:
        if isinstance(event, DamageTaken):
            if event.fighter == self._scene.fighter:
                return so_far._replace(taken=so_far.taken + event.amount)
            return so_far._replace(dealt=so_far.dealt + event.amount)
        row = self._study.row(event)
        return so_far if row is None else so_far._replace(row=row)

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
