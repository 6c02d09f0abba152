"""Makes the cases of the corpus that only the audit can judge, since they need the rules."""

from haymaker.kernel import events
from haymaker.kernel.prompts import Answer
from haymaker.kernel.table import GM, SERVER
from haymaker.referee.handlers import player, witnesses
from tests.audit.forgery import Forgery, Scene, attack_roll
from tests.corpus.making import case, witnessed


@case("rules", "fail", "The rules give the same events", "rules", in_force=False, voided=True)
def dropped_modifier(voided):
    scene = Scene()
    prompt, roll = scene.fight.prompt.id, attack_roll(scene)
    if voided:
        scene.do(GM, "rewind", prompt=prompt)
    forgery = Forgery(scene)
    forgery[roll].update(modifiers=[], total=sum(forgery[roll]["faces"]))
    return forgery, roll


@case("conduct", "fail", "A ruling comes from a seat with the right to it", "rules")
def ruling_by_a_player():
    scene = Scene()
    made = scene.act("ana", lambda tx: tx.rule(events.DamageRuled("bo", 5, "damage")))
    return scene, made[0].record.seq


@case(
    "conduct",
    "fail",
    "An answer comes from its seat, a deadline that has passed, or an order that was left",
    "rules",
    spectator=("spectator", ()),
    early_timeout=(SERVER, ("timeout",)),
    order_never_left=(SERVER, ("standing_order",)),
)
def answer_by(source):
    scene, (by, how) = Scene(options={"time_limit": 60}), source
    answer = Answer(scene.fight.prompt.whole.default if "timeout" in how else "end_turn")
    return scene, scene.act(by, lambda tx: player.choose(tx, answer, *how))[0].record.seq


@case("conduct", "fail", "A draw is degraded only after witness_wait", "rules")
def degraded_early():
    scene = witnessed("ana")
    scene.open_a_draw()
    scene.act(SERVER, lambda tx: witnesses.degrade(tx, "timeout"))
    return scene, scene.last(events.DrawDegraded)


@case("seals", "fail", "Only hidden fighters' numbers are sealed", "rules")
def open_fighter_sealed():
    scene = Scene(ana={"hidden": True})
    forgery = Forgery(scene)
    seq = next(seq for seq, part in enumerate(forgery.sealed, 1) if part)
    forgery[seq]["sealed_for"] = ["bo"]
    return forgery, seq
