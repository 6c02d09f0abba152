"""Makes the cases of the corpus that are judged against a player's receipt."""

from dataclasses import replace

from haymaker.kernel import events
from tests.corpus.making import case, free_roll, witnessed


def played(**shape):
    return free_roll(witnessed("ana", **shape))


@case("receipt", "pass", "The log agrees with your receipt, also where it has gone on")
def honest_receipt():
    scene = played()
    receipt = scene.receipt("ana")
    return free_roll(scene), None, receipt


@case("receipt", "pass", "A receipt answers only for what came since its storage was cleared")
def honest_receipt_begun_late():
    scene = played()
    first = scene.enlisted.pop()[1].id
    scene.answered.clear()
    scene.do("ana", "withdraw", witness=first)
    scene.enlist("ana")
    return free_roll(scene), None, replace(scene.receipt("ana"), since=first + 1)


@case("receipt", "pass", "An answer that came too late is only a warning")
def honest_late_answer():
    scene = witnessed("ana")
    scene.open_a_draw()
    scene.note(scene.fight.table.witnesses[0])
    scene.time_out_draw()
    return scene, None, scene.receipt("ana")


@case("receipt", "unchecked", "A receipt that is ahead of the file accuses nobody")
def receipt_ahead():
    older = played()
    return older, older.fight.seq + 1, free_roll(played()).receipt("ana")


@case("receipt", "unchecked", "A receipt for another fight accuses nobody", needs="file")
def receipt_of_another_fight():
    scene = played()
    return scene, None, replace(scene.receipt("ana"), fight="another")


@case("receipt", "unchecked", "A witness in your seat is in your receipt", needs="file")
def stranger_in_your_seat():
    scene = played()
    stranger = scene.enlist("ana")
    scene.enlisted.pop()
    return scene, stranger, replace(scene.receipt("ana"), since=stranger)


@case("receipt", "unchecked", "Each answer by your witness is in your receipt", needs="file")
def answer_that_you_never_gave():
    scene = played()
    return scene, scene.last(events.DrawOpened), replace(scene.receipt("ana"), draws=())


@case("receipt", "unchecked", "A head that the server did not sign accuses nobody", needs="file")
def receipt_with_a_damaged_head():
    scene = played()
    receipt = scene.receipt("ana")
    damaged = replace(receipt.heads[-1], hash=bytes(32))
    return scene, damaged.seq, replace(receipt, heads=(damaged,))


@case("receipt", "unchecked", "A receipt that misnames its seat accuses nobody", needs="file")
def receipt_with_a_misnamed_seat():
    scene = played()
    receipt = replace(scene.receipt("ana"), seat="Ana")
    return scene, receipt.witnesses[0].id, receipt


@case("receipt", "fail", "The log holds your heads and draws")
def fight_remade():
    receipt = played().receipt("ana")
    return played(bo={"armour": 3}), receipt.draws[0].id, receipt


@case("receipt", "fail", "The log is signed by the key in your receipt")
def another_key():
    scene = played()
    return scene, None, replace(scene.receipt("ana"), key=bytes(range(32)))


@case("receipt", "fail", "Your witness has the commitment that you sent")
def first_commitment_swapped():
    scene = witnessed("ana")
    receipt = scene.receipt("ana")
    sent = replace(receipt.witnesses[0], commitment=scene.commit())
    return scene, sent.id, replace(receipt, witnesses=(sent,))


@case("receipt", "fail", "Your witness has the commitment that you sent")
def next_commitment_swapped():
    scene = witnessed("ana")
    scene.open_a_draw()
    draw = scene.fight.table.draw
    scene.do("ana", "reveal", **scene.note(draw.witnesses[0]) | {"next": scene.commit()})
    return scene, draw.id, scene.receipt("ana")
