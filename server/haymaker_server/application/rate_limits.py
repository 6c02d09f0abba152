"""Limits how fast each seat sends commands."""

from weakref import WeakKeyDictionary

from haymaker.kernel.refusals import Code, Refusal
from haymaker_server.clock import ticks

_SAVED_UP_MS = 10_000


class RateLimiter:
    def __init__(self, a_second: int) -> None:
        self._a_second = a_second
        self._paid_until: WeakKeyDictionary[object, dict[str, float]] = WeakKeyDictionary()

    def charge(self, fight: object, seat: str) -> None:
        seats, moment = self._paid_until.get(fight), ticks()
        if seats is None:
            seats = self._paid_until[fight] = {}
        paid_until = max(seats.get(seat, 0), moment - _SAVED_UP_MS) + 1000 / self._a_second
        if paid_until > moment:
            message = f"A seat may send {self._a_second} commands a second; slow down"
            raise Refusal(Code.RATE_LIMITED, message)
        seats[seat] = paid_until
