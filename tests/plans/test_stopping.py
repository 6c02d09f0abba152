"""When a plan gives the choice back."""

import pytest

from haymaker.kernel.plans.terms import MOST_IDLE_ANSWERS
from haymaker.log import snapshots
from haymaker.log.memory import MemoryLog
from haymaker.referee.limits import Limits
from haymaker.referee.scheduled import next_scheduled
from tests.flurry.bouts import PARTIAL, duel, melee
from tests.plans.planning import DEFAULTS, due, plan, run_on, take_step, why
from tests.support.ring import encounter, fair_fight

PRONE = {"fighter": "ana", "condition": "prone"}


def test_becoming_badly_hurt_stops_a_plan_even_if_healed_since_but_being_so_does_not():
    fight = duel(ana={"health": 20})
    plan(fight, "ana", "end_turn")
    fight.gm("damage", fighter="ana", amount=9)
    assert due(fight) == "end_turn"
    fight.gm("damage", fighter="ana", amount=2)
    fight.gm("heal", fighter="ana", amount=5)
    assert (due(fight), why(fight, "ana")) == (
        None,
        "The plan has stopped, because Ana has been badly hurt.",
    )
    fight.gm("damage", fighter="ana", amount=6)
    plan(fight, "ana", "end_turn")
    fight.gm("damage", fighter="ana", amount=1)
    assert due(fight) == "end_turn"


def test_a_new_foe_stops_a_plan_but_a_new_friend_or_a_reserve_in_wait_does_not():
    fight = duel()
    plan(fight, "ana", "end_turn")
    fight.gm("add_fighters", [1, 1], fighters=[{"name": "Cy", "side": "red"}])
    fight.gm("add_fighters", fighters=[{"name": "Wolf", "side": "blue", "reserve": True}])
    assert due(fight) == "end_turn"
    fight.gm("send_in", [1, 1], fighters=["wolf"])
    assert (due(fight), why(fight, "ana")) == (
        None,
        "The plan has stopped, because a new foe, Wolf, has arrived.",
    )


def test_those_who_join_in_the_lobby_are_not_new_foes():
    table = fair_fight(encounter("flurry", start=False, ana={}))
    plan(table, "ana", "end_turn")
    table.send("gm", {"type": "add_fighters", "fighters": [{"name": "Bo", "side": "blue"}]})
    assert table.fight.table.plans["ana"].stopped is None


def test_a_named_condition_stops_a_plan_and_no_other_does():
    fight = duel()
    plan(fight, "ana", "end_turn", until={"condition": "prone"})
    fight.gm("apply_condition", fighter="ana", condition="open")
    assert due(fight) == "end_turn"
    fight.gm("apply_condition", **PRONE)
    fight.gm("lift_condition", **PRONE)
    assert (due(fight), "prone" in why(fight, "ana")) == (None, True)


@pytest.mark.parametrize("target_down", [True, False])
def test_a_target_going_down_stops_a_plan_that_asks_for_that(target_down):
    fight = melee(ana={}, bo={}, cy={})
    plan(fight, "ana", "flurry bo", "end_turn", until={"target_down": target_down})
    fight.gm("remove_fighter", fighter="bo")
    assert due(fight) == (None if target_down else "end_turn")


@pytest.mark.parametrize("planner", ["ana", "bo"])
def test_rounds_count_from_the_plans_first_turn(planner):
    fight = duel()
    fight.ana.chooses("end_turn")
    plan(fight, planner, "end_turn", until={"rounds": 2})
    turns = 0
    while fight.prompt.fighter != planner or due(fight):
        turns += run_on(fight)
        if fight.prompt.fighter != planner:
            getattr(fight, fight.prompt.fighter).chooses("end_turn")
    assert (turns, why(fight, planner)) == (2, "The plan has stopped, because its 2 rounds are up.")


def test_a_stopped_plan_still_answers_reactions_and_holds_off_a_turns_order_once():
    fight = duel(ana={"health": 20})
    fight.command("ana", "set_orders", kind="turn", option="end_turn")
    plan(fight, "ana", "flurry bo", answers=DEFAULTS)
    fight.gm("damage", fighter="ana", amount=15)
    assert next_scheduled(fight.fight) is None
    fight.ana.chooses("flurry:bo", PARTIAL)
    assert due(fight) == "settle"
    take_step(fight, [1])
    fight.bo.chooses("end_turn")
    assert (next_scheduled(fight.fight).kind, why(fight, "ana")) == ("standing_order", None)


def test_a_rewind_stops_every_plan_so_that_the_prompt_stays_open():
    fight = duel()
    plan(fight, "gm", "flurry @nearest", fighters=["ana", "bo"], answers=DEFAULTS)
    take_step(fight, PARTIAL)
    fight.gm("rewind", prompt=fight.prompt.id)
    assert (due(fight), why(fight, "ana")) == (
        None,
        "The plan has stopped, because the GM has rewound the fight.",
    )
    assert fight.fight.table.plans["bo"].stopped.cause == "rewound"


def test_a_plan_ends_when_dropped_or_when_its_fighter_changes_hands_and_waits_in_a_pause():
    fight = duel()
    plan(fight, "ana", "end_turn")
    fight.gm("pause")
    assert due(fight) is None
    fight.gm("resume")
    assert due(fight) == "end_turn"
    plan(fight, "ana")
    assert (due(fight), why(fight, "ana")) == (None, None)
    plan(fight, "ana", "end_turn")
    fight.gm("hand_over", fighters=["ana"], control="player", seat="bo")
    assert fight.fight.table.plans == {}


def test_plans_that_get_nowhere_stop():
    fight = duel(round_limit=100_000)
    plan(fight, "gm", "end_turn", fighters=["ana", "bo"], until=[])
    assert run_on(fight) == 2 * MOST_IDLE_ANSWERS
    assert "nobody has been hurt" in why(fight, "ana")


def test_plans_that_go_on_hurting_leave_half_of_the_logs_room():
    giants = encounter("flurry", {"round_limit": 100_000}, ana={"health": 999}, bo={"health": 999})
    table = fair_fight(giants, limits=Limits(events=2000))
    plan(
        table, "gm", "stand", "flurry @nearest", fighters=["ana", "bo"], answers=DEFAULTS, until=[]
    )
    assert run_on(table) > 2 * MOST_IDLE_ANSWERS
    assert 1000 < table.fight.seq < 1050
    assert "as long as one plan may" in why(table, "gm")


def test_a_replay_and_a_snapshot_hold_the_same_plans():
    fight = duel(ana={"health": 20})
    plan(fight, "gm", "end_turn", fighters=["ana", "bo"], until=3, answers=DEFAULTS)
    take_step(fight)
    fight.gm("damage", fighter="ana", amount=15)
    log = MemoryLog(fight.records)
    unpacked = snapshots.unpack(log.fight_at(1), snapshots.pack(fight.fight))
    assert log.latest().table == unpacked.table == fight.fight.table
    assert unpacked.table.plans["ana"].stopped.cause == "badly_hurt"
