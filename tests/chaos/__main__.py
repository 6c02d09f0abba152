"""`python -m tests.chaos --faults 2000 --ledger FILE`"""

import argparse
import asyncio
import shutil
import tempfile
from pathlib import Path

from tests.chaos.harness import run, summary
from tests.chaos.ledger import Ledger
from tests.chaos.nodes import SABOTAGES
from tests.chaos.stores import STORES

_PROBLEMS_SHOWN = 30


def arguments_given():
    parser = argparse.ArgumentParser(description="Play on three nodes through faults, then check.")
    parser.add_argument("--faults", type=int, default=200, help="in all, with the ledger's")
    parser.add_argument("--slice", type=int, default=120, help="faults between checks")
    parser.add_argument("--ledger", type=Path, help="note each slice here, and resume from it")
    parser.add_argument("--store", choices=STORES, default="redis")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--tables", type=int, default=8, help="fights at a time")
    parser.add_argument("--sabotage", choices=SABOTAGES, help="break this, so that the run fails")
    arguments = parser.parse_args()
    if not (0 < arguments.faults <= 10_000 and arguments.slice > 0 and 0 < arguments.tables <= 200):
        parser.error("a run takes 1 to 10,000 faults and 1 to 200 tables")
    if arguments.sabotage and arguments.ledger:
        parser.error("a sabotaged run does not belong in a ledger")
    return arguments


def main():
    given = arguments_given()
    ledger = Ledger(given.ledger, given.store)
    problems = []
    while not problems and (left := given.faults - ledger.totals()["faults"]) > 0:
        folder = Path(tempfile.mkdtemp(prefix="haymaker-chaos-"))
        seed, faults = ledger.next_seed(given.seed), min(left, given.slice)
        outcome = asyncio.run(run(folder, faults, seed, given.tables, given.store, given.sabotage))
        ledger.add(seed, counts := summary(outcome))
        print(f"Slice {seed}: {counts['faults']} faults in {counts['seconds']} s", flush=True)
        if problems := outcome.problems:
            print(*problems[:_PROBLEMS_SHOWN], sep="\n")
            print(f"The nodes' logs and Redis's files are in {folder}")
        else:
            shutil.rmtree(folder)
    totals = ledger.totals()
    for name, count in totals.items():
        print(f"{name:<28}{count:>9,}")
    return 1 if totals["problems"] else 0


if __name__ == "__main__":
    raise SystemExit(main())
