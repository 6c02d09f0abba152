"""Measures of live play, all driven by the one Node harness."""

from contextlib import AbstractContextManager
from functools import partial
from typing import Any

from bench.figures import Measure, Readings, Report, interleaved, taking_turns
from bench.rig import drive, drive_haymaker, driving, driving_haymaker

Load = dict[str, Any]

_COST = ("server_cpu_us", "store_cpu_us", "generator_cpu_us")
_LATENCY = ("p50_ms", "p99_ms")
_OURS, _AFTERMATH = "Haymaker", "Haymaker, Aftermath"
_IN_MEMORY, _FILE = "boardgame.io, in memory", "boardgame.io, file store"
_PEERS = {"boardgameio_memory": _IN_MEMORY, "boardgameio_file": _FILE, "colyseus": "Colyseus"}


def quick_throughput(report: Report, rounds: int) -> None:
    load: Load = {"games": 100, "seconds": 0.8, "warmup": 4}
    contenders = {_OURS: driving_haymaker(**load), **_boardgameio(load)}
    _report_throughput(report, taking_turns(rounds, contenders))


def throughput(report: Report, rounds: int) -> None:
    load: Load = {"games": 100, "seconds": 2, "warmup": 6}
    # Haymaker's round lies between the two that it is most closely compared with.
    contenders = {
        _AFTERMATH: driving_haymaker(ruleset="aftermath", **load),
        _OURS: driving_haymaker(**load),
        **_boardgameio(load),
        "Colyseus": driving("colyseus", **load),
        "Haymaker, on SQLite": driving_haymaker(sqlite=True, **load),
    }
    runs = taking_turns(rounds, contenders)
    _report_throughput(report, runs)
    ratio = runs[_AFTERMATH]["server_cpu_us"] / runs[_OURS]["server_cpu_us"]
    report.headline("aftermath_vs_flurry", ratio)


def _boardgameio(load: Load) -> dict[str, AbstractContextManager[Measure]]:
    return {
        _IN_MEMORY: driving("boardgameio", **load),
        _FILE: driving("boardgameio", store="flatfile", **load),
    }


def _report_throughput(report: Report, runs: dict[str, Readings]) -> None:
    """What one server core can do is read from its CPU, since the other core may be the limit."""
    by_name = {name: runs[name] for name in sorted(runs, key=lambda n: (_OURS not in n, len(n)))}
    report.table("100 fights, flat out", by_name, ("commands_per_s", *_COST))
    ours = runs[_OURS]
    for key, name in _PEERS.items():
        if peer := runs.get(name):
            report.headline(f"vs_{key}", peer["server_cpu_us"] / ours["server_cpu_us"])
            by_clock = ours["commands_per_s"] / peer["commands_per_s"]
            report.headline(f"vs_{key}_by_the_clock", by_clock)
    for cost in _COST:
        report.headline(cost, ours[cost])


def latency(report: Report, rounds: int) -> None:
    load: Load = {"games": 1000, "think": 2000, "seconds": 6, "warmup": 3}
    contenders = {_OURS: driving_haymaker(**load), _IN_MEMORY: driving("boardgameio", **load)}
    runs = taking_turns(rounds, contenders)
    report.table("1,000 fights, each acting every 2 s on average", runs, (*_LATENCY, *_COST))
    ratio = runs[_OURS]["p99_ms"] / runs[_IN_MEMORY]["p99_ms"]
    report.headline("p99_vs_boardgameio_memory", ratio)


def one_fight(report: Report, rounds: int) -> None:
    alone = partial(driving_haymaker, games=1, seconds=1, warmup=1)
    plain, witnessed = "No witnesses", "Two witnesses"
    runs = taking_turns(rounds, {plain: alone(), witnessed: alone(witnesses=2)})
    runs |= taking_turns(rounds, {"1,000 spectators": alone(watchers=1000, seconds=2)})
    report.table("One fight, from a command to its last client", runs, (*_LATENCY, *_COST))
    report.headline("witnessed_vs_unwitnessed", runs[witnessed]["p50_ms"] / runs[plain]["p50_ms"])


def idle_memory(report: Report, rounds: int) -> None:
    """Each round needs a new server, and memory hardly varies, so three rounds are the most."""
    contenders = {
        _OURS: partial(drive_haymaker, games=2500, moves=0),
        _IN_MEMORY: partial(drive, "boardgameio", games=2500, moves=0),
    }
    runs = interleaved(min(rounds, 3), **contenders)
    title = "10,000 idle sockets in 2,500 fights"
    report.table(title, runs, ("kib_per_connection", "base_rss_mib"))
    report.headline("idle_socket_kib", runs[_OURS]["kib_per_connection"])
