"""Drives a procedure down every reading of every roll. Prompts on the way take their defaults.

A generator cannot be copied, so each branch starts a new one and gives it the same replies again.
Branches merge where a `self_contained` rule ends with the same result and in the same state.
"""

from collections import defaultdict
from collections.abc import Hashable
from fractions import Fraction
from typing import Any, NamedTuple

from haymaker.kernel.events import DamageTaken, PlayEvent
from haymaker.kernel.procedures import ENTER, LOOK, Ask, Leave, Throw
from haymaker.kernel.prompts import choice
from haymaker.kernel.refusals import Code, Refusal
from haymaker.kernel.rolls import Roll
from haymaker.kernel.state import State
from haymaker.kernel.study import Attempt, Study
from haymaker.odds.dice import readings_of
from haymaker.odds.merge_keys import MergeKeys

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


class _Path:
    """One way through the procedure so far."""

    __slots__ = ("known", "marks", "outside", "replies", "so_far", "state")

    def __init__(self, replies: list[object], state: State, so_far: Ending) -> None:
        self.replies = replies
        self.state = state
        self.so_far = so_far
        self.known: list[Hashable] = []
        """What the procedure has been told, less what finished self-contained rules were told."""
        self.marks: list[int] = []
        """Where in `known` each self-contained rule that is still running began."""
        self.outside = 0
        """How many of those that began before the branching did have finished."""

    def reading(self, reading: Hashable) -> "_Path":
        """Give a copy of this path that goes on with one reading of the waiting roll."""
        onward = _Path([*self.replies, reading], self.state, self.so_far)
        onward.known, onward.marks = [*self.known, reading], self.marks.copy()
        onward.outside = self.outside
        return onward

    @property
    def place(self) -> Hashable:
        """Paths with equal places stand at the same point of the procedure, holding the same."""
        return (tuple(self.known), tuple(self.marks), self.outside)

    def leave(self, result: Hashable) -> None:
        if not self.marks:
            self.outside += 1
        self.known[self.marks.pop() if self.marks else 0 :] = [result]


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
        self._keys = MergeKeys()
        self._forks: list[_Fork] = []
        self._merged: dict[Hashable, _Fork | Ending] = {}
        self._start = _Path(list(scene.replies), scene.state, Ending())
        self.first_roll = self._run(self._start, [])

    def endings(self) -> dict[Ending, Fraction]:
        root = self._explore(self._start, self.first_roll, 0)
        if isinstance(root, Ending):
            return {root: Fraction(1)}
        root.chance = Fraction(1)
        endings: dict[Ending, Fraction] = defaultdict(Fraction)
        # A fork is filed after all that it leads to, so backwards each has its whole chance.
        for fork in reversed(self._forks):
            for chance, onward in fork.branches:
                if isinstance(onward, Ending):
                    endings[onward] += fork.chance * chance
                else:
                    onward.chance += fork.chance * chance
        return endings

    def _explore(self, path: _Path, roll: Roll[Any] | None, depth: int) -> _Fork | Ending:
        if roll is None:
            return path.so_far._replace(gained=self._gained(path.state))
        if depth == _MOST_ROLLS_IN_A_ROW:
            raise _too_many()
        self._budget.spend(50)
        fork = _Fork()
        for reading, chance in self._readings(path.state, roll):
            fork.branches.append((chance, self._follow(path.reading(reading), depth + 1)))
        self._forks.append(fork)
        return fork

    def _follow(self, path: _Path, depth: int) -> _Fork | Ending:
        """Work out what comes of a path, unless it meets one that is already worked out."""
        passed: list[Hashable] = []
        roll = self._run(path, passed)
        self._budget.spend(len(path.replies) + len(path.state.fighters))
        onward = self._merged.get(passed[-1]) if passed else None
        if onward is None:
            onward = self._explore(path, roll, depth)
        self._merged.update(dict.fromkeys(passed, onward))
        return onward

    def _readings(self, state: State, roll: Roll[Any]) -> list[tuple[Hashable, Fraction]]:
        lumps: dict[Hashable, tuple[Hashable, Fraction]] = {}
        for reading, chance in readings_of(roll).items():
            lump = self._study.lump(state, roll, reading)
            lumps[lump] = (reading, chance + lumps[lump][1] if lump in lumps else chance)
        return list(lumps.values())

    def _run(self, path: _Path, passed: list[Hashable]) -> Roll[Any] | None:
        """Move a path on to its next roll, to its end, or to where it meets another.

        `passed` collects the keys of the places on the way at which paths can meet.
        """
        procedure = self._scene.attempt()
        try:
            for reply in path.replies:
                request = procedure.send(reply)
            while True:
                reply = None
                if request is LOOK:
                    reply = path.state
                    path.known.append(self._keys.of(path.state))
                elif request is ENTER:
                    path.marks.append(len(path.known))
                elif isinstance(request, Leave):
                    path.leave(request.result)
                    state = self._keys.of(path.state)
                    passed.append((path.place, state, path.so_far))
                    if passed[-1] in self._merged:
                        return None
                elif isinstance(request, self._scene.stops_at):
                    return None
                elif isinstance(request, PlayEvent):
                    path.state = request.apply(path.state)
                    path.so_far = self._tally(request, path.so_far)
                    if request.restart_point:
                        return None
                elif isinstance(request, Throw):
                    if (roll := request.roll(path.state)) is not None:
                        return roll
                    path.known.append(None)
                elif isinstance(request, Ask):
                    if self._study.begins_afresh(request):
                        return None
                    options = request.options(path.state)
                    reply = choice(options[0]) if options else None
                    path.known.append(reply)
                path.replies.append(reply)
                request = procedure.send(reply)
        except StopIteration:
            return None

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
