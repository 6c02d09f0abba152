"""Free rolls of any expression, with the server's dice or real ones."""

import pytest

from haymaker import audit
from haymaker.kernel import events, views
from haymaker.kernel.codec import encode
from haymaker.kernel.refusals import Refusal
from haymaker.log import snapshots
from tests.audit.forgery import Forgery, Scene, assert_caught, export, verdicts, verify
from tests.flurry.bouts import duel


def roll(fight, dice, faces=(), seat="bo", **more):
    fight.dice_source.loaded.extend(faces)
    logged = fight.send(seat, {"type": "roll", "dice": dice, **more})
    assert not fight.dice_source.loaded
    return [each.event for each in logged]


def names(logged):
    return [event.wire_name() for event in logged]


def real_dice(**options):
    return Scene(options={"dice": "table", **options})


def test_every_face_of_an_expression_is_in_a_roll_of_one_draw():
    fight = duel()
    prompt = fight.prompt
    logged = roll(fight, "4d6kh3 + 1d4! - 2 loot", [6, 1, 3, 5, 4, 2], needed=18)
    assert names(logged) == [
        "expression_called", "draw_revealed", *["dice_rolled"] * 3, "expression_rolled",
    ]  # fmt: skip
    assert [event.faces for event in logged[2:5]] == [(6, 1, 3, 5), (4,), (2,)]
    assert fight.narration()[-1] == (
        "Bo's free roll (loot): 4d6kh3 [6, (1), 3, 5] + 1d4! [4, 2] - 2 = 14 + 6 - 2 = 18 "
        "(needs 18 or more). Success."
    )
    assert fight.prompt == prompt


def test_a_plain_roll_is_logged_as_it_always_was():
    call, _, rolled = roll(duel(), "1D20 \u2212 1 climb", [9])
    assert (call.wire_name(), call.roll.label, rolled.total) == ("free_roll_called", "climb", 8)


@pytest.mark.parametrize("dice", ["1d20 5", "12", "2d6 fire + 1d6 cold"])
def test_a_roll_that_could_be_misread_logs_nothing(dice):
    fight = duel()
    head = fight.fight.head
    with pytest.raises(Refusal):
        roll(fight, dice)
    assert fight.fight.head == head


@pytest.mark.parametrize(
    ("dice", "typed", "total"),
    [
        ("2d10+1", "0, 7", 18),
        ("d%", "00", 100),
        ("d%", "00 0", 100),
        ("d%", "70 3", 73),
        ("d%", "00 5", 5),
        ("d%", "10 0", 10),
        ("2d100", "70+3 05", 78),
        ("4dF+2", "+ - 0 +", 3),
        ("4dF", "+\u2212\u22120", -1),
        ("1d6!+1d8", "6 6 2 5", 19),
        ("4d6kh3", "[6, 1, 3, 5]", 14),
    ],
)
def test_real_dice_are_typed_as_they_are_printed(dice, typed, total):
    scene = real_dice()
    assert scene.do("bo", "roll", dice=dice, typed_faces=typed)[-1].event.total == total
    report = verify(scene)
    assert report.verdict == "pass"
    assert report.rolls[-1].level == "entered"


@pytest.mark.parametrize(
    ("dice", "given", "advice"),
    [
        ("1d6", {"typed_faces": "0"}, "from 1 to 6"),
        ("1d10", {"faces": [0]}, "from 1 to 10"),
        ("2d6", {"typed_faces": "7"}, "give 2 of them"),
        ("1d8+1d6", {"faces": [6, 8]}, "a d6 shows"),
        ("1d6", {"faces": [1, 2]}, "give 1 of them, not 2"),
        ("1d6!", {"faces": [6]}, "roll 1d6 more"),
        ("2dF", {"faces": [1, 3]}, "Fudge"),
    ],
)
def test_real_dice_that_do_not_fit_are_refused(dice, given, advice):
    with pytest.raises(Refusal, match=advice):
        real_dice().do("bo", "roll", dice=dice, **given)


def test_the_zero_of_a_real_d10_is_ten_in_the_rules_too():
    scene = real_dice()
    chosen, rolled, *_ = scene.answer("enter", typed_faces="0 7")
    assert chosen.event.faces == rolled.event.faces == (10, 7)


