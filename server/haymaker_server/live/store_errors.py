"""Logs each failure of the store once, with its cause, however many requests it fails."""

import logging

from haymaker_server.clock import ticks
from haymaker_server.stores.contract import StoreFull, StoreUnavailable

__all__ = ["StoreErrorLog"]

log = logging.getLogger("haymaker")

# A cause that has not been seen for this long counts as a new failure when it returns.
_FORGET_MS = 60_000


class StoreErrorLog:
    def __init__(self) -> None:
        self._last_seen: dict[str, int] = {}

    def report(self, error: StoreUnavailable) -> None:
        moment, cause = ticks(), str(error)
        recent = {text: at for text, at in self._last_seen.items() if moment - at < _FORGET_MS}
        self._last_seen = recent | {cause: moment}
        if cause in recent:
            return
        if isinstance(error, StoreFull):
            log.error("The store is full; delete a fight or give it more room (%s)", cause)
        else:
            log.warning("The store is not answering: %s", cause)
