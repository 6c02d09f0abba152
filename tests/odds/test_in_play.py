import random
from fractions import Fraction

import msgspec
import pytest

from haymaker import bots, rules
from haymaker.kernel.views import EVERYTHING, Viewer
from haymaker.odds import action_odds, prompt_odds, studies
from haymaker.referee.handlers import player
from haymaker_server.api.http.odds import PromptOdds
from tests.support.ring import Ring, encounter, fair_fight

ANA_FIRST = [10, 10, 1, 1]
TRAINED = {"unarmed_combat": 70, "spd": 14}


def odds(ring, seat="gm", **more):
    found = prompt_odds(ring.fight, Viewer.in_seat(seat, ring.fight.table), **more)
    return {each.option.id: each for each in found.options}


def test_each_option_has_the_odds_of_its_action():
    ring = Ring(encounter("flurry", ana={"bod": 5}, bo={"armour": 1}), ANA_FIRST)
    found = odds(ring, "ana")
    alone = action_odds(rules.named("flurry"), "flurry", {"bod": 5}, {"armour": 1})
    assert list(found) == ring.options
    assert found["flurry:bo"].chances[:5] == alone[:5]
    assert found["flurry:bo"].chances.success == Fraction(79, 100)
    assert found["trip:bo"].chances.conditions["bo"]["prone"] == Fraction(21, 100)
    assert found["end_turn"].chances.roll is None
    assert found["move"].unknown == "depends_on_answer"


def test_what_the_gm_grants_is_counted():
    ring = Ring(encounter("flurry", ana={}, bo={}), ANA_FIRST)
    ring.gm("grant", fighter="ana", name="high ground", kind="modifier", value=7)
    assert odds(ring)["flurry:bo"].chances.success == 1


def test_a_choice_in_the_middle_of_an_action_has_odds():
    ring = Ring(encounter("flurry", ana={}, bo={}), ANA_FIRST)
    ring.ana.chooses("flurry:bo", dice=[5, 5], keep_movement=True)
    found = odds(ring)
    assert (found["settle"].chances.damage.mean, found["press"].chances.damage.mean) == (3.5, 7)
    assert found["press"].chances.conditions == {"ana": {"open": 1}}


def test_a_counterattack_that_the_gm_gives_has_odds():
    ring = Ring(encounter("flurry", ana={}, bo={"bod": 5}), ANA_FIRST)
    ring.gm("apply_condition", fighter="bo", condition="counterattack", source="ana")
    assert odds(ring)["counterattack"].chances.success == Fraction(79, 100)


def test_real_dice_have_the_odds_of_the_roll_that_waits():
    ring = Ring(encounter("flurry", {"dice": "table"}, ana={}, bo={}))
    ring.ana.chooses("enter", faces=[10, 10])
    ring.bo.chooses("enter", faces=[1, 1])
    declared = odds(ring)["flurry:bo"].chances
    ring.ana.chooses("flurry:bo")
    assert odds(ring)["enter"].chances == odds(ring)["roll"].chances == declared


def test_a_declared_attack_is_weighed_as_if_it_resolved_now():
    found = odds(Ring(encounter("aftermath", ana=TRAINED, bo={})))
    assert found["kick:bo"].chances.success == Fraction(14 - 4, 20)
    # The usual combat move of a throw enters the target's hex, for +1.
    assert sum(found["throw:bo"].chances.rows.values()) == Fraction(14 - 4 + 1, 20)
    assert found["pass"].chances.damage.chances == {0: 1}


def at_breakfall(ana):
    ring = Ring(encounter("aftermath", ana=TRAINED | {"pca": 1} | ana, bo={"unarmed_combat": 60}))
    ring.ana.chooses("throw:bo", dice=[5, 10, 20, 20, 5])
    assert ring.asks == ("bo", "breakfall")
    return ring


def test_a_breakfall_is_weighed_against_the_effect_number_already_rolled():
    found = odds(at_breakfall({}), "bo")
    assert found["decline"].chances.rows == {"4-6": 1}
    broken = Fraction(6, 20)
    assert found["breakfall"].chances.rows == {
        "0-1": broken / 2, "2-3": broken / 3, "4-6": 1 - broken * 5 / 6, "7-9": 0, "10+": 0,
    }  # fmt: skip


def test_a_hidden_throwers_effect_number_does_not_show_in_the_odds():
    assert odds(at_breakfall({"hidden": True}), "bo")["breakfall"].unknown == "hidden"


