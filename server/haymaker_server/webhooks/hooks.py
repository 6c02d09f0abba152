"""Defines a webhook as it is kept among a fight's secrets, and checks where one may lead."""

from collections.abc import Collection, Mapping
from typing import Literal

import httpx
import msgspec
from msgspec import Struct

from haymaker.kernel.refusals import invalid
from haymaker.referee.encounters import Webhook
from haymaker_server.auth import tokens
from haymaker_server.clock import now
from haymaker_server.webhooks import discord_api

Format = Literal["json", "discord"]


class Hook(Struct, frozen=True):
    url: str
    format: Format
    mentions: dict[str, str]
    base: str | None = None
    """The address at which the GM reached this server, for the link in a post."""
    set_at: int = 0

    @property
    def is_discord(self) -> bool:
        return self.format == "discord" or discord_api.is_discords(httpx.URL(self.url))

    def destination(self, allowed: Collection[str]) -> httpx.URL | None:
        """Return where to post, or None if the host of this server does not allow that."""
        url = httpx.URL(self.url)
        choices = discord_api.addresses(url) if self.is_discord else [url]
        return next((each for each in choices if _is_allowed(each, allowed)), None)


def webhook_among(secrets: Mapping[str, bytes]) -> Hook | None:
    packed = secrets.get(tokens.WEBHOOK)
    return None if packed is None else msgspec.msgpack.decode(packed, type=Hook)


def checked_hook(given: Webhook, field: str, allowed: Collection[str], base: str | None) -> Hook:
    """Return the hook to keep, or refuse one that leads where this server may not post."""
    # Discord users put angle brackets round an address to keep it from being previewed.
    address = given.url.strip().removeprefix("<").removesuffix(">")
    try:
        guessed = "format" not in given.model_fields_set
        kind = "discord" if guessed and discord_api.is_hook(httpx.URL(address)) else given.format
        hook = Hook(address, kind, dict(given.mentions), base, now())
        if hook.destination(allowed) is not None:
            return hook
    except (httpx.InvalidURL, ValueError):
        pass
    problem = "should be an http or https URL on a host that --webhook-hosts allows"
    raise invalid(field, f"{problem} (now: {', '.join(allowed) or 'none'})")


def address_problem(hook: Hook) -> str | None:
    """Say what is wrong with an address at Discord that is no webhook, such as a channel's."""
    url = httpx.URL(hook.url)
    if discord_api.is_discords(url) and not discord_api.is_hook(url):
        return (
            "that is not a webhook's address; in Discord, open the channel's settings, then "
            "Integrations, then Webhooks, and press Copy Webhook URL"
        )
    return None


def _is_allowed(url: httpx.URL, allowed: Collection[str]) -> bool:
    host = f"[{url.host}]" if ":" in url.host else url.host
    port = url.port or {"http": 80, "https": 443}.get(url.scheme)
    names = {host, f"{host}:{port}"}
    return url.scheme in ("http", "https") and any(each.lower() in names for each in allowed)
