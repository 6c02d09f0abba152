"""What the transcripts say of sums, free rolls and conditions."""

import csv
import io

from haymaker.log.memory import MemoryLog
from haymaker.projections.transcripts import markdown, rolls_csv
from tests.aftermath import bouts
from tests.flurry.bouts import duel


def rows(fight):
    return list(csv.DictReader(io.StringIO(rolls_csv(MemoryLog(fight.records)).lstrip("\ufeff"))))


def test_the_csv_follows_a_hold_from_its_die_to_its_damage():
    fight = bouts.duel(bo={"armour": 3})
    fight.ana.chooses("grapple:bo", [bouts.HIT, bouts.FOREARM, 6])
    force = rows(fight)[-1]
    assert (force["total"], force["result"], fight.damage_to("bo")) == ("6", "7", [7])
    assert "rounded to 10; 10 - 3 (armour" in force["working"]


def test_the_csv_says_who_called_for_an_expression_and_what_it_came_to():
    fight = duel()
    fight.dice_source.loaded.extend([6, 1, 3, 5, 2])
    fight.send("gm", {"type": "roll", "dice": "4d6kh3-1d4 loot"})
    first, last = rows(fight)[-2:]
    assert (first["faces"], first["result"], first["called_by"]) == ("6 1 3 5", "", "The GM")
    assert (last["faces"], last["result"], last["detail"]) == ("2", "12", "loot")
    assert last["working"] == "4d6kh3 [6, (1), 3, 5] - 1d4 [2] = 14 - 2 = 12"


def test_conditions_at_the_end_are_told_apart_from_those_ever_suffered():
    fight = duel()
    fight.gm("apply_condition", fighter="bo", condition="prone")
    fight.gm("lift_condition", fighter="bo", condition="prone")
    fight.gm("apply_condition", fighter="bo", condition="dazed")
    text = markdown(MemoryLog(fight.records))
    assert "| At the end | Ever suffered |" in text
    assert "| Dazed | Prone, Dazed |" in text
