import random
from collections import Counter

import pytest

from haymaker import bots
from haymaker.bots.simulation import Simulation, Tally
from haymaker.kernel import events, views
from haymaker.kernel.parsing import parse
from haymaker.kernel.refusals import Refusal
from haymaker.referee.encounters import Encounter
from haymaker.referee.handlers import player
from tests.support.ring import Ring, encounter, fair_fight

ANA_FIRST = [10, 10, 1, 1]


def play_out(table, policy, seed):
    """Through the referee, which refuses any answer that is not legal. Gives the answers."""
    pick, answers = random.Random(seed).randrange, []
    while not table.fight.finished:
        answers.append(bots.choose(policy, table.fight, pick))
        table.act("bot", lambda tx: player.choose(tx, answers[-1]))
    return answers


def sensible(ring):
    return bots.choose("sensible", ring.fight, lambda _: 0).option


@pytest.mark.parametrize(
    ("ruleset", "sheet"),
    [
        ("flurry", {}),
        ("flurry", {"bod": 10, "health": 6}),
        ("flurry", {"armour": 2, "weapon": True, "reach": 2, "health": 10}),
        ("aftermath", {}),
        ("aftermath", {"unarmed_combat": 60}),
        ("aftermath", {"unarmed_combat": 100, "str": 30, "dft": 25, "spd": 25}),
        ("aftermath", {"unarmed_combat": 80, "str": 18, "armour": "4-12: 3"}),
    ],
)
def test_sensible_wins_seven_mirror_duels_in_ten_against_random(ruleset, sheet):
    wins = 0
    for side, policies in (("red", ("sensible", "random")), ("blue", ("random", "sensible"))):
        ana, bo = (sheet | {"control": "bot", "policy": policy} for policy in policies)
        duel, tally = Simulation(parse(Encounter, encounter(ruleset, ana=ana, bo=bo))), Tally()
        for number in range(30):
            duel.play(random.Random(f"{side}{number}").randrange, tally)
        wins += tally.winners[side]
    assert wins / 60 >= 0.7


@pytest.mark.parametrize("policy", ["random", "sensible"])
@pytest.mark.parametrize(
    ("ruleset", "sheet"), [("flurry", {"health": 8}), ("aftermath", {"unarmed_combat": 70})]
)
def test_bots_finish_a_fight_among_hidden_foes_with_real_dice(ruleset, sheet, policy):
    options = {"dice": "table", "friendly_fire": True, "board_radius": 2, "round_limit": 12}
    crowd = encounter(ruleset, options, ana=sheet, bo=sheet | {"hidden": True, "count": 2})
    answers = play_out(fair_fight(crowd, seed=3), policy, seed=3)
    chosen = {answer.option for answer in answers}
    assert "roll" in chosen
    assert not chosen & {"enter", "something_else"}


@pytest.mark.parametrize("ruleset", ["flurry", "aftermath"])
def test_sensible_bots_cross_a_board_with_a_wall_and_settle_it(ruleset):
    wall = {"blocked": [[0, r] for r in range(-4, 5)], "board_radius": 5}
    table = fair_fight(encounter(ruleset, wall, ana={"at": [-5, 0]}, bo={"at": [5, 0]}))
    play_out(table, "sensible", seed=0)
    assert table.fight.state.winner is not None


@pytest.mark.parametrize("ruleset", ["flurry", "aftermath"])
def test_a_rule_set_with_no_tactics_still_gets_a_bot_that_fights(ruleset, monkeypatch):
    monkeypatch.setattr(bots.policies, "TACTICS", {})
    table = fair_fight(encounter(ruleset, ana={"at": [-3, 0]}, bo={}))
    play_out(table, "sensible", seed=0)
    assert table.fight.state.winner is not None


def test_random_picks_every_real_option_and_any_hex():
    ring, pick = Ring(encounter("flurry", ana={}, bo={}), ANA_FIRST), random.Random(1).randrange
    answers = [bots.choose("random", ring.fight, pick) for _ in range(300)]
    counts = Counter(answer.option for answer in answers)
    assert set(counts) == set(ring.options) - {"something_else"}
    assert min(counts.values()) > 30
    assert len({answer.hex for answer in answers}) > 20


def test_sensible_hits_the_weakest_foe_and_never_an_ally():
    fighters = {
        "ana": {"at": [0, 0]},
        "bo": {"at": [1, 0]},
        "cy": {"at": [0, 1], "damage": 15},
        "di": {"at": [-1, 0], "side": "red", "damage": 19},
    }
    ring = Ring(encounter("flurry", {"friendly_fire": True}, **fighters), [10, 10] + [1] * 6)
    assert "flurry:di" in ring.options
    assert sensible(ring) == "flurry:cy"


@pytest.mark.parametrize(("hidden", "target"), [(False, "flurry:cy"), (True, "flurry:bo")])
def test_a_bot_cannot_see_that_a_hidden_foe_is_frail(hidden, target):
    fighters = {
        "ana": {"at": [0, 0]},
        "bo": {"at": [1, 0], "health": 10},
        "cy": {"at": [0, 1], "health": 1, "hidden": hidden},
    }
    assert sensible(Ring(encounter("flurry", **fighters), [10, 10] + [1] * 4)) == target


@pytest.mark.parametrize(("hidden", "attack"), [(False, "kick:bo"), (True, "hand_blows:bo")])
def test_a_bot_kicks_through_armour_only_if_it_can_see_the_armour(hidden, attack):
    armoured = {"armour": 5, "hidden": hidden}
    ring = Ring(encounter("aftermath", ana={"spd": 20, "offhand": 20}, bo=armoured))
    assert sensible(ring) == attack


def test_sensible_stands_up_before_it_strikes():
    assert (
        sensible(Ring(encounter("flurry", ana={"conditions": ["prone"]}, bo={}), ANA_FIRST))
        == "stand"
    )


def test_the_inner_function_needs_only_a_view():
    ring = Ring(encounter("flurry", ana={}, bo={"hidden": True}), ANA_FIRST)
    seen = views.Viewer.as_fighter("ana", ring.fight.table)
    answer = bots.decide("sensible", ring.fight.rules, seen.play(ring.fight), ring.prompt, min)
    assert answer.option == "flurry:bo"


def test_a_bot_has_nothing_to_answer_in_a_finished_fight():
    ring = Ring(encounter("flurry", ana={}, bo={}), ANA_FIRST)
    ring.command("bo", "yield")
    assert ring.events(events.FightEnded)
    with pytest.raises(Refusal, match="No prompt"):
        sensible(ring)
