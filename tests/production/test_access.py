"""Every route and every command, against every role. A new one needs a row here."""

from contextlib import AsyncExitStack
from typing import NamedTuple

import pytest

from haymaker.kernel.dice import commitment
from haymaker.referee.commands import COMMANDS
from haymaker_server.api.app import make_api
from tests.support.campaigns import CAMPAIGN_ROUTES
from tests.support.server import DUEL, HOST_KEY, Hosted, answer, frame

METRICS_KEY = "the-metrics-key"

GM, ANA, INVITE, HOST = {"gm"}, {"ana"}, {"invite"}, {"host"}
SEATS = GM | ANA | {"bo"}
OWNERS = HOST | {"creator"}
MAKERS = OWNERS | {"another creator"}
READERS = SEATS | INVITE | OWNERS | {"spectator"}
EVERYONE = READERS | MAKERS | {
    "nobody", "a made-up token", "a revoked token", "a revoked creator", "another fight's gm",
    "another fight's ana", "metrics",
}  # fmt: skip

FIGHT = "/v1/fights/{id}"


class Route(NamedTuple):
    allowed: set
    body: object = None
    lobby: bool = False
    query: dict | None = None
    hooked: bool = False
    """The fight has a webhook."""


ROUTES = {
    "GET /": Route(EVERYONE),
    "GET /fights/{id}": Route(EVERYONE),
    "GET /campaigns/{id}": Route(EVERYONE),
    "GET /assets/{name}": Route(EVERYONE),
    "GET /haymaker-verify.html": Route(EVERYONE),
    "GET /healthz": Route(EVERYONE),
    "GET /readyz": Route(EVERYONE),
    "GET /openapi.json": Route(EVERYONE),
    "GET /docs": Route(EVERYONE),
    "GET /v1/rulesets": Route(EVERYONE),
    "GET /v1/rulesets/{ruleset}/versions/{version}": Route(EVERYONE),
    "GET /v1/schema": Route(EVERYONE),
    "GET /v1/encounters": Route(EVERYONE),
    "GET /metrics": Route(HOST | {"metrics"}),
    "GET /v1/keys": Route(HOST),
    "POST /v1/keys": Route(HOST, {"name": "A guest"}),
    "DELETE /v1/keys/{key_id}": Route(HOST),
    "GET /v1/fights": Route(MAKERS),
    "POST /v1/fights": Route(MAKERS, DUEL),
    "POST /v1/fights/import": Route(MAKERS, lambda scene: scene.file),
    "POST /v1/encounters/read": Route(MAKERS, DUEL),
    f"GET {FIGHT}": Route(READERS),
    f"GET {FIGHT}/audit": Route(READERS),
    f"GET {FIGHT}/events": Route(READERS),
    f"GET {FIGHT}/export": Route(READERS),
    f"GET {FIGHT}/luck": Route(READERS),
    f"GET {FIGHT}/odds": Route(READERS),
    f"GET {FIGHT}/place": Route(READERS, query={"q": 0, "r": 0}),
    f"GET {FIGHT}/reach": Route(READERS, query={"fighter": "ana"}),
    f"GET {FIGHT}/recap": Route(READERS),
    f"GET {FIGHT}/rolls/{{seq}}": Route(READERS),
    f"GET {FIGHT}/summary": Route(READERS),
    f"GET {FIGHT}/timeline": Route(READERS),
    f"POST {FIGHT}/commands": Route(SEATS, frame({"type": "chat", "text": "Hello"})),
    f"POST {FIGHT}/join": Route(INVITE, {"name": "Cy"}, lobby=True),
    f"GET {FIGHT}/links": Route(GM | OWNERS),
    f"POST {FIGHT}/links/{{seat}}": Route(GM | OWNERS),
    f"DELETE {FIGHT}/links/{{seat}}": Route(GM | OWNERS),
    f"GET {FIGHT}/warnings": Route(GM),
    f"POST {FIGHT}/fork": Route(GM, lambda scene: {"prompt": scene.prompt["id"]}),
    f"POST {FIGHT}/next": Route(GM, {}),
    f"GET {FIGHT}/webhook": Route(GM),
    f"POST {FIGHT}/webhook/test": Route(GM, hooked=True),
    f"PUT {FIGHT}/webhook": Route(GM, lambda scene: {"url": f"{scene.fight.site.url}/none"}),
    f"DELETE {FIGHT}/webhook": Route(GM),
    f"DELETE {FIGHT}": Route(OWNERS),
}


