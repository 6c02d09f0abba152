"""Real Sentinel failovers under play, with TLS and passwords on every link."""

import asyncio
from random import Random

import pytest

from haymaker_server.stores import open_store
from tests.chaos import checker
from tests.chaos.harness import collect, more_play
from tests.chaos.tables import Tables, insist
from tests.production.probes import chat, chats, stored_in_the_end, until, verdict
from tests.support.redis_server import DURABLE
from tests.support.server import LONG_DUEL, ServerProcess

ADMIN, OWN, SENTINELS = "the-admin-password", "the-own-password", "the-sentinel-password"
ROLL = {"type": "roll", "dice": "1d20"}


class Watched:
    """A primary and its replicas under one Sentinel."""

    def __init__(self, own_redis, certificates, replicas):
        self._ca, own = certificates
        tls = {"tls-cert-file": own, "tls-key-file": own, "tls-ca-cert-file": self._ca}
        tls |= {"tls-replication": "yes", "tls-auth-clients": "no"}
        settings = DURABLE | tls | {"requirepass": ADMIN, "masterauth": ADMIN}
        rights = "~haymaker:* &haymaker:* +@all -@dangerous +info +config|get"
        settings["user haymaker"] = f"on >{OWN} {rights}"
        self.primary = own_redis("primary", settings, tls=True)
        following = settings | {"replicaof": f"127.0.0.1 {self.primary.port}"}
        self.replicas = [own_redis(f"replica-{n}", following, tls=True) for n in range(replicas)]
        self._watch = tls | {
            "requirepass": SENTINELS,
            "sentinel monitor": f"main 127.0.0.1 {self.primary.port} 1",
            "sentinel auth-pass": f"main {ADMIN}",
            "sentinel down-after-milliseconds": "main 600000",
        }
        self._own_redis = own_redis

    def call(self, server, *command):
        password = ADMIN if server in (self.primary, *self.replicas) else SENTINELS
        with server.client(ssl=True, ssl_ca_certs=self._ca, password=password) as client:
            return client.execute_command(*command)

    async def start(self):
        await self.replicated()
        self.sentinel = self._own_redis("sentinel", self._watch, sentinel=True, tls=True)

        def all_known():
            known = self.call(self.sentinel, "SENTINEL", "REPLICAS", "main")
            return sum(b"ok" in replica for replica in known) == len(self.replicas)

        await until(all_known)
        query = f"ssl_ca_certs={self._ca}&sentinel_password={SENTINELS}"
        self.url = f"rediss+sentinel://haymaker:{OWN}@127.0.0.1:{self.sentinel.port}/main?{query}"
        return self

    async def replicated(self):
        with self.primary.client(ssl=True, ssl_ca_certs=self._ca, password=ADMIN) as client:
            wanted = len(self.replicas)
            await until(
                lambda: client.publish("probe", "") >= 0 and client.wait(wanted, 100) == wanted
            )

    def kill_the_primary(self):
        """Sentinel is made impatient only now, so that a busy machine starts no failover."""
        self.primary.kill()
        self.call(self.sentinel, "SENTINEL", "SET", "main", "down-after-milliseconds", 1000)


@pytest.fixture
def watched(own_redis, certificates):
    return lambda replicas: Watched(own_redis, certificates, replicas).start()


async def test_with_replicas_awaited_a_failover_loses_nothing(watched, tmp_path, stack):
    redis = await watched(2)
    site = await stack.enter_async_context(ServerProcess(tmp_path, redis.url, "--replicas", "1"))
    store = await open_store(redis.url, None)
    stack.push_async_callback(store.close)
    room = Tables(site, store, Random(1))
    async with asyncio.timeout(90), asyncio.TaskGroup() as playing:
        for table in range(2):
            playing.create_task(room.keep_playing(table))
        await more_play(room)
        redis.kill_the_primary()
        await more_play(room)
        room.closing = True
    await collect(site, store, room)
    histories = room.histories.values()
    assert [problem for each in histories for problem in checker.problems(each)] == []
    assert sorted(redis.call(each, "ROLE")[0] for each in redis.replicas) == [b"master", b"slave"]
    assert not [secret for secret in (OWN, SENTINELS) if secret in site.output]


async def test_without_them_it_can_lose_a_roll_which_is_found_out_and_never_dealt_again(
    watched, node
):
    redis = await watched(1)
    (replica,) = redis.replicas
    fight = await (await node(redis.url)).create(LONG_DUEL)
    kept = await fight.do("ana", "chat", text="kept")
    await redis.replicated()
    redis.call(replica, "CONFIG", "SET", "masterauth", "cut off")
    redis.call(redis.primary, "CLIENT", "KILL", "TYPE", "replica")
    async with fight.socket("ana") as ana:
        lost = await ana.command(ROLL)
        redis.kill_the_primary()
        assert await ana.closed() == 1013

    await insist(fight.site, "GET", "/readyz")
    async with fight.connect() as ahead:
        resuming = {"after": lost["head"], "hash": lost["events"][-1]["hash"]}
        await ahead.send({"type": "hello", "token": fight.tokens["ana"], **resuming})
        assert (await ahead.receive())["code"] == "diverged"
    async with fight.socket("ana") as ana:
        assert ana.head == kept["head"]
        await stored_in_the_end(ana, ROLL, "again")
        await ana.command(chat("after"))
    seen, dealt = (
        [e["link"] for e in events if "link" in e] for events in (lost["events"], ana.events)
    )
    assert len(seen) == 1
    assert seen[0] not in dealt
    assert chats(ana.events) == ["kept", "after"]
    assert await verdict(fight) == "pass"
