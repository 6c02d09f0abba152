"""Calls a server's HTTP API."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus
from typing import TYPE_CHECKING, Any, Self

from haymaker.kernel.refusals import Code, Refusal, invalid
from haymaker.kernel.table import GM, INVITE, SPECTATOR
from haymaker_client.errors import Unreachable, read_refusal, reason_for
from haymaker_client.links import Link, fight_path, is_local, server_url

if TYPE_CHECKING:
    from ssl import SSLContext

    # Imported where it is used: it is slow to load, and playing a seat needs only a socket.
    import httpx

_CONNECT_SECONDS = 10


def tls_for(url: str) -> "SSLContext | None":
    """Load the certificates only for https, since that costs more than a plain request does."""
    if not url.startswith("https:"):
        return None
    import httpx

    return httpx.create_ssl_context()


@dataclass(frozen=True)
class Created:
    id: str
    links: Mapping[str, Link]
    """The links by seat, with `gm`, `spectator` and any `invite`, at the address that you used."""
    warnings: tuple[str, ...]
    reply: Mapping[str, Any]
    """The server's own reply, whose `links` start with its public address."""


class Server:
    """Sends requests with a host key, a creator key or a seat's token. It needs no closing."""

    def __init__(self, url: str, token: str | None = None, *, timeout: float = 90) -> None:
        self.url = server_url(url)
        self._token = token and token.strip()
        self._timeout = timeout
        if self._token and not self._token.isprintable():
            raise invalid("token", "has characters that no key or token has")

    @classmethod
    def of(cls, link: Link | str) -> Self:
        """Make a client for the link's server, with the link's token."""
        link = Link.parse(link)
        return cls(link.server, link.token)

    async def request(self, method: str, path: str, **more: Any) -> "httpx.Response":
        """Return a successful response, or raise a `Refusal`. Keywords are passed to httpx."""
        import httpx

        headers = httpx.Headers(more.pop("headers", None), encoding="utf-8")
        if self._token:
            headers["Authorization"] = f"Bearer {self._token}"
        timeout = httpx.Timeout(self._timeout, connect=min(self._timeout, _CONNECT_SECONDS))
        try:
            async with httpx.AsyncClient(
                timeout=timeout, trust_env=not is_local(self.url), verify=tls_for(self.url) or False
            ) as http:
                response = await http.request(method, self.url + path, headers=headers, **more)
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise Unreachable(self.url, reason_for(error)) from None
        if not response.is_success:
            raise self._refusal(response)
        return response

    async def json(self, method: str, path: str, **more: Any) -> Any:
        """Send a request, and decode its JSON response."""
        response = await self.request(method, path, **more)
        try:
            return response.json()
        except ValueError:
            raise Unreachable(self.url, "what answered there does not speak JSON") from None

    async def create(self, encounter: Mapping[str, Any]) -> Created:
        """Create a fight from the body of `POST /v1/fights`. It needs a host or creator key."""
        reply = await self.json("POST", "/v1/fights", json=encounter)
        try:
            fight, tokens = reply["id"], reply["tokens"]
            others = {seat: tokens[seat] for seat in (GM, SPECTATOR, INVITE) if seat in tokens}
            seats = tokens["seats"] | others
        except (LookupError, TypeError):
            raise Unreachable(self.url, "what answered there made no fight") from None
        links = {seat: Link(self.url, fight, token) for seat, token in seats.items()}
        return Created(fight, links, tuple(reply.get("warnings", ())), reply)

    async def export(self, fight: str) -> bytes:
        """Download the signed `.fight` file, which holds what this token may see."""
        return (await self.request("GET", f"{fight_path(fight)}/export")).content

    async def reach(self, fight: str, fighter: str) -> Any:
        """Ask what each of a fighter's weapons can hit from where they stand, and if not, why."""
        return await self.json("GET", f"{fight_path(fight)}/reach", params={"fighter": fighter})

    async def place(self, fight: str, where: Sequence[int], fighter: str | None = None) -> Any:
        """Ask for a hex in words, as it would be for this fighter to stand there."""
        query = {"q": where[0], "r": where[1], **({"fighter": fighter} if fighter else {})}
        return await self.json("GET", f"{fight_path(fight)}/place", params=query)

    async def recap(self, fight: str, after: int = 0) -> Any:
        """Ask what has happened past event `after` and this seat's last answer, as `lines`."""
        return await self.json("GET", f"{fight_path(fight)}/recap", params={"after": after})

    async def webhook(self, fight: str) -> Any:
        """Ask, as the GM, for the webhook's `state` and `last_error`."""
        return await self.json("GET", f"{fight_path(fight)}/webhook")

    async def set_webhook(self, fight: str, url: str, **more: Any) -> None:
        """Set the webhook. More is `format` and `mentions`."""
        await self.request("PUT", f"{fight_path(fight)}/webhook", json={"url": url, **more})

    async def test_webhook(self, fight: str) -> Any:
        """Send a test post, and return the webhook's status afterwards."""
        return await self.json("POST", f"{fight_path(fight)}/webhook/test")

    async def remove_webhook(self, fight: str) -> None:
        await self.request("DELETE", f"{fight_path(fight)}/webhook")

    async def join(self, fight: str, name: str, **more: Any) -> Link:
        """With a lobby's invite token, take a seat. Takes `side`, `sheet` and `hidden`."""
        seat = await self.json("POST", f"{fight_path(fight)}/join", json={"name": name, **more})
        return Link(self.url, fight, seat["token"])

    def _refusal(self, response: "httpx.Response") -> Refusal:
        with suppress(ValueError):
            if isinstance(body := response.json(), dict) and body.get("type") == "refused":
                return read_refusal(body)
        said = f"it answered {response.status_code} {response.reason_phrase}"
        if response.status_code == HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
            return Refusal(Code.TOO_LARGE, f"that is too large for {self.url}: {said}")
        if response.has_redirect_location:
            said += f", and points to {response.headers['location']}"
        return Unreachable(self.url, said)