def test_a_hidden_foe_is_unknown_but_a_seen_one_is_not():
    fighters = {"ana": {"at": [0, 0]}, "bo": {"at": [1, 0], "hidden": True}, "cy": {"at": [0, 1]}}
    ring = Ring(encounter("flurry", **fighters), [*ANA_FIRST, 2, 2])
    assert odds(ring, "ana")["flurry:bo"][1:] == ((None,) * 9, "hidden")
    assert odds(ring, "ana")["flurry:cy"] == odds(ring)["flurry:cy"]
    assert odds(ring)["flurry:bo"].unknown is None


def test_the_options_of_a_hidden_fighter_are_not_shown():
    assert odds(Ring(encounter("flurry", ana={"hidden": True}, bo={}), ANA_FIRST), "bo") == {}


@pytest.mark.parametrize(
    ("ruleset", "sheet", "other"),
    [
        ("flurry", {"health": 30}, {"bod": 9, "armour": 3, "shield": True, "damage_die": 12}),
        (
            "aftermath",
            {"unarmed_combat": 75, "str": 4, "drt": 6},
            {"armour": 4, "str": 40, "cda": 9},
        ),
    ],
)
def test_changing_a_hidden_sheet_changes_nothing_at_any_prompt(ruleset, sheet, other):
    fighters = {"ana": sheet, "bo": sheet | {"hidden": True}, "cy": sheet}
    table = fair_fight(encounter(ruleset, {"board_radius": 1, "round_limit": 3}, **fighters), 2)
    pick, known, gm_saw_a_change = random.Random(2).randrange, set(), False
    while not table.fight.finished:
        before = table.fight
        viewer = Viewer.in_seat("ana", before.table)
        seen = prompt_odds(before, viewer)
        known |= {each.unknown for each in seen.options}
        table.send("gm", {"type": "edit_sheet", "fighter": "bo", "sheet": other})
        assert prompt_odds(table.fight, viewer).options == seen.options
        if not gm_saw_a_change:
            was, now = (prompt_odds(each, EVERYTHING).options for each in (before, table.fight))
            gm_saw_a_change = was != now
        table.fight = before
        table.act("bot", lambda tx: player.choose(tx, bots.choose("sensible", tx.fight, pick)))
    assert gm_saw_a_change
    assert {None, "hidden"} <= known


def test_a_rule_set_with_no_study_still_has_odds_in_play(monkeypatch):
    ring = Ring(encounter("flurry", ana={}, bo={"health": 9}), ANA_FIRST)
    studied = odds(ring)
    monkeypatch.setattr(studies, "STUDIES", {})
    assert odds(ring) == studied


def test_past_the_bound_the_first_roll_is_still_given():
    found = odds(Ring(encounter("flurry", ana={}, bo={}), ANA_FIRST), steps=10)["trip:bo"]
    assert (found.unknown, found.chances.damage) == ("too_many_branches", None)
    assert found.chances.success == Fraction(72, 100)


async def test_the_route_answers_each_seat_from_what_it_may_see(site):
    def duel(**hidden):
        return encounter("aftermath", ana=TRAINED, bo={"hidden": True, **hidden})

    fight, other = await site.create(duel()), await site.create(duel(armour=9, brawling=100))
    as_ana, as_gm = [(await fight.request("GET", "/odds", seat)) for seat in ("ana", "gm")]
    assert as_ana.content == (await other.request("GET", "/odds", "ana")).content
    assert as_ana.json()["options"][0]["unknown"] == "hidden"
    told = msgspec.convert(as_gm.json(), PromptOdds)
    assert told.prompt == (await fight.read())["prompt"]["id"]
    assert told.options[0].outcomes == {"critical": "1/20", "hit": "9/20", "miss": "1/2"}
    assert (await fight.request("GET", "/odds", None)).status_code == 401

    await fight.do("gm", "end")
    finished = (await fight.request("GET", "/odds")).json()
    assert finished == {"prompt": None, "fighter": None, "options": []}


@pytest.mark.parametrize("ruleset", ["flurry", "freeform"])
def test_one_real_roll_for_initiative_is_weighed_without_everyone_elses(ruleset):
    crowd = {f"f{number}": {} for number in range(8)}
    found = odds(Ring(encounter(ruleset, {"dice": "table"}, **crowd)), steps=5000)["enter"]
    assert (found.unknown, found.chances.roll) == (None, "initiative")
