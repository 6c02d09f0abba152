"""Effects, surprise, morale and the table's own Things read alike, however they are written."""

import pytest

from haymaker.kernel.refusals import Refusal
from haymaker.referee.in_memory import InMemoryFight
from haymaker.referee.warnings import warnings_about
from haymaker.rosters import read_encounter

CAST = """ruleset: flurry
fighters:
  - {name: Ana, side: party}
  - {name: Bandit, side: gang, count: 2, control: bot}
"""
POISON = "effects: [{name: Poison, fighters: [gang], modifier: -1, damage: 1d4, rounds: 3}]"
SAND = "options: {good_things: [{label: Sand, effect: {favour: -1, rounds: 1}}]}"


def opened(text, name="a.yaml"):
    encounter = read_encounter(text.encode(), name, "flurry")
    return InMemoryFight(encounter.model_copy(update={"start": False}), bytes).fight


@pytest.mark.parametrize(
    ("written", "clean"),
    [
        ("Effects:\n  Poison: {On: Gang, Modifier: \u22121, Damage: D4, Duration: 3}", POISON),
        ("effects:\n  - Poison: {who: Bandit, bonus: -1, damage: 1d4, rounds: 3.0}", POISON),
        (
            "effect: {name: Poison, on: 'Bandit 1, bandit 2', mod: -1, damage: d4, rounds: 3}",
            POISON,
        ),
        ("effects: Dark, Fog 2", "effects: [{name: Dark}, {name: Fog 2}]"),
        ("Good Things:\n  Sand: {favor: -1, rounds: 1}", SAND),
        ("options:\n  good things:\n    - {name: Sand, favour: -1, rounds: 1}", SAND),
        ("bad_things: [Slip]", "options: {bad_things: [{label: Slip}]}"),
        ("surprised: party\noptions: {}", "options: {surprised: [party]}"),
        ("options: {Surprise: 'party, gang'}", "options: {surprised: [party, gang]}"),
    ],
)
def test_each_way_of_writing_it_gives_the_same_fight(written, clean):
    assert opened(CAST + written).state == opened(CAST + clean).state != opened(CAST).state


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("effects: [Poison -1]", "line 5.*has figures in its name"),
        ("effects: [{name: Poison, on: Gnag}]", "line 5.*'Gnag'"),
        ("effects: [{name: Poison, rouds: 2}]", "line 5.*did you mean rounds"),
        ("surprised: gang\noptions: {surprised: party}", "keep one"),
        ("  - {name: Cy, control: bot, morale: {then: flee, leeder: Ana}}", "did you mean leader"),
    ],
)
def test_a_mistake_is_named(written, said):
    with pytest.raises(Refusal, match=said):
        opened(CAST + written)


def test_a_roster_has_a_morale_column():
    rows = [
        "Name,Side,Control,Morale",
        "Chief,gang,bot,-",
        'Thug,gang,bot,"Flees if hurt, or when the Chief is down"',
        "Ana,party,,",
    ]
    control = opened("\r\n".join(rows), "a.csv").table.control
    told = control["thug"].morale
    assert (told.then, told.badly_hurt, told.leader) == ("flee", True, "chief")
    assert control["chief"].morale is None


def test_bots_who_would_flee_are_warned_about_only_if_there_is_no_exit():
    fleeing = CAST + "  - {name: Cy, control: bot, morale: flee}\n"
    fleeing += "  - {name: Di, control: bot, morale: flee, reserve: yes}\n"
    (warning,) = warnings_about(opened(fleeing))
    assert "no exit, so Cy and Di will yield" in warning
    assert warnings_about(opened(fleeing + "terrain: [{kind: exit, hexes: [[7, 0]]}]")) == []
