"""`make bench`: prints each measure as a table, and last the headline figures as JSON."""

import argparse
import json
import os
import sys
from pathlib import Path
from time import monotonic

from bench import arms, cluster, flat_costs, live, neighbours, odds, offline, page, rebuilding
from bench.figures import Report
from bench.publishing import interpreter, with_figures

MAIN_MEASURES = {
    "throughput": live.throughput,
    "odds": odds.prompts,
    "page": page.opening,
    "rebuild": rebuilding.rebuild,
    "start-up": offline.start_up,
}
MEASURES = MAIN_MEASURES | {
    "long-fights": flat_costs.long_fights,
    "archive": flat_costs.archive,
    "one-fight": live.one_fight,
    "armed-fights": arms.armed_fights,
    "stored-bytes": offline.stored_bytes,
    "command-line": offline.command_line,
    "idle-memory": live.idle_memory,
    "neighbours": neighbours.neighbours,
    "latency": live.latency,
    "cluster": cluster.cluster,
}
_PAGE = Path(__file__).parents[1] / "docs" / "performance.md"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--quick", action="store_true", help="only throughput, in about a minute")
    which.add_argument("--main", action="store_true", help=f"only {', '.join(MAIN_MEASURES)}")
    which.add_argument("--only", action="extend", nargs="+", choices=MEASURES, metavar="MEASURE",
                       help=f"any of {', '.join(MEASURES)}")  # fmt: skip
    parser.add_argument("--rounds", type=int, help="default 9 for the main measures, else 5")
    parser.add_argument("--write", action="store_true", help=f"put the figures in {_PAGE.name}")
    arguments = parser.parse_args()
    if not {0, 1} <= os.sched_getaffinity(0):
        parser.error("the benchmark needs cores 0 and 1")
    if arguments.rounds is not None and arguments.rounds < 1:
        parser.error("--rounds should be 1 or more")
    if arguments.write and arguments.quick:
        parser.error("a quick run's figures are too rough to write down")
    # Installed programs start from cached bytecode.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    report = Report()
    if arguments.write:
        try:
            _write(report)
        except LookupError as error:
            parser.error(f"in {_PAGE.name}, {error}")
    print(f"{interpreter()}. Each figure is a median, with the least and the most of its rounds.")
    if arguments.quick:
        live.quick_throughput(report, arguments.rounds or 9)
    else:
        for name in arguments.only or (MAIN_MEASURES if arguments.main else MEASURES):
            began = monotonic()
            MEASURES[name](report, arguments.rounds or (9 if name in MAIN_MEASURES else 5))
            print(f"  {name} took {monotonic() - began:.0f} s", file=sys.stderr)
            if arguments.write:
                _write(report)
    print(json.dumps({name: round(each.median, 3) for name, each in report.headlines.items()}))


def _write(report: Report) -> None:
    _PAGE.write_text(with_figures(_PAGE.read_text("utf-8"), report, interpreter()), "utf-8")


main()
