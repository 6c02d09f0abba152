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


class Trace(NamedTuple):
    """A running procedure: how to start it again, what it has asked, and what it was told."""

    attempt: Attempt
    replies: list[object]
    requests: list[Request]
    """Each followed the reply in the same place, and is answered by the next."""


# The name of release 0.1.0.
Tape = Trace


class _Recorder:
    """Stands in for a rule set, and traces each procedure that it starts."""

    def __init__(self, rules: RuleSet) -> None:
        self._rules = rules
        self.running: list[Trace] = []

    def __getattr__(self, name: str) -> object:
        found = getattr(self._rules, name)
        return partial(self._call, found) if callable(found) else found

    def _call(self, method: Callable[..., Any], *arguments: object) -> object:
        result = method(*arguments)
        if isgenerator(result):
            return self._traced(result, Trace(partial(method, *arguments), [None], []))
        return result

    def _traced(self, procedure: Any, trace: Trace) -> Procedure[None]:
        self.running.append(trace)
        try:
            while True:
                trace.requests.append(procedure.send(trace.replies[-1]))
                trace.replies.append((yield trace.requests[-1]))
        except StopIteration:
            self.running = [each for each in self.running if each is not trace]


def retrace(fight: Fight, viewer: Viewer) -> Trace:
    """Return the rule that waits at the open prompt, and the replies that lead it there."""
    recorder = _Recorder(fight.rules)
    rerun(cast(RuleSet, recorder), fight.checkpoint, fight.trail)
    trace = recorder.running[-1]
    if not viewer.barred:
        return trace
    replies: list[object] = [None]
    for request, reply in zip(trace.requests, trace.replies[1:], strict=False):
        if isinstance(reply, State):
            reply = _with_secrets_hidden(reply, fight, viewer)
        elif isinstance(request, Throw) and not (reply is None or isinstance(reply, str)):
            _require_open_dice(fight, viewer)
        replies.append(reply)
    return trace._replace(replies=replies)


def _require_open_dice(fight: Fight, viewer: Viewer) -> None:
    """Raise `Concealed` if an earlier roll would give away a hidden sheet.

    A reading that is text is logged in public. Any other may be worked out from a sheet.
    """
    for _, event in fight.trail:
        if secret := viewer.barred.intersection(getattr(event, "sheets", ())):
            raise Concealed(min(secret))


def _with_secrets_hidden(past: State, fight: Fight, viewer: Viewer) -> State:
    for hidden in viewer.barred.intersection(past.fighters):
        public, whole = fight.public.fighters[hidden], fight.state.fighters[hidden]
        fields = [f for f in public.__struct_fields__ if getattr(public, f) != getattr(whole, f)]
        past = past.having(
            replace(past.fighters[hidden], **{f: getattr(public, f) for f in fields})
        )
    return past
