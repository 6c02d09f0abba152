"""The host can remake a whole fight, so only a player's own evidence exposes that."""

from dataclasses import replace

import pytest

from haymaker import audit
from haymaker.kernel import events
from haymaker.kernel.table import GM
from haymaker.log import receipts
from tests.audit.forgery import Scene, assert_caught, attack_roll, verify


def witnessed_fight(**shape):
    scene = Scene(**shape)
    scene.enlist("ana")
    attack_roll(scene)
    return scene


def test_a_receipt_raises_its_own_witnessed_rolls_and_no_others():
    scene = Scene()
    scene.enlist("bo")
    before = attack_roll(scene)
    scene.enlist("ana")
    during = attack_roll(scene)
    receipt = receipts.read(receipts.write(scene.receipt("ana")))
    after = attack_roll(scene)
    report = verify(scene, receipts=[receipt])
    seen = {roll.seq: roll.seen_by_you for roll in report.rolls}
    assert (report.verdict, seen[before], seen[during], seen[after]) == ("pass", False, True, False)
    assert "seen through by you" in audit.report_text(report)


@pytest.mark.parametrize("with_head", [True, False])
def test_a_remade_fight_passes_alone_and_fails_against_a_receipt(with_head):
    receipt = witnessed_fight().receipt("ana", with_head)
    remade = witnessed_fight(bo={"armour": 3})
    assert verify(remade).verdict == "pass"
    report = verify(remade, receipts=[receipt])
    assert_caught(report, "receipt", receipt.draws[0].id, "rewritten")
    assert not any(roll.seen_by_you for roll in report.rolls)


def test_a_receipt_or_a_fingerprint_that_is_ahead_of_the_file_says_so_and_accuses_nobody():
    whole, cut = witnessed_fight(), witnessed_fight()
    early = audit.Fingerprint.read(whole.fight.head.fingerprint)
    attack_roll(whole)
    late = audit.Fingerprint.read(whole.fight.head.fingerprint.upper())
    missing = cut.fight.seq + 1
    report = verify(cut, receipts=[whole.receipt("ana")], head=late)
    assert (report.first_bad, report.exit_status) == (None, 3)
    for check in (report.checks["receipt"], report.checks["head"]):
        assert (check.verdict, check.event) == ("unchecked", missing)
        assert "is ahead of this file" in check.detail
    assert verify(whole, head=late).verdict == verify(whole, head=early).verdict == "pass"
    assert "says nothing of" in verify(whole, head=early).checks["head"].detail


def test_a_host_who_enlists_its_own_commitment_in_your_place_is_exposed():
    scene = witnessed_fight()
    (enlisted,) = scene.receipt("ana").witnesses
    sent = replace(enlisted, commitment=scene.commit())
    receipt = replace(scene.receipt("ana"), witnesses=(sent,), draws=())
    assert_caught(verify(scene, receipts=[receipt]), "receipt", enlisted.id, "impersonated")


def test_a_host_who_swaps_your_next_commitment_for_its_own_is_exposed():
    scene = Scene()
    scene.enlist("ana")
    scene.open_a_draw()
    draw = scene.fight.table.draw
    scene.do("ana", "reveal", **scene.note(draw.witnesses[0]) | {"next": scene.commit()})
    assert verify(scene).verdict == "pass"
    assert_caught(
        verify(scene, receipts=[scene.receipt("ana")]), "receipt", draw.id, "impersonated"
    )


def test_a_witness_in_your_name_is_a_doubt_until_another_receipt_owns_it():
    scene = witnessed_fight()
    stranger = scene.enlist("ana")
    attack_roll(scene)
    both = scene.receipt("ana")
    laptop, phone = (
        replace(both, witnesses=(own,), draws=tuple(d for d in both.draws if d.witness == own.id))
        for own in both.witnesses
    )
    check = verify(scene, receipts=[laptop]).checks["receipt"]
    assert (check.verdict, check.event) == ("unchecked", stranger)
    assert "add its receipt too" in check.detail
    assert verify(scene, receipts=[laptop, phone]).verdict == "pass"


def test_a_draw_answered_for_you_that_you_never_saw_is_a_doubt():
    scene = witnessed_fight()
    check = verify(scene, receipts=[replace(scene.receipt("ana"), draws=())]).checks["receipt"]
    assert (check.verdict, check.event) == ("unchecked", scene.last(events.DrawOpened))


def test_a_host_who_calls_you_silent_after_you_answered_is_pointed_out():
    scene = Scene()
    scene.enlist("ana")
    scene.open_a_draw()
    scene.note(scene.fight.table.witnesses[0])
    scene.time_out_draw()
    report = verify(scene, receipts=[scene.receipt("ana")])
    assert "You answered draw" in report.warnings[-1]
    assert not report.rolls[-1].seen_by_you


@pytest.mark.parametrize(
    ("change", "verdict", "saying"),
    [
        ({"fight": "another"}, "unchecked", "another fight"),
        ({"key": bytes(32)}, "fail", "not signed by the key"),
        ({"heads": (), "witnesses": (), "draws": ()}, "unchecked", "no head or draw"),
    ],
)
def test_a_receipt_that_does_not_fit_never_passes(change, verdict, saying):
    scene = witnessed_fight()
    check = verify(scene, receipts=[replace(scene.receipt("bo"), **change)]).checks["receipt"]
    assert (check.verdict, saying in check.detail) == (verdict, True)


def test_a_head_that_the_server_did_not_sign_would_convince_nobody_else():
    scene = witnessed_fight()
    receipt = scene.receipt("ana")
    unsigned = replace(receipt, heads=(replace(receipt.heads[0], signature=bytes(64)),))
    assert verify(scene, receipts=[unsigned]).checks["receipt"].verdict == "unchecked"


def test_a_parents_receipt_covers_what_its_fork_shares_with_it():
    parent, fork = witnessed_fight(), witnessed_fight()
    attack_roll(parent)
    fork.fork(fork.fight.prompt.id)
    fork.enlisted.clear()
    fork.answered.clear()
    fork.do(GM, "chat", text="What if")
    report = verify(fork, receipts=[parent.receipt("ana")])
    assert (report.verdict, report.rolls[-1].seen_by_you) == ("pass", True)
    assert verify(fork, receipts=[fork.receipt("ana")]).verdict == "pass"
