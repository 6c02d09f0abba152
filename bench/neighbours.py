"""Measures one table's play while another does its worst, against the same table left in peace."""

import asyncio
import itertools
import multiprocessing
import os
import re
import statistics
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any, NamedTuple

from bench.figures import Report, interleaved
from bench.logs import LONG, duel_of, install
from bench.rig import LOAD_CORE, SERVER_CORE, durable_redis, pin
from haymaker_server.config import ServerLimits
from haymaker_server.stores import open_store
from tests.support.server import HOST_KEY, LONG_DUEL, Hosted, ServerProcess, answer

_QUIET = "A quiet neighbour"
_MOST_ROUNDS = 3
_SECONDS = 4
_BETWEEN_COMMANDS = 0.004
_READERS = 32
_HUNG_FIGHTS = 300
# Long enough to take in the moment when the first posts all time out.
_HUNG_SECONDS = 11
_ENDLESS = LONG_DUEL | {"options": {"round_limit": 100_000}}
_THREE_A_SIDE = {
    "ruleset": "flurry",
    "start": True,
    "fighters": [{"id": f"{side}{n}", "side": side} for side in ("red", "blue") for n in range(3)],
}


class _Stage(NamedTuple):
    server: ServerProcess
    large: Hosted
    """A public fight of 100,000 events."""


Noise = Callable[[_Stage, Callable[[], None]], Awaitable[None]]
"""Goes on for ever, and calls its second argument once it is under way."""


def neighbours(report: Report, rounds: int) -> None:
    cores = os.sched_getaffinity(0)
    with TemporaryDirectory() as folder, durable_redis() as redis:
        server = ServerProcess(folder, redis.url, "--webhook-hosts", "127.0.0.1")
        asyncio.run(server.start())
        try:
            pin(_pid(server), SERVER_CORE)
            pin(os.getpid(), LOAD_CORE)
            beside = partial(_beside, asyncio.run(_set_up(server, redis.url)))
            noises = {
                _QUIET: partial(beside, _peace),
                "Asking for odds after each line of chat": partial(beside, _chat_and_odds),
                f"{_READERS} readers auditing 100,000 events": partial(beside, _crowd_at_the_audit),
                "Editing a sheet at the rate limit": partial(beside, _sheet_edits),
                "The longest chat at the rate limit": partial(beside, _long_chat),
                f"{_HUNG_FIGHTS} webhooks that hang": partial(
                    beside, _hung_webhooks, _HUNG_SECONDS
                ),
            }
            runs = interleaved(min(rounds, _MOST_ROUNDS), **noises)
        finally:
            os.sched_setaffinity(0, cores)
            server.kill()
    quiet = runs[_QUIET]["p99_ms"]
    rows = {name: found | {"p99_vs_quiet": found["p99_ms"] / quiet} for name, found in runs.items()}
    report.table("One table, beside a noisy one", rows, rows[_QUIET])
    worst = max((found["p99_vs_quiet"] for found in rows.values()), key=lambda each: each.median)
    report.headline("p99_beside_worst_vs_quiet", worst)


async def _set_up(server: ServerProcess, url: str) -> _Stage:
    table, store = duel_of(LONG), await open_store(url, server.folder)
    tokens = {"gm": await install(store, table), "seats": {}}
    await store.close()
    large = Hosted(server, {"id": table.fight.id, "tokens": tokens})
    await large.do("gm", "publish")
    # A server that has been up for a while has its job processes already.
    await asyncio.gather(*[_read(await server.create()) for _ in range(4)])
    return _Stage(server, large)


def _beside(stage: _Stage, noise: Noise, seconds: float = _SECONDS) -> dict[str, float]:
    pid, fight = _pid(stage.server), asyncio.run(stage.server.create(_ENDLESS))
    Path(f"/proc/{pid}/clear_refs").write_text("5")  # This resets the peak of its memory.
    before = _peak_mib(pid)
    with _going_on(stage, noise):
        waits = asyncio.run(_play(fight, seconds))
        reading = asyncio.run(_read(asyncio.run(stage.server.create())))
    asyncio.run(_clear(stage))
    cuts = statistics.quantiles(waits, n=100)
    grown = _peak_mib(pid) - before
    return {"p50_ms": cuts[49], "p99_ms": cuts[98], "reads_ms": reading, "node_grew_mib": grown}


@contextmanager
def _going_on(stage: _Stage, noise: Noise) -> Iterator[None]:
    """Make the noise in a process that gives way to the measuring one, whose core it shares."""
    context = multiprocessing.get_context("fork")
    under_way = context.Event()

    async def noisy() -> None:
        os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
        await noise(stage, under_way.set)

    process = context.Process(target=lambda: asyncio.run(noisy()))
    process.start()
    try:
        while not under_way.wait(0.1):
            assert process.is_alive(), "the noise did not start"
        yield
        assert process.is_alive(), "the noise did not last"
    finally:
        process.kill()
        process.join()


