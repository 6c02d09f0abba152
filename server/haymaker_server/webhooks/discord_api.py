"""Follows Discord's HTTP API: a webhook's address, the user agent, and what each reply means."""

import re
from collections.abc import Mapping
from functools import cache
from importlib.metadata import version

import httpx
import msgspec

from haymaker_server.webhooks.replies import Reply, plain_reply, seconds

REQUESTS_A_SECOND = 40
"""Discord allows 50 from one address."""
INVALID_STATUSES = (401, 403, 404, 429)
"""Discord bans an address that draws 10,000 of these in ten minutes."""

_HOME = "discord.com"
_HOSTS = re.compile(r"((www|ptb|canary)\.)?discord(app)?\.com")
_PATH = re.compile(r"/api(?:/v\d+)?/webhooks/(\d+/[\w.-]+)(?:/slack|/github)?/?", re.ASCII)
_NEW_ONE = "Make a new webhook in the channel's settings, and set it here."
_GONE = {
    401: f"Discord does not accept this webhook's address (401). {_NEW_ONE}",
    403: "Discord does not let this webhook post there (403). Mend that, then send a test post.",
    404: f"Discord has no such webhook (404). {_NEW_ONE}",
}
_BY_CODE = {
    10003: "Discord has no such channel or thread. Check the thread_id in the address.",
    160005: "The thread is locked. Unlock it, then send a test post.",
    220001: "The channel is a forum. Add ?thread_id= and a thread's id to the address.",
}


def is_discords(url: httpx.URL) -> bool:
    return _HOSTS.fullmatch(url.host) is not None


def is_hook(url: httpx.URL) -> bool:
    """Return whether the path is a Discord webhook's. The host may be a proxy for Discord."""
    return _PATH.fullmatch(url.path) is not None


def addresses(url: httpx.URL) -> list[httpx.URL]:
    """Return the addresses to post to, best first. The query, with any `thread_id`, is kept."""
    if found := _PATH.fullmatch(url.path):
        # With no version, waits are in milliseconds. Without `wait`, a lost post looks delivered.
        url = url.copy_with(path=f"/api/v10/webhooks/{found[1]}").copy_set_param("wait", "true")
    if not is_discords(url) or url.scheme not in ("http", "https"):
        return [url]
    url = url.copy_with(scheme="https")
    return [url.copy_with(host=_HOME), url]


def user_agent(base: str | None) -> str:
    return f"DiscordBot ({base or 'http://localhost'}, {_version()}) Haymaker"


@cache
def _version() -> str:
    return version("haymaker")


def read_reply(status: int, headers: Mapping[str, str], body: bytes) -> Reply:
    reply, said = plain_reply(status, headers.get("retry-after"), "Discord"), _fields(body)
    if status == 429:
        # The header is rounded up to whole seconds, and the body is exact.
        everywhere = said.get("global") is True or "x-ratelimit-global" in headers
        wait = seconds(said.get("retry_after")) or reply.wait
        return reply._replace(wait=wait, everywhere=everywhere)
    if headers.get("x-ratelimit-remaining") == "0":
        reply = reply._replace(
            wait=max(reply.wait, seconds(headers.get("x-ratelimit-reset-after")))
        )
    if status in _GONE:
        reply = reply._replace(outcome="gone", problem=_GONE[status])
    code = said.get("code")
    if isinstance(code, int) and code in _BY_CODE:
        reply = reply._replace(problem=_BY_CODE[code])
    return reply


def _fields(body: bytes) -> dict[str, object]:
    try:
        return msgspec.json.decode(body, type=dict[str, object])
    except (msgspec.MsgspecError, ValueError, RecursionError):
        return {}
