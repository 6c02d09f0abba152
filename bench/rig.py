"""What the measures run on. A server has core 0 to itself; Redis and the load share core 1."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from subprocess import PIPE
from tempfile import TemporaryDirectory

from bench.figures import Measure
from tests.support.history import PACKAGES, environment_for, unpack
from tests.support.redis_server import DURABLE, RedisServer
from tests.support.released import RELEASE

PEERS = Path(__file__).parent / "peers"
SERVER_CORE, LOAD_CORE = 0, 1

_NODE = PEERS / "node_modules" / ".bin" / "node"


@contextmanager
def durable_redis() -> Iterator[RedisServer]:
    """An empty one that syncs every write before it answers."""
    with TemporaryDirectory() as folder, RedisServer(folder, DURABLE) as server:
        pin(server.pid, LOAD_CORE)
        yield server


def pin(process: int, core: int) -> None:
    for thread in Path(f"/proc/{process}/task").iterdir():
        os.sched_setaffinity(int(thread.name), {core})


@contextmanager
def started(*command: str | Path) -> Iterator[Measure]:
    """Start a program that prints a line once it is warm, and a round's figures for each line."""
    with subprocess.Popen(command, stdin=PIPE, stdout=PIPE, text=True) as program:
        asking, answers = program.stdin, program.stdout
        assert asking is not None
        assert answers is not None

        def figures() -> dict[str, float]:
            if not (line := answers.readline()):
                raise subprocess.CalledProcessError(program.wait(), command)
            found: dict[str, float] = json.loads(line)
            return found

        def measure() -> dict[str, float]:
            print(file=asking, flush=True)
            return figures()

        figures()
        yield measure


def driving(driver: str, **flags: object) -> AbstractContextManager[Measure]:
    """Keep a warm server and its load, so that each call times one round of play."""
    words = [f"--{name.replace('_', '-')}={value}" for name, value in flags.items()]
    return started(_NODE, PEERS / driver / "bench.js", *words)


@contextmanager
def driving_haymaker(*, sqlite: bool = False, **flags: object) -> Iterator[Measure]:
    with ExitStack() as stack:
        if not sqlite:
            redis = stack.enter_context(durable_redis())
            flags |= {"store": redis.url, "store_pid": redis.pid}
        yield stack.enter_context(driving("haymaker", python=sys.executable, **flags))


def drive(driver: str, **flags: object) -> dict[str, float]:
    """Time one round on a server of its own."""
    with driving(driver, **flags) as measure:
        return measure()


def drive_haymaker(*, sqlite: bool = False, **flags: object) -> dict[str, float]:
    with driving_haymaker(sqlite=sqlite, **flags) as measure:
        return measure()


@contextmanager
def released() -> Iterator[dict[str, str]]:
    """Give an environment in which Python imports release 0.1.0, from git history."""
    with TemporaryDirectory() as folder:
        yield environment_for(unpack(RELEASE, Path(folder), *PACKAGES))
