"""Tracks a command until it is settled. It keeps one id, so a retry cannot repeat its effect."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import msgspec

from haymaker.kernel.refusals import Refusal, invalid
from haymaker_client.errors import Tampered
from haymaker_client.events import Event

Outcome = Sequence[Event] | Refusal

_FIRST_RETRY_SECONDS = 0.025
_SLOWEST_RETRY_SECONDS = 1.0


class PendingCommand:
    def __init__(
        self, command: Mapping[str, Any], settle: Callable[[Outcome], None], urgent: bool = False
    ) -> None:
        self.id = secrets.token_hex(12)
        self.settle = settle
        self.urgent = urgent
        """The witness's commands go ahead of the rest."""
        self.in_flight = False
        self.backing_off = False
        self._retries = 0
        try:
            frame = {"type": "command", "id": self.id, "command": command}
            self.data = msgspec.msgpack.encode(frame)
            self.command: dict[str, Any] = msgspec.msgpack.decode(self.data)["command"]
        except (TypeError, ValueError, OverflowError, RecursionError) as error:
            raise invalid("command", f"cannot be sent: {error}") from None

    def back_off(self) -> float:
        """Hold the command back, and return the seconds to wait before sending it again."""
        self.in_flight, self.backing_off = False, True
        self._retries = min(self._retries + 1, 10)
        return min(_SLOWEST_RETRY_SECONDS, _FIRST_RETRY_SECONDS * (1 << self._retries - 1))

    def check_recorded(self, event: Event) -> None:
        """Raise if the log holds another answer than the one that was sent."""
        sent = self.command
        if sent.get("type") == "answer":
            same = event.type == "option_chosen" and all(
                (event.get(name) or None) == (sent.get(name) or None)
                for name in ("prompt", "option", "hex", "faces", "keep_movement")
            )
            if not same:
                raise Tampered(event.seq, "it is not the answer that you gave")
