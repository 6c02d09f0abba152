"""Repeated measurements, and how they are shown."""

import statistics
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple


class Figure(NamedTuple):
    runs: tuple[float, ...]

    @property
    def median(self) -> float:
        return statistics.median(self.runs)

    def __truediv__(self, other: "Figure") -> "Figure":
        """Run by run, since neighbouring runs shared the machine's mood."""
        return Figure(tuple(a / b for a, b in zip(self.runs, other.runs, strict=True)))

    def __str__(self) -> str:
        return f"{_short(self.median)} ({_short(min(self.runs))}-{_short(max(self.runs))})"


def _short(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


Readings = dict[str, Figure]


def interleaved(rounds: int, **contenders: Callable[[], dict[str, float]]) -> dict[str, Readings]:
    """Run each contender in turn, so many times over."""
    taken: dict[str, dict[str, list[float]]] = {name: defaultdict(list) for name in contenders}
    for number in range(1, rounds + 1):
        for name, measure in contenders.items():
            print(f"  {name}, run {number} of {rounds}", file=sys.stderr)
            for key, value in measure().items():
                taken[name][key].append(value)
    return {
        name: {key: Figure(tuple(values)) for key, values in readings.items()}
        for name, readings in taken.items()
    }


class Report:
    """Prints as it goes, and keeps each headline's median for the closing JSON."""

    def __init__(self) -> None:
        self.headlines: dict[str, float] = {}

    def table(self, title: str, rows: dict[str, Readings], columns: Iterable[str]) -> None:
        columns = list(columns)
        print(f"\n### {title}\n\n| | {' | '.join(columns)} |\n|{' --- |' * (len(columns) + 1)}")
        for name, readings in rows.items():
            print(f"| {name} | {' | '.join(str(readings.get(key, '')) for key in columns)} |")
        print(flush=True)

    def headline(self, name: str, figure: Figure) -> None:
        self.headlines[name] = round(figure.median, 3)
        print(f"{name}: {figure}", flush=True)
