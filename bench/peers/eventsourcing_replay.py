"""Rebuilds one aggregate from 100,000 events with the `eventsourcing` library, on SQLite.

It does so once to warm up, and again for each line that it reads.
"""

import json
import sys
import tempfile
import time
from itertools import chain
from uuid import UUID

from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event

EVENTS = 100_000


class Fight(Aggregate):
    def __init__(self) -> None:
        self.hp = {"p0": 0, "p1": 0}

    @event("Damaged")
    def damage(self, target: str, amount: int, kind: str) -> None:
        self.hp[target] -= amount


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        app: Application[UUID] = Application(
            env={"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": f"{folder}/log.db"}
        )
        fight = Fight()
        for n in range(EVENTS):
            fight.damage(f"p{n % 2}", n % 18, "slashing")
        app.save(fight)
        for _ in chain(["warm-up"], sys.stdin):
            started = time.perf_counter()
            rebuilt: Fight = app.repository.get(fight.id)
            seconds = time.perf_counter() - started
            assert rebuilt.hp == fight.hp
            print(json.dumps({"events_per_s": EVENTS / seconds}), flush=True)
        app.close()


if __name__ == "__main__":
    main()
