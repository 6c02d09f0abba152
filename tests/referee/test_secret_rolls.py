"""A secret roll is read by its seat and the GM, and is proved once it is unsealed."""

import pytest
from msgspec.structs import replace

from haymaker import audit
from haymaker.audit.text import explanation_text, report_text
from haymaker.kernel import events, views
from haymaker.kernel.dice import Draw, commitment
from haymaker.kernel.refusals import Code, Refusal
from haymaker.kernel.table import SERVER
from haymaker.log.memory import MemoryLog
from haymaker.projections.transcripts.spreadsheet import rolls_csv
from haymaker.referee.handlers.automatic import anchor_after_restore
from tests.audit.forgery import Forgery, Scene, assert_caught, export, verify

SHUT = {"unseal_at_end": False}


def roll(scene, seat="ana", dice="4d6kh3 + 1d8! + 7300", **more):
    (logged,) = scene.do(seat, "roll", dice=dice, secret=True, **more)
    return logged.record.seq


def entry(scene, seat, seq):
    return next(each for each in verify(scene, seat).rolls if each.seq == seq)


def test_others_see_only_that_it_was_made_until_it_is_unsealed():
    scene = Scene(options=SHUT)
    scene.enlist("bo")
    chain, seq = scene.fight.table.chain, roll(scene, label="Sneak", needed=7310)
    assert (scene.fight.table.chain, scene.fight.table.draw) == (chain, None)
    names, whole = views.names(scene.fight), scene.event(seq)
    assert scene.logged[-1].public.narrate(names) == "Ana makes a secret roll."
    levels = [entry(scene, seat, seq).level for seat in ("ana", "gm", "bo", "spectator")]
    assert levels == ["committed", "committed", "sealed", "sealed"]
    assert (entry(scene, "bo", seq).faces, verify(scene, "bo").verdict) == ((), "unchecked")
    assert "still sealed" in explanation_text(audit.explain(export(scene, "bo"), seq))
    (unsealed,) = scene.do("gm", "unseal", roll=seq)
    assert whole.working in unsealed.public.narrate(names)
    assert (entry(scene, "bo", seq).level, verify(scene, "bo").verdict) == ("committed", "pass")
    assert "a secret roll for ana, mixed dice" in report_text(verify(scene, "bo"))
    assert f"{whole.total},{whole.working}"[:4] in rolls_csv(MemoryLog(export(scene, "bo").records))
    with pytest.raises(Refusal, match="already been unsealed"):
        scene.do("gm", "unseal", roll=seq)


def test_explain_gives_the_hashes_from_the_commitment_to_each_face():
    scene = Scene()
    first, seq = roll(scene), roll(scene)
    told = audit.explain(export(scene), seq)
    assert (told.verdict, told.level, told.workings.anchored) == ("pass", "committed", first)
    assert commitment(bytes.fromhex(told.workings.link)) == scene.event(first).next
    assert tuple(word.word % word.sides + 1 for word in told.workings.words) == told.faces
    assert f"which is the commitment at event {first}" in explanation_text(told)


def test_the_gms_roll_for_a_players_fighter_is_not_the_players_to_read():
    scene = Scene()
    assert entry(scene, "ana", roll(scene, "gm", fighter="ana")).level == "sealed"


def test_no_link_is_used_twice_across_rewinds_forks_restores_and_new_chains():
    scene = Scene(options=SHUT, links=2)
    prompt = scene.fight.prompt.id
    for step in (
        lambda: scene.do("gm", "rewind", prompt=prompt),
        lambda: scene.act(SERVER, anchor_after_restore),
        lambda: scene.fork(prompt),
        lambda: [scene.do("ana", "roll", dice="d6") for _ in range(3)],
    ):
        roll(scene)
        step()
        roll(scene)
    links = [each.event.link for each in scene.logged if hasattr(each.event, "link")]
    assert len(set(links)) == len(links) > 8
    report = verify(scene)
    assert report.verdict == "pass"
    assert [(r.level, r.voided) for r in report.rolls if r.secret] == [("committed", False)] * 8


