"""Every number in the story of a fight follows from the numbers shown before it."""

import re
from collections import Counter
from fractions import Fraction

import pytest

from haymaker import rules
from haymaker.kernel import events
from haymaker.log.memory import MemoryLog
from haymaker.projections.transcripts import story
from tests.support.random_play import random_fight

ROLL = re.compile(
    r": \[(?P<faces>[^]]*)\](?: \([^)]*(?:favour|slight)[^)]*\))?"
    r"(?:(?P<terms>[^=]*?) = (?P<sum>-?\d+)(?:, raised to (?P<floor>\d+))?)?"
)
STEP = re.compile(
    r"(-?\d+) (?:([-+\u00d7]) ([\d./]+) \([^)]+\) = (-?[\d./]*\d)(?:, rounded to (-?\d+))?"
    r"|is raised to (\d+))"
)


def total_of(text):
    """Add up a roll as a reader would, and return what it comes to."""
    shown = ROLL.search(text)
    total = sum(int(face) for face in shown["faces"].split(", ") if "(" not in face)
    total += sum(map(int, re.findall(r" ([-+]\d+) \w", shown["terms"] or "")))
    assert total == int(shown["sum"] or total), text
    return int(shown["floor"] or total)


def after_steps(text, number, seen):
    for start, sign, value, exact, rounded, floor in STEP.findall(text):
        assert int(start) == number, text
        seen[sign or "floor"] += 1
        if floor:
            assert number < int(floor), text
            number = int(floor)
            continue
        term = Fraction(value)
        due = {"+": number + term, "-": number - term, "\u00d7": number * term}[sign]
        number = int(rounded or exact)
        assert due == Fraction(exact), text
        assert abs(number - due) < 1, text
    return number


def follow(table, seen):
    latest, harm = {}, None
    for line in story(MemoryLog(table.records)):
        event, text = line.logged.event, line.text
        if isinstance(event, events.DiceRolled):
            rolled, _, working = text.partition(" Worked out: ")
            assert total_of(rolled) == event.total, text
            latest[event.purpose] = after_steps(working, event.total, seen)
            if chance := re.search(
                r"\(\D+ (-?\d+)((?:, [-+]\d+ [^,:]+)*): needs (-?\d+) or less", text
            ):
                assert int(chance[1]) + sum(map(int, re.findall(r", ([-+]\d+)", chance[2]))) == int(
                    chance[3]
                )
                seen["roll under"] += 1
            if event.purpose == "effect_number":
                latest.pop("breakfall_effect", None)
            elif event.purpose in ("damage", "force", "effect_damage"):
                harm = latest[event.purpose]
        elif isinstance(event, events.WorkedOut) and event.purpose == "effect_number":
            latest[event.purpose] = after_steps(text, latest[event.purpose], seen)
            latest.pop("breakfall_effect")
        elif isinstance(event, events.WorkedOut):
            harm = after_steps(text, event.start if event.detail else harm, seen)
        elif event.wire_name() == "throw_resolved":
            effect = max(0, latest["effect_number"] - latest.get("breakfall_effect", 0))
            assert f"an effect number of {effect}," in text
        elif isinstance(event, events.DamageTaken):
            assert f" takes {harm or 'no'} damage" in text
            seen["damage"] += 1


@pytest.mark.parametrize("ruleset", rules.RULESETS, ids=lambda each: f"{each.name}-{each.version}")
def test_the_terms_shown_add_up_to_the_result_shown(ruleset, monkeypatch):
    monkeypatch.setattr(rules, "RULESETS", [ruleset])
    seen = Counter()
    for seed in range(40):
        options = {"round_limit": 4}
        follow(random_fight(ruleset.name, seed, fighters=3, options=options, hidden=False), seen)
    assert seen["damage"] >= 20
    if ruleset.name == "aftermath":
        assert min(seen[each] for each in ("\u00d7", "-", "floor", "roll under")) > 0, seen
