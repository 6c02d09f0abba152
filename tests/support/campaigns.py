"""A campaign on a site, as its GM and players use it."""

from tests.support.server import HOST_KEY, Hosted

PARTY = {
    "ruleset": "flurry",
    "title": "The long road",
    "characters": [
        {"id": "ana", "name": "Ana", "sheet": {"bod": 5, "weapons": "Spear 1d8 reach 2"}},
        {"id": "bo", "name": "Bo", "sheet": {"health": 15}},
        {"id": "cy", "name": "Cy", "hidden": True, "sheet": {"health": 777}},
    ],
}
THUG = {"id": "thug", "name": "Thug", "side": "foes", "control": "gm"}

_GM, _OWNERS = {"gm"}, {"host", "creator"}
_MAKERS, _MEMBERS = _OWNERS | {"another creator"}, _GM | _OWNERS | {"ana", "spectator"}
_ONE = "/v1/campaigns/{id}"
CAMPAIGN_ROUTES = {
    "GET /v1/campaigns": (_MAKERS, None),
    "POST /v1/campaigns": (_MAKERS, PARTY),
    "POST /v1/campaigns/import": (_MAKERS, "file"),
    "POST /v1/fights/{id}/campaign": (_GM, {}),
    f"GET {_ONE}": (_MEMBERS, None),
    f"GET {_ONE}/events": (_MEMBERS, None),
    f"GET {_ONE}/export": (_GM, None),
    f"PATCH {_ONE}": (_GM, {"title": "Renamed"}),
    f"POST {_ONE}/roster": (_GM, [{"name": "Di"}]),
    f"POST {_ONE}/rest": (_GM, {"hours": 1}),
    f"POST {_ONE}/characters": (_GM, {"characters": [{"name": "Di"}]}),
    f"PATCH {_ONE}/characters/{{character}}": (_GM, {"damage": 1}),
    f"DELETE {_ONE}/characters/{{character}}": (_GM, None),
    f"POST {_ONE}/fights": (_GM, {"fighters": [THUG]}),
    f"POST {_ONE}/fights/{{fight}}/party": (_GM, {"party": ["cy"]}),
    f"GET {_ONE}/links": (_GM | _OWNERS, None),
    f"POST {_ONE}/links/{{seat}}": (_GM | _OWNERS, None),
    f"DELETE {_ONE}/links/{{seat}}": (_GM | _OWNERS, None),
    f"PUT {_ONE}/webhook": (_GM, "webhook"),
    f"DELETE {_ONE}/webhook": (_GM, None),
    f"POST {_ONE}/next": (_GM, None),
    f"DELETE {_ONE}": (_OWNERS, None),
}
"""Who may use each route, and what to send it."""


async def found(site, token=HOST_KEY, **changes):
    response = await site.request("POST", "/v1/campaigns", token, json=PARTY | changes)
    assert response.status_code == 201, response.text
    return HostedCampaign(site, response.json())


class HostedCampaign:
    def __init__(self, site, created):
        self.site, self.created, self.id = site, created, created["id"]
        self.tokens = {**created["tokens"], **created["tokens"]["seats"]}
        del self.tokens["seats"]

    def on(self, other_site):
        return HostedCampaign(other_site, self.created)

    def link(self, seat):
        return f"{self.site.url}/campaigns/{self.id}#{self.tokens[seat]}"

    async def request(self, method, path="", seat="gm", **more):
        """`seat` may also be a bare token, or None."""
        token = self.tokens.get(seat, seat)
        return await self.site.request(method, f"/v1/campaigns/{self.id}{path}", token, **more)

    async def do(self, method, path="", seat="gm", **body):
        response = await self.request(method, path, seat, json=body or None)
        assert response.is_success, response.text
        return response.json() if response.content else None

    async def read(self, seat="gm"):
        return await self.do("GET", "", seat)

    async def health(self):
        return {key: each["health"] for key, each in (await self.read())["characters"].items()}

    async def history(self, seat="gm"):
        return (await self.do("GET", "/events", seat))["events"]

    def fight(self, fight):
        """One of its fights, opened by the campaign's own tokens."""
        return Hosted(self.site, {"id": fight, "tokens": self.tokens | {"seats": {}}})

    async def start(self, *party, **more):
        body = {"fighters": [THUG], **({"party": party} if party else {}), **more}
        made = await self.do("POST", "/fights", **body)
        fight = self.fight(made["id"])
        fight.own = Hosted(self.site, made)
        return fight

    async def fought(self, **damage):
        """Play a fight in which these characters take so much damage."""
        fight = await self.start(*damage)
        for fighter, amount in damage.items():
            await fight.do("gm", "damage", fighter=fighter, amount=amount)
        await fight.do("gm", "end", winner="party")
        return fight
