"""What a Redis Cluster adds to a command, and how evenly its shards share the load."""

import os
from functools import partial
from sys import executable
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

from bench.figures import Report, interleaved
from bench.rig import LOAD_CORE, drive, drive_haymaker, pin
from tests.support.redis_cluster import RedisCluster
from tests.support.redis_server import DURABLE


def cluster(report: Report, rounds: int) -> None:
    alone = interleaved(rounds, **_contenders(games=1, seconds=2, warmup=1))
    report.table("One fight, on each kind of Redis", alone, ("p50_ms", "p99_ms", "server_cpu_us"))
    busy = interleaved(rounds, **_contenders(games=100, seconds=3, warmup=2))
    columns = ("commands_per_s", "server_cpu_us", "busiest_shard_percent", "idlest_shard_percent")
    report.table("100 fights, flat out, on each kind of Redis", busy, columns)
    for name in ("cluster", "cluster_waiting"):
        report.headline(f"{name}_p50_vs_one_redis", alone[name]["p50_ms"] / alone["one"]["p50_ms"])
    report.headline("busiest_shard_percent", busy["cluster"]["busiest_shard_percent"])


def _contenders(**load: Any) -> dict[str, partial[dict[str, float]]]:
    return {
        "one": partial(drive_haymaker, **load),
        "cluster": partial(_drive_cluster, 0, **load),
        "cluster_waiting": partial(_drive_cluster, 1, **load),
    }


def _drive_cluster(replicas: int, **load: Any) -> dict[str, float]:
    """Play on three durable shards with a replica each. A shard's load is the commands it ran."""
    with TemporaryDirectory() as folder, RedisCluster(folder, DURABLE) as shards:
        for server in shards.servers:
            pin(server.pid, LOAD_CORE)
        with patch.dict(os.environ, HAYMAKER_REPLICAS=str(replicas)):
            figures = drive("haymaker", python=executable, store=shards.url, **load)
        ran = []
        for primary in shards.primaries():
            with primary.client() as client:
                ran.append(client.info("stats")["total_commands_processed"])
    return figures | {
        "busiest_shard_percent": 100 * max(ran) / sum(ran),
        "idlest_shard_percent": 100 * min(ran) / sum(ran),
    }
