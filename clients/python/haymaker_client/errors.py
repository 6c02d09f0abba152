"""Defines the client's errors, and reads the server's refusals."""

from collections.abc import Mapping
from typing import Any

from haymaker.kernel.refusals import Code, Refusal


class Unreachable(Refusal):
    """No Haymaker server answered. A request that was sent may still have taken effect."""

    def __init__(self, url: str, reason: str) -> None:
        moved = " (if its address has changed, a link works with the new address in its place)"
        super().__init__(
            Code.UNAVAILABLE, f"cannot reach a Haymaker server at {url}: {reason}{moved}"
        )


class Diverged(Refusal):
    """The server no longer holds the history that it showed: it was restored, or it is lying."""

    def __init__(self, seq: int, proved: bool = False) -> None:
        found = (
            f"event {seq} is proved to differ from what you were shown"
            if proved
            else f"it no longer holds event {seq} as you were shown it"
        )
        super().__init__(
            Code.DIVERGED,
            f"the server's log has diverged: {found}. This client cannot tell a restored backup "
            "from a rewritten fight, so ask the host, and keep your receipt",
        )
        self.seq = seq
        self.proved = proved
        """Whether the log holds another event there, rather than perhaps just ending sooner."""


class Tampered(Exception):
    """What the server sent fails a check. It is not a `Refusal`, so that no retry hides it."""

    def __init__(self, seq: int, problem: str, proved: bool = True) -> None:
        verdict = (
            "the server cannot be trusted" if proved else "cannot tell if the server is honest"
        )
        super().__init__(f"{verdict}, at event {seq}: {problem}")
        self.seq = seq
        self.problem = problem
        self.proved = proved
        """False for a frame that this client cannot read, which a newer server could send."""


def read_refusal(frame: Mapping[str, Any]) -> Refusal:
    message, field = str(frame.get("message")), frame.get("field")
    try:
        return Refusal(Code(frame.get("code", "")), message, field)
    except ValueError:
        code = Code.UNAVAILABLE if frame.get("retry") else Code.INTERNAL
        return Refusal(code, f"{message} ({frame.get('code')})", field)


def reason_for(error: BaseException) -> str:
    """Describe an error by its innermost cause, such as "connection refused", which says most."""
    while cause := error.__cause__ or error.__context__:
        if isinstance(error, TimeoutError) or not str(cause):
            break
        error = cause
    if isinstance(error, ConnectionRefusedError):
        return "connection refused; is `haymaker serve` running there?"
    if isinstance(error, TimeoutError) or "Timeout" in type(error).__name__:
        return "it did not answer in time"
    return str(error) or type(error).__name__
