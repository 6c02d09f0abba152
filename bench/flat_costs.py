"""Measures whether a long log or a large archive makes anything cost more."""

import asyncio
import random
import statistics
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import (
    AbstractAsyncContextManager,
    AsyncExitStack,
    asynccontextmanager,
    contextmanager,
)
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import httpx
from msgspec.structs import replace

from bench.figures import Measure, Report, taking_turns
from bench.logs import LONG, SHORT, duel_of
from bench.rig import SERVER_CORE, durable_redis, pin
from haymaker.kernel.records import EMPTY
from haymaker_server.live.projector import archive_row
from haymaker_server.stores import open_store
from haymaker_server.stores.contract import Append
from haymaker_server.stores.log_reader import entries
from tests.support.server import HOST_KEY, Hosted, ServerProcess, Socket, answer

Round = Callable[[], Awaitable[dict[str, float]]]
SetUp = Callable[[int, str, Path], AbstractAsyncContextManager[Round]]

_TRIES = 30
_ROWS_AT_ONCE = 500
_NAMES = ("Ana", "Bo", "Cy", "Dee", "Eli", "Fay", "Gus", "Hal", "Ivy", "Jo")
_STURDY = {"health": 999, "armour": 1}
_ANSWERS_BETWEEN_RULINGS = 50
_RULINGS: tuple[dict[str, Any], ...] = (
    {"type": "heal", "fighters": ["ana", "bo"], "amount": 999},
    {"type": "apply_effect", "name": "Smoke", "modifier": -1, "rounds": 5},
    {"type": "apply_effect", "name": "Poison", "fighters": ["bo"], "damage": "1d4", "rounds": 5},
    # Escape is never on offer, so each prompt is weighed against the plan and then asked.
    {"type": "set_plan", "fighters": ["ana", "bo"], "steps": [{"action": "escape"}]},
)


def long_fights(report: Report, rounds: int) -> None:
    _compare_sizes(report, rounds, "Events in the fight", _fight_of)


def archive(report: Report, rounds: int) -> None:
    _compare_sizes(report, rounds, "Fights in the archive", _archive_of)


def _compare_sizes(report: Report, rounds: int, title: str, set_up: SetUp) -> None:
    runs = taking_turns(rounds, {f"{size:,}": _on_redis(set_up, size) for size in (SHORT, LONG)})
    small, large = runs.values()
    report.table(title, runs, small)
    for key in small:
        report.headline(f"{key.removesuffix('_ms')}_100k_vs_1k", large[key] / small[key])


@contextmanager
def _on_redis(set_up: SetUp, size: int) -> Iterator[Measure]:
    with durable_redis() as redis, TemporaryDirectory() as folder, asyncio.Runner() as runner:
        stack = AsyncExitStack()
        try:
            one_round = runner.run(stack.enter_async_context(set_up(size, redis.url, Path(folder))))

            async def measured() -> dict[str, float]:
                return await one_round()

            yield lambda: runner.run(measured())
        finally:
            runner.run(stack.aclose())


@asynccontextmanager
async def _fight_of(events: int, url: str, folder: Path) -> AsyncIterator[Round]:
    """Play a campaign's fight up to that length, with effects and plans in use all the way."""
    unlimited = {"HAYMAKER_LIMIT_COMMANDS_A_SECOND": "100000"}
    async with ServerProcess(folder, url, **unlimited) as server:
        pin(server.process.pid, SERVER_CORE)
        party = {"ruleset": "flurry", "characters": [{"id": "ana", "sheet": _STURDY}]}
        campaign = (await server.request("POST", "/v1/campaigns", json=party)).json()
        async with _client(server.url, campaign["tokens"]["gm"]) as http:
            foe = {"id": "bo", "side": "foes", "sheet": _STURDY}
            duel = {"party": ["ana"], "fighters": [foe], "options": {"round_limit": 100_000}}
            path = f"/v1/campaigns/{campaign['id']}"
            created = await http.post(f"{path}/fights", json=duel | {"start": True})
            fight = Hosted(server, {"id": created.json()["id"], "tokens": campaign["tokens"]})
            async with fight.socket("gm", True, after=None) as gm:
                while gm.head < events:
                    await _make_rulings(gm)
                    for _ in range(_ANSWERS_BETWEEN_RULINGS):
                        await _send(gm, answer(gm.prompt))
            yield partial(_use, fight, http, path, random.Random(0))


async def _use(
    fight: Hosted, http: httpx.AsyncClient, campaign: str, places: random.Random
) -> dict[str, float]:
    async with fight.socket("gm", True, after=None) as gm:
        await _make_rulings(gm)
        command_ms = await _median_ms(lambda: _send(gm, answer(gm.prompt)))

    async def get(path: str) -> None:
        (await http.get(path)).raise_for_status()

    async def reconnect() -> None:
        async with fight.socket("gm", True, after=gm.head - 20):
            pass

    at = f"/v1/fights/{fight.id}?at="
    return {
        "command_ms": command_ms,
        "seek_ms": await _median_ms(lambda: get(f"{at}{places.randint(1, gm.head)}")),
        "reconnect_ms": await _median_ms(reconnect),
        "campaign_ms": await _median_ms(partial(get, campaign)),
    }


async def _make_rulings(gm: Socket) -> None:
    for ruling in _RULINGS:
        await _send(gm, ruling)


async def _send(gm: Socket, command: dict[str, Any]) -> None:
    settled = await gm.command(command)
    assert settled["type"] == "update", settled
    for kept in (gm.raw, gm.frames, gm.events):
        kept.clear()


@asynccontextmanager
async def _archive_of(fights: int, url: str, folder: Path) -> AsyncIterator[Round]:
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

        async def search() -> dict[str, float]:
            filtered = partial(page, fighter="ana", status="live", ruleset="flurry")
            return {
                "page_ms": await _median_ms(page),
                "filtered_page_ms": await _median_ms(filtered),
            }

        yield search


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
