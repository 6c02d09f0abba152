"""A host who holds the signing key, and makes every hash good, is still caught."""

import pytest
from msgspec.structs import replace

from haymaker.kernel import events
from haymaker.kernel.dice import Draw, commitment
from haymaker.kernel.prompts import Answer
from haymaker.kernel.table import BOT, GM, SERVER, FreeRoll, Pledge
from haymaker.referee.handlers import player, witnesses
from tests.audit.forgery import Forgery, Scene, assert_caught, attack_roll, verify


def declare(scene, then):
    """The attack is declared as usual, and the host does as it likes about the dice."""

    def act(tx):
        tx.runner.choose(Answer(tx.fight.prompt.whole.default))
        then(tx)

    return scene.act(scene.asked, act)[0].record.seq


def roll_with(tx, link, secrets=()):
    tx.write(events.DrawRevealed(link, secrets))
    draw = Draw(link, secrets)
    while roll := tx.runner.awaited_roll:
        tx.runner.roll(draw.faces(roll.sides, roll.dice))


def witnessed(*seats, **options):
    scene = Scene(options=options)
    for seat in seats:
        scene.enlist(seat)
    return scene


def test_a_changed_face_is_caught_even_if_all_that_follows_agrees_with_it():
    scene = Scene()

    def tens(tx):
        tx.write(events.DrawRevealed(tx.dice_source.next_link(tx.table), ()))
        while roll := tx.runner.awaited_roll:
            tx.runner.roll((roll.sides,) * roll.dice)

    choice = declare(scene, tens)
    report = verify(scene)
    assert_caught(report, "dice", choice + 2, "it shows [10, 10], but draw")
    assert report.checks["rules"].verdict == "pass"
    assert {roll.level for roll in report.rolls if roll.seq > choice} == {"unproved"}


def test_a_dropped_modifier_is_caught_even_with_the_total_made_good():
    scene = Scene()
    roll = attack_roll(scene)
    forgery = Forgery(scene)
    forgery[roll].update(modifiers=[], total=sum(forgery[roll]["faces"]))
    assert_caught(forgery.verify(), "rules", roll, "modifiers")


def test_changed_damage_is_caught_even_with_the_health_made_good():
    scene = Scene()
    hurt = scene.play_until(events.DamageTaken)
    forgery = Forgery(scene)
    forgery[hurt].update(amount=9, health=191, wounds={"damage": 9})
    assert_caught(forgery.verify(), "rules", hurt, "amount")


def test_an_illegal_choice_is_caught_and_so_is_a_prompt_that_offers_it():
    scene = Scene()
    prompt = scene.fight.prompt.id
    scene.answer("end_turn")
    forgery = Forgery(scene)
    forgery[prompt + 1].update(option="escape", label="Escape")
    assert_caught(forgery.verify(), "rules", prompt + 1, "not on offer")
    forgery[prompt]["options"].append({"id": "escape", "label": "Escape", "action": "escape"})
    assert_caught(forgery.verify(), "rules", prompt, "options")


def test_a_skipped_link_is_caught():
    scene = Scene()

    def skip(tx):
        ahead = replace(tx.table.chain, used=tx.table.chain.used + 1)
        roll_with(tx, tx.dice_source.next_link(replace(tx.table, chain=ahead)))

    choice = declare(scene, skip)
    assert_caught(verify(scene), "dice", choice + 1, "skipped")


def test_a_reused_link_is_caught_also_under_a_fresh_anchor():
    scene = Scene()
    old = scene.event(scene.last(events.DrawRevealed)).link
    choice = declare(scene, lambda tx: roll_with(tx, old))
    assert_caught(verify(scene), "dice", choice + 1)
    scene = Scene()
    first = scene.event(2)
    scene.write(SERVER, events.DiceAnchored(commitment(first.anchor), 64, "restore", first.nonce))
    choice = declare(scene, lambda tx: roll_with(tx, first.anchor))
    assert_caught(verify(scene), "dice", choice + 1, "reuses a link")


def test_a_link_that_is_revealed_and_thrown_away_is_caught():
    scene = Scene()

    def burn(tx):
        tx.write(events.DrawRevealed(tx.dice_source.next_link(tx.table), ()))
        tx.reveal(())

    choice = declare(scene, burn)
    assert_caught(verify(scene), "dice", choice + 2, "the dice of that link must follow")


