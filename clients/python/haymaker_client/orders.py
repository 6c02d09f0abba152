"""Commands on their way. Each keeps one id until it is settled, so it takes effect once."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import msgspec

from haymaker.kernel.refusals import Refusal, invalid
from haymaker_client.errors import Tampered
from haymaker_client.news import Event

Outcome = Sequence[Event] | Refusal

_FIRST_RETRY_SECONDS = 0.025
_SLOWEST_RETRY_SECONDS = 1.0


class Order:
    def __init__(
        self, command: Mapping[str, Any], settle: Callable[[Outcome], None], urgent: bool = False
    ) -> None:
        self.id = secrets.token_hex(12)
        self.settle = settle
        self.urgent = urgent
        """The witness's commands go ahead of the rest."""
        self.in_flight = False
        self.resting = False
        self._rests = 0
        try:
            frame = {"type": "command", "id": self.id, "command": command}
            self.data = msgspec.msgpack.encode(frame)
            self.command: dict[str, Any] = msgspec.msgpack.decode(self.data)["command"]
        except (TypeError, ValueError, OverflowError, RecursionError) as error:
            raise invalid("command", f"cannot be sent: {error}") from None

    def rest(self) -> float:
        """How long to wait before sending it again."""
        self.in_flight, self.resting = False, True
        self._rests = min(self._rests + 1, 10)
        return min(_SLOWEST_RETRY_SECONDS, _FIRST_RETRY_SECONDS * (1 << self._rests - 1))

    def check_recorded(self, event: Event) -> None:
        """A host that could alter an answer would choose what the dice are rolled for."""
        sent = self.command
        if sent.get("type") == "answer":
            same = event.type == "option_chosen" and all(
                (event.get(name) or None) == (sent.get(name) or None)
                for name in ("prompt", "option", "hex", "faces", "keep_movement")
            )
            if not same:
                raise Tampered(event.seq, "it is not the answer that you gave")
