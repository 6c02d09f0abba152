"""Honest play must never look rigged, and the report says what happened."""

import pytest

from haymaker import audit, rules
from haymaker.kernel import events
from haymaker.kernel.table import GM, SERVER, SPECTATOR
from haymaker.referee.encounters import Joining
from haymaker.referee.handlers import creation
from tests.audit.forgery import (
    SIGNER,
    Forgery,
    Scene,
    attack_roll,
    export,
    verdicts,
    verify,
)
from tests.support.random_play import EVERYTHING, RandomPlay

ALL_PASS = dict.fromkeys(("log", "signature", "dice", "rules", "conduct", "seals"), "pass")


@pytest.mark.parametrize("ruleset", rules.current())
def test_random_fights_with_gm_changes_and_rewinds_pass_for_every_viewer(ruleset):
    levels, rewinds = set(), 0
    for seed in range(20):
        table = RandomPlay(ruleset, seed, EVERYTHING).finish()
        report = verify(table)
        assert verdicts(report) == ALL_PASS, (seed, report.checks)
        levels |= {roll.level for roll in report.rolls}
        rewinds += len(report.rewinds)
        for seat in (SPECTATOR, *list(table.fight.table.seats)[:1]) if report.sealed.events else ():
            partial = verify(table, seat)
            doubt = "unchecked" if partial.sealed.withheld else "pass"
            assert verdicts(partial) == ALL_PASS | {"rules": doubt, "seals": doubt}, seed
    assert levels == {"witnessed", "committed", "degraded", "entered"}
    assert rewinds >= 5


@pytest.mark.parametrize("ruleset", rules.current())
def test_a_live_fight_passes_after_every_command_and_so_does_a_fork_from_there(ruleset):
    play = RandomPlay(ruleset, 3, EVERYTHING - {"yields"}, fighters=2, table_dice=False)
    for _ in range(25):
        play.step()
        assert verify(play.table).verdict == "pass"
    prompt = play.table.fight.last_prompt
    play.table.act(GM, lambda tx: creation.fork(tx, "what-if", prompt, None))
    report = verify(play.finish())
    assert (report.verdict, report.fight) == ("pass", "what-if")
    assert "fork" in [anchor.reason for anchor in report.anchors]


def test_a_fork_taken_while_the_parent_waits_for_witnesses_passes():
    scene = Scene()
    scene.enlist("ana")
    scene.open_a_draw()
    assert "still waiting" in verify(scene).warnings[0]
    scene.fork(scene.last(events.PromptOpened))
    attack_roll(scene)
    report = verify(scene)
    assert (report.verdict, report.warnings, report.changes) == ("pass", [], [])
    assert (report.rewinds[0].fork, report.rolls[-1].level) == ("the-fork", "committed")


def test_players_who_join_a_lobby_and_edit_their_own_sheets_pass():
    scene = Scene(start=False)
    scene.act("cy", lambda tx: creation.join(tx, Joining(name="Cy", hidden=True)))
    scene.do("cy", "edit_sheet", sheet={"bod": 6})
    scene.do(GM, "start")
    report = verify(scene)
    assert report.verdict == "pass"
    assert [(c.type, c.by) for c in report.changes][-3:] == [
        ("fighter_joined", "cy"),
        ("sheet_edited", "cy"),
        ("fight_started", GM),
    ]


def test_the_report_lists_each_gm_change_with_who_made_it():
    scene = Scene()
    scene.do(GM, "damage", fighter="bo", amount=3, reason="A falling tile")
    scene.do(GM, "pause")
    scene.do(GM, "resume")
    scene.answer("end_turn", seat=GM)
    scene.do(GM, "hand_over", fighters=["bo"], control="bot")
    scene.do("ana", "chat", text="Hm")
    scene.do("ana", "yield")
    changes = verify(scene).changes
    assert [(change.type, change.by) for change in changes] == [
        ("damage_ruled", GM),
        ("fight_paused", GM),
        ("fight_resumed", GM),
        ("option_chosen", GM),
        ("control_given", GM),
        ("fighter_yielded", "ana"),
    ]
    assert "A falling tile" in changes[0].text


