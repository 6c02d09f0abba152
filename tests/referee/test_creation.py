"""Setting up: entrants, placement, the lobby and the next fight."""

import random

import pytest

from haymaker.kernel.parsing import parse
from haymaker.kernel.refusals import Refusal
from haymaker.kernel.table import Control
from haymaker.referee.encounters import Joining, Sequel
from haymaker.referee.handlers import creation
from haymaker.referee.handlers.recruits import free_id
from haymaker.referee.in_memory import InMemoryFight
from tests.flurry.bouts import duel, melee
from tests.referee.refusing import refusal
from tests.support.ring import fair_fight


def lobby(*fighters, **more):
    return fair_fight({"ruleset": "flurry", "start": False, "fighters": fighters} | more)


def join(table, name, **more):
    seat = free_id(name, table.fight.table.seats)
    table.act(seat, lambda tx: creation.join(tx, Joining(name=name, **more)))
    return seat


def test_two_sides_stand_in_facing_lines_with_the_first_of_each_adjacent():
    table = lobby({"id": "a", "count": 3}, {"id": "b", "count": 3})
    assert [(f.at, f.facing) for f in table.fight.state.fighters.values()] == [
        ((0, 0), 0), ((0, 1), 0), ((0, -1), 0), ((1, 0), 3), ((1, 1), 3), ((1, -1), 3),
    ]  # fmt: skip


def test_nobody_is_placed_on_a_blocked_hex_or_one_that_another_asked_for():
    table = lobby({"id": "a"}, {"id": "b", "at": [0, 0]}, options={"blocked": [[0, 1]]})
    assert [f.at for f in table.fight.state.fighters.values()] == [(0, -1), (0, 0)]


def test_count_numbers_fighters_and_a_second_wave_counts_on():
    goblins = {"name": "Goblin", "count": 2}
    table = lobby(goblins | {"control": "bot"})
    table.send("gm", {"type": "add_fighters", "fighters": [goblins]})
    assert [(f.id, f.name, f.side) for f in table.fight.state.fighters.values()] == [
        (f"goblin{n}", f"Goblin {n}", "goblin") for n in (1, 2, 3, 4)
    ]
    assert [each.by for each in table.fight.table.control.values()] == ["bot", "bot", "gm", "gm"]


def test_a_fighter_can_start_hurt_and_with_conditions():
    fight = duel(bo={"damage": 12, "conditions": ["prone"]})
    assert (fight.bo.health, fight.bo.condition_names) == (8, ["prone"])


@pytest.mark.parametrize(
    ("setup", "field"),
    [
        ({"ruleset": "chess"}, "ruleset"),
        ({"title": "a\nb"}, "title"),
        ({"fighters": [{}]}, "fighters[0].name"),
        ({"fighters": [{"id": "a b"}]}, "fighters[0].id"),
        ({"fighters": [{"id": "a"}, {"id": "a"}]}, "fighters[1].id"),
        ({"fighters": [{"id": "gm"}]}, "fighters[0].seat"),
        ({"fighters": [{"id": "a", "at": [9, 0]}]}, "fighters[0].at"),
        ({"fighters": [{"id": "a", "sheet": {"bod": 99}}]}, "fighters[0].sheet.bod"),
        ({"fighters": [{"id": "a", "conditions": ["grabbed"]}]}, "fighters[0].conditions"),
        ({"fighters": [{"id": "a", "wounds": {"pride": 1}}]}, "fighters[0].wounds"),
        ({"fighters": [{"id": "a", "count": 101}]}, "fighters"),
        ({"fighters": [{"id": "a", "count": 8}], "options": {"board_radius": 1}}, "fighters[0]"),
        ({"fighters": [{"id": "a", "count": 2}], "start": True}, "fighters"),
    ],
)
def test_a_bad_encounter_is_refused_by_field(setup, field):
    with pytest.raises(Refusal) as refused:
        lobby(**setup)
    assert refused.value.field == field


def test_players_join_a_lobby_and_edit_their_own_sheets_until_the_gm_starts():
    table = lobby({"id": "ogre", "control": "gm"})
    assert refusal(table, "gm", "start") == ("invalid", "fighters")
    ana = join(table, "Ana", sheet={"bod": 6})
    table.send(ana, {"type": "edit_sheet", "sheet": {"armour": 1}})
    assert refusal(table, ana, "edit_sheet", fighter="ogre")[0] == "forbidden"
    sheet = table.fight.state.fighters[ana].sheet
    assert (sheet.bod, sheet.armour, table.fight.prompt) == (6, 1, None)
    table.send("gm", {"type": "start"})
    assert table.fight.prompt.whole.kind == "turn"
    assert refusal(table, "gm", "start")[0] == "not_now"
    assert refusal(table, ana, "edit_sheet", sheet={"bod": 15})[0] == "forbidden"
    with pytest.raises(Refusal, match="has started"):
        join(table, "Bo")


def test_a_joiners_mistake_is_named_as_they_sent_it():
    with pytest.raises(Refusal, match=r"^Ana: BOD should be at most 15$") as refused:
        join(lobby(), "Ana", sheet={"bod": 99})
    assert refused.value.field == "sheet.bod"


@pytest.mark.parametrize(
    ("name", "seat"),
    [("Ana Lee!", "ana-lee"), ("GM", "gm-2"), ("🥊", "fighter"), ("Bo²", "bo"), ("राम", "राम")],
)
def test_any_name_makes_an_id(name, seat):
    assert join(lobby(), name) == seat


def next_fight(fight, **plan):
    return InMemoryFight(
        creation.sequel(fight.fight, parse(Sequel, plan)), random.Random(0).randbytes
    )


def test_the_party_goes_on_with_its_sheets_wounds_seats_secrets_and_options():
    ana = {"bod": 7, "damage": 5, "hidden": True, "seat": "pat", "conditions": ["prone"]}
    fight = melee({"favour_step": 2}, ana=ana, bo={"control": "gm"}, cy={"side": "red"})
    fight.gm("remove_fighter", fighter="cy")
    sequel = next_fight(fight, fighters=[{"name": "Ogre"}], options={"round_limit": 9}).fight
    state, ana = sequel.state, sequel.state.fighters["ana"]
    assert (list(state.fighters), state.status) == (["ana", "ogre"], "lobby")
    assert (ana.sheet.bod, ana.health, ana.conditions) == (7, 15, ())
    assert (sequel.table.hidden, sequel.table.control["ana"]) == (
        ("ana",),
        Control("player", "pat"),
    )
    assert (state.options.favour_step, state.options.round_limit) == (2, 9)


@pytest.mark.parametrize(
    ("plan", "field"),
    [
        ({"party": ["eve"]}, "party"),
        ({"options": {"check_dice": "3d6"}}, "options.bands"),
        ({"fighters": [{"name": "Ogre", "sheet": {"bod": 99}}]}, "fighters[0].sheet.bod"),
        ({"fighters": [{"name": "Ogre"}, {"id": "ana"}]}, "fighters[1].id"),
    ],
)
def test_a_bad_sequel_is_refused_by_field(plan, field):
    with pytest.raises(Refusal) as refused:
        next_fight(duel(), **plan)
    assert refused.value.field == field
