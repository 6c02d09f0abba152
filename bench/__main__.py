"""`make bench`: prints each measure as a table, and last the headline figures as JSON."""

import argparse
import json
import os

from bench import arms, cluster, live, neighbours, offline, stored
from bench.figures import Report

MEASURES = {
    "throughput": live.throughput,
    "latency": live.latency,
    "witnesses": live.witnesses,
    "spectators": live.spectators,
    "idle-memory": live.idle_memory,
    "cluster": cluster.cluster,
    "neighbours": neighbours.neighbours,
    "rebuild": stored.rebuild,
    "long-fights": stored.long_fights,
    "archive": stored.archive,
    "armed-fights": arms.armed_fights,
    "command-line": offline.command_line,
    "stored-bytes": offline.stored_bytes,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument("--quick", action="store_true", help="only throughput, in under a minute")
    parser.add_argument("--only", action="append", choices=MEASURES)
    parser.add_argument("--rounds", type=int, help="runs of each contender (default 5; quick 3)")
    arguments = parser.parse_args()
    if not {0, 1} <= os.sched_getaffinity(0):
        parser.error("the benchmark needs cores 0 and 1")
    report = Report()
    print("Each figure is a median, with the least and the most of its runs.")
    if arguments.quick:
        live.quick_throughput(report, arguments.rounds or 3)
    else:
        for name in arguments.only or MEASURES:
            MEASURES[name](report, arguments.rounds or 5)
    print(json.dumps(report.headlines))


main()
