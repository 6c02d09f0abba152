"""Keeps how a fight's posts have gone among its secrets, where any node can read it."""

from collections.abc import Mapping
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from haymaker_server.clock import now
from haymaker_server.webhooks.hooks import Format, Hook
from haymaker_server.webhooks.replies import Reply

PROGRESS = "webhook_progress"

_FRESH_MS = 300_000

WebhookState = Literal["off", "untried", "working", "failing", "stopped"]


class WebhookError(Struct, frozen=True):
    at: int
    message: str
    status: int | None
    """The receiver's HTTP status, if it answered."""


class WebhookStatus(Struct, frozen=True):
    """How a fight's webhook is doing. Its address is a password, and is never given out."""

    state: WebhookState
    allowed_hosts: list[str]
    host: str | None = None
    format: Format | None = None
    mentions: dict[str, str] = {}
    link: str | None = None
    """The link that posts carry."""
    last_post: int | None = None
    last_error: WebhookError | None = None
    """It stays after later posts have got through."""


class Progress(Struct, frozen=True):
    hook: int
    """The `set_at` of the hook that this is about."""
    state: WebhookState = "untried"
    told: int | None = None
    """The event of the last hand-over that was delivered."""
    last_post: int | None = None
    last_error: WebhookError | None = None

    def after(self, reply: Reply, told: int | None = None) -> "Progress":
        if reply.outcome == "delivered":
            latest = max(told or 0, self.told or 0) or None
            return replace(self, state="working", last_post=now(), told=latest)
        stopped = reply.outcome == "gone" or self.state == "stopped"
        error = WebhookError(now(), reply.problem, reply.status)
        return replace(self, state="stopped" if stopped else "failing", last_error=error)

    def already_says(self, reply: Reply) -> bool:
        """Return whether this failure was noted so lately that it is not worth a write."""
        error = self.last_error
        same = self.state == "failing" and error is not None and error.message == reply.problem
        return same and error is not None and 0 <= now() - error.at < _FRESH_MS


def progress_of(hook: Hook, secrets: Mapping[str, bytes]) -> Progress:
    packed = secrets.get(PROGRESS)
    found = None if packed is None else msgspec.msgpack.decode(packed, type=Progress)
    return found if found is not None and found.hook == hook.set_at else Progress(hook.set_at)
