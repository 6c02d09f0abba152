"""Stored keys let a witness outlive its client, and give a dishonest host nothing."""

import msgspec
import pytest

from haymaker import audit
from haymaker.kernel.dice import commitment
from haymaker.log import receipts
from haymaker_client import Diverged, Link, Tampered
from haymaker_client.session import ReceiptAhead, Session
from tests.audit.forgery import Scene, export, signed, verify


class Client:
    """Ana's client, fed by hand from a scene, so that it can be dropped at any point."""

    def __init__(self, scene, path):
        self.scene, self.session = scene, Session(Link("http://host", scene.fight.id), True, path)

    def hear(self, file=None):
        header, records = file or export(self.scene)
        welcome = msgspec.structs.asdict(header) | {
            "type": "welcome", "seat": "ana", "now": 0, "state": {"seats": {"ana": {}}},
            "prompt": None, "finished": False,
        }  # fmt: skip
        missed = records[self.session.history.head.seq :]
        for frame in [welcome, {"type": "update", "events": missed}][: 1 + bool(missed)]:
            self.session.receive(msgspec.msgpack.encode(frame))
        return [msgspec.msgpack.decode(data)["command"] for data in self.session.to_send()]

    def play(self):
        for command in self.hear():
            self.scene.send("ana", command)
        return self


@pytest.fixture
def path(tmp_path):
    return tmp_path / "ana.json"


def test_a_client_that_died_unanswered_is_answered_for_and_its_receipt_verifies(path):
    scene = Scene()
    Client(scene, path).play()
    scene.do("bo", "roll", dice="2d6")
    last = Client(scene, path).play()
    last.hear()
    report = verify(scene, receipts=[receipts.read(path.read_bytes())])
    assert (report.verdict, report.warnings, report.rolls[-1].seen_by_you) == ("pass", [], True)
    assert last.session.notices == []
    assert path.with_name(".ana.json.keys").stat().st_mode & 0o077 == 0


def test_two_clients_give_one_answer_and_the_receipt_holds_no_secret(path):
    scene = Scene()
    Client(scene, path).play()
    scene.do("bo", "roll", dice="2d6")
    first, second = (Client(scene, path).hear()[0] for _ in range(2))
    assert (first["type"], first) == ("reveal", second)
    assert first["secret"].hex() not in path.read_text()


def test_a_secret_is_not_given_again_for_another_draw_after_a_reload(path):
    shown, remade = Scene(), Scene()
    (enlist,) = Client(shown, path).hear()
    for scene, dice in ((shown, "2d6"), (remade, "3d6")):
        scene.send("ana", enlist)
        scene.do("bo", "roll", dice=dice)
    waiting = Client(remade, path)
    waiting.hear(signed(remade.fight.id, remade.records[:-2]))
    assert Client(shown, path).hear()[0]["type"] == "reveal"
    with pytest.raises(Tampered, match="already given"):
        waiting.hear()
    with pytest.raises(Diverged) as found:
        Client(remade, path).hear()
    assert found.value.proved


def test_a_spent_commitment_that_the_host_enlists_again_is_not_answered_or_owned(path):
    scene = Scene()
    Client(scene, path).play()
    (first,) = scene.fight.table.witnesses
    scene.do("bo", "roll", dice="2d6")
    scene.send("ana", Client(scene, path).hear()[0])
    scene.do("ana", "withdraw", witness=first.id)
    puppet = scene.do("ana", "enlist", commitment=first.commitment)[-1].record.seq
    scene.do("bo", "roll", dice="2d6")
    assert [command["type"] for command in Client(scene, path).hear()] == ["enlist"]
    check = verify(scene, receipts=[receipts.read(path.read_bytes())]).checks["receipt"]
    assert (check.verdict, check.event) == ("unchecked", puppet)


def test_a_swapped_next_commitment_is_caught_by_a_later_client(path):
    scene = Scene()
    Client(scene, path).play()
    scene.do("bo", "roll", dice="2d6")
    scene.send("ana", Client(scene, path).hear()[0] | {"next": commitment(b"the host's")})
    with pytest.raises(Tampered, match="another's secret"):
        Client(scene, path).hear()


def test_a_lost_receipt_is_reported_and_not_blamed_on_the_host(path):
    scene = Scene()
    Client(scene, path).play()
    path.unlink()
    later = Client(scene, path).play()
    later.hear()
    assert [notice.kind for notice in later.session.notices] == ["receipt"]
    report = verify(scene, receipts=[receipts.read(path.read_bytes())])
    assert report.verdict == "pass"
    assert "complete only from event" in audit.report_text(report)


def test_a_receipt_that_another_client_moved_past_the_welcome_is_no_divergence(path):
    scene = Scene()
    slow, early = Client(scene, path), export(scene)
    Client(scene, path).play().hear()
    with pytest.raises(ReceiptAhead):
        slow.hear(early)
    slow.hear()
    assert slow.session.connected


def test_a_key_that_is_stored_again_after_a_loss_is_taken_up(path):
    scene = Scene()
    first = Client(scene, path).play()
    path.unlink()
    second = Client(scene, path).play()
    scene.do("bo", "chat", text="Both of you?")
    first.hear()
    scene.do("bo", "roll", dice="2d6")
    answered = {command["witness"] for command in second.hear() if command["type"] == "reveal"}
    assert answered == {witness.id for witness in scene.fight.table.witnesses}
