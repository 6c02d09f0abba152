"""`python -m tests.chaos --faults 200 --seed 1`"""

import argparse
import asyncio
import shutil
import tempfile
from pathlib import Path

from tests.chaos.harness import run, summary


def main():
    parser = argparse.ArgumentParser(description="Play on three nodes through faults, then check.")
    parser.add_argument("--faults", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--tables", type=int, default=20, help="fights at a time")
    arguments = parser.parse_args()
    if not (0 < arguments.faults <= 10_000 and 0 < arguments.tables <= 200):
        parser.error("a run takes 1 to 10,000 faults and 1 to 200 tables")
    folder = Path(tempfile.mkdtemp(prefix="haymaker-chaos-"))
    outcome = asyncio.run(run(folder, arguments.faults, arguments.seed, arguments.tables))
    for name, count in summary(outcome).items():
        print(f"{name:<24}{count:>9,}")
    if outcome.problems:
        print(*outcome.problems, f"The nodes' logs and Redis's files are in {folder}", sep="\n")
        return 1
    shutil.rmtree(folder)
    return 0


raise SystemExit(main())
