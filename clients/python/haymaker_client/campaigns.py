"""Reads and runs a campaign."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, Self
from urllib.parse import quote, unquote

from haymaker.kernel.refusals import Code, Refusal, invalid
from haymaker_client.errors import Unreachable
from haymaker_client.links import Link, server_url, split_link
from haymaker_client.server import Server

_CAMPAIGN_PATH = re.compile(r"(.*)/campaigns/([^/]+)/?")

Json = dict[str, Any]


def is_campaign_link(text: str) -> bool:
    return _CAMPAIGN_PATH.fullmatch(split_link(text)[0]) is not None


class Campaign:
    """Reads and runs one campaign, as one token may. It holds no connection, and needs no closing.

    Whatever takes a `key` acts once, however often it is sent with that key and the same token.
    """

    def __init__(self, link: str) -> None:
        address, token = split_link(link)
        found = _CAMPAIGN_PATH.fullmatch(address)
        if found is None:
            raise invalid("link", "should look like http://host:8420/campaigns/ID#TOKEN")
        self.server, self.id = server_url(found[1], "link"), unquote(found[2])
        self.links: dict[str, str] = {}
        """By seat, the links that this object has been given. The server shows each only once."""
        self._token = token
        self._http = Server(self.server, token)

    @classmethod
    async def create(
        cls, server: Server, campaign: Mapping[str, Any], key: str | None = None
    ) -> Self:
        """Make a campaign, and return it as its GM. The server needs a host or creator key."""
        reply = await server.json("POST", "/v1/campaigns", json=campaign, headers=_once(key))
        return cls._made(server.url, reply)

    @classmethod
    async def import_file(cls, server: Server, data: bytes) -> Self:
        """Make a new campaign from what `export` gave, and return it as its GM."""
        return cls._made(
            server.url, await server.json("POST", "/v1/campaigns/import", content=data)
        )

    @classmethod
    async def from_fight(cls, gm: Link | str, **plan: Any) -> Self:
        """Make a finished fight's party into a campaign. Takes `title` and `party`."""
        link = Link.parse(gm)
        reply = await Server.of(link).json("POST", f"{link.path}/campaign", json=plan)
        return cls._made(link.server, reply, link.token)

    @classmethod
    def _made(cls, server: str, reply: Any, token: str | None = None) -> Self:
        try:
            campaign = cls(f"{server}/campaigns/{reply['id']}#{token or reply['tokens']['gm']}")
        except (LookupError, TypeError):
            raise Unreachable(server, "what answered there made no campaign") from None
        campaign._note_links(reply)
        return campaign

    @property
    def link(self) -> str:
        return f"{self.server}/campaigns/{quote(self.id, safe='')}#{self._token or ''}"

    @property
    def path(self) -> str:
        """Return the campaign's path in the HTTP API."""
        return f"/v1/campaigns/{quote(self.id, safe='')}"

    def fight(self, fight: str) -> Link:
        """Return the link to one of its fights, in this token's seat."""
        return Link(self.server, fight, self._token)

    async def read(self) -> Json:
        """Return its `characters` by id, and its `fights`."""
        return await self._json("GET")

    async def history(self, after: int = 0) -> list[Json]:
        told: list[Json] = (await self._json("GET", "/events", params={"after": after}))["events"]
        return told

    async def current_fight(self) -> Link:
        """Return the link to this seat's fight in progress, or else to the latest of anyone's."""
        seen = await self.read()
        going = [f for f in reversed(seen["fights"]) if f["status"] in ("lobby", "live")]
        if not going and seen["next"]:
            return await self._made(self.server, {"id": seen["next"]}, self._token).current_fight()
        if not going:
            raise Refusal(Code.NOT_NOW, "No fight is under way in this campaign")
        seat = seen["seat"]
        own = {k for k, each in seen["characters"].items() if each["control"].get("seat") == seat}
        awaited = [f for f in going if (f["awaiting"] or {}).get("seat") == seat]
        return self.fight([*awaited, *(f for f in going if own & {*f["party"]}), *going][0]["id"])

    async def start_fight(self, fight: Mapping[str, Any], key: str | None = None) -> Json:
        """Start a fight from `party`, `fighters` and so on. Pass the reply's `id` to `fight`."""
        return await self._json("POST", "/fights", json=fight, headers=_once(key))

    async def send_in(self, fight: str, party: Sequence[str], **more: Any) -> Json:
        """Send characters into a fight that is under way. More is `places` and `sides`."""
        path = f"/fights/{quote(fight, safe='')}/party"
        return await self._change("POST", path, {"party": party, **more})

    async def rest(
        self, hours: float, characters: Sequence[str] | None = None, key: str | None = None
    ) -> Json:
        return await self._change("POST", "/rest", {"hours": hours, "characters": characters}, key)

    async def add(self, characters: Sequence[Mapping[str, Any]], key: str | None = None) -> Json:
        return await self._change("POST", "/characters", {"characters": characters}, key)

    async def edit(self, character: str, **changes: Any) -> Json:
        """Change a character's `sheet`, `wounds` and so on, or with `retired` retire them."""
        return await self._change("PATCH", f"/characters/{quote(character, safe='')}", changes)

    async def issue_link(self, seat: str) -> str:
        """Replace a seat's link. If it was this object's own, it goes on with the new one."""
        issued = await self._json("POST", f"/links/{quote(seat, safe='')}")
        if seat == "gm" and not await self._still_works():
            self._token, self._http = issued["token"], Server(self.server, issued["token"])
        link: str = issued["link"]
        self.links[seat] = link
        return link

    async def revoke_link(self, seat: str) -> None:
        await self._http.request("DELETE", f"{self.path}/links/{quote(seat, safe='')}")
        self.links.pop(seat, None)

    async def carry_on(self) -> Self:
        """Return a new campaign with the same characters and tokens, and an empty history."""
        return self._made(self.server, await self._json("POST", "/next"), self._token)

    async def export(self, fights: bool = True) -> bytes:
        """Download the `.campaign` file. Only the GM may."""
        query = {"fights": fights}
        return (await self._http.request("GET", f"{self.path}/export", params=query)).content

    async def delete(self, fights: bool = False) -> None:
        """Delete it, and perhaps its fights. The token must be the host key, or its creator's."""
        await self._http.request("DELETE", self.path, params={"fights": fights})

    async def _still_works(self) -> bool:
        try:
            await self._json("GET", "/links")
        except Refusal as refusal:
            return refusal.code != Code.UNAUTHORIZED
        return True

    async def _json(self, method: str, path: str = "", **more: Any) -> Json:
        reply: Json = await self._http.json(method, self.path + path, **more)
        return reply

    async def _change(self, method: str, path: str, body: Json, key: str | None = None) -> Json:
        reply = await self._json(method, path, json=body, headers=_once(key))
        self._note_links(reply)
        return reply

    def _note_links(self, reply: Json) -> None:
        others = dict(reply.get("links", {}))
        self.links |= others.pop("seats", {}) | others


def _once(key: str | None) -> dict[str, str]:
    return {"Idempotency-Key": key} if key else {}
