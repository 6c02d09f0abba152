"""The GM's controls."""

import pytest

from haymaker import rules
from haymaker.kernel.refusals import Refusal
from haymaker.kernel.table import Control
from tests.flurry.bouts import SUCCESS, duel, melee
from tests.referee.refusing import refusal


@pytest.mark.parametrize(("as_blow", "left"), [(False, 15), (True, 17)])
def test_damage_goes_through_armour_or_not(as_blow, left):
    fight = duel(bo={"armour": 2})
    ruled, *_ = fight.gm("damage", fighter="bo", amount=5, as_blow=as_blow, reason="A trap")
    assert (fight.bo.health, ruled.by, ruled.reason) == (left, "gm", "A trap")


@pytest.mark.parametrize(
    ("command", "fields"),
    [
        ("damage", {"amount": 20}),
        ("apply_condition", {"condition": "fallen"}),
        ("remove_fighter", {}),
        ("edit_sheet", {"side": "red"}),
    ],
)
def test_a_ruling_that_leaves_one_side_ends_the_fight(command, fields):
    fight = duel()
    fight.gm(command, fighter="bo", **fields)
    assert (fight.state.winner, fight.prompt) == ("red", None)


def test_a_side_is_the_same_side_in_any_letter_case():
    fight = duel()
    latecomers = {"Cy": "RED", "Di": "Green", "Ed": "green", "Flo": "white"}
    entrants = [{"name": name, "side": side} for name, side in latecomers.items()]
    fight.gm("add_fighters", fighters=entrants, dice=[1, 1] * 4)
    fight.gm("edit_sheet", fighter="cy", side="GREEN")
    fight.gm("edit_sheet", fighter="flo", side="White")
    fight.gm("add_fighters", fighters=[{"name": "Gus", "side": "Red"}], dice=[1, 1])
    sides = [each.side for each in fight.state.fighters.values()]
    assert sides == ["red", "blue", "Green", "Green", "Green", "White", "red"]
    fight.gm("end", winner="BLUE")
    assert fight.state.winner == "blue"


def test_lifting_a_condition_that_is_not_there_names_those_that_are():
    fight = duel()
    fight.gm("apply_condition", fighter="bo", condition="prone")
    with pytest.raises(Refusal, match="Bo is not Prone; their conditions: Prone"):
        fight.gm("lift_condition", fighter="bo", condition="Prone")


def test_healing_stops_at_full_health():
    fight = duel(bo={"damage": 5})
    assert fight.gm("heal", fighter="bo", amount=50)[2].amount == 5
    assert fight.bo.health == 20


def test_in_version_1_the_fallen_get_up_only_when_healed_past_all_their_wounds(monkeypatch):
    monkeypatch.setattr(rules, "RULESETS", [rules.exact("flurry", 1)])
    fight = melee(ana={}, bo={}, cy={})
    fight.gm("damage", fighter="bo", amount=25)
    fight.gm("heal", fighter="bo", amount=5)
    assert fight.bo.out == "fallen"
    fight.gm("heal", fighter="bo", amount=1)
    assert (fight.bo.out, fight.bo.health) == (None, 1)


def test_lifting_fallen_leaves_one_health_and_finds_room_to_stand():
    fight = melee(ana={}, bo={}, cy={})
    fight.gm("damage", fighter="bo", amount=25)
    fight.gm("move_fighter", fighter="cy", hex=[1, 0])
    fight.gm("lift_condition", fighter="bo", condition="fallen")
    assert (fight.bo.out, fight.bo.health, fight.bo.at) == (None, 1, (0, 1))


def test_one_who_yielded_can_be_brought_back():
    fight = melee(ana={}, bo={}, cy={})
    fight.command("bo", "yield")
    fight.gm("lift_condition", fighter="bo", condition="yielded")
    assert "flurry:bo" in fight.options


def test_moving_a_fighter_provokes_nothing_and_breaks_a_hold():
    fight = duel()
    fight.ana.chooses("grab:bo", SUCCESS)
    fight.gm("move_fighter", fighter="bo", hex=[5, 0], facing=2)
    assert (fight.bo.at, fight.bo.facing, fight.bo.conditions) == ((5, 0), 2, ())
    assert fight.asks == ("bo", "turn")


def test_editing_a_sheet_keeps_the_other_fields_and_the_wounds():
    fight = duel(bo={"bod": 7, "damage": 5})
    fight.gm("edit_sheet", fighter="bo", sheet={"health": 30, "weapon": True}, name="Big Bo")
    assert (fight.bo.sheet.bod, fight.bo.health, fight.bo.sheet.weapon) == (7, 25, True)
    assert fight.option("flurry:bo").label == "Flurry at Big Bo"
    fight.gm("edit_sheet", fighter="bo", sheet={"health": 5})
    assert fight.bo.out == "fallen"


def test_editing_options_lists_what_changed_and_asks_afresh():
    fight = melee(ana={}, bo={}, cy={"side": "red"})
    edit, *_ = fight.gm("edit_options", options={"friendly_fire": True, "round_limit": 200})
    assert (edit.changed, "flurry:cy" in fight.options) == (("friendly_fire",), True)