def test_a_link_burnt_on_a_free_roll_after_the_choice_is_caught():
    scene = Scene()

    def burn(tx):
        tx.write(events.FreeRollCalled(FreeRoll(1, 6)))
        tx.reveal(())
        tx.reveal(())

    choice = declare(scene, burn)
    assert_caught(verify(scene), "dice", choice + 4, "no answer or ruling called for")


def test_dice_that_were_called_for_and_never_drawn_are_caught():
    scene = Scene()
    prompt = scene.fight.prompt
    choice = declare(scene, lambda tx: None)
    assert_caught(verify(scene), "rules", choice, "none were drawn")
    scene.write(GM, events.Rewound(prompt.id), prompt.whole.bare())
    assert_caught(verify(scene), "rules", choice, "none were drawn")


def test_dice_with_no_draw_are_caught_though_they_carry_on_from_the_last():
    scene = Scene()
    last = Draw(scene.event(scene.last(events.DrawRevealed)).link)
    last.faces(10, 4)

    def carry_on(tx):
        while roll := tx.runner.awaited_roll:
            tx.runner.roll(last.faces(roll.sides, roll.dice))

    choice = declare(scene, carry_on)
    assert_caught(verify(scene), "dice", choice + 1, "no draw")


def test_a_draw_that_passes_over_the_witnesses_is_caught():
    scene = witnessed("ana")
    choice = declare(scene, lambda tx: tx.reveal(()))
    assert_caught(verify(scene), "dice", choice + 1, "passes over")


def test_a_witness_left_off_the_list_is_caught():
    scene = witnessed("ana", "bo")
    ana = scene.fight.table.witnesses[0]
    opened = events.DrawOpened((Pledge(ana.id, ana.commitment),))
    choice = declare(scene, lambda tx: tx.write(opened))
    assert_caught(verify(scene), "dice", choice + 1, "enlisted witnesses")


@pytest.mark.parametrize("degraded", [False, True])
def test_a_seed_with_only_some_of_the_secrets_is_caught(degraded):
    scene = witnessed("ana", "bo")
    scene.open_a_draw()
    ana, bo = scene.fight.table.witnesses
    scene.witness(ana)

    def choose_secrets(tx):
        if degraded:
            tx.write(events.DrawDegraded((bo.id,), "gm"))
            witnesses.dismiss(tx, bo.id, "silent")
        else:
            tx.write(events.ChatPosted("Hurry up"))
        tx.reveal((scene.secret_of(ana),))

    scene.act(GM, choose_secrets)
    saying = "leave out every secret" if degraded else "skips a witness"
    assert_caught(verify(scene), "dice", scene.last(events.DrawRevealed), saying)


def test_a_draw_cannot_be_degraded_once_every_witness_has_answered():
    scene = witnessed("ana")
    scene.open_a_draw()
    (ana,) = scene.fight.table.witnesses
    scene.write("ana", events.SecretRevealed(**scene.note(ana)))
    scene.time_out_draw()
    assert_caught(verify(scene), "dice", scene.last(events.DrawDegraded), "the link must follow")


def test_a_draw_degraded_before_its_time_is_caught():
    scene = witnessed("ana")
    scene.open_a_draw()
    scene.now += 2999
    scene.act(SERVER, lambda tx: witnesses.degrade(tx, "timeout"))
    assert_caught(verify(scene), "conduct", scene.last(events.DrawDegraded), "before their time")


@pytest.mark.parametrize(
    "intruder",
    [
        lambda scene: events.FighterRemoved("bo"),
        lambda scene: events.Rewound(scene.last(events.PromptOpened)),
        lambda scene: events.FreeRollCalled(FreeRoll(1, 6)),
        lambda scene: scene.dice_source.anchor("restore"),
        lambda scene: scene.event(scene.last(events.DrawOpened)).bare(),
    ],
    ids=["ruling", "rewind", "free roll", "anchor", "second draw"],
)
def test_nothing_that_changes_the_fight_may_fall_inside_an_open_draw(intruder):
    scene = witnessed("ana")
    scene.open_a_draw()
    scene.write(GM, intruder(scene))
    assert_caught(verify(scene), "dice", scene.fight.seq, "inside the open draw")


def test_an_anchor_after_the_answer_that_it_serves_is_caught():
    scene = Scene()

    def pick_a_chain(tx):
        tx.write(tx.dice_source.anchor("restore"))
        tx.reveal(())

    choice = declare(scene, pick_a_chain)
    assert_caught(verify(scene), "dice", choice + 1, "after the choice")


