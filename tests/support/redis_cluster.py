"""A real Redis Cluster on loopback: three shards, each with its replicas."""

import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from redis.crc import REDIS_CLUSTER_HASH_SLOTS as SLOTS
from redis.crc import key_slot
from redis.exceptions import ConnectionError as Unreachable
from redis.exceptions import ResponseError

from tests.support.redis_server import RedisServer

SHARDS = 3
# So that a busy machine starts no failover. It is lowered while one is wanted.
_PATIENT_MS = 600_000
_IMPATIENT_MS = 1500
_ORDER_SECONDS = 6


def slot_of(fight):
    return key_slot(f"{{{fight}}}".encode())


def wait_for(condition, what):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline, f"The cluster never {what}"
        time.sleep(0.05)
    return found


class RedisCluster:
    """`with RedisCluster(folder) as cluster: ...`. Every method blocks.

    `login` is what its own clients need, for `settings` that ask for a password or TLS.
    """

    def __init__(self, folder, settings=None, *, replicas=1, tls=False, **login):
        self._folder, self._replicas, self._tls, self._login = Path(folder), replicas, tls, login
        self._settings = {
            "cluster-enabled": "yes",
            "cluster-node-timeout": _PATIENT_MS,
            "cluster-allow-replica-migration": "no",
            "cluster-replica-validity-factor": 0,
            # A replica that has been sent nothing yet is left out of CLUSTER SLOTS.
            "repl-ping-replica-period": 1,
        } | (settings or {})
        self._stack = ExitStack()
        self._clients = {}
        self._ignored = set()
        self.servers = []

    def __enter__(self):
        with ExitStack() as failing:
            failing.callback(self._stack.close)
            for _ in range(SHARDS * (1 + self._replicas)):
                self._start_one()
            self._form()
            failing.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    @property
    def url(self):
        seeds = ",".join(f"127.0.0.1:{server.port}" for server in self.servers[:SHARDS])
        return f"{'rediss' if self._tls else 'redis'}+cluster://{seeds}"

    def call(self, server, *command):
        """Give Redis's own reply, unparsed."""
        if server not in self._clients:
            client = self._clients[server] = self._stack.enter_context(server.client(**self._login))
            client.response_callbacks.clear()
        return self._clients[server].execute_command(*command)

    def running(self):
        return [server for server in self.servers if server.running and server not in self._ignored]

    def primaries(self):
        return [server for server in self.running() if self.call(server, "ROLE")[0] == b"master"]

    def replicas_of(self, primary):
        roles = {server: self.call(server, "ROLE") for server in self.running()}
        return [s for s, role in roles.items() if role[0] == b"slave" and role[2] == primary.port]

    def owner(self, slot):
        """The primary that has a slot, by its own account."""
        for server in self.primaries():
            for first, last, (_, port, *_), *_ in self.call(server, "CLUSTER", "SLOTS"):
                if first <= slot <= last and port == server.port:
                    return server
        return None

    def empty(self):
        for primary in self.primaries():
            self.call(primary, "FLUSHALL")

    def set_everywhere(self, name, value):
        for server in self.running():
            self.call(server, "CONFIG", "SET", name, value)

    def add_shard(self):
        """Add a primary with no slots."""
        server = self._start_one()
        self._meet()
        self.settle()
        return server

    @contextmanager
    def moving(self, slot, target):
        """Hold a slot open, and give a function that moves so many of its keys. Then finish."""
        source = self.owner(slot)
        source_id, target_id = (self.call(each, "CLUSTER", "MYID") for each in (source, target))
        self.call(target, "CLUSTER", "SETSLOT", slot, "IMPORTING", source_id)
        self.call(source, "CLUSTER", "SETSLOT", slot, "MIGRATING", target_id)
        password = ["AUTH", self._login["password"]] if "password" in self._login else []

        def move(count=100):
            if keys := self.call(source, "CLUSTER", "GETKEYSINSLOT", slot, count):
                place = ("127.0.0.1", target.port, "", 0, 30_000)
                self.call(source, "MIGRATE", *place, *password, "KEYS", *keys)
            return keys

        try:
            yield move
        finally:
            while move():
                pass
            for server in dict.fromkeys([target, source, *self.primaries()]):
                self.call(server, "CLUSTER", "SETSLOT", slot, "NODE", target_id)

    def move(self, slot, target):
        with self.moving(slot, target):
            pass

    @contextmanager
    def ignoring(self, server):
        """Leave a server out of every question, as a paused one must be."""
        self._ignored.add(server)
        try:
            yield
        finally:
            self._ignored.discard(server)

    def promote(self, replica, *how):
        """Order a failover until it holds, since members that voted lately may refuse."""
        ordered = -_ORDER_SECONDS

        def promoted():
            nonlocal ordered
            if time.monotonic() - ordered > _ORDER_SECONDS:
                ordered = time.monotonic()
                with suppress(ResponseError):
                    self.call(replica, "CLUSTER", "FAILOVER", *how)
            return replica in self.primaries()

        with self._impatient():
            wait_for(promoted, "promoted the replica")

    def await_failover(self, replica):
        """Let the cluster find out by itself that the replica's primary has gone."""
        with self._impatient():
            wait_for(lambda: replica in self.primaries(), "failed over")

    @contextmanager
    def _impatient(self):
        self.set_everywhere("cluster-node-timeout", _IMPATIENT_MS)
        try:
            yield
        finally:
            self.set_everywhere("cluster-node-timeout", _PATIENT_MS)

    def settle(self):
        """Wait until all that run agree on the slots, serve them, and have their replicas."""
        wait_for(self._settled, "settled")

    def _settled(self):
        views = set()
        try:
            for server in self.running():
                if b"cluster_state:ok" not in self.call(server, "CLUSTER", "INFO"):
                    return False
                role = self.call(server, "ROLE")
                if role[0] == b"slave" and role[3] != b"connected":
                    return False
                slots = self.call(server, "CLUSTER", "SLOTS")
                views.add(tuple((first, last, owner[1]) for first, last, owner, *_ in slots))
            return len(views) == 1 and all(map(self._replicated, self.primaries()))
        except Unreachable:
            return False

    def _replicated(self, primary):
        acknowledged = [int(offset) for *_, offset in self.call(primary, "ROLE")[2]]
        return len(acknowledged) == len(self.replicas_of(primary)) and all(acknowledged)

    def _start_one(self):
        server = RedisServer(self._folder / str(len(self.servers)), self._settings, tls=self._tls)
        self.servers.append(self._stack.enter_context(server))
        return server

    def _meet(self):
        for number, server in enumerate(self.running()):
            for other in self.running()[:number]:
                self.call(server, "CLUSTER", "MEET", "127.0.0.1", other.port, other.bus_port)

        def all_met():
            views = [self.call(server, "CLUSTER", "NODES") for server in self.running()]
            return all(v.count(b"\n") == len(self.servers) and b"handshake" not in v for v in views)

        wait_for(all_met, "met")

    def _form(self):
        for number, server in enumerate(self.servers):
            self.call(server, "CLUSTER", "SET-CONFIG-EPOCH", number + 1)
        primaries = self.servers[:SHARDS]
        for number, primary in enumerate(primaries):
            first, after = (SLOTS * n // SHARDS for n in (number, number + 1))
            self.call(primary, "CLUSTER", "ADDSLOTSRANGE", first, after - 1)
        self._meet()
        for number, replica in enumerate(self.servers[SHARDS:]):
            name = self.call(primaries[number % SHARDS], "CLUSTER", "MYID")
            self.call(replica, "CLUSTER", "REPLICATE", name)
        # A patient cluster gossips slowly, but at once to a member that it meets.
        self._meet()
        self.settle()
