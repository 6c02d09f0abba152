"""Makes the cases of the corpus in which a host who holds the signing key cheats at the dice."""

import msgspec
from msgspec.structs import replace

from haymaker.kernel import events
from haymaker.kernel.dice import Draw, commitment
from haymaker.kernel.expressions import read_expression
from haymaker.kernel.table import GM, SERVER, FreeRoll, Pledge
from haymaker.referee.handlers import witnesses
from tests.audit.forgery import Forgery, Scene, attack_roll
from tests.corpus.making import case, declare, free_roll, roll_with, witnessed


def cheat(rule, needs="stream", **variants):
    return case("dice", "fail", rule, needs, **variants)


def edited(scene, kind, **changes):
    forgery, seq = Forgery(scene), scene.last(kind)
    forgery[seq].update(changes)
    return forgery, seq


@cheat("Every face follows from its draw")
def changed_face():
    scene = free_roll(Scene())
    faces = scene.event(scene.fight.seq).faces
    return edited(scene, events.DiceRolled, faces=[faces[0] % 6 + 1, faces[1]])


@cheat("Every face follows from its draw")
def changed_face_in_an_expression():
    scene = free_roll(Scene(), "1d8+1d6")
    (face,) = scene.event(scene.last(events.DiceRolled)).faces
    return edited(scene, events.DiceRolled, faces=[face % 6 + 1])


@cheat("A draw closes at the next prompt")
def dice_with_no_draw():
    scene = Scene()
    last = Draw(scene.event(scene.last(events.DrawRevealed)).link)
    last.faces(10, 4)
    return scene, declare(scene, lambda tx: tx.runner.roll(last.faces(10, 2))) + 1


@cheat("No link is skipped")
def skipped_link():
    def skip(tx):
        ahead = replace(tx.table.chain, used=tx.table.chain.used + 1)
        roll_with(tx, tx.dice_source.next_link(replace(tx.table, chain=ahead)))

    scene = Scene()
    return scene, declare(scene, skip) + 1


@cheat("No link is reused")
def link_reused_under_a_new_anchor():
    scene = Scene()
    first = scene.event(2)
    scene.write(SERVER, events.DiceAnchored(commitment(first.anchor), 64, "restore", first.nonce))
    return scene, declare(scene, lambda tx: roll_with(tx, first.anchor)) + 1


@cheat("No draw is skipped")
def link_thrown_away():
    def burn(tx):
        tx.write(events.DrawRevealed(tx.dice_source.next_link(tx.table), ()))
        tx.reveal(())

    scene = Scene()
    return scene, declare(scene, burn) + 2


@cheat("No draw is skipped", needs="file")
def log_ends_before_the_dice():
    scene = free_roll(Scene())
    return Forgery(scene, scene.fight.seq - 1), scene.fight.seq - 1


@cheat("A draw follows an input")
def draw_that_nothing_called_for():
    scene = witnessed("ana")
    (ana,) = scene.fight.table.witnesses
    scene.write(SERVER, events.DrawOpened((Pledge(ana.id, ana.commitment),)))
    return scene, scene.fight.seq


@cheat(
    "Nothing comes between a choice and its draw",
    chat=lambda tx: tx.write(events.ChatPosted("Wait")),
    anchor=lambda tx: tx.write(tx.dice_source.anchor("restore")),
    enlistment=lambda tx: tx.write(events.WitnessEnlisted("bo", bytes(32), "node")),
    withdrawal=lambda tx: witnesses.dismiss(tx, tx.table.witnesses[0].id, "withdrew"),
)
def before_the_draw(intrude):
    scene = witnessed("ana")
    return scene, declare(scene, lambda tx: (intrude(tx), tx.deal())) + 1


@cheat("No input falls inside a draw")
def chat_between_link_and_dice():
    scene = free_roll(Scene())
    forgery = Forgery(scene)
    forgery.insert(scene.fight.seq, {"type": "chat_posted", "by": "bo", "text": "Wait"})
    return forgery, scene.fight.seq


