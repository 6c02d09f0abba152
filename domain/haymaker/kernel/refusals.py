"""Why something was not done. A code is stable; a message says what to do about it."""

from enum import StrEnum


class Code(StrEnum):
    MALFORMED = "malformed"
    INVALID = "invalid"
    TOO_LARGE = "too_large"
    UNAUTHORIZED = "unauthorized"
    FORBIDDEN = "forbidden"
    NOT_FOUND = "not_found"
    STALE_PROMPT = "stale_prompt"
    ILLEGAL_CHOICE = "illegal_choice"
    NOT_NOW = "not_now"
    PAUSED = "paused"
    DRAW_OPEN = "draw_open"
    READ_ONLY = "read_only"
    DIVERGED = "diverged"
    LIMIT_REACHED = "limit_reached"
    RATE_LIMITED = "rate_limited"
    UNSUPPORTED_VERSION = "unsupported_version"
    DAMAGED = "damaged"
    UNAVAILABLE = "unavailable"
    INTERNAL = "internal"


RETRYABLE = frozenset({Code.DRAW_OPEN, Code.RATE_LIMITED, Code.UNAVAILABLE})


class Refusal(Exception):
    def __init__(self, code: Code, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.field = field

    def __reduce__(self) -> tuple[type, tuple[Code, str, str | None]]:
        return type(self), (self.code, self.message, self.field)


def invalid(field: str, problem: str) -> Refusal:
    return Refusal(Code.INVALID, f"{field}: {problem}", field)