@pytest.mark.parametrize("reason", ["start", "used_up", "fork"])
def test_an_anchor_without_cause_is_caught(reason):
    scene = Scene()
    scene.write(SERVER, scene.dice_source.anchor(reason))
    assert_caught(verify(scene), "dice", scene.fight.seq, "without cause")


def test_a_chain_cannot_run_on_past_its_length():
    scene = Scene()
    attack_roll(scene)
    forgery = Forgery(scene)
    forgery[2]["length"] = 1
    assert_caught(forgery.verify(), "dice", scene.last(events.DrawRevealed), "used up")


def test_entered_dice_are_caught_where_the_fight_has_no_real_dice():
    scene = Scene()
    choice = declare(scene, lambda tx: tx.runner.roll((1, 1), entered=True))
    assert_caught(verify(scene), "dice", choice + 1, "does not use real dice")


@pytest.mark.parametrize("change", [{"bonus": 3}, {"count": 3}, {"needed": 2}, {"label": "Sneak"}])
def test_a_free_roll_that_differs_from_its_call_is_caught(change):
    scene = Scene()
    scene.do("ana", "roll", dice="2d6+1", label="Notice", needed=8)
    forgery = Forgery(scene)
    forgery[scene.last(events.FreeRollCalled)]["roll"].update(change)
    assert_caught(forgery.verify(), "dice", scene.fight.seq, "not the free roll")


@pytest.mark.parametrize("who", ["the foe", "spectator", BOT, SERVER])
def test_an_answer_by_someone_who_does_not_run_the_fighter_is_caught(who):
    scene = Scene()
    who = ({"ana", "bo"} - {scene.asked}).pop() if who == "the foe" else who
    choice = scene.act(who, lambda tx: player.choose(tx, Answer("end_turn")))[0]
    assert_caught(verify(scene), "conduct", choice.record.seq, "does not run")


@pytest.mark.parametrize(
    "ruling", [events.DamageRuled("bo", 5, "damage"), events.FighterYielded("bo")]
)
def test_a_ruling_by_a_player_is_caught(ruling):
    scene = Scene()
    made = scene.act("ana", lambda tx: tx.rule(ruling))[0]
    assert_caught(verify(scene), "conduct", made.record.seq, "ana has no right")


@pytest.mark.parametrize(
    ("limit", "waited", "lawful"), [(60, 60_000, True), (60, 59_999, False), (None, 10**9, False)]
)
def test_a_timeout_must_wait_for_its_deadline(limit, waited, lawful):
    scene = Scene(options={"time_limit": limit})
    scene.now += waited
    default = Answer(scene.fight.prompt.whole.default)
    choice = scene.act(SERVER, lambda tx: player.choose(tx, default, "timeout"))[0]
    if lawful:
        assert verify(scene).verdict == "pass"
    else:
        assert_caught(verify(scene), "conduct", choice.record.seq, "had not run out")


@pytest.mark.parametrize("left", [None, "trip"])
def test_a_standing_order_that_was_never_left_is_caught(left):
    scene = Scene()
    scene.do(scene.asked, "set_orders", kind="turn", option=left)
    choice = scene.act(SERVER, lambda d: player.choose(d, Answer("end_turn"), "standing_order"))[0]
    assert_caught(verify(scene), "conduct", choice.record.seq, "never left")


def test_a_dispute_ruled_rewound_must_rewind():
    scene = Scene()
    roll = attack_roll(scene)
    dispute = scene.do("bo", "dispute", roll=roll, reason="Rigged")[0].record.seq
    scene.write(GM, events.DisputeRuled(dispute, roll, "rewound", "It was"))
    scene.do("bo", "chat", text="Well?")
    assert_caught(verify(scene), "conduct", scene.fight.seq, "calls for a rewind")


def test_no_event_of_play_or_of_the_dice_can_be_left_out_or_repeated():
    scene = witnessed("ana")
    start = scene.fight.seq
    scene.play_until(events.DamageTaken)
    for seq in range(start + 1, scene.fight.seq + 1):
        shorter, longer = Forgery(scene), Forgery(scene)
        shorter.remove(seq)
        longer.insert(seq, longer[seq])
        assert (shorter.verify().verdict, longer.verify().verdict) == ("fail", "fail"), seq
