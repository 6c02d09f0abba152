"""Measures that need no server: the command line, and the size of what is kept."""

import asyncio
import json
import os
import subprocess
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from bench.figures import Measure, Report, interleaved
from bench.logs import LONG, duel_of, install
from bench.rig import durable_redis, released
from haymaker.kernel.signing import Signer
from haymaker.log import fightfile
from haymaker_server.stores import open_store
from tests.support.server import HAYMAKER


def start_up(report: Report, rounds: int) -> None:
    """The first round only fills the cache of bytecode, which an installed program has."""
    play, then = "`haymaker play --help`", "The same in 0.1.0"
    client = (sys.executable, "-c", "import haymaker_client.terminal.app")
    with released() as environment:
        contenders = {
            "`haymaker --help`": partial(_start, [*HAYMAKER, "--help"]),
            play: partial(_start, [*HAYMAKER, "play", "--help"]),
            then: partial(_start, [*HAYMAKER, "play", "--help"], environment),
            "Loading all that `haymaker play` needs to join a fight": partial(_start, client),
        }
        interleaved(1, **contenders)
        runs = interleaved(rounds, **contenders)
    report.table("Start-up", runs, ["start_ms"])
    report.headline("play_help_vs_release", runs[play]["start_ms"] / runs[then]["start_ms"])


def _start(command: Sequence[str], environment: dict[str, str] | None = None) -> dict[str, float]:
    began = perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env=environment)
    return {"start_ms": (perf_counter() - began) * 1000}


def command_line(report: Report, rounds: int) -> None:
    """Each figure includes the command's start-up."""
    with TemporaryDirectory() as folder:
        file = Path(folder, "long.fight")
        file.write_bytes(_long_file())
        events = duel_of(LONG).fight.seq

        def simulate(ruleset: str, fights: int) -> dict[str, float]:
            duel = {"ruleset": ruleset, "fighters": [{"id": "ana"}, {"id": "bo"}]}
            encounter = Path(folder, "duel.json")
            encounter.write_text(json.dumps(duel))
            return {"fights_per_s": fights / _seconds("simulate", encounter, "-n", fights)}

        contenders: dict[str, Measure] = {
            "`haymaker verify`, on 100,000 events": lambda: {
                "events_per_s": events / _seconds("verify", file)
            },
            "`haymaker simulate`, 4,000 Flurry duels": partial(simulate, "flurry", 4000),
            "The same, 2,000 Aftermath duels": partial(simulate, "aftermath", 2000),
        }
        runs = interleaved(rounds, **contenders)
    report.table("Long commands, on both cores", runs, ("events_per_s", "fights_per_s"))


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

    contenders: dict[str, Measure] = {
        "Redis": in_redis,
        "SQLite": in_sqlite,
        "A `.fight` file": lambda: {"bytes": len(_long_file()) / events},
    }
    report.table("A Flurry log, without projections", interleaved(1, **contenders), ["bytes"])


async def _install(url: str | None, folder: Path) -> None:
    store = await open_store(url, folder)
    await install(store, duel_of(LONG))
    await store.close()


def _long_file() -> bytes:
    table = duel_of(LONG)
    header = fightfile.signed_header(table.fight.id, table.fight.head, Signer(os.urandom(32)))
    return fightfile.pack(header, table.records)


def _seconds(*words: object) -> float:
    return _start([*HAYMAKER, *map(str, words)])["start_ms"] / 1000
