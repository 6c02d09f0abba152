"""Turns a failure into the refusal that a client is told."""

import logging

from haymaker.kernel.records import BrokenLog, Unsupported
from haymaker.kernel.refusals import Code, Refusal
from haymaker_server.stores.contract import StoreFull, StoreUnavailable, is_campaign

log = logging.getLogger("haymaker")

STATUS = {
    Code.MALFORMED: 400,
    Code.UNAUTHORIZED: 401,
    Code.FORBIDDEN: 403,
    Code.NOT_FOUND: 404,
    Code.STALE_PROMPT: 409,
    Code.NOT_NOW: 409,
    Code.PAUSED: 409,
    Code.DRAW_OPEN: 409,
    Code.READ_ONLY: 409,
    Code.DIVERGED: 409,
    Code.LIMIT_REACHED: 409,
    Code.UNSUPPORTED_VERSION: 409,
    Code.TOO_LARGE: 413,
    Code.INVALID: 422,
    Code.ILLEGAL_CHOICE: 422,
    Code.RATE_LIMITED: 429,
    Code.INTERNAL: 500,
    Code.DAMAGED: 503,
    Code.UNAVAILABLE: 503,
}


def as_refusal(error: Exception, fight: str | None = None) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if isinstance(error, StoreFull):
        message = "The server's store is full; its host must delete a fight or give it more room"
        return Refusal(Code.UNAVAILABLE, message)
    if isinstance(error, StoreUnavailable):
        return Refusal(Code.UNAVAILABLE, "The store is not answering; send the same thing again")
    noun = "campaign" if fight and is_campaign(fight) else "fight"
    if isinstance(error, Unsupported):
        message = f"This {noun} needs a newer Haymaker, or its own, and is left untouched ({error})"
        return Refusal(Code.UNSUPPORTED_VERSION, message)
    if isinstance(error, BrokenLog):
        log.error("A stored log is damaged: %s", error, extra={"fight": fight})
        return Refusal(Code.DAMAGED, f"This {noun}'s log is damaged at event {error.seq}")
    log.error("Unexpected error", exc_info=error, extra={"fight": fight})
    return Refusal(Code.INTERNAL, "The server failed at this; its log says why")
