"""Makes the cases of the corpus that break the chain, the format, the signature or a seal."""

from hashlib import sha512

import msgpack
from msgspec.structs import astuple, replace

from haymaker.kernel import events
from haymaker.kernel.records import Head, Record
from haymaker.kernel.signing import statement
from haymaker.kernel.table import GM
from tests.audit.forgery import SIGNER, Forgery, Scene, attack_roll, export
from tests.corpus.making import case

PRIME = 2**255 - 19
ORDER = 2**252 + 27742317777372353535851937790883648493
NEUTRAL = (1).to_bytes(32, "little")
OF_ORDER_2 = (PRIME - 1).to_bytes(32, "little")


def chatty():
    scene = Scene(start=False)
    for text in ("One", "Two"):
        scene.do("ana", "chat", text=text)
    return scene


@case("log", "fail", "Every hash follows from the last")
def changed_byte():
    file = export(chatty())
    seq, body, digest, _ = astuple(file.records[-2])
    file.records[-2] = Record(seq, body.replace(b"One", b"Ten"), digest, None)
    return file, seq


@case("log", "fail", "Every hash follows from the last")
def record_left_out():
    file = export(chatty())
    return file, file.records.pop(-2).seq


@case("log", "fail", "The header names the last event", needs="file")
def header_ahead():
    file = export(chatty())
    return file, file.records.pop().seq


@case("log", "fail", "The header names this fight")
def header_of_another_fight():
    forgery = Forgery(chatty())
    forgery.fight = "another"
    return forgery, 1


@case(
    "log",
    "fail",
    "Every body keeps to the format",
    repeated_key=b"\xa4text\xa3Ten",
    float=b"\xa1x\xcb\x3f\xf0" + bytes(6),
    large_integer=b"\xa1x\xcf\x00\x20" + bytes(6),
    extension=b"\xa1x\xd4\x01\x00",
    number_as_key=b"\x01\x02",
    bad_utf8=b"\xa1x\xa1\xff",
)
def body_with(pair):
    forgery = Forgery(chatty())
    packed = msgpack.packb(forgery.bodies[-1])
    forgery.bodies[-1] = bytes([packed[0] + 1]) + packed[1:] + pair
    return forgery, len(forgery.bodies)


@case("log", "fail", "Every body keeps to the format")
def body_without_a_time():
    forgery = Forgery(chatty())
    del forgery.bodies[-1]["at"]
    return forgery, len(forgery.bodies)


def _number(raw):
    return int.from_bytes(raw, "little")


def _with_small_order_nonce(header, nonce):
    """Make a signature that holds only once it is multiplied by the cofactor."""
    scalar = _number(sha512(bytes(range(32))).digest()[:32]) & (2**254 - 8) | 2**254
    signed = statement(header.fight, Head(header.head, header.hash))
    challenge = _number(sha512(nonce + SIGNER.key + signed).digest())
    return {"signature": nonce + (challenge * scalar % ORDER).to_bytes(32, "little")}


def _not_reduced(header):
    nonce, scalar = header.signature[:32], _number(header.signature[32:])
    return {"signature": nonce + (scalar + ORDER).to_bytes(32, "little")}


@case(
    "signature",
    "fail",
    "The header is signed by its key",
    zeroed=lambda _: {"signature": bytes(64)},
    not_reduced=_not_reduced,
    small_order_component=lambda header: _with_small_order_nonce(header, OF_ORDER_2),
    small_order_key=lambda _: {"key": NEUTRAL, "signature": NEUTRAL + bytes(32)},
)
def signature(change):
    file = export(chatty())
    return file._replace(header=replace(file.header, **change(file.header))), None


@case("signature", "pass", "A signature holds if its equation does, without the cofactor")
def honest_signature_with_a_neutral_nonce():
    file = export(chatty())
    made = _with_small_order_nonce(file.header, NEUTRAL)
    return file._replace(header=replace(file.header, **made)), None


def hidden():
    scene = Scene(ana={"hidden": True}, bo={"hidden": True})
    return scene, attack_roll(scene)


@case("seals", "fail", "Each sealed part matches its seal")
def sealed_part_changed():
    scene, roll = hidden()
    forgery = Forgery(scene)
    forgery.sealed[roll - 1] = msgpack.packb(
        msgpack.unpackb(forgery.sealed[roll - 1]) | {"total": 99}
    )
    return forgery, roll


@case("seals", "fail", "A sealed part holds only private fields")
def sealed_part_overrides_the_faces():
    scene, roll = hidden()
    forgery = Forgery(scene)
    forgery.reseal(roll, faces=[10, 10])
    return forgery, roll


@case("seals", "fail", "What is unsealed matches its seal")
def unsealed_part_changed():
    scene, roll = hidden()
    scene.do(GM, "unseal", roll=roll)
    forgery, seq = Forgery(scene), scene.last(events.Unsealed)
    opened = forgery[seq]["opened"][0]
    opened["sealed"] = msgpack.packb(msgpack.unpackb(opened["sealed"]) | {"total": 99})
    return forgery, seq


@case("seals", "fail", "The promise of unseal_at_end is kept", needs="file")
def never_unsealed():
    scene = Scene(options={"unseal_at_end": True}, ana={"hidden": True})
    scene.do(GM, "end")
    return Forgery(scene, scene.last(events.Unsealed) - 1), scene.last(events.FightEnded)
