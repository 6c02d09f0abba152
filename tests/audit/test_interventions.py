"""The report lists each rewind, fork, ruling and degraded draw: who, why, and which rolls."""

import pytest

from haymaker import audit
from haymaker.kernel import events
from haymaker.kernel.table import GM, SERVER
from tests.audit.forgery import Scene, attack_roll, export, signed, verify
from tests.support.random_play import EVERYTHING, RandomPlay


def rolls_after(scene, seq):
    return tuple(
        record.seq
        for record, event, _ in scene.logged[seq:]
        if isinstance(event, events.DiceRolled)
    )


def test_fishing_for_a_better_roll_is_on_record_with_each_roll_thrown_back():
    scene = Scene()
    prompt, thrown_back = scene.fight.prompt.id, []
    for reason in ("Misclick", None):
        start = scene.fight.seq
        attack_roll(scene)
        thrown_back.append(rolls_after(scene, start))
        scene.do(GM, "rewind", prompt=prompt, reason=reason)
    report = verify(scene)
    first, second = report.rewinds
    assert [(each.by, each.reason, each.voided) for each in report.rewinds] == [
        (GM, "Misclick", thrown_back[0]),
        (GM, None, thrown_back[1]),
    ]
    assert second.text == f"The GM rewinds to prompt {prompt}, and gives no reason."
    roll = next(each for each in report.rolls if each.seq == first.voided[0])
    assert roll.voided_by == first.seq
    text = audit.report_text(report)
    assert f"The GM rewinds to prompt {prompt}: Misclick [by gm]" in text
    assert f"voids roll {roll.seq}: {roll.fighter}, flurry, d10 {list(roll.faces)}" in text


def test_going_back_to_the_better_of_two_attempts_names_the_rolls_put_back():
    scene = Scene()
    prompt = scene.fight.prompt.id
    attack_roll(scene)
    better, kept = scene.fight.prompt.id, rolls_after(scene, prompt)
    rewound = scene.do(GM, "rewind", prompt=prompt)[0].record.seq
    attack_roll(scene)
    scene.do(GM, "rewind", prompt=better)
    report = verify(scene)
    last = report.rewinds[-1]
    assert (last.restored, last.voided) == (kept, rolls_after(scene, rewound))
    assert f"restores roll {kept[0]}:" in audit.report_text(report)


def test_a_rewind_on_a_dispute_gives_the_reason_of_the_ruling():
    scene = Scene()
    roll = attack_roll(scene)
    dispute = scene.do("ana", "dispute", roll=roll, reason="Cocked")[0].record.seq
    scene.do(GM, "rule_on_dispute", dispute=dispute, verdict="rewound", reason="Fair enough")
    scene.do(GM, "rewind", prompt=scene.fight.prompt.id)
    ruled, later = verify(scene).rewinds
    assert (ruled.dispute, ruled.reason, roll in ruled.voided) == (dispute, "Fair enough", True)
    assert (later.dispute, later.reason, later.voided) == (None, None, ())


def test_a_fork_names_the_parents_rolls_that_it_voids():
    scene = Scene()
    prompt = scene.fight.prompt.id
    attack_roll(scene)
    scene.fork(prompt)
    [forked] = verify(scene).rewinds
    assert (forked.fork, forked.voided) == ("the-fork", rolls_after(scene, prompt))


def test_a_ruling_has_its_maker_and_reason():
    scene = Scene()
    scene.do(GM, "damage", fighter="ana", amount=2, reason="A falling tile")
    [change] = verify(scene).changes
    assert (change.type, change.by, change.reason) == ("damage_ruled", GM, "A falling tile")


@pytest.mark.parametrize(("by", "cause"), [(SERVER, "timeout"), (GM, "gm")])
def test_a_degraded_draw_names_who_gave_up_on_whom_and_its_rolls(by, cause):
    scene = Scene()
    witness = scene.enlist("ana")
    scene.enlist("bo")
    scene.open_a_draw()
    draw = scene.fight.table.draw
    scene.witness(draw.witnesses[1])
    if cause == "timeout":
        scene.time_out_draw()
    else:
        scene.do(GM, "drop_witness", witness=witness)
    rolls = list(rolls_after(scene, draw.id))
    attack_roll(scene)
    report = verify(scene)
    [entry] = report.degraded
    assert (entry.by, entry.cause, entry.draw) == (by, cause, draw.id)
    assert (entry.silent, entry.rolls) == (("ana",), rolls)
    text = audit.report_text(report)
    assert "rolls with no answer from Ana" in text
    assert f"gives roll {rolls[0]}:" in text


def test_each_rewind_lists_just_the_rolls_that_the_fold_voids_there():
    def voided_upto(table, seq):
        file = signed(table.fight.id, export(table).records[:seq])
        return {roll.seq for roll in audit.verify(file).rolls if roll.voided}

    listed = 0
    for seed in range(6):
        table = RandomPlay("flurry", seed, EVERYTHING).finish()
        report = verify(table)
        assert all(roll.voided == (roll.voided_by is not None) for roll in report.rolls)
        for rewind in report.rewinds:
            before, after = voided_upto(table, rewind.seq - 1), voided_upto(table, rewind.seq)
            assert (set(rewind.voided), set(rewind.restored)) == (after - before, before - after)
            listed += len(rewind.voided)
    assert listed
