"""Measures of live play, all driven by the one Node harness."""

from functools import partial
from typing import Any

from bench.figures import Readings, Report, interleaved
from bench.rig import drive, drive_haymaker

Load = dict[str, Any]

_COST = ("server_cpu_us", "store_cpu_us", "generator_cpu_us")
_LATENCY = ("p50_ms", "p99_ms")


def quick_throughput(report: Report, rounds: int) -> None:
    load: Load = {"games": 100, "seconds": 1.5, "warmup": 1}
    _report_throughput(report, interleaved(rounds, **_contenders(load)))


def throughput(report: Report, rounds: int) -> None:
    load: Load = {"games": 100, "seconds": 4, "warmup": 3}
    runs = interleaved(
        rounds,
        **_contenders(load),
        colyseus=partial(drive, "colyseus", **load),
        haymaker_aftermath=partial(drive_haymaker, ruleset="aftermath", **load),
        haymaker_sqlite=partial(drive_haymaker, sqlite=True, **load),
    )
    _report_throughput(report, runs)


def _contenders(load: Load) -> dict[str, partial[dict[str, float]]]:
    return {
        "haymaker": partial(drive_haymaker, **load),
        "boardgameio_memory": partial(drive, "boardgameio", **load),
        "boardgameio_file": partial(drive, "boardgameio", store="flatfile", **load),
    }


def _report_throughput(report: Report, runs: dict[str, Readings]) -> None:
    """What one server core can do is read from its CPU, since the other core may be the limit."""
    report.table("100 fights, flat out", runs, ("commands_per_s", *_COST))
    ours = runs["haymaker"]
    for peer in ("boardgameio_memory", "boardgameio_file"):
        report.headline(f"vs_{peer}", runs[peer]["server_cpu_us"] / ours["server_cpu_us"])
        by_clock = ours["commands_per_s"] / runs[peer]["commands_per_s"]
        report.headline(f"vs_{peer}_by_the_clock", by_clock)
    for cost in _COST:
        report.headline(cost, ours[cost])


def latency(report: Report, rounds: int) -> None:
    load: Load = {"games": 1000, "think": 2000, "seconds": 10, "warmup": 2}
    runs = interleaved(
        rounds,
        haymaker=partial(drive_haymaker, **load),
        boardgameio_memory=partial(drive, "boardgameio", **load),
    )
    report.table("1,000 fights, a command every 2 s in each", runs, (*_LATENCY, *_COST))
    ratio = runs["haymaker"]["p99_ms"] / runs["boardgameio_memory"]["p99_ms"]
    report.headline("p99_vs_boardgameio_memory", ratio)


def witnesses(report: Report, rounds: int) -> None:
    alone = partial(drive_haymaker, games=1, seconds=2, warmup=1)
    runs = interleaved(rounds, unwitnessed=alone, two_witnesses=partial(alone, witnesses=2))
    report.table("One fight, from an action to its dice", runs, (*_LATENCY, *_COST))
    ratio = runs["two_witnesses"]["p50_ms"] / runs["unwitnessed"]["p50_ms"]
    report.headline("witnessed_vs_unwitnessed", ratio)


def spectators(report: Report, rounds: int) -> None:
    crowd = partial(drive_haymaker, games=1, watchers=1000, seconds=3, warmup=1)
    report.table(
        "One fight, 1,000 spectators", interleaved(rounds, haymaker=crowd), (*_LATENCY, *_COST)
    )


def idle_memory(report: Report, rounds: int) -> None:
    runs = interleaved(
        rounds,
        haymaker=partial(drive_haymaker, games=2500, moves=0),
        boardgameio_memory=partial(drive, "boardgameio", games=2500, moves=0),
    )
    report.table(
        "10,000 idle sockets in 2,500 fights", runs, ("kib_per_connection", "base_rss_mib")
    )
    report.headline("idle_socket_kib", runs["haymaker"]["kib_per_connection"])
