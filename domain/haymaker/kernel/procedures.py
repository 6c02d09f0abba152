"""The words in which rules are written.

A rule is a generator. It yields an event to say "this happened", and uses `look`, `ask` and `roll`
for the rest. It keeps ids across an `ask` or a `roll`, never state: the GM may change anything
while it waits. So both are given as functions of the state, are worked out again after a ruling,
and give None if they no longer make sense.
"""

from collections.abc import Callable, Generator, Hashable, Sequence
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from msgspec import Struct

from haymaker.kernel.events import ModifiersSpent, PlayEvent
from haymaker.kernel.prompts import Choice, Option
from haymaker.kernel.rolls import Roll
from haymaker.kernel.state import FighterId, State

T = TypeVar("T")
Result = TypeVar("Result", bound=Hashable)
Arguments = ParamSpec("Arguments")


class Look:
    """A request for the state."""


class Ask(Struct, frozen=True):
    fighter: FighterId | None
    kind: str
    question: str
    options: Callable[[Any], Sequence[Option]]
    """The default comes first."""
    always: bool = False
    """Ask even if there is one option."""


class Throw(Struct, frozen=True):
    roll: Callable[[Any], Roll[Any] | None]


class Call(Struct, frozen=True):
    """A `self_contained` rule is about to run. Replying with `Returned` skips it."""

    rule: "Callable[..., Procedure[Any]]"
    args: tuple[Any, ...]
    kwargs: dict[str, Any]

    def begin(self) -> "Procedure[Any]":
        return self.rule(*self.args, **self.kwargs)


class Returned(Struct, frozen=True):
    result: Any


LOOK = Look()

Request = PlayEvent | Look | Ask | Throw | Call
Procedure = Generator[Request, Any, T]


def look() -> Procedure[State]:
    state: State = yield LOOK
    return state


def ask(
    fighter: FighterId, kind: str, question: str, options: Callable[[Any], Sequence[Option]]
) -> Procedure[Choice | None]:
    choice: Choice | None = yield Ask(fighter, kind, question, options)
    return choice


def roll(dice: Callable[[Any], Roll[T] | None]) -> Procedure[T | None]:
    reading: T | None = yield Throw(dice)
    return reading


def check(fighter: FighterId, dice: Callable[[Any], Roll[T] | None]) -> Procedure[T | None]:
    """Make a roll that counts the fighter's `granted` modifiers, and use them up."""
    reading: T | None = yield Throw(dice)
    state: State = yield LOOK
    if reading is not None and state.fighters[fighter].granted:
        yield ModifiersSpent(fighter)
    return reading


def nothing() -> Procedure[None]:
    yield from ()


def self_contained(
    rule: Callable[Arguments, Procedure[Result]],
) -> Callable[Arguments, Procedure[Result]]:
    """Declare that a rule depends only on its arguments and the state, and leaves nothing behind
    but its events and its result.

    It makes no difference to play. The odds work out such a rule once for each state that it is
    called in, and merge the ways through it that end in the same state with the same result.
    """

    @wraps(rule)
    def marked(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Procedure[Result]:
        known: Returned | None = yield Call(rule, args, kwargs)
        result: Result = known.result if known else (yield from rule(*args, **kwargs))
        return result

    return marked