@cheat(
    "No input falls inside a draw",
    ruling=lambda _: events.FighterRemoved("bo"),
    damage=lambda scene: scene.event(scene.last(events.DamageTaken)).bare(),
    rewind=lambda scene: events.Rewound(scene.last(events.PromptOpened)),
    free_roll=lambda _: events.FreeRollCalled(FreeRoll(1, 6)),
    anchor=lambda scene: scene.dice_source.anchor("restore"),
    second_draw=lambda scene: scene.event(scene.last(events.DrawOpened)).bare(),
)
def in_an_open_draw(intruder):
    scene = witnessed("ana")
    scene.do(GM, "damage", fighter="bo", amount=1)
    scene.open_a_draw()
    scene.write(GM, intruder(scene))
    return scene, scene.fight.seq


@cheat("A later anchor needs a cause", start="start", used_up="used_up", fork="fork")
def anchor_without_cause(reason):
    scene = Scene(start=False)
    scene.write(SERVER, scene.dice_source.anchor(reason))
    return scene, scene.fight.seq


@cheat("A log begins with an anchor")
def no_first_anchor():
    forgery = Forgery(Scene(start=False))
    forgery.remove(2)
    return forgery, 2


@cheat("A chain has the length that its anchor states")
def chain_used_past_its_length():
    scene = free_roll(Scene())
    forgery = Forgery(scene)
    forgery[2]["length"] = 1
    return forgery, scene.last(events.DrawRevealed)


@cheat("No witness is skipped")
def witnesses_passed_over():
    scene = witnessed("ana")
    return scene, declare(scene, lambda tx: tx.reveal(())) + 1


@cheat("draw_opened lists every witness")
def witness_left_off_the_list():
    scene = witnessed("ana", "bo")
    ana = scene.fight.table.witnesses[0]
    opened = events.DrawOpened((Pledge(ana.id, ana.commitment),))
    return scene, declare(scene, lambda tx: tx.write(opened)) + 1


@cheat("A commitment is a hash")
def short_commitment():
    return edited(witnessed("ana", start=False), events.WitnessEnlisted, commitment=b"short")


@cheat("Each secret matches its commitment")
def false_secret():
    return edited(free_roll(witnessed("ana")), events.SecretRevealed, secret=bytes(32))


@cheat("No secret is reused")
def secret_pledged_again():
    scene = witnessed("ana")
    (ana,) = scene.fight.table.witnesses
    return edited(free_roll(scene), events.SecretRevealed, next=ana.commitment)


@cheat("The seed has each secret in order")
def secrets_reordered():
    scene = free_roll(witnessed("ana", "bo"))
    given = scene.event(scene.last(events.DrawRevealed)).secrets
    return edited(scene, events.DrawRevealed, secrets=given[::-1])


def half_answered():
    scene = witnessed("ana", "bo")
    scene.open_a_draw()
    ana, bo = scene.fight.table.witnesses
    scene.witness(ana)
    return scene, ana, bo


@cheat("All secrets are left out, never some", unmarked=False, degraded=True)
def some_secrets(degraded):
    def choose(tx):
        if degraded:
            tx.write(events.DrawDegraded((bo.id,), "gm"))
            witnesses.dismiss(tx, bo.id, "silent")
        tx.reveal((scene.secret_of(ana),))

    scene, ana, bo = half_answered()
    scene.act(GM, choose)
    return scene, scene.last(events.DrawRevealed)


@cheat("draw_degraded names just the silent witnesses")
def answering_witness_called_silent():
    scene, ana, bo = half_answered()
    scene.time_out_draw()
    return edited(scene, events.DrawDegraded, silent=[ana.id, bo.id])


