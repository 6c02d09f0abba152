"""Who can read a plan, and what each of them can check."""

import random

import pytest

from haymaker import audit, rules
from haymaker.kernel import views
from haymaker.kernel.codec import encode
from haymaker.kernel.plans.plain import plan_actions
from haymaker.kernel.prompts import Answer
from haymaker.kernel.table import GM, SERVER
from haymaker.log.memory import MemoryLog
from haymaker.referee.handlers import player
from haymaker.referee.scheduled import next_scheduled
from tests.audit.forgery import Scene, export, verify
from tests.plans.planning import DEFAULTS, plan, planned_answers, take_step, viewer, why
from tests.referee.refusing import refusal
from tests.support.random_play import EVERYTHING, RandomPlay

MARK = 73_519


def all_shown(scene, seat):
    seeing, names = viewer(scene, seat), views.names(scene.fight)
    told = [seeing.event(each).narrate(names) for each in scene.logged]
    shown = [seeing.state(scene.fight), seeing.prompt(scene.fight), seeing.records(scene.logged)]
    return encode([*shown, told])


def can_read(scene, seat):
    shown = all_shown(scene, seat)
    return encode(MARK) in shown or str(MARK).encode() in shown


def test_only_its_seat_and_the_gm_can_read_a_plan_whatever_is_unsealed_or_rewound():
    scene = Scene(options={"unseal_at_end": True}, ana={"hidden": True, "initiative": 10})
    first = scene.fight.prompt.id
    plan(scene, "ana", "escape", until=MARK)
    assert (bool(why(scene, "ana")), why(scene, "bo")) == (True, None)
    for command, fields in [
        ("unseal", {"fighter": "ana"}),
        ("end", {}),
        ("rewind", {"prompt": first}),
        ("hand_over", {"fighters": ["ana"], "control": "player", "seat": "bo"}),
    ]:
        scene.do(GM, command, **fields)
        readers = [seat for seat in (GM, "ana", "bo", "spectator") if can_read(scene, seat)]
        assert readers == [GM, "ana"], command
        assert verify(scene, "bo").verdict == "pass"


def test_a_fork_starts_with_no_plans_and_shows_none_of_its_parents():
    scene = Scene()
    plan(scene, "ana", "escape", until=MARK)
    scene.fork(scene.fight.prompt.id)
    assert (scene.fight.table.plans, can_read(scene, "bo")) == ({}, False)


def test_a_plan_cannot_be_used_to_ask_after_a_reserve():
    def told(scene):
        with pytest.raises(Exception, match="wolf") as refused:
            plan(scene, "ana", "flurry wolf")
        return str(refused.value), refusal(scene, "ana", "set_plan", fighters=["wolf"], steps=[])

    assert told(Scene(wolf={"reserve": True})) == told(Scene())


def test_a_hidden_fighters_standing_orders_are_sealed_until_the_sheet_is_not():
    scene = Scene(ana={"hidden": True, "initiative": 10})
    before = scene.fight
    scene.do("ana", "set_orders", kind="turn", option="end_turn")
    others = viewer(scene, "bo")
    assert b"end_turn" not in all_shown(scene, "bo")
    assert views.changes(others, before, others, scene.fight) == {}
    assert viewer(scene, "ana").state(scene.fight)["orders"] == {"ana": {"turn": "end_turn"}}
    assert take_step(scene)[0].event.how == "standing_order"
    assert verify(scene, "bo").checks["conduct"].verdict == "pass"
    before = scene.fight
    scene.do(GM, "unseal", fighter="ana")
    changes = views.changes(others, before, viewer(scene, "bo"), scene.fight)
    assert changes["orders"] == {"ana": {"turn": "end_turn"}}
    assert verify(scene, "bo").verdict == "pass"


def test_a_plan_waits_for_an_open_draw():
    scene = Scene()
    scene.enlist("bo")
    scene.open_a_draw()
    assert refusal(scene, "ana", "set_plan", steps=[])[0] == "draw_open"