def test_a_witnessed_expression_survives_a_restart_and_is_explained():
    scene = Scene()
    scene.enlist("ana")
    call = scene.do("bo", "roll", dice="1d8+1d6+2")[0].record.seq
    scene.do("ana", "chat", text="Good luck")
    restored = snapshots.unpack(scene.fight_at(1), snapshots.pack(scene.fight))
    assert restored.table.free_expression == scene.fight.table.free_expression
    scene.witness_all()
    last = scene.last(events.DiceRolled)
    scene.do("ana", "dispute", roll=last, reason="Too good")
    scene.play_until(events.DiceRolled, purpose="flurry")
    told = audit.explain(export(scene), last - 1, receipts=[scene.receipt("ana")])
    assert (told.verdict, told.level, told.seen_by_you) == ("pass", "witnessed", True)
    assert [each.seq for each in told.declared] == [call]
    assert [each.type for each in told.followed] == ["dice_rolled", "expression_rolled"]


def rolled_scene(**bo):
    scene = Scene(bo=bo)
    scene.do("bo", "roll", dice="2d8kh1+1d6+7373", label="MARKER", needed=7374)
    return scene, scene.last(events.ExpressionCalled), scene.last(events.ExpressionRolled)


def test_a_forged_total_is_caught():
    scene, _, result = rolled_scene()
    forgery = Forgery(scene)
    forgery[result]["total"] += 1
    assert_caught(forgery.verify(), "dice", result, "not what its dice come to")


def test_the_working_may_be_reworded_but_must_end_in_the_total():
    scene, _, result = rolled_scene()
    total, forgery = scene.event(result).total, Forgery(scene)
    forgery[result]["working"] = f"The best of 2d8, with 1d6 and 7373, comes to {total}."
    assert forgery.verify().verdict == "pass"
    forgery = Forgery(scene)
    forgery[result]["working"] = f"2d8kh1 + 1d6 + 7373 = {total + 1}"
    assert_caught(forgery.verify(), "dice", result, "not what its dice come to")


def test_dice_left_out_or_changed_are_caught_even_in_a_sealed_roll():
    scene, call, result = rolled_scene(hidden=True)
    forgery = Forgery(scene)
    forgery.remove(result - 1)
    assert_caught(forgery.verify(withhold=True), "dice", result - 1, "leaves out")
    forgery = Forgery(scene)
    forgery[call]["pools"][1]["sides"] = 8
    assert_caught(forgery.verify(withhold=True), "dice", result - 1, "not the dice")
    assert_caught(forgery.verify(), "dice", call, "not those of its expression")
    assert_caught(Forgery(scene, result - 1).verify(), "dice", result - 1, "middle of a free roll")


@pytest.mark.parametrize("dice", ["1d20+7373", "2d8kh1+7373"])
def test_a_hidden_fighters_roll_shows_others_only_its_faces_and_outcome(dice):
    scene = Scene(bo={"hidden": True})
    logged = scene.do("gm", "roll", dice=dice, fighter="bo", label="MARKER", needed=7374)
    total = logged[-1].event.total
    ana = views.Viewer.in_seat("ana", scene.fight.table)
    seen = b"".join(record.body + (record.sealed or b"") for record in ana.records(logged))
    told = " ".join(ana.event(each).narrate(views.names(scene.fight)) for each in logged)
    for secret in ("MARKER", "7373", str(total)):
        assert secret.encode() not in seen
        assert secret not in told
    assert encode(total) not in seen
    assert encode(7374) not in seen
    assert told.endswith("the sum is sealed. Success.")
    assert verdicts(verify(scene, "ana"))["dice"] == verify(scene).verdict == "pass"


def test_unsealing_one_of_its_rolls_opens_the_whole_sum():
    scene, call, result = rolled_scene(hidden=True)
    assert audit.explain(export(scene, "ana"), result - 2).verdict == "unchecked"
    (unsealed,) = scene.do("gm", "unseal", roll=result - 2)
    assert [each.seq for each in unsealed.event.opened] == [call, result]
    assert "7373" in audit.explain(export(scene, "ana"), result - 2).followed[-1].text
