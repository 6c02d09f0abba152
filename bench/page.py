"""Measures how long a player waits for the page, by the length of the fight."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import httpx

from bench.figures import Report, interleaved
from bench.logs import LONG, SHORT, duel_of, install
from bench.rig import durable_redis
from haymaker_server.process import web_server
from haymaker_server.stores import open_store
from tests.browser.chromium import launched
from tests.support.server import ServerProcess

_PATIENCE_MS = 120_000


def opening(report: Report, rounds: int) -> None:
    sizes = {f"{size:,}": partial(_on_redis, size) for size in (SHORT, LONG)}
    runs = interleaved(rounds, **sizes)
    small, large = runs.values()
    report.table("Opening the page, by the fight's events", runs, small)
    report.headline("page_opens_100k_vs_1k", large["can_act_ms"] / small["can_act_ms"])


def _on_redis(events: int) -> dict[str, float]:
    with durable_redis() as redis, TemporaryDirectory() as folder:
        return web_server.run(_open(events, redis.url, Path(folder)))


async def _open(events: int, url: str, folder: Path) -> dict[str, float]:
    """Time a new browser from following a player's link to acting, and to witnessing."""
    table = duel_of(events)
    assert table.fight.prompt is not None
    store = await open_store(url, folder)
    headers = {"Authorization": f"Bearer {await install(store, table)}"}
    await store.close()
    async with (
        ServerProcess(folder, url) as server,
        httpx.AsyncClient(base_url=server.url, headers=headers, trust_env=False) as http,
        launched() as browser,
    ):
        seat = table.fight.prompt.whole.fighter
        issued = await http.post(f"/v1/fights/{table.fight.id}/links/{seat}", timeout=60)
        page = await browser.new_page()
        page.set_default_timeout(_PATIENCE_MS)
        began = perf_counter()

        async def until(selector: str) -> float:
            # Waiting for a selector polls ever more slowly, which would round the figure up.
            await page.wait_for_function(
                "selector => document.querySelector(selector)", arg=selector
            )
            return (perf_counter() - began) * 1000

        await page.goto(f"{server.url}/fights/{table.fight.id}#{issued.json()['token']}")
        can_act = await until("body:has(.connection.live) [data-option]:enabled")
        await page.click(f'[data-option="{table.fight.prompt.whole.default}"]')
        acted = await until(f'[data-prompt]:not([data-prompt="{table.fight.prompt.id}"])')
        checked = await until(".witnessing")
    return {"can_act_ms": can_act, "has_acted_ms": acted, "all_checked_ms": checked}