def test_real_dice_spend_no_commitment():
    scene = Scene(options={"dice": "table"}, start=False)
    before, seq = scene.fight.table.secret_dice, roll(scene, dice="2d6+1", faces=[2, 5])
    assert (scene.event(seq).total, scene.fight.table.secret_dice) == (8, before)
    assert entry(scene, "ana", seq).level == "entered"


def test_secret_rolls_are_opened_at_the_end_if_promised_but_whispers_never_are():
    scene = Scene(options={"unseal_at_end": True}, bo={"hidden": True})
    seq = roll(scene, "gm")
    scene.do("bo", "whisper", text="between us")
    scene.do("gm", "end")
    assert (entry(scene, "ana", seq).level, verify(scene, "ana").verdict) == ("committed", "pass")
    assert not any(
        b"between us" in r.body + (r.sealed or b"") for r in export(scene, "ana").records
    )
    forgery = Forgery(scene)
    forgery.remove(scene.last(events.FightEnded) + 1)
    assert_caught(forgery.verify(), "seals", scene.last(events.FightEnded), "stayed sealed")


def test_it_can_be_disputed_while_sealed():
    scene = Scene()
    seq = roll(scene, "gm")
    dispute = scene.do("bo", "dispute", roll=seq, reason="Show us")[0].record.seq
    scene.do("gm", "rule_on_dispute", dispute=dispute, verdict="rewound", reason="Fair")
    assert verify(scene).verdict == "pass"


@pytest.mark.parametrize(
    "command", [{"type": "roll", "dice": "d6", "secret": True}, {"type": "whisper", "text": "x"}]
)
def test_it_and_a_whisper_wait_for_an_open_draw(command):
    scene = Scene()
    scene.enlist("bo")
    scene.open_a_draw()
    with pytest.raises(Refusal) as caught:
        scene.send("ana", command)
    assert caught.value.code == Code.DRAW_OPEN


def test_a_host_who_picks_the_link_is_caught_once_it_is_unsealed():
    scene = Scene(options=SHUT)
    draw = Draw(bytes(32))
    call = events.SecretRolled("gm", b"n" * 32, expression="1d20", link=bytes(32))
    seq = scene.write("gm", call.rolled(lambda due: draw.faces(20, 1)))[0].record.seq
    assert verify(scene, "ana").verdict == "unchecked"
    scene.do("gm", "unseal", roll=seq)
    assert_caught(verify(scene, "ana"), "dice", seq, "does not hash to the commitment in event 2")


def test_a_changed_total_is_caught():
    scene = Scene()
    seq = roll(scene)
    forgery = Forgery(scene)
    forgery.reseal(seq, total=1)
    assert_caught(forgery.verify(), "dice", seq, "not what its dice come to")


def test_a_whisper_is_between_the_gm_and_one_seat():
    scene = Scene()
    down = scene.do("gm", "whisper", to="ana", text="A trap")[0]
    up = scene.do("ana", "whisper", text="I know")[0]
    names = views.names(scene.fight)

    def heard(seat):
        viewer = views.Viewer.in_seat(seat, scene.fight.table)
        return [viewer.event(each).narrate(names) for each in (down, up)]

    assert heard("ana") == ["The GM whispers to Ana: A trap", "Ana whispers to the GM: I know"]
    assert heard("gm") == heard("ana")
    scene.do("gm", "hand_over", fighters=["ana"], control="player", seat="bo")
    assert heard("bo") == ["The GM whispers to Ana.", "Ana whispers to the GM."]
    assert verify(scene, "bo").verdict == "pass"
    for seat, to in [("ana", "bo"), ("gm", None), ("gm", "spectator"), ("gm", "gm")]:
        with pytest.raises(Refusal) as caught:
            scene.do(seat, "whisper", to=to, text="x")
        assert caught.value.field == "to"
    forged = scene.write("bo", replace(up.event.bare(), text="Not mine"))[0].record.seq
    assert_caught(verify(scene), "conduct", forged)
