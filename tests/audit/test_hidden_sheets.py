"""Others can still check the chain and the dice, and learn nothing that is sealed."""

import msgpack
import pytest

from haymaker import audit
from haymaker.kernel import events
from haymaker.kernel.rolls import Modifier
from haymaker.kernel.table import GM, SPECTATOR
from haymaker.log import fightfile
from tests.audit.forgery import Forgery, Scene, assert_caught, attack_roll, export, verdicts, verify

MARKER = "vorpal-marker"


def duel():
    return Scene(bo={"hidden": True, "damage_type": MARKER, "bod": 9})


def all_shown_to(seat, scene):
    file = export(scene, seat)
    report = audit.verify(file)
    explained = [audit.explain(file, roll.seq) for roll in report.rolls]
    return repr((fightfile.pack(*file), report, explained))


def test_a_marker_in_a_hidden_sheet_reaches_nobody_else_through_rewinds_and_forks():
    scene = duel()
    prompt = scene.fight.prompt.id
    scene.play_until(events.DiceRolled, fighter="bo", purpose="damage")
    scene.do(GM, "edit_sheet", fighter="bo", sheet={"armour": 1})
    scene.do(GM, "rewind", prompt=prompt)
    scene.fork(prompt)
    attack_roll(scene)
    found = {seat: MARKER in all_shown_to(seat, scene) for seat in (GM, "bo", "ana", SPECTATOR)}
    assert found == {GM: True, "bo": True, "ana": False, SPECTATOR: False}


@pytest.mark.parametrize("ruleset", ["flurry", "aftermath"])
def test_a_grant_to_a_hidden_fighter_is_sealed_counts_and_is_proved_once_unsealed(ruleset):
    scene = Scene(ruleset, bo={"hidden": True})
    scene.do(GM, "grant", fighter="bo", name=MARKER, value=3)
    assert MARKER not in all_shown_to("ana", scene)
    assert verify(scene, "ana").changes[-1].text.endswith("a hidden modifier on their next check.")
    if ruleset == "flurry":
        roll = scene.event(scene.play_until(events.DiceRolled, fighter="bo", purpose="flurry"))
        assert (MARKER, 3) in [(term.source, term.value) for term in roll.modifiers]
    assert (verify(scene).verdict, verify(scene, "ana").verdict) == ("pass", "unchecked")
    scene.do(GM, "unseal", fighter="bo")
    report = verify(scene, "ana")
    assert report.verdict == "pass"
    assert f"+3 ({MARKER})" in report.changes[-2].text


def test_an_open_grant_to_a_hidden_fighter_as_the_first_release_logged_it_still_passes():
    scene = duel()
    grant = events.ModifierGranted("bo", Modifier("high ground", 2, "bonus", "situational"))
    scene.act(GM, lambda tx: tx.rule(grant))
    scene.play_until(events.DiceRolled, fighter="bo", purpose="flurry")
    assert verify(scene).verdict == "pass"


def test_with_seals_withheld_the_dice_pass_and_the_rules_wait_for_the_unsealing():
    scene = duel()
    attack_roll(scene)
    report = verify(scene, "ana")
    unchecked = [name for name, found in verdicts(report).items() if found != "pass"]
    assert (unchecked, report.exit_status) == (["rules", "seals"], 3)
    assert report.sealed.hidden == ("bo",)
    assert list(report.sealed.withheld) == [record.seq for record in scene.sealed_records()]
    scene.do(GM, "unseal", fighter="bo")
    report = verify(scene, "ana")
    assert (report.exit_status, report.sealed.events) == (0, ())


def test_a_changed_face_is_caught_without_the_seals():
    scene = duel()
    roll = attack_roll(scene)
    forgery = Forgery(scene)
    forgery[roll]["faces"][0] = forgery[roll]["faces"][0] % 10 + 1
    assert_caught(forgery.verify(withhold=True), "dice", roll)


def test_an_unsealed_roll_has_its_arithmetic_proved():
    scene = duel()
    roll = scene.play_until(events.DiceRolled, fighter="bo", purpose="flurry")
    sealed = audit.explain(export(scene, "ana"), roll)
    assert (sealed.verdict, sealed.modifiers, sealed.total) == ("unchecked", None, None)
    assert "cannot be checked" in sealed.conclusion
    scene.do(GM, "unseal", roll=roll)
    opened = audit.explain(export(scene, "ana"), roll)
    assert (opened.verdict, opened.total) == ("unchecked", sum(opened.faces) + 9)
    assert "its arithmetic is right" in opened.conclusion


@pytest.mark.parametrize(
    ("ruleset", "field"), [("flurry", "total"), ("aftermath", "total"), ("aftermath", "needed")]
)
def test_an_unsealed_roll_that_does_not_add_up_is_caught(ruleset, field):
    scene = Scene(ruleset, ana={"hidden": True}, bo={"hidden": True})
    roll = scene.play_until(events.DiceRolled)
    scene.do(GM, "unseal", roll=roll)
    forgery = Forgery(scene)
    forgery.reseal(roll, **{field: msgpack.unpackb(forgery.sealed[roll - 1])[field] + 1})
    forgery[scene.fight.seq]["opened"][0]["sealed"] = forgery.sealed[roll - 1]
    assert_caught(forgery.verify(withhold=True), "rules", roll, "add up to")


def test_a_blow_between_open_sheets_is_checked_though_a_third_is_hidden():
    scene = Scene(boss={"hidden": True, "at": [6, 0], "speed": 0})
    roll = scene.play_until(events.DiceRolled, fighter="bo", purpose="flurry")
    assert audit.explain(export(scene, "ana"), roll).verdict == "pass"
    forgery = Forgery(scene)
    forgery[roll].update(modifiers=[], total=sum(forgery[roll]["faces"]))
    assert_caught(forgery.verify(withhold=True), "rules", roll, "modifiers")