@cheat("A silent witness is dropped")
def silent_witness_kept():
    scene, _, bo = half_answered()
    scene.act(GM, lambda tx: (tx.write(events.DrawDegraded((bo.id,), "gm")), tx.reveal(())))
    return scene, scene.last(events.DrawRevealed)


@cheat("Only a silent witness degrades a draw")
def degraded_after_every_answer():
    scene, _, bo = half_answered()
    scene.write("bo", events.SecretRevealed(**scene.note(bo)))
    scene.time_out_draw()
    return scene, scene.last(events.DrawDegraded)


@cheat("Real dice need the option")
def real_dice_without_the_option():
    forgery = Forgery(free_roll(Scene(options={"dice": "table"}, start=False), faces=[6, 6]))
    del forgery[1]["options"]["dice"]
    return forgery, len(forgery.bodies)


@cheat("Real dice need the option")
def real_dice_after_the_option_was_rewound():
    scene = Scene()
    prompt = scene.fight.prompt.id
    scene.do(GM, "edit_options", options={"dice": "table"})
    called = free_roll(scene, faces=[6, 6]).logged[-2:]
    scene.do(GM, "rewind", prompt=prompt)
    scene.write("ana", *(each.event.bare() for each in called))
    return scene, scene.fight.seq


@cheat("Real dice are those that were entered")
def real_dice_that_nobody_entered():
    scene = Scene()
    scene.do(GM, "edit_options", options={"dice": "table"})
    forgery = Forgery(scene)
    forgery.bodies.append(forgery[scene.last(events.DiceRolled)] | {"entered": True})
    forgery.sealed.append(None)
    return forgery, len(forgery.bodies)


@cheat("Each free roll matches its call", count={"count": 3}, sides={"sides": 8})
def free_roll_with_another(change):
    scene = free_roll(Scene())
    forgery = Forgery(scene)
    forgery[scene.last(events.FreeRollCalled)]["roll"].update(change)
    return forgery, scene.fight.seq


@cheat("Each free roll matches its call")
def free_roll_that_nobody_called_for():
    scene = Scene()
    attack_roll(scene)
    return edited(scene, events.DiceRolled, purpose="free")


@cheat("Each free roll adds up", plain="2d6+1", expression="1d8+1d6")
def free_roll_total(dice):
    scene = free_roll(Scene(), dice)
    return edited(scene, type(scene.event(scene.fight.seq)), total=99)


@cheat("Each free roll adds up", plain="1d6", expression="1d6+1d4")
def free_roll_outcome(dice):
    scene = free_roll(Scene(), dice, needed=50)
    return edited(scene, type(scene.event(scene.fight.seq)), outcome="success")


@cheat("Each free roll matches its call")
def expression_with_other_dice_than_its_text():
    return edited(free_roll(Scene(), "1d8+1d6"), events.ExpressionCalled, expression="1d8+1d4")


@cheat(
    "Each free roll matches its call",
    another_die=("1d8+1d4", 1),
    a_die_left_out=("1d8+1d6+1d4", 0),
    an_extra_die=("1d8*1", 1),
)
def expression_with(change):
    called, from_the_end = change
    scene = free_roll(Scene(), "1d8+1d6")
    pools = msgspec.to_builtins(read_expression(called, "dice").pools)
    forgery, _ = edited(scene, events.ExpressionCalled, expression=called, pools=pools)
    return forgery, scene.fight.seq - from_the_end


@cheat("Each free roll matches its call")
def explosion_left_out():
    scene = free_roll(Scene(), "20d2*1")
    pools = [{"count": 20, "sides": 2, "explodes": True}]
    forgery, _ = edited(scene, events.ExpressionCalled, expression="20d2!*1", pools=pools)
    return forgery, scene.fight.seq


@cheat("Each free roll matches its call", needs="file")
def log_ends_before_the_total():
    scene = free_roll(Scene(), "1d8+1d6")
    return Forgery(scene, scene.fight.seq - 1), scene.fight.seq - 1
