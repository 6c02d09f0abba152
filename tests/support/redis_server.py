"""A real Redis, Valkey or Sentinel on a free loopback port."""

import os
import shutil
import socket
import subprocess
import time
from pathlib import Path

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

TOOLS = Path(__file__).resolve().parents[2] / ".tools" / "bin"
DURABLE = {"appendonly": "yes", "appendfsync": "always"}


def find_binary():
    """`HAYMAKER_TEST_REDIS` chooses another build, such as valkey-server."""
    name = os.environ.get("HAYMAKER_TEST_REDIS", "redis-server")
    found = shutil.which(name, path=TOOLS) or shutil.which(name)
    if found is None:
        raise RuntimeError(f"{name} is not on PATH or in {TOOLS}; run tests/get_redis.sh")
    return found


def with_redis_cli(environment):
    """Add what finds `redis-cli`, which tests/get_redis.sh unpacks beside the server."""
    unpacked = [TOOLS.parent / "debian" / "usr", TOOLS.parent / "conda"]
    path = [*(str(each / "bin") for each in unpacked), os.environ["PATH"]]
    libraries = [str(each) for each in unpacked[0].glob("lib/*-linux-*")]
    return environment | {"PATH": os.pathsep.join(path), "LD_LIBRARY_PATH": ":".join(libraries)}


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class RedisServer:
    """`with RedisServer(folder, {"appendonly": "yes"}) as server: ...`

    Each setting is a line of its configuration file. With `tls` its only port speaks TLS.
    It keeps its port and folder when restarted.
    """

    def __init__(self, folder, settings=None, *, sentinel=False, tls=False):
        self.folder = Path(folder)
        self.port = self.bus_port = None
        self._settings = {"bind": "127.0.0.1", "dir": f'"{self.folder.as_posix()}"'}
        if not sentinel:
            self._settings |= {"save": '""', "repl-diskless-sync-delay": 0}
        self._settings |= settings or {}
        self._sentinel = sentinel
        self._tls = tls
        self._process = None

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()

    @property
    def pid(self):
        return self._process.pid

    @property
    def running(self):
        return self._process is not None and self._process.poll() is None

    @property
    def url(self):
        return f"{'rediss' if self._tls else 'redis'}://127.0.0.1:{self.port}"

    def client(self, **options):
        """A plain blocking client, for looking behind the store's back."""
        options = {"protocol": 2, "retry": Retry(NoBackoff(), 0), "socket_timeout": 10} | options
        return redis.Redis("127.0.0.1", self.port, **options)

    def call(self, *command, db=0):
        with self.client(db=db) as client:
            return client.execute_command(*command)

    def start(self):
        self.folder.mkdir(parents=True, exist_ok=True)
        first = self.port is None
        # Another process can take a free port before the server binds it.
        for _ in range(5 if first else 1):
            if first:
                self._configure(free_port())
            if self._launch():
                return self
        raise RuntimeError(f"Redis did not start:\n{(self.folder / 'redis.log').read_text()}")

    def kill(self):
        """SIGKILL: nothing is flushed."""
        if self._process is not None:
            self._process.kill()
            self._process.wait()

    def stop(self):
        """SIGTERM: a clean shutdown."""
        self._process.terminate()
        self._process.wait(30)

    def restart(self):
        """Kill it if it is running, and start it again on what it had written."""
        self.kill()
        return self.start()

    def _configure(self, port):
        self.port = port
        ports = {"port": 0, "tls-port": port} if self._tls else {"port": port}
        if "cluster-enabled" in self._settings:
            self.bus_port = ports["cluster-port"] = free_port()
        lines = [f"{name} {value}\n" for name, value in (ports | self._settings).items()]
        (self.folder / "redis.conf").write_text("".join(lines))

    def _launch(self):
        log = self.folder / "redis.log"
        command = [find_binary(), self.folder / "redis.conf"] + ["--sentinel"] * self._sentinel
        with log.open("wb") as output:
            self._process = subprocess.Popen(command, stdout=output, stderr=subprocess.STDOUT)
        ready = b"+monitor" if self._sentinel else b"Ready to accept connections"
        deadline = time.monotonic() + 30
        while self._process.poll() is None and time.monotonic() < deadline:
            if ready in log.read_bytes():
                return True
            time.sleep(0.005)
        self.kill()
        return False