def test_a_fighter_can_be_handed_to_another_seat_the_gm_or_a_bot():
    fight = duel()
    fight.gm("hand_over", fighters=["ana"], control="player", seat="bo")
    assert refusal(fight, "ana", "answer", prompt=fight.prompt.id, option="move")[0] == "forbidden"
    assert fight.ana.chooses("end_turn")[0].by == "bo"
    fight.gm("hand_over", fighters=["ana", "bo"], control="bot")
    assert set(fight.fight.table.control.values()) == {Control("bot", policy="sensible")}


@pytest.mark.parametrize("winner", [None, "blue"])
def test_the_gm_can_end_the_fight_in_mid_action(winner):
    fight = duel()
    fight.ana.chooses("flurry:bo", [*SUCCESS, 1])
    fight.gm("end", winner=winner)
    assert (fight.state.status, fight.state.winner, fight.prompt) == ("finished", winner, None)


def test_after_the_end_wounds_can_be_put_right_but_nobody_comes_or_goes():
    fight = duel()
    fight.gm("damage", fighter="bo", amount=20)
    fight.gm("heal", fighter="bo", amount=3)
    assert (fight.bo.health, fight.state.winner, fight.prompt) == (3, "red", None)
    assert refusal(fight, "gm", "end")[0] == "not_now"
    assert refusal(fight, "ana", "yield")[0] == "not_now"
    assert refusal(fight, "gm", "add_fighters", fighters=[{"name": "Cy"}])[0] == "not_now"


def test_a_fight_can_be_published_and_made_private_again():
    fight = duel()
    fight.gm("publish")
    assert fight.fight.table.public
    fight.gm("publish", public=False)
    assert not fight.fight.table.public


def test_a_check_takes_only_so_many_grants():
    fight, grant = duel(), {"fighter": "bo", "name": "luck", "value": 1}
    for _ in range(8):
        fight.gm("grant", **grant)
    assert refusal(fight, "gm", "grant", **grant)[0] == "limit_reached"


BO = {"fighter": "bo"}


@pytest.mark.parametrize(
    ("command", "fields", "field"),
    [
        ("damage", {"fighter": "eve", "amount": 1}, "fighter"),
        ("damage", BO | {"amount": 0}, "command.amount"),
        ("damage", BO | {"amount": 1, "kind": "psychic"}, "kind"),
        ("damage", BO | {"amount": 1, "location": 3}, "location"),
        ("heal", BO | {"amount": 1, "kind": "psychic"}, "kind"),
        ("apply_condition", BO | {"condition": "sleepy"}, "condition"),
        ("apply_condition", BO | {"condition": "grabbed"}, "condition"),
        ("apply_condition", BO | {"condition": "grabbed", "source": "bo"}, "source"),
        ("apply_condition", BO | {"condition": "grabbed", "source": "ana"}, "source"),
        ("apply_condition", BO | {"condition": "prone", "source": "ana"}, "source"),
        ("apply_condition", BO | {"condition": "counterattack", "source": "ana"}, "condition"),
        ("lift_condition", BO | {"condition": "prone"}, "condition"),
        ("move_fighter", BO | {"hex": [0, 0]}, "hex"),
        ("move_fighter", BO | {"hex": [9, 0]}, "hex"),
        ("edit_sheet", BO | {"sheet": {"armor": 1}}, "sheet.armor"),
        ("edit_sheet", BO | {"name": "Two\nlines"}, "name"),
        ("edit_options", {"options": {}}, "options"),
        ("edit_options", {"options": {"board_radius": 2}}, "options.board_radius"),
        ("edit_options", {"options": {"blocked": [[3, 0]]}}, "options.blocked"),
        ("edit_options", {"options": {"unseal_at_end": True}}, "options.unseal_at_end"),
        ("grant", BO | {"name": "luck", "value": 0}, "value"),
        ("grant", BO | {"name": "luck", "value": 6, "kind": "favour"}, "value"),
        ("hand_over", {"fighters": ["bo", "eve"], "control": "gm"}, "fighters"),
        ("hand_over", {"fighters": ["bo"], "control": "player", "seat": "gm"}, "seat"),
        ("hand_over", {"fighters": ["bo"], "control": "bot", "seat": "bo"}, "seat"),
        ("hand_over", {"fighters": ["bo"], "control": "gm", "policy": "random"}, "policy"),
        ("add_fighters", {"fighters": [{"name": "Cy"}, {"id": "bo"}]}, "fighters[1].id"),
        ("end", {"winner": "green"}, "winner"),
        ("rewind", {"prompt": 1}, "prompt"),
        ("rewind", {"prompt": 999}, "prompt"),
        ("dispute", {"roll": 1, "reason": "Why"}, "roll"),
        ("rule_on_dispute", {"dispute": 1, "verdict": "stands", "reason": "So"}, "dispute"),
        ("unseal", {}, "roll"),
        ("unseal", BO, "fighter"),
        ("drop_witness", {"witness": 1}, "witness"),
        ("readmit", {"seat": "eve"}, "seat"),
    ],
)
def test_a_ruling_that_makes_no_sense_is_refused_by_field_and_play_goes_on(command, fields, field):
    fight = duel(bo={"at": [3, 0]})
    assert refusal(fight, "gm", command, **fields) == ("invalid", field)
    fight.ana.chooses("end_turn")
    assert fight.asks == ("bo", "turn")
