"""Which option a plan takes, and what it may say."""

import pytest

from haymaker.kernel.plans.terms import PlanStep, Until
from haymaker.referee.scheduled import next_scheduled
from tests.flurry.bouts import PARTIAL, duel, melee
from tests.plans.planning import DEFAULTS, due, plan, steps, take_step, why
from tests.referee.refusing import refusal


def test_the_first_step_on_offer_is_taken_and_logged_as_from_a_plan():
    fight = duel(ana={"at": [0, 0]}, bo={"at": [4, 0]})
    plan(fight, "ana", "flurry bo", "approach bo", "end_turn")
    chosen = take_step(fight)[0].event
    assert (chosen.option, chosen.how, chosen.by) == ("approach:bo", "plan", "@server")
    assert "Ana chooses: Approach Bo (from a plan)." in fight.narration()
    assert due(fight) == "flurry:bo"


def test_with_no_step_on_offer_the_player_is_asked_and_the_plan_then_goes_on():
    fight = duel(ana={"at": [0, 0]}, bo={"at": [4, 0]})
    plan(fight, "ana", "flurry @nearest")
    assert next_scheduled(fight.fight) is None
    assert why(fight, "ana").startswith("No step of the plan is possible")
    fight.ana.chooses("approach:bo")
    assert due(fight) == "flurry:bo"


@pytest.mark.parametrize(
    ("step", "taken"),
    [
        ("approach @nearest", "approach:cy"),
        ("approach @weakest", "approach:di"),
        ("approach Bo", "approach:bo"),
        ("approach ed", "approach:ed"),
        ("end_turn @nearest", "end_turn"),
    ],
)
def test_a_target_is_a_fighter_or_the_nearest_or_weakest_foe(step, taken):
    foes = {"bo": {"at": [6, 0]}, "cy": {"at": [0, 4]}, "di": {"at": [-5, 0], "health": 3}}
    friend = {"at": [0, -3], "side": "red", "health": 1}
    fight = melee({"friendly_fire": True}, ana={"at": [0, 0]}, **foes, ed=friend)
    plan(fight, "ana", step)
    assert due(fight) == taken


def test_nobody_walks_away_from_the_nearest_foe_for_being_too_near_to_approach():
    fight = melee(ana={"at": [0, 0]}, bo={"at": [1, 0]}, cy={"at": [-5, 0]})
    plan(fight, "ana", "approach @nearest", "end_turn")
    assert due(fight) == "end_turn"


def test_on_a_map_the_nearest_to_approach_is_the_shortest_walk_away():
    wall = {"terrain": [{"kind": "wall", "hexes": [[1, row] for row in range(-5, 5)]}]}
    fight = melee(wall, ana={"at": [0, 0]}, bo={"at": [3, 0]}, cy={"at": [-5, 0]})
    plan(fight, "ana", "approach @nearest")
    assert due(fight) == "approach:cy"


@pytest.mark.parametrize("planner", ["ana", "gm"])
def test_the_weakest_is_judged_without_hidden_health(planner):
    fight = melee(
        ana={}, bo={"at": [1, 0], "health": 5}, cy={"at": [0, 1], "health": 2, "hidden": True}
    )
    plan(fight, planner, "flurry @weakest", fighter="ana")
    assert due(fight) == "flurry:bo"


def test_a_step_can_name_its_weapon():
    fight = duel(ana={"weapons": "Knife 1d4; Club 1d6", "holding": ["Knife", "Club"]})
    plan(fight, "ana", "strike @nearest club")
    assert fight.option(due(fight)).weapon == "Club"


def test_the_gm_plans_for_a_side_at_once_and_each_part_is_sealed_for_its_own_seat():
    fight = melee(ana={}, bo={"control": "gm"}, cy={"control": "bot"}, di={})
    written = [each.event for each in plan(fight, "gm", "end_turn", fighters=["blue"])]
    assert [(e.fighters, e.sealed_for) for e in written] == [
        (("bo", "cy"), ("seat:gm",)),
        (("di",), ("seat:di",)),
    ]
    fight.ana.chooses("end_turn")
    assert [take_step(fight)[0].event.fighter for _ in range(3)] == ["bo", "cy", "di"]


