"""Counts what a server does. The hot path only adds to plain numbers; a scrape does the rest."""

import time
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from prometheus_client import ProcessCollector, generate_latest
from prometheus_client.core import (
    CounterMetricFamily,
    GaugeMetricFamily,
    HistogramMetricFamily,
    Metric,
)
from prometheus_client.registry import Collector

from haymaker.kernel.refusals import Code

__all__ = ["Metrics", "Sample", "exposition"]

_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5)
_OUTCOMES = ("stored", "repeat", *(code.value for code in Code))
_HELP = {
    "haymaker_sockets": "Open WebSockets",
    "haymaker_fights_in_memory": "Fights that are loaded",
    "haymaker_work_queue": "Audits, imports and odds that are running or waiting",
    "haymaker_last_store_trouble_seconds": "When the store last failed or reconnected; 0 if never",
    "haymaker_events_total": "Events that commands, bots and timers appended",
    "haymaker_slow_readers_total": "Sockets that were dropped for falling behind",
    "haymaker_loop_delay_seconds_total": "How late a timer that ticks ten times a second has run",
    "process_cpu_seconds_total": "CPU time",
    "process_resident_memory_bytes": "Resident memory",
    "process_open_fds": "Open files and sockets",
    "process_max_fds": "The limit on open files and sockets",
}
_PROCESS = ProcessCollector(registry=None)


class Sample(NamedTuple):
    """One process's numbers at one moment."""

    plain: dict[str, float]
    commands: dict[str, int]
    buckets: list[int]
    command_seconds: float


class Metrics:
    def __init__(self) -> None:
        self.worker = 0
        self.of_other_workers: Mapping[int, Sample] = {}
        self.events = 0
        self.slow_readers = 0
        self.loop_delay = 0.0
        self._commands: Counter[str] = Counter()
        self._buckets = [0] * (len(_BUCKETS) + 1)
        self._command_seconds = 0.0

    def settled(self, outcome: str, seconds: float) -> None:
        self._commands[outcome] += 1
        self._buckets[bisect_left(_BUCKETS, seconds)] += 1
        self._command_seconds += seconds

    def read(self, gauges: Mapping[str, float]) -> Sample:
        # The process collector reads /proc, and gives nothing where there is none.
        plain = {s.name: s.value for family in _PROCESS.collect() for s in family.samples}
        plain |= {
            "process_cpu_seconds_total": time.process_time(),
            "haymaker_events_total": self.events,
            "haymaker_slow_readers_total": self.slow_readers,
            "haymaker_loop_delay_seconds_total": self.loop_delay,
            **gauges,
        }
        commands = {outcome: self._commands[outcome] for outcome in _OUTCOMES}
        return Sample(plain, commands, list(self._buckets), self._command_seconds)


def exposition(samples: Mapping[int, Sample]) -> bytes:
    return generate_latest(_Workers([(str(n), samples[n]) for n in sorted(samples)]))


class _Workers(Collector):
    def __init__(self, samples: Sequence[tuple[str, Sample]]) -> None:
        self._samples = samples

    def collect(self) -> Iterator[Metric]:
        for name, meaning in _HELP.items():
            kind = CounterMetricFamily if name.endswith("_total") else GaugeMetricFamily
            family = kind(name, meaning, labels=["worker"])
            for worker, sample in self._samples:
                if name in sample.plain:
                    family.add_metric([worker], sample.plain[name])
            yield family
        commands = CounterMetricFamily(
            "haymaker_commands", "Seats' commands, by outcome", labels=["worker", "outcome"]
        )
        seconds = HistogramMetricFamily(
            "haymaker_command_seconds", "From reading a command to settling it", labels=["worker"]
        )
        edges = [*(str(float(edge)) for edge in _BUCKETS), "+Inf"]
        for worker, sample in self._samples:
            for outcome, count in sample.commands.items():
                commands.add_metric([worker, outcome], count)
            buckets = list(zip(edges, accumulate(sample.buckets), strict=True))
            seconds.add_metric([worker], buckets, sample.command_seconds)
        yield from (commands, seconds)
