"""A slice of `python -m bench.handovers`, and whole fights by plan under other rule sets."""

import random
import statistics

import pytest

from bench import handovers
from haymaker import rules
from tests.audit.forgery import verify
from tests.plans.planning import plan, planned_answers, run_on
from tests.support import third_ruleset
from tests.support.ring import encounter, fair_fight


@pytest.mark.parametrize("foes", ["gm", "bot"])
@pytest.mark.parametrize("ruleset", ["aftermath", "flurry"])
def test_four_against_four_takes_at_most_twenty_hand_overs(ruleset, foes):
    setting = handovers.Setting(ruleset, "mixed", foes, plans=True)
    counts = [handovers.count(setting, seed) for seed in range(3)]
    assert all(each.won for each in counts)
    assert 4 <= statistics.median(each.hand_overs for each in counts) <= 20


def test_the_same_fight_takes_many_more_without_plans():
    assert handovers.count(handovers.Setting("aftermath", "mixed", "gm", False), 0).hand_overs > 50


@pytest.mark.parametrize(("ruleset", "version"), [("aftermath", 1), ("flurry", 1), ("freeform", 1)])
def test_the_plain_plan_wins_a_duel_under_any_version(ruleset, version, monkeypatch):
    monkeypatch.setattr(rules, "named", lambda _: rules.exact(ruleset, version))
    armed = {"attacks": "Axe: 1d20 vs 8, 1d8"} if ruleset == "freeform" else {}
    table = fair_fight(encounter(ruleset, ana=armed | {"at": [-4, 0]}, bo=armed | {"at": [4, 0]}))
    asked = list(handovers.play(table, True, random.Random(0).randrange))
    assert (table.fight.rules_version, len(asked) <= 4) == (version, True)
    assert table.fight.state.winner
    assert verify(table, "ana").verdict == "pass"


def test_a_rule_set_that_knows_nothing_of_plans_takes_them(monkeypatch):
    third_ruleset.install(monkeypatch)
    table = fair_fight(third_ruleset.ENCOUNTER | {"start": True})
    plan(table, "gm", "tag @weakest", fighters=["ana", "bo"], until=[])
    assert run_on(table) == len(planned_answers(table))
    assert table.fight.state.winner
    assert verify(table).verdict == "pass"
