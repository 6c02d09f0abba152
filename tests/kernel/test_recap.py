"""The short account of a stretch of a fight."""

import re

import pytest

from haymaker.kernel import events
from haymaker.kernel.table import SPECTATOR
from haymaker.log.memory import MemoryLog
from haymaker.projections.recap import recap, since_own_answer
from haymaker.projections.summary import summarise
from haymaker.testing import fair_fight
from tests.support.random_play import EVERYTHING, random_fight

YARD = {
    "ruleset": "freeform",
    "fighters": [
        {"id": "ana", "name": "Ana", "side": "red", "at": [0, 0]},
        {"id": "bo", "name": "Bo", "side": "blue", "at": [1, 0]},
        {"id": "cy", "name": "Cy", "side": "blue", "at": [4, 0], "control": "gm", "hidden": True},
        {"name": "Marked lurker", "side": "blue", "at": [0, 5], "control": "gm", "reserve": True},
    ],
}


def armed(roll):
    sheet = {
        "health": 50,
        "attacks": [{"name": "Axe", "roll": roll, "defence": "0", "damage": "3"}],
    }
    fighters = [each | {"sheet": sheet} for each in YARD["fighters"]]
    return fair_fight(YARD | {"fighters": fighters})


def told(table, after, seat=SPECTATOR, most=12):
    return recap(table.fight, table.logged, after, most, seat).lines


def gm(table, type, **fields):
    table.send("gm", {"type": type, **fields})


def attack_twice(table):
    for _ in range(2):
        while (asked := table.fight.prompt).whole.fighter != "ana":
            gm(table, "answer", prompt=asked.id, option=asked.whole.default)
        (option,) = [each.id for each in asked.whole.options if each.target == "bo"]
        table.send("ana", {"type": "answer", "prompt": asked.id, "option": option})
        while (asked := table.fight.prompt).whole.fighter in ("ana", None):
            gm(table, "answer", prompt=asked.id, option=asked.whole.default)


@pytest.mark.parametrize("roll", ["1d20", "1d20+1d4"])
def test_blows_are_added_up(roll):
    table = armed(roll)
    start = table.fight.seq
    attack_twice(table)
    lines = told(table, start)
    assert "Ana attacks Bo twice for 6 damage." in lines
    assert "Bo has 44 of 50 health" in lines[-1]
    assert summarise(MemoryLog(table.records)).fighters[0].attacks == 2
    own = table.logged[since_own_answer(table.logged, "ana") - 1].event
    assert (type(own), own.by) == (events.OptionChosen, "ana")


def test_a_fall_is_told_after_the_blows_that_caused_it():
    table = armed("1d20")
    gm(table, "damage", fighter="bo", amount=45)
    start = table.fight.seq
    attack_twice(table)
    lines = told(table, start)
    fall = lines.index("Bo is Down, with no health left.")
    assert "Ana attacks Bo twice for 6 damage." in lines[:fall]


def test_what_was_rewound_or_came_and_went_is_left_out():
    table = armed("1d20")
    start, prompt = table.fight.seq, table.fight.prompt.id
    gm(table, "damage", fighter="bo", amount=7)
    gm(table, "rewind", prompt=prompt, reason="My slip")
    gm(table, "apply_condition", fighter="bo", condition="prone")
    gm(table, "lift_condition", fighter="bo", condition="prone")
    gm(table, "apply_condition", fighter="ana", condition="prone")
    assert told(table, start) == [
        "The GM rewinds the fight: My slip",
        "Ana is Prone, by the GM's ruling.",
    ]


def test_a_shared_condition_takes_one_line_and_gives_way_to_blows():
    table = armed("1d20")
    start = table.fight.seq
    attack_twice(table)
    for fighter in ("ana", "bo", "cy"):
        gm(table, "apply_condition", fighter=fighter, condition="prone")
    assert [line for line in told(table, start) if "Prone" in line] == ["Ana, Bo and Cy are Prone."]
    brief = told(table, start, most=2)
    assert "attacks" in brief[0]
    assert "Prone" not in str(brief)
    gm(table, "end")
    assert "Prone" not in str(told(table, start))


def test_each_seat_is_told_only_what_it_may_see():
    table = armed("1d20")
    start = table.fight.seq
    gm(table, "whisper", to="ana", text="Marked words")
    gm(table, "damage", fighter="cy", amount=30)
    standing = "Cy looks badly hurt."
    harm = "Cy takes 30 damage by the GM's ruling."
    assert told(table, start) == told(table, start, "bo") == [harm, standing]
    assert told(table, start, "ana") == ["The GM whispers to Ana: Marked words", harm, standing]
    assert told(table, start, "gm") == [harm, "Cy has 20 of 50 health."]
    assert "Marked" not in str(told(table, 0))


def test_chatter_gives_way_to_what_matters():
    table = armed("1d20")
    start = table.fight.seq
    table.send("bo", {"type": "yield"})
    for number in range(20):
        table.send("ana", {"type": "chat", "text": f"Line {number}"})
    account = recap(table.fight, table.logged, start, 3)
    assert account.lines == ["Bo yields.", "Ana says: Line 18", "Ana says: Line 19"]
    assert account.omitted == 18


@pytest.mark.parametrize("ruleset", ["flurry", "aftermath", "freeform"])
def test_any_stretch_of_a_random_fight_is_told_with_no_hex_and_no_id(ruleset):
    stretches = []

    def tell(table):
        if table.fight.seq > (stretches[-1].head if stretches else 0) + 25:
            stretches.append(recap(table.fight, table.logged[-200:], table.fight.seq - 40, 8))

    for seed in range(3):
        random_fight(ruleset, seed, EVERYTHING, after_each=tell)
        lines = [line for each in stretches for line in each.lines]
        assert [
            x for x in lines if re.search(r"-?\d+, ?-?\d+[)\]]|\bf\d\b|None", x) and "roll" not in x
        ] == []
        assert lines
        stretches.clear()