class Order(NamedTuple):
    allowed: set
    fields: object = {}
    after: tuple = ()
    """What the GM has done first."""
    lobby: bool = False
    witness: bool = False
    """Ana has enlisted."""


SECRET = bytes(32)
FOR_ANA = {"fighter": "ana"}
DAMAGE = {"type": "damage", "amount": 1, **FOR_ANA}
DARK = {"type": "apply_effect", "name": "Dark"}
A_DOOR = {"type": "edit_options", "options": {"terrain": [{"kind": "door", "hexes": [[3, 3]]}]}}
PRONE = {"type": "apply_condition", "condition": "prone", **FOR_ANA}
RESERVE = {"type": "add_fighters", "fighters": [{"name": "Cy", "reserve": True}]}
GRANT = {"type": "grant", "name": "Cover", "value": 1, **FOR_ANA}
ROLL = {"type": "roll", "dice": "1d6"}


def dispute(scene):
    return {"type": "dispute", "roll": scene.roll, "reason": "Too good"}


def the_witness(scene):
    return {"witness": scene.witness}


def reveal(scene):
    return the_witness(scene) | {"secret": SECRET.hex(), "next": "ab" * 32}


def verdict(scene):
    return {"dispute": scene.head, "verdict": "stands", "reason": "It was fair"}


ORDERS = {
    "chat": Order(SEATS, {"text": "Hello"}),
    "roll": Order(SEATS, ROLL),
    "roll, in secret": Order(SEATS, ROLL | {"secret": True}),
    "whisper, to Ana": Order(GM, {"text": "Hello", "to": "ana"}),
    "send_in": Order(GM, {"fighters": ["cy"]}, (RESERVE,)),
    "roll, for Ana": Order(GM | ANA, ROLL | FOR_ANA),
    "dispute": Order(SEATS, dispute),
    "enlist": Order(SEATS, {"commitment": "ab" * 32}),
    "answer": Order(GM | ANA, lambda scene: answer(scene.prompt)),
    "yield": Order(GM | ANA, FOR_ANA),
    "set_orders": Order(GM | ANA, FOR_ANA | {"kind": "turn", "option": None}),
    "set_plan": Order(GM | ANA, FOR_ANA | {"steps": [{"action": "escape"}]}),
    "edit_sheet": Order(GM, FOR_ANA | {"sheet": {"bod": 1}}),
    "edit_sheet, in the lobby": Order(GM | ANA, FOR_ANA | {"sheet": {"bod": 1}}, lobby=True),
    "carry_on": Order(ANA, the_witness, witness=True),
    "withdraw": Order(ANA, the_witness, witness=True),
    "reveal": Order(ANA, reveal, (ROLL,), witness=True),
    "start": Order(GM, lobby=True),
    "pause": Order(GM),
    "resume": Order(GM, after=({"type": "pause"},)),
    "end": Order(GM),
    "add_fighters": Order(GM, {"fighters": [{"name": "Cy"}]}),
    "remove_fighter": Order(GM, FOR_ANA),
    "damage": Order(GM, DAMAGE),
    "heal": Order(GM, FOR_ANA | {"amount": 1}, (DAMAGE,)),
    "apply_condition": Order(GM, PRONE),
    "lift_condition": Order(GM, FOR_ANA | {"condition": "prone"}, (PRONE,)),
    "move_fighter": Order(GM, FOR_ANA | {"hex": [2, 2]}),
    "set_door": Order(GM, {"hex": [3, 3], "state": "locked"}, (A_DOOR,)),
    "apply_effect": Order(GM, DARK),
    "lift_effect": Order(GM, {"name": "Dark"}, (DARK,)),
    "set_order": Order(GM, {"order": ["bo", "ana"]}),
    "edit_options": Order(GM, {"options": {"round_limit": 9}}),
    "grant": Order(GM, FOR_ANA | {"name": "High ground", "value": 1}),
    "take_back": Order(GM, FOR_ANA | {"name": "Cover"}, (GRANT,)),
    "hand_over": Order(GM, {"fighters": ["bo"], "control": "player", "seat": "ana"}),
    "rewind": Order(GM, lambda scene: {"prompt": scene.prompt["id"]}, (DAMAGE,)),
    "rule_on_dispute": Order(GM, verdict, (dispute,)),
    "unseal": Order(GM, {"fighter": "bo"}),
    "drop_witness": Order(GM, the_witness, witness=True),
    "readmit": Order(GM, {"seat": "ana"}),
    "publish": Order(GM),
}
ONLY_BY_SOCKET = ("enlist", "carry_on")


