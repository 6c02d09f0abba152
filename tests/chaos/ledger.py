"""The counts of each finished slice, one JSON line each, so that a long run can stop and resume."""

import json
from collections import Counter


class Ledger:
    """Runs with different seeds may share a file. With no file, it lasts as long as the process."""

    def __init__(self, file, store):
        self._file, self._store = file, store
        self._lines = []

    def add(self, seed, counts):
        line = json.dumps({"store": self._store, "seed": seed, "counts": counts})
        self._lines.append(line)
        if self._file is not None:
            with self._file.open("a") as file:
                file.write(line + "\n")

    def next_seed(self, seed):
        earlier = sum(each["seed"].startswith(f"{seed}.") for each in self._slices())
        return f"{seed}.{earlier + 1}"

    def totals(self):
        totals = Counter()
        for each in self._slices():
            totals.update({"slices": 1} | each["counts"])
        return totals

    def _slices(self):
        kept = self._file is not None and self._file.exists()
        lines = self._file.read_text().splitlines() if kept else self._lines
        return [each for each in map(json.loads, lines) if each["store"] == self._store]
