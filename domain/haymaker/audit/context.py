"""Defines what a checker is, and the context in which it is given each event."""

from typing import NamedTuple, Protocol

from haymaker.audit.report import Check
from haymaker.kernel import events
from haymaker.kernel.codec import Logged
from haymaker.kernel.fight import Fight, OpenPrompt
from haymaker.kernel.records import BrokenLog
from haymaker.kernel.state import State
from haymaker.kernel.table import Table


class EventContext(NamedTuple):
    seq: int
    event: events.Event
    logged: Logged
    actor: str
    """The seat that sent the command which wrote the event."""
    table: Table
    """This and the next three are as they stood before the event."""
    state: State
    prompt: OpenPrompt | None
    deadline: int | None
    after: Fight
    """The fight after the event. The next event changes this same object."""

    @property
    def withheld(self) -> bool:
        return is_withheld(self.logged)

    @property
    def begins_command(self) -> bool:
        return self.event.command is not None

    def require(self, holds: object, problem: str) -> None:
        if not holds:
            raise BrokenLog(self.seq, problem)


class Checker(Protocol):
    """Raises `BrokenLog` at the first fault that it finds, and is shown nothing after that."""

    def see(self, now: EventContext) -> None: ...

    def conclude(self, last: EventContext, whole: bool) -> Check:
        """Give the verdict. Unless the log is `whole`, it may end in the middle of a command."""


def is_withheld(logged: Logged) -> bool:
    return logged.public.seal is not None and logged.record.sealed is None


def is_answer(event: events.Event) -> bool:
    return isinstance(event, events.OptionChosen) and event.how != "only_option"


def is_input(event: events.Event) -> bool:
    """Say whether an event is somebody's decision, rather than what the rules made of one."""
    return isinstance(event, events.Ruling) or is_answer(event)