class Venue:
    """A server, with the credentials that belong to no fight under test."""

    async def open(self, site):
        self.site = site
        keys = [(await site.request("POST", "/v1/keys")).json() for _ in range(4)]
        creator, another, revoked, self.spare_key = keys
        await site.request("DELETE", f"/v1/keys/{revoked['id']}")
        elsewhere = await site.create()
        self.tokens = {
            "nobody": None,
            "a made-up token": "ab" * 24,
            "host": HOST_KEY,
            "metrics": METRICS_KEY,
            "creator": creator["key"],
            "another creator": another["key"],
            "a revoked creator": revoked["key"],
            "another fight's gm": elsewhere.tokens["gm"],
            "another fight's ana": elsewhere.tokens["ana"],
        }
        return self

    async def everything_stored(self):
        store = self.site.service.store
        fights = sorted([fight async for fight in store.logs.fights()])
        return fights, await store.logs.heads(fights), await store.settings.all()


class Scene:
    """A fight that the creator made, at Ana's turn or else in its lobby."""

    async def open(self, venue, lobby=False):
        ana, bo = DUEL["fighters"]
        encounter = DUEL | {
            "start": False,
            "options": {"witness_wait": 120},
            "fighters": [ana | {"sheet": {"speed": 5}}, bo | {"hidden": True}],
        }
        site = venue.site
        made = await site.request("POST", "/v1/fights", venue.tokens["creator"], json=encounter)
        fight = self.fight = Hosted(site, made.json())
        self.tokens = venue.tokens | fight.tokens | {"a revoked token": fight.tokens["bo"]}
        self.tokens["bo"] = (await fight.request("POST", "/links/bo")).json()["token"]
        assert self.tokens.keys() == EVERYONE
        if not lobby:
            self.prompt = (await fight.do("gm", "start"))["prompt"]
            while self.prompt["fighter"] != "ana":
                self.prompt = (await self.as_gm(answer(self.prompt, "end_turn")))["prompt"]
            self.roll = (await self.as_gm(ROLL))["head"]
        self.names = {"id": fight.id, "seat": "spectator", "key_id": venue.spare_key["id"]}
        self.names |= {"ruleset": "flurry", "version": 1}
        self.names |= {"seq": None if lobby else self.roll, "name": "table.js"}
        self.file = (await fight.request("GET", "/export")).content
        return self

    async def as_gm(self, command):
        return await self.fight.do("gm", command["type"], **command)

    def made(self, given):
        return given(self) if callable(given) else given

    async def ask(self, name, role):
        method, path = name.split()
        body = self.made(ROUTES[name].body)
        sent = {"content": body} if isinstance(body, bytes) else {"json": body}
        sent["params"] = ROUTES[name].query
        path = path.format(**self.names)
        return await self.fight.site.request(method, path, self.tokens[role], **sent)

    async def prepare(self, name, sockets):
        order = ORDERS[name]
        if order.witness:
            ana = await sockets.enter_async_context(self.fight.socket("ana"))
            enlist = {"type": "enlist", "commitment": commitment(SECRET).hex()}
            self.witness = (await ana.command(enlist))["head"]
        for earlier in order.after:
            self.head = (await self.as_gm(self.made(earlier)))["head"]
        return self.made(order.fields) | {"type": name.partition(",")[0]}

    async def by_http(self, role, command):
        sent = {"seat": self.tokens[role], "json": frame(command)}
        return outcome((await self.fight.request("POST", "/commands", **sent)).json())

    async def by_socket(self, role, command):
        async with self.fight.connect() as socket:
            await socket.send({"type": "hello", "token": self.tokens[role], "after": None})
            first = await socket.receive()
            return outcome(await socket.command(command) if first["type"] == "welcome" else first)


