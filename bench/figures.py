"""Repeated measurements, and how they are shown."""

import statistics
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager, ExitStack
from typing import NamedTuple

from bench.labels import COLUMNS, HEADLINES


class Figure(NamedTuple):
    runs: tuple[float, ...]

    @property
    def median(self) -> float:
        return statistics.median(self.runs)

    def __truediv__(self, other: "Figure") -> "Figure":
        """Run by run, since neighbouring runs shared the machine's mood."""
        return Figure(tuple(a / b for a, b in zip(self.runs, other.runs, strict=True)))

    def __str__(self) -> str:
        if len(set(self.runs)) == 1:
            return _short(self.median)
        return f"{_short(self.median)} ({_short(min(self.runs))} to {_short(max(self.runs))})"


def _short(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


Readings = dict[str, Figure]
Measure = Callable[[], dict[str, float]]


def interleaved(rounds: int, **contenders: Measure) -> dict[str, Readings]:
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


def taking_turns(
    rounds: int, contenders: Mapping[str, AbstractContextManager[Measure]]
) -> dict[str, Readings]:
    """Set every contender up once, so that its rounds are warm and close to the others'."""
    with ExitStack() as stack:
        ready = {name: stack.enter_context(each) for name, each in contenders.items()}
        return interleaved(rounds, **ready)


class Report:
    """Prints Markdown as it goes, and keeps it for the page of figures and the closing JSON."""

    def __init__(self) -> None:
        self.tables: dict[str, list[str]] = {}
        self.headlines: dict[str, Figure] = {}

    def table(self, title: str, rows: dict[str, Readings], columns: Iterable[str]) -> None:
        keys = list(columns)
        lines = [
            row(title, *(COLUMNS.get(key, key) for key in keys)),
            row("---", *["---"] * len(keys)),
        ]
        lines += [row(name, *(found.get(key, "") for key in keys)) for name, found in rows.items()]
        self.tables[title] = lines
        print("", *lines, "", sep="\n", flush=True)

    def headline(self, name: str, figure: Figure) -> None:
        self.headlines[name] = figure
        print(f"{HEADLINES.get(name, name)}: {figure}", flush=True)


def row(*cells: object) -> str:
    return "|" + "".join(f" {cell} |" if cell != "" else " |" for cell in cells)
