"""Real servers on loopback, and a bare client that speaks the protocol with nothing in between."""

import asyncio
import itertools
import json
import os
import re
import subprocess
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import httpx
import msgpack
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from haymaker_server.application.service import running
from haymaker_server.config import Config, ServerLimits
from haymaker_server.process import web_server

HOST_KEY = "the-test-host-key"
PATIENCE = 30
HAYMAKER = [sys.executable, "-m", "haymaker_server"]

DUEL = {
    "ruleset": "flurry",
    "start": True,
    "fighters": [
        {"id": "ana", "name": "Ana", "side": "red", "sheet": {"bod": 5}},
        {"id": "bo", "name": "Bo", "side": "blue", "sheet": {"armour": 1}},
    ],
}
LONG_DUEL = DUEL | {"fighters": [f | {"sheet": {"health": 999}} for f in DUEL["fighters"]]}

_ids = itertools.count()
# Building a TLS context for each client would cost more than the request.
_NO_TLS = httpx.create_ssl_context(verify=False)


def clean_environment(**more):
    kept = {name: value for name, value in os.environ.items() if not name.startswith("HAYMAKER_")}
    return kept | more


async def eventually(probe):
    """Wait until an async probe gives something true, and give that."""
    async with asyncio.timeout(PATIENCE):
        while not (found := await probe()):
            await asyncio.sleep(0.02)
    return found


def frame(command, id=None):
    return {"type": "command", "id": id or f"test-{next(_ids)}", "command": command}


def answer(prompt, option=None, **extras):
    return {
        "type": "answer",
        "prompt": prompt["id"],
        "option": option or prompt["default"],
    } | extras


class Site:
    """A server as its users find it."""

    url: str
    tls = None
    """For an https site, the context that trusts it."""

    async def request(self, method, path, token=HOST_KEY, **more):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        headers |= more.pop("headers", {})
        verify = self.tls or _NO_TLS
        async with httpx.AsyncClient(timeout=PATIENCE, trust_env=False, verify=verify) as http:
            return await http.request(method, self.url + path, headers=headers, **more)

    async def ready(self):
        return (await self.request("GET", "/readyz")).status_code == 200

    async def create(self, encounter=DUEL, **changes):
        response = await self.request("POST", "/v1/fights", json=encounter | changes)
        assert response.status_code == 201, response.text
        return Hosted(self, response.json())


class Hosted:
    """One fight on a site, with its tokens by seat."""

    def __init__(self, site, created):
        self.site, self.created, self.id = site, created, created["id"]
        self.tokens = {**created["tokens"], **created["tokens"]["seats"]}
        del self.tokens["seats"]

    def on(self, other_site):
        return Hosted(other_site, self.created)

    def link(self, seat):
        return f"{self.site.url}/fights/{self.id}#{self.tokens[seat]}"

    async def request(self, method, path="", seat="gm", **more):
        """`seat` may also be a bare token, or None."""
        token = self.tokens.get(seat, seat)
        return await self.site.request(method, f"/v1/fights/{self.id}{path}", token, **more)

    async def read(self, seat="gm", **params):
        response = await self.request("GET", "", seat, params=params)
        assert response.status_code == 200, response.text
        return response.json()

    async def command(self, seat, command, id=None):
        """The frame that settles it, whatever that is."""
        return (await self.request("POST", "/commands", seat, json=frame(command, id))).json()

    async def do(self, seat, type, /, **fields):
        settled = await self.command(seat, {"type": type, **fields})
        assert settled["type"] == "update", settled
        return settled

    async def play(self, answers=None):
        """Have the GM give default answers, so many times or to the end."""
        async with self.socket("gm", after=None) as gm:
            for _ in range(answers) if answers is not None else itertools.count():
                if gm.finished:
                    return
                assert (await gm.command(answer(gm.prompt)))["type"] == "update"

    async def events(self, seat="gm"):
        async with self.socket(seat) as socket:
            return socket.events

    @asynccontextmanager
    async def connect(self, binary=False, **more):
        """A socket that has not said hello."""
        url = f"{self.site.url.replace('http', 'ws', 1)}/v1/fights/{self.id}/socket"
        protocols = ["haymaker.v1.msgpack" if binary else "haymaker.v1.json"]
        more |= {"ssl": self.site.tls} if self.site.tls else {}
        async with connect(url, subprotocols=protocols, proxy=None, **more) as connection:
            socket = Socket(connection, binary)
            yield socket
            # Unread frames would keep the closing handshake waiting.
            draining = asyncio.ensure_future(socket.closed())
            await connection.close()
            await draining

    @asynccontextmanager
    async def socket(self, seat, binary=False, **hello):
        """A socket that has been welcomed and has read its backlog."""
        async with self.connect(binary) as socket:
            await socket.send({"type": "hello", "token": self.tokens.get(seat, seat), **hello})
            socket.welcome = await socket.receive()
            assert socket.welcome["type"] == "welcome", socket.welcome
            after = hello.get("after", 0)
            socket.head = socket.welcome["head"] if after is None else after
            await socket.reach(socket.welcome["head"])
            yield socket