def outcome(settled):
    return settled.get("code", settled["type"])


def denial(role):
    return "forbidden" if role in READERS else "unauthorized"


@pytest.fixture
async def venue(node):
    return await Venue().open(await node(metrics_key=METRICS_KEY, webhook_hosts=("127.0.0.1",)))


def served(routes):
    for route in routes:
        if included := getattr(route, "original_router", None):
            yield from served(included.routes)
        else:
            methods = getattr(route, "methods", None) or {"ANY"}
            yield from (f"{method} {route.path}" for method in methods - {"HEAD"})


def test_every_route_and_every_command_has_a_row():
    assert set(served(make_api().routes)) == ROUTES.keys() | CAMPAIGN_ROUTES.keys()
    assert {name.partition(",")[0] for name in ORDERS} == COMMANDS.keys()


async def test_each_route_serves_its_roles_and_does_nothing_for_the_rest(venue):
    scene = await Scene().open(venue)
    for name, route in ROUTES.items():
        if route.lobby:
            scene = await Scene().open(venue, lobby=True)
        before = await venue.everything_stored()
        for role in sorted(EVERYONE - route.allowed):
            response = await scene.ask(name, role)
            # To a creator, someone else's fight does not exist.
            unseen = (name, role) == (f"DELETE {FIGHT}", "another creator")
            assert response.status_code in ((404,) if unseen else (401, 403)), (name, role)
            assert response.json()["type"] == "refused"
        assert await venue.everything_stored() == before, name
        for role in sorted(route.allowed):
            if route.hooked:
                await scene.ask(f"PUT {FIGHT}/webhook", "gm")
            response = await scene.ask(name, role)
            assert response.is_success, (name, role, response.text)
            if not name.startswith("GET"):
                scene = await Scene().open(venue)


async def test_publishing_opens_the_readers_routes_to_nobody_and_no_others(venue):
    scene = await Scene().open(venue)
    await scene.fight.do("gm", "publish")
    for name, route in ROUTES.items():
        response = await scene.ask(name, "nobody")
        assert response.is_success == (route.allowed >= READERS), name
    assert await scene.by_socket("nobody", ROLL) == "forbidden"
    await scene.fight.do("gm", "publish", public=False)
    assert await scene.by_socket("nobody", ROLL) == "unauthorized"


@pytest.mark.parametrize("way", ["by_http", "by_socket"])
async def test_each_command_obeys_its_roles_and_does_nothing_for_the_rest(venue, way):
    for name, order in ORDERS.items():
        for turn, allowed in enumerate(sorted(order.allowed)):
            async with AsyncExitStack() as sockets:
                scene = await Scene().open(venue, order.lobby)
                command, send = await scene.prepare(name, sockets), getattr(scene, way)
                head = (await scene.fight.read())["head"]
                for role in () if turn else sorted(EVERYONE - order.allowed):
                    assert await send(role, command) == denial(role), (name, role)
                assert (await scene.fight.read())["head"] == head, name
                wanted = "not_now" if way == "by_http" and name in ONLY_BY_SOCKET else "update"
                assert await send(allowed, command) == wanted, (name, allowed)
