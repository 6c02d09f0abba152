"""Notices a silent server long before its socket is known to be dead."""

import asyncio
from collections.abc import Callable

_PULSE_SECONDS = 3
_ANSWER_SECONDS = 1
_ANSWERS = ("update", "done", "refused")


class Liveness:
    """Calls `changed` when a pulse or the answer to a command becomes overdue."""

    def __init__(self, changed: Callable[[], None]) -> None:
        self._changed = changed
        self._timers: dict[str, asyncio.TimerHandle] = {}
        self._overdue: set[str] = set()

    @property
    def responsive(self) -> bool:
        return not self._overdue

    def sent_command(self) -> None:
        if "answer" not in self._timers:
            self._expect("answer", _ANSWER_SECONDS)

    def received(self, frame_type: str) -> None:
        if frame_type in _ANSWERS:
            self._settle("answer")
        # Pulses are expected only once one has come, since an older server sends none.
        if frame_type == "pulse" or "pulse" in self._timers:
            self._settle("pulse")
            self._expect("pulse", _PULSE_SECONDS)

    def reset(self) -> None:
        for what in list(self._timers):
            self._settle(what)

    def _expect(self, what: str, seconds: float) -> None:
        self._timers[what] = asyncio.get_running_loop().call_later(seconds, self._miss, what)

    def _miss(self, what: str) -> None:
        self._overdue.add(what)
        self._changed()

    def _settle(self, what: str) -> None:
        self._overdue.discard(what)
        if timer := self._timers.pop(what, None):
            timer.cancel()