def test_an_edit_is_listed_with_what_it_changed_for_those_who_may_see_that():
    scene = Scene(bo={"hidden": True})
    scene.do(GM, "edit_sheet", fighter="ana", sheet={"bod": 2, "weapon": True}, name="Anna")
    scene.do(GM, "edit_sheet", fighter="bo", sheet={"armour": 3})
    scene.do(GM, "add_fighters", fighters=[{"name": "Big Cy"}])
    anas, bos, latecomer, _ = (change.text for change in verify(scene).changes)
    assert anas.endswith('(name from "Ana" to "Anna"; bod from 4 to 2; weapon from false to true)')
    assert bos == "The GM edits the sheet of Bo. (armour from 0 to 3)"
    assert latecomer == "Big Cy is run by the GM."
    seen_by_ana = [change.text for change in verify(scene, "ana").changes]
    assert seen_by_ana[:2] == [anas, "The GM edits the sheet of Bo."]


def test_a_rewind_counts_the_free_rolls_that_it_voids():
    scene = Scene()
    scene.do("ana", "roll", dice="d6")
    attack_roll(scene)
    prompt = scene.fight.prompt.id
    scene.do("ana", "roll", dice="d6")
    attack_roll(scene)
    scene.do(GM, "rewind", prompt=prompt)
    report = verify(scene)
    voided = [roll.purpose for roll in report.rolls if roll.voided]
    assert (report.rewinds[0].rolls_voided, voided.count("free")) == (len(voided), 1)


def test_the_report_lists_disputes_with_their_rulings_also_after_the_end():
    scene = Scene()
    roll = attack_roll(scene)
    scene.do(GM, "end")
    first = scene.do("bo", "dispute", roll=roll, reason="Rigged")[0].record.seq
    scene.do("ana", "dispute", roll=roll, reason="My favour")
    scene.do(GM, "rule_on_dispute", dispute=first, verdict="rewound", reason="Cocked")
    report = verify(scene)
    assert report.verdict == "pass"
    assert [(d.by, d.roll, d.verdict, d.ruling) for d in report.disputes] == [
        ("bo", roll, "rewound", "Cocked"),
        ("ana", roll, None, None),
    ]
    assert len(report.rewinds) == 1


def test_a_rewound_knockout_is_undone_and_its_roll_stays_on_record():
    scene = Scene(ana={"health": 1}, bo={"health": 1})
    before, prompt = scene.fight.state, scene.fight.prompt.id
    scene.play_until(events.FightEnded)
    blow = scene.last(events.DiceRolled)
    scene.do(GM, "rewind", prompt=prompt, reason="Wrong target")
    assert scene.fight.state == before
    again = attack_roll(scene)
    report = verify(scene)
    rolls = {roll.seq: roll for roll in report.rolls}
    assert report.verdict == "pass"
    assert [(rolls[seq].voided, rolls[seq].reroll) for seq in (min(rolls), blow, again)] == [
        (False, False),
        (True, False),
        (False, True),
    ]
    assert rolls[again].draw != rolls[blow].draw


def test_rolls_are_rerolls_until_play_is_as_far_on_as_it_was():
    scene = Scene()
    prompt = scene.fight.prompt.id
    for _ in range(3):
        attack_roll(scene)
    scene.do(GM, "rewind", prompt=prompt)
    rewound = scene.fight.seq
    for _ in range(10):
        attack_roll(scene)
    report = verify(scene)
    flags = [roll.reroll for roll in report.rolls if roll.seq > rewound]
    assert flags == sorted(flags, reverse=True)
    assert report.rewinds[0].rolls_voided <= sum(flags) <= report.rewinds[0].rolls_voided + 2