@pytest.mark.parametrize(
    ("meanwhile", "problem", "bo_can_tell"),
    [
        ([], "not what the plan gives", False),
        ([("damage", {"fighter": "ana", "amount": 150})], "had stopped", False),
        ([("set_plan", {"fighter": "ana", "steps": []})], "never made", True),
    ],
)
def test_an_answer_that_the_plan_does_not_give_is_caught(meanwhile, problem, bo_can_tell):
    scene = Scene(ana={"initiative": 10})
    plan(scene, "ana", "flurry bo", "end_turn")
    for command, fields in meanwhile:
        scene.do(GM, command, **fields)
    forged = scene.act(SERVER, lambda tx: player.choose(tx, Answer("end_turn"), "plan"))[0]
    for seat in ("ana", GM):
        bad = verify(scene, seat).first_bad
        assert (bad.check, bad.event, problem in bad.problem) == (
            "conduct",
            forged.record.seq,
            True,
        )
    assert (verify(scene, "bo").verdict == "fail") == bo_can_tell


def test_a_plan_for_anothers_fighter_is_caught():
    scene = Scene()
    made = plan(scene, "ana", "end_turn")[0].event.bare()
    assert verify(scene).verdict == "pass"
    scene.write("bo", made)
    assert "no right" in verify(scene).first_bad.problem


@pytest.mark.parametrize(
    ("witness", "level", "said"),
    [(None, "committed", "nobody was there"), ("bo", "witnessed", "only bo was there")],
)
def test_dice_under_a_plan_are_graded_by_who_was_there(witness, level, said):
    scene = Scene(ana={"initiative": 10})
    if witness:
        scene.enlist(witness)
    plan(scene, "ana", "flurry bo")
    take_step(scene)
    scene.witness_all()
    scene.do("ana", "roll", dice="d6")
    scene.witness_all()
    *_, attack, free = [r for r in verify(scene).rolls if r.purpose in ("flurry", "free")]
    assert (attack.level, attack.planned, free.planned) == (level, True, False)
    assert said in audit.explain(export(scene, "ana"), attack.seq).level_means


class PlannedPlay(RandomPlay):
    """Random play in which people keep making random plans."""

    def step(self):
        table, rng = self.table, self.rng
        fight, action = table.fight, next_scheduled(table.fight)
        if action and action.kind == "plan" and rng.random() < 0.9:
            return take_step(table)
        fighter = fight.prompt and fight.prompt.whole.fighter
        if not fighter or fight.table.draw or rng.random() < 0.6:
            return super().step()
        targets = ["@nearest", "@weakest", *(fight.state.fighters.keys() - {fighter})]
        actions = rng.choices(plan_actions(fight.rules), k=12)
        written = [f"{each} {rng.choice(sorted(targets))}" for each in actions]
        until = {"rounds": rng.choice([None, 1, 3]), "condition": "prone", "target_down": True}
        seat = rng.choice([GM, self._seat_of(fighter)])
        return plan(table, seat, *written, fighter=fighter, until=until, answers=DEFAULTS)


@pytest.mark.parametrize("ruleset", rules.current())
def test_no_copy_of_an_honest_fight_with_plans_fails(ruleset):
    followed = 0
    for seed in range(4):
        play = PlannedPlay(ruleset, seed, EVERYTHING, fighters=4, meddles=12, hidden=seed % 2 == 0)
        while not play.done and play.table.fight.seq < 350:
            play.step()
        followed += len(planned_answers(play.table))
        seat = random.Random(seed).choice(sorted(play.table.fight.table.seats) or [GM])
        for copy in (GM, seat, "spectator"):
            assert verify(play.table, copy).first_bad is None, (seed, copy)
            seeing = viewer(play.table, copy)
            own_fold = MemoryLog(seeing.records(play.table.logged)).latest()
            assert views.EVERYTHING.plans(own_fold.table) == seeing.plans(play.table.fight.table)
    assert followed > 10
