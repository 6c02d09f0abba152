import pytest

from haymaker import audit, bots
from haymaker.kernel import events, views
from haymaker.kernel.codec import encode
from haymaker.kernel.parsing import parse
from haymaker.kernel.table import SPECTATOR
from haymaker.referee.encounters import Sequel
from haymaker.referee.handlers import creation
from tests.audit.forgery import signed
from tests.flurry.bouts import FAILURE, duel
from tests.properties.many_fights import check
from tests.support.armoury import play_with_bots
from tests.support.ring import encounter, fair_fight

every_rule_set = pytest.mark.parametrize("ruleset", ["flurry", "aftermath"])

SECRET_ARMS = {
    "flurry": "Xyzzy1 1d2 range 9 shots 1; Xyzzy2 1d2 range 2 thrown; Xyzzy3 1d4 bonus 1",
    "aftermath": "Xyzzy1 1d2 range 9 shots 1 score 90; Xyzzy2 1d2 range 2 thrown; Xyzzy3 score 90",
}


@every_rule_set
def test_random_armed_fights_end_replay_and_verify(ruleset):
    seen = set().union(*(check(ruleset, seed) for seed in range(12)))
    assert {"weapon_readied", "item_dropped"} <= seen


@every_rule_set
def test_a_hidden_fighters_weapons_reach_nobody_else(ruleset):
    ana = {"weapons": SECRET_ARMS[ruleset], "hidden": True, "at": [-8, 0]}
    bo = {"weapons": "Club 1d6" if ruleset == "flurry" else "Club score 60", "at": [8, 0]}
    table = fair_fight(encounter(ruleset, ana=ana, bo=bo))
    while not any(each.event.wire_name() == "item_dropped" for each in table.logged):
        prompt = table.fight.prompt
        answer = bots.choose("sensible", table.fight, int)
        drops = [o.id for o in prompt.whole.options if o.action == "drop" and o.weapon == "Xyzzy3"]
        chosen = {"option": drops[0]} if drops else {"option": answer.option, "hex": answer.hex}
        table.send("gm", {"type": "answer", "prompt": prompt.id, **chosen})
    play_with_bots(table)
    names = views.names(table.fight)
    assert {"shot_spent", "weapon_readied"} <= {each.event.wire_name() for each in table.logged}
    for seat in (SPECTATOR, "bo"):
        viewer = views.Viewer.in_seat(seat, table.fight.table)
        told = [viewer.event(each).narrate(names) for each in table.logged]
        records = viewer.records(table.logged)
        assert b"Xyzzy" not in encode([told, records, viewer.state(table.fight)])
        assert audit.verify(signed(table.fight.id, records)).first_bad is None


def test_a_shot_is_explained_with_the_standing_of_each_rule():
    ana = {"weapons": "Bow 1d6 range 2 bonus 1", "at": [0, 0]}
    bo = {"at": [4, 0], "conditions": ["prone"]}
    table = fair_fight(
        encounter("flurry", ana=ana | {"initiative": 10}, bo=bo | {"initiative": -10})
    )
    table.send("gm", {"type": "answer", "prompt": table.fight.prompt.id, "option": "shoot:bo:1"})
    (seq,) = [e.record.seq for e in table.logged if getattr(e.event, "purpose", "") == "shoot"]
    told = audit.explain(signed(table.fight.id, table.records), seq)
    assert (told.rule.id, told.rule.standing) == ("shoot", "House")
    assert {term.source: term.rule.standing for term in told.modifiers} == {
        "BOD": "Core", "target Prone, at a distance": "Ref", "Bow": "House", "long range": "House"
    }  # fmt: skip


def test_a_weapon_takes_real_dice():
    fight = duel({"weapons": "Maul 2d6+1"})
    fight.gm("edit_options", options={"dice": "table"})
    fight.ana.chooses("strike:bo:1")
    fight.ana.chooses("enter", faces=[8, 8])
    fight.ana.chooses("enter", faces=[6, 3])
    assert [each.amount for each in fight.events(events.DamageTaken)] == [10]


def test_a_party_gathers_its_thrown_weapons_before_the_next_fight():
    fight = duel({"weapons": "Axe 1d6 range 3 thrown", "at": [-1, 0]}, {"control": "gm"})
    fight.ana.chooses("shoot:bo:1", dice=FAILURE)
    sequel = creation.sequel(fight.fight, parse(Sequel, {}))
    assert fair_fight(sequel.model_dump()).fight.state.fighters["ana"].sheet.holding == ("Axe",)
