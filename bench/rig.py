"""What the measures run on. A server has core 0 to itself; Redis and the load share core 1."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.redis_server import DURABLE, RedisServer

PEERS = Path(__file__).parent / "peers"
SERVER_CORE, LOAD_CORE = 0, 1

_NODE = PEERS / "node_modules" / ".bin" / "node"
_PATIENCE_SECONDS = 300


@contextmanager
def durable_redis() -> Iterator[RedisServer]:
    """An empty one that syncs every write before it answers."""
    with TemporaryDirectory() as folder, RedisServer(folder, DURABLE) as server:
        pin(server.pid, LOAD_CORE)
        yield server


def pin(process: int, core: int) -> None:
    for thread in Path(f"/proc/{process}/task").iterdir():
        os.sched_setaffinity(int(thread.name), {core})


def last_json_line(*command: str | Path) -> dict[str, float]:
    done = subprocess.run(
        command, check=True, stdout=subprocess.PIPE, text=True, timeout=_PATIENCE_SECONDS
    )
    figures = json.loads(done.stdout.splitlines()[-1])
    return {key: value for key, value in figures.items() if isinstance(value, int | float)}


def drive(driver: str, **flags: object) -> dict[str, float]:
    words = [f"--{name.replace('_', '-')}={value}" for name, value in flags.items()]
    return last_json_line(_NODE, PEERS / driver / "bench.js", *words)


def drive_haymaker(*, sqlite: bool = False, **flags: object) -> dict[str, float]:
    if sqlite:
        return drive("haymaker", python=sys.executable, **flags)
    with durable_redis() as redis:
        return drive(
            "haymaker", python=sys.executable, store=redis.url, store_pid=redis.pid, **flags
        )
