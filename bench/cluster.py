"""What a Redis Cluster adds to a command, and how evenly its shards share the load."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from sys import executable
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

from bench.figures import Measure, Report, taking_turns
from bench.rig import LOAD_CORE, driving, driving_haymaker, pin
from tests.support.redis_cluster import RedisCluster
from tests.support.redis_server import DURABLE

_ONE, _CLUSTER, _WAITING = "One Redis", "Three shards", "Three shards, with `--replicas 1`"


def cluster(report: Report, rounds: int) -> None:
    alone = taking_turns(rounds, _contenders(games=1, seconds=1, warmup=1))
    report.table("One fight, on each kind of Redis", alone, ("p50_ms", "p99_ms", "server_cpu_us"))
    busy = taking_turns(rounds, _contenders(games=100, seconds=2, warmup=2))
    columns = ("commands_per_s", "server_cpu_us", "busiest_shard_percent", "idlest_shard_percent")
    report.table("100 fights, flat out, on each kind of Redis", busy, columns)
    for key, name in (("cluster", _CLUSTER), ("cluster_waiting", _WAITING)):
        report.headline(f"{key}_p50_vs_one_redis", alone[name]["p50_ms"] / alone[_ONE]["p50_ms"])
    report.headline("busiest_shard_percent", busy[_CLUSTER]["busiest_shard_percent"])


def _contenders(**load: Any) -> dict[str, AbstractContextManager[Measure]]:
    return {
        _ONE: driving_haymaker(**load),
        _CLUSTER: _driving_cluster(0, **load),
        _WAITING: _driving_cluster(1, **load),
    }


@contextmanager
def _driving_cluster(replicas: int, **load: Any) -> Iterator[Measure]:
    """Play on three durable shards with a replica each."""
    with ExitStack() as stack:
        folder = stack.enter_context(TemporaryDirectory())
        shards = stack.enter_context(RedisCluster(folder, DURABLE))
        for server in shards.servers:
            pin(server.pid, LOAD_CORE)
        with patch.dict(os.environ, HAYMAKER_REPLICAS=str(replicas)):
            play = stack.enter_context(
                driving("haymaker", python=executable, store=shards.url, **load)
            )

        def measure() -> dict[str, float]:
            before = _commands_run(shards)
            figures = play()
            ran = [total - before.get(port, 0) for port, total in _commands_run(shards).items()]
            return figures | {
                "busiest_shard_percent": 100 * max(ran) / sum(ran),
                "idlest_shard_percent": 100 * min(ran) / sum(ran),
            }

        yield measure


def _commands_run(shards: RedisCluster) -> dict[int, int]:
    totals = {}
    for primary in shards.primaries():
        with primary.client() as client:
            totals[primary.port] = client.info("stats")["total_commands_processed"]
    return totals
