"""Measures of what is stored: rebuilding it, and whether a long log or archive costs more."""

import asyncio
import random
import statistics
import sys
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import httpx
from msgspec.structs import replace

from bench.figures import Report, interleaved
from bench.logs import LONG, SHORT, duel_of, install
from bench.rig import PEERS, SERVER_CORE, durable_redis, last_json_line, pin
from haymaker.kernel.records import EMPTY
from haymaker_server.live.projector import archive_row
from haymaker_server.process import web_server
from haymaker_server.stores import open_store
from haymaker_server.stores.contract import Append
from haymaker_server.stores.log_reader import StoredLog, entries
from tests.support.server import HOST_KEY, Hosted, ServerProcess, answer

_TRIES = 60
_ROWS_AT_ONCE = 500
_NAMES = ("Ana", "Bo", "Cy", "Dee", "Eli", "Fay", "Gus", "Hal", "Ivy", "Jo")


def rebuild(report: Report, rounds: int) -> None:
    runs = interleaved(
        rounds,
        haymaker_redis=partial(_on_redis, _fold_from_the_start),
        haymaker_sqlite=partial(_on_sqlite, _fold_from_the_start),
        eventsourcing_sqlite=partial(
            last_json_line, sys.executable, PEERS / "eventsourcing_replay.py"
        ),
    )
    report.table("State from 100,000 stored events, with no snapshot", runs, ["events_per_s"])
    theirs = runs["eventsourcing_sqlite"]["events_per_s"]
    for store in ("redis", "sqlite"):
        ours = runs[f"haymaker_{store}"]["events_per_s"]
        report.headline(f"rebuild_{store}_vs_eventsourcing", ours / theirs)


def long_fights(report: Report, rounds: int) -> None:
    _compare_sizes(report, rounds, "A fight's length", _use_a_fight_of)


def archive(report: Report, rounds: int) -> None:
    _compare_sizes(report, rounds, "The archive's size", _search_among)


Measure = Callable[[str | None, Path], Awaitable[dict[str, float]]]


def _compare_sizes(
    report: Report,
    rounds: int,
    title: str,
    measure: Callable[[int, str | None, Path], Awaitable[dict[str, float]]],
) -> None:
    sizes = {f"{size:,}": partial(_on_redis, partial(measure, size)) for size in (SHORT, LONG)}
    runs = interleaved(rounds, **sizes)
    small, large = runs.values()
    report.table(title, runs, small)
    for key in small:
        report.headline(f"{key.removesuffix('_ms')}_100k_vs_1k", large[key] / small[key])


def _on_redis(measure: Measure) -> dict[str, float]:
    with durable_redis() as redis:
        return _on(redis.url, measure)


def _on_sqlite(measure: Measure) -> dict[str, float]:
    return _on(None, measure)


def _on(url: str | None, measure: Measure) -> dict[str, float]:
    async def measured(folder: Path) -> dict[str, float]:
        return await measure(url, folder)

    with TemporaryDirectory() as folder:
        return web_server.run(measured(Path(folder)))


async def _fold_from_the_start(url: str | None, folder: Path) -> dict[str, float]:
    """As a server does it: checking the hash chain, and storing snapshots on the way."""
    expected = duel_of(LONG).fight
    store = await open_store(url, folder)
    await install(store, duel_of(LONG))
    web_server.tune_gc()
    began = perf_counter()
    folded = await StoredLog(store, expected.id, expected.seq).fold(expected.seq)
    seconds = perf_counter() - began
    await store.close()
    assert folded == expected
    return {"events_per_s": expected.seq / seconds}


async def _use_a_fight_of(events: int, url: str | None, folder: Path) -> dict[str, float]:
    table, places = duel_of(events), random.Random(0)
    store = await open_store(url, folder)
    tokens = {"gm": await install(store, table), "seats": {}}
    await store.close()
    async with ServerProcess(folder, url) as server, _client(server.url, tokens["gm"]) as http:
        pin(server.process.pid, SERVER_CORE)
        fight = Hosted(server, {"id": table.fight.id, "tokens": tokens})
        await fight.read()

        async def seek() -> None:
            at = places.randint(1, events)
            (await http.get(f"/v1/fights/{fight.id}?at={at}")).raise_for_status()

        async def reconnect() -> None:
            held = table.record(table.fight.seq - 20)
            async with fight.socket("gm", True, after=held.seq, hash=held.hash):
                pass

        figures = {"seek_ms": await _median_ms(seek), "reconnect_ms": await _median_ms(reconnect)}
        async with fight.socket("gm", True, after=None) as gm:
            figures["command_ms"] = await _median_ms(lambda: gm.command(answer(gm.prompt)))
            assert all(frame["type"] != "refused" for frame in gm.frames)
    return figures


async def _search_among(fights: int, url: str | None, folder: Path) -> dict[str, float]:
    """A page reads rows and checks that their logs exist, so each log is only its first event."""
    store, chance = await open_store(url, folder), random.Random(0)
    row = archive_row(duel_of(SHORT).fight, {}, "")
    rows = [
        replace(row, id=f"f{n}", created=n + 1, fighters=tuple(chance.sample(_NAMES, 2)),
                status=chance.choice(("live", "finished")))
        for n in range(fights)
    ]  # fmt: skip
    first = entries(duel_of(SHORT).logged[:1])
    for start in range(0, fights, _ROWS_AT_ONCE):
        some = rows[start : start + _ROWS_AT_ONCE]
        await asyncio.gather(*(store.logs.append(Append(each.id, EMPTY, first)) for each in some))
        await asyncio.gather(*map(store.archive.put, some))
    await store.close()
    async with ServerProcess(folder, url) as server, _client(server.url, HOST_KEY) as http:
        pin(server.process.pid, SERVER_CORE)

        async def page(**filters: str) -> None:
            found = await http.get("/v1/fights", params={"limit": 50, **filters})
            assert len(found.json()["fights"]) == 50

        filtered = partial(page, fighter="ana", status="live", ruleset="flurry")
        return {"page_ms": await _median_ms(page), "filtered_page_ms": await _median_ms(filtered)}


def _client(url: str, token: object) -> httpx.AsyncClient:
    headers = {"Authorization": f"Bearer {token}"}
    return httpx.AsyncClient(base_url=url, headers=headers, trust_env=False)


async def _median_ms(work: Callable[[], Awaitable[object]]) -> float:
    times = []
    for _ in range(_TRIES):
        began = perf_counter()
        await work()
        times.append(perf_counter() - began)
    return statistics.median(times) * 1000
