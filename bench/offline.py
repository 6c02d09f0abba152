"""Measures that need no server: the command line, and the size of what is kept."""

import asyncio
import json
import os
import subprocess
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from bench.figures import Report, interleaved
from bench.logs import LONG, duel_of, install
from bench.rig import durable_redis
from haymaker.kernel.signing import Signer
from haymaker.log import fightfile
from haymaker_server.stores import open_store
from tests.support.server import HAYMAKER

_SIMULATED = 4000


def command_line(report: Report, rounds: int) -> None:
    """Each figure includes the command's start-up."""
    with TemporaryDirectory() as folder:
        file = Path(folder, "long.fight")
        file.write_bytes(_long_file())
        events = duel_of(LONG).fight.seq

        def simulate(ruleset: str) -> dict[str, float]:
            duel = {"ruleset": ruleset, "fighters": [{"id": "ana"}, {"id": "bo"}]}
            encounter = Path(folder, "duel.json")
            encounter.write_text(json.dumps(duel))
            return {"fights_per_s": _SIMULATED / _seconds("simulate", encounter, "-n", _SIMULATED)}

        runs = interleaved(
            rounds,
            help=lambda: {"start_ms": _seconds("--help") * 1000},
            play_help=lambda: {"start_ms": _seconds("play", "--help") * 1000},
            verify=lambda: {"events_per_s": events / _seconds("verify", file)},
            simulate_flurry=partial(simulate, "flurry"),
            simulate_aftermath=partial(simulate, "aftermath"),
        )
    report.table("The command line", runs, ("start_ms", "events_per_s", "fights_per_s"))


def stored_bytes(report: Report, rounds: int) -> None:
    events = duel_of(LONG).fight.seq

    def in_redis() -> dict[str, float]:
        with durable_redis() as redis:
            before = redis.call("INFO", "memory")["used_memory"]
            asyncio.run(_install(redis.url, Path()))
            return {"bytes": (redis.call("INFO", "memory")["used_memory"] - before) / events}

    def in_sqlite() -> dict[str, float]:
        with TemporaryDirectory() as folder:
            asyncio.run(_install(None, Path(folder)))
            return {"bytes": sum(file.stat().st_size for file in Path(folder).iterdir()) / events}

    runs = interleaved(
        1,
        redis=in_redis,
        sqlite=in_sqlite,
        fight_file=lambda: {"bytes": len(_long_file()) / events},
    )
    report.table("Stored bytes an event, without projections", runs, ["bytes"])


async def _install(url: str | None, folder: Path) -> None:
    store = await open_store(url, folder)
    await install(store, duel_of(LONG))
    await store.close()


def _long_file() -> bytes:
    table = duel_of(LONG)
    header = fightfile.signed_header(table.fight.id, table.fight.head, Signer(os.urandom(32)))
    return fightfile.pack(header, table.records)


def _seconds(*words: object) -> float:
    began = perf_counter()
    subprocess.run([*HAYMAKER, *map(str, words)], check=True, stdout=subprocess.DEVNULL)
    return perf_counter() - began
