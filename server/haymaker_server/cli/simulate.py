"""`haymaker simulate`: bots play an encounter many times, on every core."""

import argparse
import json
import multiprocessing
import os
import random
import secrets
import signal
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from typing import Any, get_args

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Table
from rich.text import Text

from haymaker.bots.simulation import Simulation, Tally
from haymaker.kernel.plaintext import printable
from haymaker.kernel.table import Policy
from haymaker.referee.encounters import Encounter
from haymaker_server.cli import Failure
from haymaker_server.encounters import ENCOUNTER_HELP, load_encounter

_MOST_FIGHTS = 1_000_000
_MOST_JOBS = 61
"""Windows cannot wait on more processes."""
_FIGHTERS_A_BATCH = 100


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("encounter", metavar="ENCOUNTER", help=ENCOUNTER_HELP)
    parser.add_argument(
        "-n", "--fights", type=partial(_count, _MOST_FIGHTS), default=1000, help="default: 1000"
    )
    parser.add_argument("--seed", help="the same seed gives the same result, on any machine")
    parser.add_argument("--ruleset", help="for a file that does not name its own")
    parser.add_argument(
        "--policy", choices=get_args(Policy), default="sensible", help="plays all who are not bots"
    )
    parser.add_argument(
        "-j", "--jobs", type=partial(_count, _MOST_JOBS), help="processes; default: one a core"
    )
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(arguments: argparse.Namespace) -> None:
    encounter = load_encounter(arguments.encounter, arguments.ruleset)
    simulation = Simulation(encounter, arguments.policy)
    seed = str(secrets.randbelow(10**9)) if arguments.seed is None else arguments.seed
    tally = Tally()
    with Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=Console(stderr=True),
        transient=True,
        disable=not sys.stderr.isatty(),
    ) as progress:
        bar = progress.add_task("Fighting", total=arguments.fights)
        for batch in _batches(encounter, seed, arguments):
            tally += batch
            progress.advance(bar, batch.fights)
    summary = simulation.summary(tally) | {"seed": seed}
    if arguments.json:
        print(json.dumps(summary, indent=2))
    else:
        _show(summary)


def _batches(encounter: Encounter, seed: str, arguments: argparse.Namespace) -> Iterator[Tally]:
    size = max(1, _FIGHTERS_A_BATCH // sum(each.count or 1 for each in encounter.fighters))
    numbers = range(arguments.fights)
    batches = [numbers[first : first + size] for first in numbers[::size]]
    play = partial(_play, encounter, arguments.policy, seed)
    jobs = min(arguments.jobs or _cores(), len(batches), _MOST_JOBS)
    if jobs == 1:
        yield from map(play, batches)
        return
    # Ctrl-C reaches every process of the terminal; only this one should act on it.
    context, deaf = multiprocessing.get_context("spawn"), (signal.SIGINT, signal.SIG_IGN)
    pool = ProcessPoolExecutor(jobs, context, signal.signal, deaf)
    try:
        yield from pool.map(play, batches, chunksize=1 + len(batches) // 10_000)
    except BrokenProcessPool:
        raise Failure("A worker process died; try again with --jobs 1") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _play(encounter: Encounter, policy: Policy, seed: str, numbers: range) -> Tally:
    """Play some of the fights. Each has its own dice, whichever process plays it."""
    simulation, tally = Simulation(encounter, policy), Tally()
    for number in numbers:
        dice = random.Random(f"{seed}/{number}".encode(errors="replace"))
        simulation.play(dice.randrange, tally)
    return tally


def _cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1


def _count(most: int, text: str) -> int:
    if not (text.isdecimal() and len(text) < 10 and 1 <= int(text) <= most):
        raise argparse.ArgumentTypeError(f"should be a whole number from 1 to {most}")
    return int(text)


def _show(summary: dict[str, Any]) -> None:
    results = _table(["Winner"], ["Rate", "95% interval"])
    for side, share in (*summary["sides"].items(), ("(a draw)", summary["draws"])):
        low, high = share["interval"]
        results.add_row(_plain(side), f"{share['rate']:.1%}", f"{low:.1%} to {high:.1%}")
    fighters = _table(["Fighter", "Side"], ["Deals", "Takes", "Goes down"])
    for each in summary["fighters"].values():
        damage = (f"{each['damage_dealt']:.1f}", f"{each['damage_taken']:.1f}")
        down = f"{each['out']['rate']:.1%}"
        fighters.add_row(_plain(each["name"]), _plain(each["side"]), *damage, down)
    heading = "{title} ({ruleset}): {fights} fights, seed {seed}".format(**summary)
    if "reserves" in summary:
        heading += ", reserves included"
    length = "Length: {mean:.1f} rounds on average; 80% take {p10} to {p90}, the longest {most}."
    Console(highlight=False).print(
        _plain(heading), "", results, "", length.format(**summary["rounds"]), "", fighters, sep="\n"
    )


def _table(words: list[str], figures: list[str]) -> Table:
    table = Table(*words, box=None, pad_edge=False)
    for heading in figures:
        table.add_column(heading, justify="right", no_wrap=True)
    return table


def _plain(text: str) -> Text:
    return Text(printable(text))