async def _play(fight: Hosted, seconds: float) -> list[float]:
    """Give the milliseconds from each answer to its update."""
    waits: list[float] = []
    until = perf_counter() + seconds
    async with fight.socket("gm", binary=True) as gm:
        while (began := perf_counter()) < until:
            settled = await gm.command(_answer_or_heal(gm.prompt, len(waits)))
            waits.append(1000 * (perf_counter() - began))
            assert settled["type"] == "update", settled
            del gm.frames[:], gm.events[:]
            await asyncio.sleep(_BETWEEN_COMMANDS)
    return waits


def _answer_or_heal(prompt: dict[str, Any], nth: int) -> dict[str, Any]:
    return (
        answer(prompt) if nth % 50 else {"type": "heal", "fighters": ["ana", "bo"], "amount": 999}
    )


async def _read(fight: Hosted) -> float:
    """Give the milliseconds for a new fight's odds, summary, audit and fork, none refused."""
    fork, began = {"prompt": (await fight.read())["prompt"]["id"]}, perf_counter()
    for path in ("/odds", "/summary", "/audit"):
        (await fight.request("GET", path)).raise_for_status()
    (await fight.request("POST", "/fork", json=fork)).raise_for_status()
    return 1000 * (perf_counter() - began)


async def _clear(stage: _Stage) -> None:
    """Delete the fights of one run, and wait for its jobs to end."""
    server = stage.server
    while True:
        rows = (await server.request("GET", "/v1/fights", params={"limit": 200})).json()["fights"]
        if not (doomed := [row["id"] for row in rows if row["id"] != stage.large.id]):
            break
        for fight in doomed:
            await server.request("DELETE", f"/v1/fights/{fight}", HOST_KEY)
    busy = re.compile(r"^haymaker_work_queue\S* [1-9]", re.MULTILINE)
    while busy.search((await server.request("GET", "/metrics")).text):
        await asyncio.sleep(0.1)


def _pid(server: ServerProcess) -> int:
    assert server.process is not None
    return int(server.process.pid)


def _peak_mib(pid: int) -> float:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024


async def _peace(stage: _Stage, under_way: Callable[[], None]) -> None:
    under_way()
    await asyncio.Event().wait()


async def _chat_and_odds(stage: _Stage, under_way: Callable[[], None]) -> None:
    fight = await stage.server.create(_THREE_A_SIDE)
    seat = (await fight.read())["prompt"]["fighter"]
    async with fight.socket(seat) as player:
        under_way()
        while True:
            await player.command({"type": "chat", "text": "And now?"})
            with suppress(TimeoutError):
                async with asyncio.timeout(0.05):
                    (await fight.request("GET", "/odds", seat)).raise_for_status()
                    await asyncio.Event().wait()


async def _crowd_at_the_audit(stage: _Stage, under_way: Callable[[], None]) -> None:
    async def read_for_ever() -> None:
        while True:
            (await stage.large.request("GET", "/audit", None)).raise_for_status()

    under_way()
    await asyncio.gather(*(read_for_ever() for _ in range(_READERS)))


async def _sheet_edits(stage: _Stage, under_way: Callable[[], None]) -> None:
    edits = ({"type": "edit_sheet", "sheet": {"bod": n % 5}} for n in itertools.count())
    await _flood(await stage.server.create(start=False), edits, under_way)


async def _long_chat(stage: _Stage, under_way: Callable[[], None]) -> None:
    line = {"type": "chat", "text": "🐉" * ServerLimits.text_length}
    await _flood(await stage.server.create(), itertools.repeat(line), under_way)


async def _flood(
    fight: Hosted, commands: Iterator[dict[str, Any]], under_way: Callable[[], None]
) -> None:
    """Send at the rate limit. The GM renews the seat's budget, so that the flood never lets up."""
    under_way()
    due = perf_counter()
    async with fight.socket("ana", binary=True) as ana:
        for command in commands:
            if (await ana.command(command))["type"] == "refused":
                await fight.do("gm", "readmit", seat="ana")
            del ana.raw[:], ana.frames[:], ana.events[:]
            due += 1 / ServerLimits.commands_a_second
            await asyncio.sleep(due - perf_counter())


async def _hung_webhooks(stage: _Stage, under_way: Callable[[], None]) -> None:
    accepted: list[asyncio.StreamWriter] = []
    receiver = await asyncio.start_server(
        lambda _, writer: accepted.append(writer), "127.0.0.1", 0, backlog=1024
    )
    address = f"http://127.0.0.1:{receiver.sockets[0].getsockname()[1]}/hooks"
    for number in range(_HUNG_FIGHTS):
        await stage.server.create(webhook={"url": f"{address}/{number}"})
    assert accepted, "no post arrived"
    await _peace(stage, under_way)
