"""Measures how fast a fight's state is made again from its stored log."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from bench.figures import Measure, Report, interleaved
from bench.logs import LONG, duel_of, install
from bench.rig import PEERS, durable_redis, started
from haymaker_server.process import web_server
from haymaker_server.stores import open_store
from haymaker_server.stores.log_reader import StoredLog

_PEER = "`eventsourcing`, on SQLite"


def rebuild(report: Report, rounds: int) -> None:
    with started(sys.executable, PEERS / "eventsourcing_replay.py") as replay:
        contenders: dict[str, Measure] = {
            "Haymaker, on Redis": _on_redis,
            _PEER: replay,
            "Haymaker, on SQLite": lambda: web_server.run(_fold_from_the_start(None)),
        }
        runs = interleaved(rounds, **contenders)
    report.table("State from 100,000 events, with no snapshot", runs, ["events_per_s"])
    for store in ("Redis", "SQLite"):
        ratio = runs[f"Haymaker, on {store}"]["events_per_s"] / runs[_PEER]["events_per_s"]
        report.headline(f"rebuild_{store.lower()}_vs_eventsourcing", ratio)


def _on_redis() -> dict[str, float]:
    with durable_redis() as redis:
        return web_server.run(_fold_from_the_start(redis.url))


async def _fold_from_the_start(url: str | None) -> dict[str, float]:
    """As a server does it: checking the hash chain, and storing snapshots on the way."""
    expected = duel_of(LONG).fight
    with TemporaryDirectory() as folder:
        store = await open_store(url, Path(folder))
        await install(store, duel_of(LONG))
        web_server.tune_gc()
        began = perf_counter()
        folded = await StoredLog(store, expected.id, expected.seq).fold(expected.seq)
        seconds = perf_counter() - began
        await store.close()
    assert folded == expected
    return {"events_per_s": expected.seq / seconds}