def test_a_rewind_past_a_rewind_brings_rolls_back_into_force():
    scene = Scene()
    first = scene.fight.prompt.id
    roll = attack_roll(scene)
    later = scene.fight.prompt.id
    scene.do(GM, "rewind", prompt=first)
    other = attack_roll(scene)
    scene.do(GM, "rewind", prompt=later)
    voided = {each.seq: each.voided for each in verify(scene).rolls}
    assert (voided[roll], voided[other]) == (False, True)


def test_a_degraded_draw_passes_but_casts_doubt_on_the_witnessed_rolls():
    scene = Scene()
    scene.enlist("ana")
    attack_roll(scene)
    assert verify(scene).warnings == []
    scene.open_a_draw()
    scene.time_out_draw()
    report = verify(scene)
    assert (report.verdict, report.rolls[-1].level) == ("pass", "degraded")
    assert "casts doubt on this fight's witnessed rolls" in report.warnings[0]


def test_a_restore_and_a_witness_lost_after_the_choice_pass_with_a_warning():
    scene = Scene()
    scene.write(SERVER, scene.dice_source.anchor("restore"))
    witness, prompt = scene.enlist("ana"), scene.fight.prompt
    answer = {"type": "answer", "prompt": prompt.id, "option": prompt.whole.default}
    scene.send(scene.asked, answer, absent=[witness])
    report = verify(scene)
    assert (report.verdict, report.rolls[-1].level) == ("pass", "committed")
    assert ["lost" in report.warnings[0], "restore" in report.warnings[1]] == [True, True]


def test_the_signature_verdict_names_its_key_and_fails_for_another():
    scene = Scene()
    assert SIGNER.key.hex() in verify(scene, key=SIGNER.key).checks["signature"].detail
    assert verdicts(verify(scene, key=bytes(32))) == ALL_PASS | {"signature": "fail"}


def test_an_unknown_rules_version_leaves_only_the_rules_unchecked():
    forgery = Forgery(Scene())
    forgery[1]["rules_version"] = 99
    report = forgery.verify()
    assert (verdicts(report), report.exit_status) == (ALL_PASS | {"rules": "unchecked"}, 3)


@pytest.mark.parametrize(("seq", "newer"), [(1, {"ruleset": "duel"}), (3, {"type": "mood_set"})])
def test_an_unknown_rule_set_or_event_leaves_all_but_the_dice_unchecked(seq, newer):
    forgery = Forgery(Scene())
    forgery[seq].update(newer)
    report = forgery.verify()
    assert [name for name, found in verdicts(report).items() if found != "unchecked"] == [
        "log",
        "signature",
        "dice",
    ]
    assert (report.exit_status, report.checks["rules"].event) == (3, seq)


def test_the_rules_run_over_each_event_about_once(monkeypatch):
    steps = []
    rerun = audit.checks.rules.rerun
    monkeypatch.setattr(
        audit.checks.rules, "rerun", lambda *a: steps.append(len(a[2])) or rerun(*a)
    )
    scene = Scene(ana={"health": 999}, bo={"health": 999})
    for _ in range(60):
        attack_roll(scene)
        scene.do(GM, "rewind", prompt=scene.fight.prompt.id)
    assert verify(scene).verdict == "pass"
    assert scene.fight.seq / 2 < sum(steps) < 2 * scene.fight.seq


def test_a_log_made_to_waste_the_auditors_time_is_given_up_on(monkeypatch):
    monkeypatch.setattr(audit.engine, "_REPEATS_BESIDES", 0)
    scene = Scene()
    for _ in range(60):
        scene.do(GM, "heal", fighter="bo", amount=1)
    for _ in range(60):
        scene.do(GM, "rewind", prompt=scene.fight.prompt.id)
    report = audit.verify(export(scene))
    assert (report.verdict, "too many" in report.checks["rules"].detail) == ("unchecked", True)
