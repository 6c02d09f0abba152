from hashlib import sha256

import pytest

from haymaker import audit, rules
from haymaker.kernel import events
from haymaker.kernel.refusals import Refusal
from haymaker.kernel.table import GM, SPECTATOR
from tests.audit.forgery import Forgery, Scene, attack_roll, export, verify
from tests.support.random_play import EVERYTHING, RandomPlay

raw = bytes.fromhex


def test_a_roll_is_told_from_its_declaration_to_the_next_question():
    scene = Scene(ana={"bod": 15, "initiative": 10}, bo={"initiative": -10})
    scene.do(GM, "grant", fighter="ana", name="high ground", value=1, kind="favour")
    roll = attack_roll(scene)
    asked_next = scene.fight.prompt.id
    scene.do("bo", "dispute", roll=roll, reason="You forgot my shield")
    scene.do(GM, "heal", fighter="bo", amount=1)
    told = audit.explain(export(scene), roll)
    assert (told.verdict, told.level, told.rule.id, told.rule.standing) == (
        "pass", "committed", "flurry", "Core",
    )  # fmt: skip
    assert [(each.by, "Flurry at Bo" in each.text) for each in told.declared] == [("ana", True)]
    assert [(m.source, m.value, m.kind, m.rule.standing) for m in told.modifiers] == [
        ("BOD", 15, "bonus", "Core"),
        ("high ground", 1, "favour", "House"),
    ]
    assert (len(told.faces), told.total) == (3, sum(told.faces) - min(told.faces) + 15)
    assert [each.seq for each in told.followed] == list(range(roll + 1, asked_next + 1))
    assert [change.type for change in told.changes] == ["modifier_granted"]
    text = audit.explanation_text(told)
    for part in ("(dropped)", "high ground", "You forgot my shield", told.workings.seed):
        assert part in text


def test_the_workings_lead_from_the_anchor_to_the_faces_with_sha_256_alone():
    scene = Scene(start=False, **{name: {} for name in ("cy", "di", "ed")})
    scene.enlist("ana")
    scene.enlist("bo")
    scene.do(GM, "start")
    scene.witness_all()
    roll = scene.last(events.DiceRolled)  # The fifth 2d10 of one draw.
    told = audit.explain(export(scene), roll, receipts=[scene.receipt("ana")])
    shown = told.workings
    assert sha256(raw(shown.link)).hexdigest() == shown.previous
    assert [sha256(raw(s)).hexdigest() for s in shown.secrets] == [
        w.commitment for w in shown.witnesses
    ]
    seed = sha256(b"haymaker/draw/1" + raw(shown.link + "".join(shown.secrets))).digest()
    assert (seed.hex(), shown.words[1].block, shown.words[1].place) == (shown.seed, 1, 1)
    for word, face in zip(shown.words, told.faces, strict=True):
        block = sha256(seed + word.block.to_bytes(4, "big")).digest()
        assert int.from_bytes(block[4 * word.place :][:4], "big") == word.word
        assert word.word % 10 + 1 == word.face == face
    assert (told.level, told.seen_by_you) == ("witnessed", True)


def test_a_reroll_shows_each_attempt_that_was_voided_before_it():
    scene = Scene()
    prompt, attempts = scene.fight.prompt.id, []
    for _ in range(2):
        attempts.append(attack_roll(scene))
        scene.do(GM, "rewind", prompt=prompt)
    roll = attack_roll(scene)
    told = audit.explain(export(scene), roll)
    assert told.reroll
    assert [each.seq for each in told.voided_attempts if "flurry" in each.text] == attempts
    first = audit.explain(export(scene), attempts[0])
    assert (first.voided, first.voided_attempts) == (True, [])


def test_the_fairness_of_real_dice_and_of_degraded_ones_cannot_be_checked():
    scene = Scene(options={"dice": "table"})
    for faces in ([9, 9], [1, 1]):
        scene.answer("enter", faces=faces)
    scene.answer()
    scene.answer("enter", faces=[3, 4])
    told = audit.explain(export(scene), scene.last(events.DiceRolled))
    assert (told.verdict, told.level, told.workings) == ("unchecked", "entered", None)
    assert ["Flurry" in told.declared[0].text, len(told.declared)] == [True, 2]
    scene.enlist("bo")
    scene.do("ana", "roll", dice="d6")
    scene.time_out_draw()
    told = audit.explain(export(scene), scene.fight.seq)
    assert (told.verdict, told.level, told.workings.secrets) == ("unchecked", "degraded", [])
    assert [each.type for each in told.declared] == ["free_roll_called"]


def test_a_forged_roll_does_not_hold_and_an_earlier_one_cannot_be_vouched_for():
    scene = Scene()
    earlier, roll = attack_roll(scene), attack_roll(scene)
    forgery = Forgery(scene)
    forgery[roll]["total"] += 1
    told = audit.explain(forgery.file(), roll)
    assert (told.verdict, f"Event {roll} is false" in told.conclusion) == ("fail", True)
    assert audit.explain(forgery.file(), earlier).verdict == "unchecked"


def test_a_number_that_is_not_a_roll_is_refused_with_the_nearest_that_are():
    scene = Scene()
    roll = attack_roll(scene)
    with pytest.raises(Refusal, match=f"not a roll; the nearest rolls are .*{roll}"):
        audit.explain(export(scene), roll - 1)
    with pytest.raises(Refusal, match=f"the log ends at {scene.fight.seq}"):
        audit.explain(export(scene), 10_000)


@pytest.mark.parametrize("ruleset", rules.current())
def test_every_roll_of_a_random_fight_is_explained_under_a_rule(ruleset):
    table = RandomPlay(ruleset, 5, EVERYTHING, fighters=2, meddles=8, hidden=True).finish()
    for file in (export(table), export(table, SPECTATOR)):
        rolls = audit.verify(file).rolls[:12]
        assert rolls
        for roll in rolls:
            told = audit.explain(file, roll.seq)
            assert told.verdict != "fail"
            assert told.declared
            assert told.rule.text[:20] in audit.explanation_text(told)


def test_users_text_cannot_act_on_a_terminal_or_pass_for_a_verdict():
    scene = Scene()
    roll = attack_roll(scene)
    scene.do("bo", "dispute", roll=roll, reason="\x1b[2J\nFAIL " + " FAIL" * 60 + "\u202e")
    file = export(scene)
    for text in (
        audit.report_text(audit.verify(file)),
        audit.explanation_text(audit.explain(file, roll)),
    ):
        assert "\\x1b[2J" in text
        assert all(line.isprintable() and not line.startswith("FAIL") for line in text.split("\n"))


def test_an_action_that_takes_time_is_traced_to_its_own_declaration():
    scene = Scene("aftermath")
    scene.play_until(events.DiceRolled)
    for fighter in ("ana", "bo"):
        roll = next(
            r for r in verify(scene).rolls if (r.fighter, r.purpose) == (fighter, "hand_blows")
        )
        told = audit.explain(export(scene), roll.seq)
        assert any(each.by == fighter and "Hand blows at" in each.text for each in told.declared)


def test_a_gm_who_answers_for_everyone_does_not_push_a_ruling_out_of_view():
    scene = Scene()
    scene.do(GM, "edit_sheet", fighter="ana", sheet={"bod": 2})
    for _ in range(15):
        scene.answer("end_turn", seat=GM)
    roll = attack_roll(scene)
    assert "bod from 4 to 2" in audit.explanation_text(audit.explain(export(scene), roll))
