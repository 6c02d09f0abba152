"""The recorded fights, and their replay through `haymaker.kernel` alone."""

from functools import cached_property
from hashlib import sha256

import msgpack

from haymaker.kernel import events
from haymaker.kernel.codec import read_creation
from haymaker.kernel.fight import Fight
from haymaker.kernel.records import Record
from haymaker.kernel.rerun import rerun
from haymaker.rules import RULESETS
from tests.pins.recordings import DATA, assert_unchanged, folders, load, plain

FILE = "corpus.msgpack.xz"


def rules_of(name, version):
    (rules,) = [each for each in RULESETS if (each.name, each.version) == (name, version)]
    return rules


def recorded_rule_sets(*recordings):
    """Return what was recorded of each version of each rule set: its forms, words and fights."""
    return [each for folder in recordings or folders(FILE) for each in load(DATA / folder / FILE)]


class RecordedFight:
    """One fight. Its hashes are left off the disk, because its signed header vouches for them."""

    def __init__(self, saved):
        self.name, self.header, self.parts = saved["name"], saved["header"], saved["parts"]
        self.ending, self.report = saved.get("ending"), saved.get("report")

    @cached_property
    def records(self):
        records, digest = [], bytes(32)
        for seq, (body, sealed) in enumerate(self.parts, 1):
            digest = sha256(digest + body).digest()
            records.append(Record(seq, body, digest, sealed))
        return records

    @cached_property
    def events(self):
        """Each event as a dict, with its sealed fields."""
        return [
            msgpack.unpackb(body) | (msgpack.unpackb(sealed) if sealed else {})
            for body, sealed in self.parts
        ]

    def file(self, sealed_parts=True):
        """Return the `.fight` file as the GM exports it, or without sealed parts as others do."""
        rows = [[r.seq, r.body, r.hash, r.sealed if sealed_parts else None] for r in self.records]
        return b"".join(map(msgpack.packb, [self.header, *rows]))


class _History:
    """Keeps the fight as it stood at each prompt, for rewinds and forks."""

    def __init__(self):
        self.at_prompt = {}

    def fight_at(self, seq):
        return self.at_prompt[seq].copy()


def replay(records):
    """Fold a log, run its rules again on its choices and dice, and return the fight at its end.

    This raises at the first event that today's rules would not have given.
    """
    created = read_creation(records[0])
    rules = rules_of(created.ruleset, created.rules_version)
    fight, history = Fight.begin(rules, records[0], created), _History()
    start, steps = fight.checkpoint, []
    for record in records[1:]:
        logged = rules.codec.read(record)
        event = logged.event
        fight.apply(logged, history)
        if isinstance(event, events.Rewound):
            rerun(rules, start, steps)
            start, steps = fight.checkpoint, list(fight.trail)
        elif isinstance(event, events.PlayEvent) and _is_a_step(event, record.seq, fight):
            steps.append((record.seq, event))
        if isinstance(event, events.PromptOpened):
            history.at_prompt[record.seq] = fight.copy()
    rerun(rules, start, steps)
    return fight


def _is_a_step(event, seq, fight):
    """Free rolls are outside the rules, so the fold leaves them off its trail."""
    return event.restart_point or (bool(fight.trail) and fight.trail[-1][0] == seq)


def ending_of(fight):
    prompt = fight.prompt and {"id": fight.prompt.id, "whole": fight.prompt.whole}
    return plain(
        {
            "head": [fight.seq, fight.hash],
            "state": fight.state,
            "public": fight.public,
            "table": fight.table,
            "prompt": prompt,
            "voided": fight.voided,
        }
    )


def summary_of(report):
    """Return the verdicts and the grade of each roll, from an audit report in its wire form."""
    return {
        "verdict": report["verdict"],
        "checks": {name: check["verdict"] for name, check in report["checks"].items()},
        "rolls": [[roll["seq"], roll["level"], roll["voided"]] for roll in report["rolls"]],
    }


def check_fight(fight):
    assert_unchanged(ending_of(replay(fight.records)), fight.ending, fight.name)


def form_types(rules):
    return {"sheet": rules.state_type.sheet_type, "options": rules.state_type.options_type}


def reading_of(form, given):
    read = form.read(given, "")
    return plain({"written": read.written(), "derived": getattr(read, "derived", dict)()})


def check_forms(recorded):
    """Check that each sheet and set of options is still accepted, and means what it did."""
    forms = form_types(rules_of(recorded["name"], recorded["version"]))
    for kind, given, reading in recorded["forms"]:
        assert_unchanged(reading_of(forms[kind], given), reading, f"{kind} {given}")
