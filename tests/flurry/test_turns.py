"""Initiative, turns, who may be attacked, and how a fight ends."""

import pytest

from tests.flurry.bouts import FAILURE, SUCCESS, duel, end_turns, ended, melee
from tests.support.ring import Ring, encounter


def four(options=None):
    return melee(options, ana={}, bo={}, cy={"side": "red"}, di={})


def test_initiative_goes_highest_first_then_by_the_sheet_then_by_who_joined_first():
    fighters = {"ana": {}, "bo": {}, "cy": {"initiative": 2}, "di": {"initiative": -1}}
    fight = Ring(encounter("flurry", **fighters), [5, 5, 5, 5, 4, 4, 6, 6])
    assert end_turns(fight, 8) == ["di", "cy", "ana", "bo"] * 2
    assert [roll.total for roll in fight.rolls("initiative")] == [10, 10, 10, 11]


@pytest.mark.parametrize(
    ("dice", "turns"),
    [([10, 10], ["bo", "ana", "cy", "bo"]), ([1, 1], ["bo", "cy", "ana", "bo"])],
)
def test_a_latecomer_first_acts_when_their_place_next_comes_up(dice, turns):
    fight = duel()
    fight.ana.chooses("end_turn")
    fight.gm("add_fighters", dice, fighters=[{"name": "Cy", "side": "blue"}])
    assert end_turns(fight, 4) == turns


def test_one_who_starts_fallen_rolls_initiative_only_when_brought_back():
    fight = Ring(encounter("flurry", ana={}, bo={}, cy={"damage": 20}), [9, 9, 5, 5])
    fight.gm("heal", fighter="cy", amount=1)
    fight.ana.chooses("end_turn", dice=[7, 7])
    assert end_turns(fight, 3) == ["cy", "bo", "ana"]


def test_one_who_leaves_while_asked_for_initiative_is_not_asked_again():
    fight = Ring(encounter("flurry", {"dice": "table"}, ana={}, bo={}, cy={"side": "red"}))
    assert fight.asks == ("ana", "dice")
    fight.command("ana", "yield")
    assert fight.asks == ("bo", "dice")


def test_a_turn_ends_after_the_action():
    fight = duel()
    fight.ana.chooses("flurry:bo", FAILURE)
    assert fight.asks == ("bo", "turn")


def test_an_unspent_movement_can_be_kept_for_after_the_action():
    fight = duel()
    fight.ana.chooses("flurry:bo", FAILURE, keep_movement=True)
    assert fight.options == ["end_turn", "move"]
    fight.ana.chooses("move", hex=[-1, 0])
    assert fight.asks == ("bo", "turn")


def test_a_spent_movement_cannot_be_kept():
    fight = duel()
    fight.ana.chooses("move", hex=[0, 1])
    assert fight.option("flurry:bo").allows is None


def test_something_else_takes_the_action_and_is_described():
    fight = duel()
    logged = fight.ana.chooses("something_else", text="Swings from the lamp")
    fight.gm("answer", prompt=fight.prompt.id, option="go_on")
    assert (logged[0].text, fight.asks) == ("Swings from the lamp", ("bo", "turn"))


def test_only_foes_are_offered():
    assert not [option for option in four().options if option.endswith(":cy")]


def test_friendly_fire_offers_allies_but_never_by_default():
    fight = melee({"friendly_fire": True}, ana={}, cy={"side": "red"}, bo={"at": [8, 0]})
    assert "flurry:cy" in fight.options
    assert fight.prompt.default == "approach:bo"
    fight.gm("edit_sheet", fighter="ana", sheet={"speed": 0})
    assert fight.prompt.default == "end_turn"


@pytest.mark.parametrize(
    ("passed", "removed", "then"),
    [
        (0, "ana", "bo cy di bo"),
        (1, "bo", "cy di ana cy"),
        (3, "di", "ana bo cy ana"),
        (2, "ana", "cy di bo cy"),
        (1, "cy", "bo di ana bo"),
    ],
)
def test_nobody_is_skipped_or_goes_twice_when_a_fighter_is_removed(passed, removed, then):
    fight = four()
    end_turns(fight, passed)
    fight.gm("remove_fighter", fighter=removed)
    assert end_turns(fight, 4) == then.split()


