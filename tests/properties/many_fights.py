"""`make random-fights`: thousands of seeded fights with weapons and maps end, replay and verify."""

import argparse
from collections import Counter

from haymaker import audit, rules
from haymaker.kernel import views
from haymaker.kernel.codec import encode
from haymaker.kernel.table import SPECTATOR
from haymaker.log.memory import MemoryLog
from tests.audit.forgery import signed
from tests.support.random_play import EVERYTHING, random_fight


def check(ruleset, seed):
    """Play one fight, check it, and give the types of its events."""
    table = random_fight(ruleset, seed, EVERYTHING if seed % 2 else (), fighters=2 + seed % 4)
    fight = table.fight
    assert encode(MemoryLog(table.records).latest().state) == encode(fight.state)
    report = audit.verify(signed(fight.id, table.records))
    assert report.verdict == "pass", report.first_bad
    if fight.table.hidden:
        seen = views.Viewer.in_seat(SPECTATOR, fight.table).records(table.logged)
        assert audit.verify(signed(fight.id, seen)).first_bad is None
    return {each.event.wire_name() for each in table.logged}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--fights", type=int, default=1500, help="for each rule set")
    arguments = parser.parse_args()
    failures = 0
    for ruleset in rules.current():
        seen = Counter()
        for seed in range(arguments.first, arguments.first + arguments.fights):
            try:
                seen.update(check(ruleset, seed))
            except Exception as error:
                failures += 1
                print(f"{ruleset}, seed {seed}: {error!r}", flush=True)
        armed = {kind: count for kind, count in seen.items() if "weapon" in kind or "door" in kind}
        print(f"{ruleset}: {seen['fight_ended']} fights passed; those with {armed}", flush=True)
    raise SystemExit(failures > 0)


if __name__ == "__main__":
    main()