class Socket:
    def __init__(self, connection, binary):
        self.connection, self.binary = connection, binary
        self.raw, self.frames, self.events = [], [], []
        self.head, self.welcome, self.prompt, self.draw, self.finished = 0, None, None, None, False

    async def send(self, value):
        await self.connection.send(msgpack.packb(value) if self.binary else json.dumps(value))

    async def receive(self):
        async with asyncio.timeout(PATIENCE):
            data = await self.connection.recv()
        received = msgpack.unpackb(data) if self.binary else json.loads(data)
        self.raw.append(data)
        self.frames.append(received)
        if received["type"] == "update":
            self.events += received["events"]
            self.head = received["head"]
        if "finished" in received:
            self.prompt, self.draw = received["prompt"], received["draw"]
            self.finished = received["finished"]
        return received

    async def until(self, wanted):
        while not wanted(received := await self.receive()):
            pass
        return received

    async def reach(self, head):
        while self.head < head:
            await self.receive()

    async def command(self, command, id=None):
        sent = frame(command, id)
        await self.send(sent)
        return await self.until(lambda received: received.get("command") == sent["id"])

    async def closed(self):
        """Read to the end, and give the close code."""
        while True:
            try:
                await self.receive()
            except ConnectionClosed:
                return self.connection.close_code


@asynccontextmanager
async def serve(store, limits=None, **config):
    """A server in this process, on a real port. `site.service` is its insides."""
    settings = Config(host_keys=(HOST_KEY,), limits=ServerLimits(**limits or {}), **config)
    with web_server.listen("127.0.0.1", 0) as listener:
        async with running(settings, store) as service, web_server.in_background(service, listener):
            site = Site()
            site.url, site.service = f"http://127.0.0.1:{listener.getsockname()[1]}", service
            await eventually(site.ready)
            yield site


class ServerProcess(Site):
    """`haymaker serve`, for tests that kill it. It keeps its port across a restart."""

    command = HAYMAKER

    def __init__(self, folder, store_url=None, *flags, **environment):
        self.folder, self.port = Path(folder), 0
        self._flags = [*flags, *(["--store", store_url] if store_url else [])]
        self._environment = clean_environment(**{"HAYMAKER_HOST_KEY": HOST_KEY} | environment)
        self.process = None

    async def __aenter__(self):
        return await self.start()

    async def __aexit__(self, *_):
        self.kill()

    @property
    def output(self):
        return (self.folder / "output.log").read_text()

    async def start(self):
        self.folder.mkdir(parents=True, exist_ok=True)
        flags = ["--port", str(self.port), "--data", str(self.folder / "data"), *self._flags]
        with (self.folder / "output.log").open("a") as output:
            earlier = len(self.output)
            self.process = subprocess.Popen(
                [*self.command, "serve", *flags],
                env=self._environment,
                stdout=output,
                stderr=output,
            )

        async def announced():
            assert self.process.poll() is None, self.output
            return re.search(r"serving at (http://\S+:(\d+))", self.output[earlier:])

        try:
            found = await eventually(announced)
            self.url, self.port = found[1], int(found[2])
            await eventually(self.ready)
        except BaseException:
            self.kill()
            raise
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()

    async def restart(self):
        self.kill()
        await self.start()