@pytest.mark.parametrize(
    ("answers", "order", "taken"),
    [
        ({"partial_success": "press"}, "settle", ("plan", "press")),
        (DEFAULTS, None, ("plan", "settle")),
        (DEFAULTS, "press", ("standing_order", "press")),
        ({"*": ["decline", "press"]}, None, ("plan", "press")),
        ({}, "@default", ("standing_order", "settle")),
        (DEFAULTS | {"partial_success": []}, None, None),
        ({}, None, None),
    ],
)
def test_a_reaction_takes_the_plans_own_answer_then_an_order_then_the_rest(answers, order, taken):
    fight = duel()
    plan(fight, "ana", "flurry bo", answers=answers)
    fight.command("ana", "set_orders", kind="partial_success", option=order)
    take_step(fight, PARTIAL)
    action = next_scheduled(fight.fight)
    assert (action and (action.kind, action.answer.option)) == taken
    assert why(fight, "ana") == (None if taken else "The plan has no answer to this.")


def test_real_dice_are_left_to_the_player_unless_the_plan_says_otherwise():
    fight = duel()
    fight.gm("edit_options", options={"dice": "table"})
    plan(fight, "ana", "flurry bo", answers=DEFAULTS)
    take_step(fight)
    assert (fight.asks, due(fight)) == (("ana", "dice"), None)
    plan(fight, "ana", "flurry bo", answers={"dice": "roll"})
    assert due(fight) == "roll"


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (None, Until()),
        ({"rounds": 3}, Until(rounds=3)),
        ("3 Rounds", Until(rounds=3)),
        (3, Until(rounds=3)),
        ({"condition": "Prone", "new_foes": False}, Until(new_foes=False, conditions=("prone",))),
        ([], Until(False, False)),
        (["Badly hurt", {"rounds": 2}, "open"], Until(True, False, False, 2, ("open",))),
    ],
)
def test_a_plan_is_read_however_it_is_spelled(written, meant):
    fight = duel()
    spelled = [{"action": "Flurry", "target": "Nearest"}, {"action": " End turn"}]
    (made,) = fight.command("ana", "set_plan", steps=spelled, until=written)
    assert (made.steps, made.until) == (
        (PlanStep("flurry", "@nearest"), PlanStep("end_turn")),
        meant,
    )


@pytest.mark.parametrize(
    ("fields", "refused"),
    [
        ({"steps": steps("dance")}, ("invalid", "steps[0].action")),
        ({"steps": steps("end_turn", "move")}, ("invalid", "steps[1].action")),
        ({"steps": steps("flurry @furthest")}, ("invalid", "steps[0].target")),
        ({"steps": steps("flurry blue")}, ("invalid", "steps[0].target")),
        ({"steps": steps("flurry ana")}, ("invalid", "steps[0].target")),
        ({"steps": steps("strike bo axe")}, ("invalid", "steps[0].weapon")),
        ({"steps": steps("end_turn") * 17}, ("invalid", "command.steps")),
        ({"until": "sleepy"}, ("invalid", "until")),
        ({"until": [2, 3]}, ("invalid", "command.until")),
        ({"until": True}, ("invalid", "command.until")),
        ({"until": {"rounds": 0}}, ("invalid", "command.until.rounds")),
        ({"answers": {"turn": "flurry"}}, ("invalid", "answers")),
        ({"answers": {"good_thing": "press"}}, ("invalid", "answers.good_thing")),
        ({"fighter": "bo"}, ("forbidden", "fighter")),
        ({"fighters": ["ana", "bo"]}, ("forbidden", "fighter")),
    ],
)
def test_a_plan_that_cannot_be_meant_is_refused(fields, refused):
    fight = melee(ana={}, bo={}, cy={})
    assert refusal(fight, "ana", "set_plan", **{"steps": steps("end_turn")} | fields) == refused
