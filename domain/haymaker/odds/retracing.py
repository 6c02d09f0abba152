"""Finds the way back to an open prompt, using nothing that is hidden from a viewer.

The rules are run once on the whole log, to learn which procedure is waiting and what it has been
told. A viewer's copy is told the same with the secrets taken out. If the rules looked at one on
the way, they may still hold what they saw, and so that copy stops with `Concealed`.
"""

from collections.abc import Callable
from functools import partial
from inspect import isgenerator
from typing import Any, NamedTuple, cast

from msgspec.structs import replace

from haymaker.kernel.fight import Fight
from haymaker.kernel.procedures import Procedure, Request, Throw
from haymaker.kernel.rerun import rerun
from haymaker.kernel.ruleset import RuleSet
from haymaker.kernel.state import Concealed, State
from haymaker.kernel.study import Attempt
from haymaker.kernel.views import Viewer


class Tape(NamedTuple):
    attempt: Attempt
    replies: list[object]
    requests: list[Request]
    """Each followed the reply in the same place, and is answered by the next."""


class _Recorder:
    """Stands in for a rule set, and tapes each procedure that it starts."""

    def __init__(self, rules: RuleSet) -> None:
        self._rules = rules
        self.running: list[Tape] = []

    def __getattr__(self, name: str) -> object:
        found = getattr(self._rules, name)
        return partial(self._call, found) if callable(found) else found

    def _call(self, method: Callable[..., Any], *arguments: object) -> object:
        result = method(*arguments)
        if isgenerator(result):
            return self._taped(result, Tape(partial(method, *arguments), [None], []))
        return result

    def _taped(self, procedure: Any, tape: Tape) -> Procedure[None]:
        self.running.append(tape)
        try:
            while True:
                tape.requests.append(procedure.send(tape.replies[-1]))
                tape.replies.append((yield tape.requests[-1]))
        except StopIteration:
            self.running = [each for each in self.running if each is not tape]


def retrace(fight: Fight, viewer: Viewer) -> Tape:
    """Return the rule that waits at the open prompt, and the replies that lead it there."""
    recorder = _Recorder(fight.rules)
    rerun(cast(RuleSet, recorder), fight.checkpoint, fight.trail)
    tape = recorder.running[-1]
    if not viewer.barred:
        return tape
    replies: list[object] = [None]
    for request, reply in zip(tape.requests, tape.replies[1:], strict=False):
        if isinstance(reply, State):
            reply = _veiled(reply, fight, viewer)
        elif isinstance(request, Throw) and not (reply is None or isinstance(reply, str)):
            _require_open_dice(fight, viewer)
        replies.append(reply)
    return tape._replace(replies=replies)


def _require_open_dice(fight: Fight, viewer: Viewer) -> None:
    """Raise `Concealed` if an earlier roll would give away a hidden sheet.

    A reading that is text is logged in public. Any other may be worked out from a sheet.
    """
    for _, event in fight.trail:
        if secret := viewer.barred.intersection(getattr(event, "sheets", ())):
            raise Concealed(min(secret))


def _veiled(past: State, fight: Fight, viewer: Viewer) -> State:
    for hidden in viewer.barred.intersection(past.fighters):
        public, whole = fight.public.fighters[hidden], fight.state.fighters[hidden]
        fields = [f for f in public.__struct_fields__ if getattr(public, f) != getattr(whole, f)]
        past = past.having(
            replace(past.fighters[hidden], **{f: getattr(public, f) for f in fields})
        )
    return past
