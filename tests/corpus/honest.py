"""Makes the honest logs of the corpus, in which no checker may find a fault."""

from haymaker.kernel import events
from haymaker.kernel.table import GM, SERVER, SPECTATOR
from haymaker.referee.handlers import witnesses
from tests.audit.forgery import Forgery, Scene, attack_roll, export
from tests.corpus.making import case, declare, free_roll, witnessed


@case("dice", "pass", "A draw needs no witnesses", flurry="flurry", aftermath="aftermath")
def honest_committed(ruleset):
    scene = Scene(ruleset)
    scene.play_until(events.DiceRolled)
    return scene, None


@case("dice", "pass", "Chat, enlisting and withdrawing may fall in a draw that awaits witnesses")
def honest_busy_open_draw():
    scene = witnessed("ana", "bo")
    scene.open_a_draw()
    scene.do("bo", "chat", text="Come on")
    scene.do("ana", "withdraw", witness=scene.fight.table.witnesses[0].id)
    scene.enlist(GM)
    scene.witness_all()
    return free_roll(scene), None


@case("dice", "pass", "A log may end while a draw awaits witnesses")
def honest_ends_in_an_open_draw():
    scene = witnessed("ana")
    scene.open_a_draw()
    return scene, None


@case("dice", "pass", "A silent witness degrades a draw")
def honest_degraded():
    scene = witnessed("ana", "bo")
    scene.open_a_draw()
    scene.witness(scene.fight.table.witnesses[0])
    scene.time_out_draw()
    return scene, None


@case("dice", "pass", "A lost witness may be struck off between a choice and its draw")
def honest_lost_witness():
    scene = witnessed("ana")
    (lost,) = scene.fight.table.witnesses
    declare(scene, lambda tx: (witnesses.dismiss(tx, lost.id, "lost"), tx.deal()))
    return scene, None


@case("dice", "pass", "A chain that is used up, or was restored, is replaced")
def honest_new_anchors():
    scene = free_roll(free_roll(Scene(links=2)))
    scene.write(SERVER, scene.dice_source.anchor("restore"))
    return free_roll(scene), None


@case("dice", "pass", "A rewind and a fork roll fresh dice")
def honest_rewind_and_fork():
    scene = witnessed("ana")
    prompt = scene.fight.prompt.id
    attack_roll(scene)
    scene.do(GM, "rewind", prompt=prompt)
    scene.open_a_draw()
    scene.fork(prompt)
    scene.do(GM, "roll", dice="1d20")
    return scene, None


@case("dice", "pass", "Several kinds of dice share one draw")
def honest_expression():
    return free_roll(witnessed("ana"), "4d6kh3+1d8!"), None


@case("dice", "pass", "Each free roll adds up", open=GM, sealed=SPECTATOR)
def honest_arithmetic(seat):
    scene = Scene(ana={"hidden": True})
    huge = "99999*99999*99999*99999"
    for dice in (
        "1d20+73", "1d6--1", "-(1d6)/7", "1d6/(1d4-9)", "4dFkl2+d%", "2+3*5d10dl2-1", "100d2!",
        "6d3!kh2-2d2!", f"({huge}+1d6)-{huge}",
    ):  # fmt: skip
        free_roll(scene, dice, needed=3, under="!" in dice)
    scene.do("bo", "roll", dice="2d6-20", needed=5, under=True, label="Dodge 2")
    return export(scene, seat), None


@case("dice", "pass", "Real dice may be entered while the options allow them")
def honest_real_dice():
    scene = Scene()
    scene.do(GM, "edit_options", options={"dice": "table"})
    free_roll(scene, "2d6", faces=[3, 4])
    return free_roll(scene, "1d8+1d6", faces=[8, 1]), None


@case("seals", "pass", "Each sealed part matches its seal")
def honest_hidden_sheet():
    scene = Scene(ana={"hidden": True})
    attack_roll(scene)
    return scene, None


@case("dice", "pass", "The dice can be checked without the sealed parts")
def honest_seals_withheld():
    scene = Scene(ana={"hidden": True})
    attack_roll(scene)
    return export(scene, SPECTATOR), None


@case("dice", "pass", "An event of an unknown type is hashed and skipped", idle=False, drawing=True)
def honest_unknown_event(drawing):
    scene = witnessed("ana", "bo")
    scene.do("bo", "chat", text="Before")
    scene.do("ana", "roll", dice="2d6")
    scene.do("bo", "chat", text="During")
    scene.witness_all()
    forgery = Forgery(scene)
    (body,) = [b for b in forgery.bodies if b.get("text") == ("During" if drawing else "Before")]
    body["type"] = "omen_read"
    return forgery, None