def test_what_a_fighter_had_pending_is_dropped_when_they_leave_in_mid_action():
    fight = four()
    fight.ana.chooses("flurry:bo", [*SUCCESS, 1])
    fight.command("ana", "yield")
    assert fight.asks == ("bo", "turn")


def test_open_ends_on_each_fighters_own_turn_across_a_rounds_end_and_among_those_who_tied():
    fight = Ring(encounter("flurry", ana={}, bo={}, cy={}), [9, 9, 5, 5, 5, 5])
    end_turns(fight, 2)
    for fighter in ("ana", "bo", "cy"):
        fight.gm("apply_condition", fighter=fighter, condition="open")
    for still_open in (["bo", "cy"], ["cy"], []):
        end_turns(fight, 1)
        assert [f.id for f in fight.state.fighters.values() if f.has("open")] == still_open


def test_the_conditions_of_one_who_cannot_act_still_run_out_on_time():
    fight = melee(ana={}, bo={}, cy={"conditions": ["open", "dazed"]})
    fight.gm("damage", fighter="cy", amount=20)
    end_turns(fight, 1)
    assert fight.cy.condition_names == ["open", "dazed", "fallen"]
    end_turns(fight, 1)
    assert fight.cy.condition_names == ["fallen"]


@pytest.mark.parametrize(("removed", "cause"), [("ana", "grabber_removed"), ("bo", "removed")])
def test_removing_either_party_ends_a_hold_with_the_cause_logged(removed, cause):
    fight = four()
    fight.ana.chooses("grab:bo", SUCCESS)
    fight.gm("remove_fighter", fighter=removed)
    assert ended(fight) == [("bo", "grabbed", cause)]


def test_of_three_sides_the_last_one_in_wins():
    fight = melee(ana={}, bo={}, cy={"side": "green"})
    fight.command("bo", "yield")
    assert fight.state.status == "live"
    fight.command("ana", "yield")
    assert (fight.state.status, fight.state.winner, fight.prompt) == ("finished", "green", None)


def test_the_round_limit_ends_the_fight_as_a_draw_once_that_round_is_played():
    fight = duel(round_limit=2)
    assert end_turns(fight, 4) == ["ana", "bo", "ana", "bo"]
    assert fight.narration()[-1] == "The fight is over: it is a draw at the round limit."


def test_with_gm_ends_the_fight_waits_for_another_wave_or_for_the_gm():
    fight = duel(bo={"health": 1}, gm_ends=True)
    fight.ana.chooses("flurry:bo", [*SUCCESS, 1])
    assert fight.asks == (None, "end")
    fight.gm("add_fighters", [1, 1], fighters=[{"name": "Cy", "side": "blue"}])
    assert fight.asks == ("cy", "turn")
    fight.gm("remove_fighter", fighter="cy")
    fight.gm("answer", prompt=fight.prompt.id, option="end_fight")
    assert (fight.state.status, fight.state.winner) == ("finished", "red")


def test_rewinding_a_knockout_returns_health_conditions_and_turn_but_keeps_the_roll():
    fight = duel(bo={"health": 3})
    fight.ana.chooses("grab:bo", SUCCESS)
    fight.bo.chooses("end_turn")
    before, prompt = fight.state, fight.prompt
    fight.ana.chooses("flurry:bo", [*SUCCESS, 3])
    assert (fight.bo.condition_names, fight.state.status) == (["fallen"], "finished")
    knockout = next(x.record.seq for x in fight.logged if x.event is fight.rolls("damage")[0])
    fight.gm("rewind", prompt=prompt.id)
    assert (fight.state, fight.prompt.options) == (before, prompt.options)
    assert fight.fight.is_voided(knockout)
    assert end_turns(fight, 2) == ["ana", "bo"]
