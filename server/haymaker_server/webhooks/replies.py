"""Describes how one attempt at a post went."""

import math
from typing import Literal, NamedTuple

_LONGEST_WAIT_SECONDS = 3600


class Reply(NamedTuple):
    outcome: Literal["delivered", "failed", "limited", "refused", "gone"]
    """A post that `failed` or was `limited` is tried again. After `gone`, no other is."""
    problem: str = ""
    """What to tell the GM. It never quotes the receiver, which may be a private service."""
    status: int | None = None
    wait: float = 0
    """The seconds for which the receiver wants no more requests."""
    everywhere: bool = False
    """The wait is for every webhook at that host."""
    silent: bool = False
    """The request ran out of time."""


def seconds(value: object) -> float:
    """Read a wait from a header or a body. One that makes no sense is no wait."""
    try:
        wait = float(value)  # type: ignore[arg-type]
    except (TypeError, ValueError, OverflowError):
        return 0
    return 0 if math.isnan(wait) else min(max(wait, 0), _LONGEST_WAIT_SECONDS)


def plain_reply(status: int, retry_after: str | None, receiver: str = "The receiver") -> Reply:
    if status < 300:
        return Reply("delivered", status=status)
    if status == 429:
        problem = f"{receiver} asked for fewer posts (429)."
        return Reply("limited", problem, status, seconds(retry_after))
    if status == 408 or status >= 500:
        return Reply("failed", f"{receiver} failed ({status}).", status, seconds(retry_after))
    if status < 400:
        problem = f"{receiver} redirected the post ({status}). Set the address that it leads to."
        return Reply("refused", problem, status)
    return Reply("refused", f"{receiver} refused the post ({status}).", status)
