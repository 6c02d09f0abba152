"""Seals, headers and bodies that a host with the signing key has made up."""

import msgpack
import pytest

from haymaker import audit
from haymaker.kernel import events
from haymaker.kernel.events.keeping import Opened
from haymaker.kernel.table import GM
from tests.audit.forgery import Forgery, Scene, assert_caught, attack_roll, signed, verify


def test_a_broken_promise_to_unseal_is_caught_by_anyone():
    scene = Scene(options={"unseal_at_end": True}, bo={"hidden": True})
    scene.do(GM, "end")
    assert verify(scene, "ana").verdict == "pass"
    ended = scene.last(events.FightEnded)
    assert_caught(Forgery(scene, ended).verify(withhold=True), "seals", ended, "was promised")


def test_an_unsealing_that_keeps_something_back_is_caught():
    scene = Scene(bo={"hidden": True})
    scene.do(GM, "unseal", fighter="bo")
    forgery = Forgery(scene)
    forgery[scene.fight.seq]["opened"].pop()
    assert_caught(forgery.verify(withhold=True), "seals", scene.fight.seq, "yet leaves")


def test_sealed_bytes_that_do_not_match_are_caught_in_the_file_and_in_an_unsealing():
    scene = Scene(bo={"hidden": True})
    first = scene.sealed_records()[0]
    other = msgpack.packb(msgpack.unpackb(first.sealed) | {"health": 1})
    forgery = Forgery(scene)
    forgery.sealed[first.seq - 1] = other
    assert_caught(forgery.verify(), "seals", first.seq, "does not match its seal")
    scene.write(GM, events.Unsealed((Opened(first.seq, other),)))
    assert_caught(verify(scene, "ana"), "seals", scene.fight.seq, "does not match its seal")


def test_a_sealed_part_cannot_show_its_owner_another_face():
    scene = Scene(bo={"hidden": True})
    roll = attack_roll(scene)
    forgery = Forgery(scene)
    forgery.reseal(roll, faces=[10, 10])
    assert_caught(forgery.verify(), "seals", roll, "overrides a public field")


def test_a_forgery_cannot_hide_behind_a_seal_where_nobody_is_hidden():
    scene = Scene()
    roll = attack_roll(scene)
    forgery = Forgery(scene)
    for private in ("modifiers", "total", "needed"):
        del forgery[roll][private]
    forgery[roll].update(seal=bytes(32), sealed_for=["ana"])
    assert_caught(forgery.verify(), "seals", roll, "no cause for a seal")


def test_a_header_that_names_another_fight_is_caught_and_a_fork_cannot_pass_for_its_parent():
    scene = Scene()
    parent = scene.fight.id
    assert_caught(audit.verify(signed("another", scene.records)), "log", 1, "header names")
    scene.fork(scene.fight.prompt.id)
    forked = scene.last(events.FightForked)
    assert_caught(audit.verify(signed(parent, scene.records)), "log", forked, "header names")


CHAT = {"type": "chat_posted", "at": 1, "by": "ana", "command": "c", "text": "Hello"}


@pytest.mark.parametrize(
    ("body", "saying"),
    [
        (CHAT | {"mood": 0.5}, "a float"),
        (CHAT | {"mood": [{"deep": [1.0]}]}, "a float"),
        (CHAT | {"mood": 2**53}, "53 bits"),
        (CHAT | {"mood": msgpack.ExtType(5, b"x")}, "extension"),
        (CHAT | {"mood": msgpack.Timestamp(1)}, "extension"),
        (CHAT | {b"mood": 1}, "not text"),
        (msgpack.Packer().pack_map_pairs([*CHAT.items(), ("text", "Bye")]), "'text' twice"),
        (msgpack.packb(CHAT) + b"\xc0", "well-formed"),
        (msgpack.packb([1]), "not a map"),
        (b"\x91" * 5000 + b"\xc0", "well-formed"),
        (b"\xdd\xff\xff\xff\xff", "well-formed"),
        ({k: v for k, v in CHAT.items() if k != "at"}, "lacks"),
        (CHAT | {"text": 5}, "well-formed chat_posted"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_body_outside_the_contract_is_caught(body, saying):
    scene = Scene()
    scene.do("ana", "chat", text="Hello")
    forgery = Forgery(scene)
    forgery.bodies[-1] = CHAT | {"a_newer_field": [2**53 - 1]}
    assert forgery.verify().verdict == "pass"
    forgery.bodies[-1] = body
    assert_caught(forgery.verify(), "log", scene.fight.seq, saying)
