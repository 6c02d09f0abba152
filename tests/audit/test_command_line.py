import json
import subprocess
from pathlib import Path

import pytest

from haymaker.log import fightfile, receipts
from haymaker_server.cli import main
from haymaker_server.jobs.reports import transcript
from tests.audit.forgery import SIGNER, Forgery, Scene, attack_roll, export
from tests.support.server import HAYMAKER

FIXTURES = Path(__file__).parent.parent / "fixtures"


@pytest.fixture
def save(tmp_path):
    def save(contents, name="bout.fight"):
        path = tmp_path / name
        path.write_bytes(contents if isinstance(contents, bytes) else fightfile.pack(*contents))
        return str(path)

    return save


@pytest.fixture
def haymaker(capsys):
    def run(*words):
        try:
            status = main([str(word) for word in words])
        except SystemExit as stopped:
            status = stopped.code
        return status, "".join(capsys.readouterr())

    return run


def test_an_honest_fight_passes_with_every_kind_of_evidence(save):
    scene = Scene()
    scene.enlist("ana")
    attack_roll(scene)
    evidence = ["--head", scene.fight.head.fingerprint, "--key", SIGNER.key.hex()]
    evidence += ["--against", save(receipts.write(scene.receipt("ana")), "ana.json")]
    done = subprocess.run(
        [*HAYMAKER, "verify", save(export(scene)), *evidence], capture_output=True, text=True
    )
    assert (done.returncode, done.stderr, done.stdout.splitlines()[-1]) == (0, "", "PASS.")
    assert "seen through by you" in done.stdout


def test_a_forgery_exits_1_and_names_the_first_bad_event(save, haymaker):
    scene = Scene()
    first, second = attack_roll(scene), attack_roll(scene)
    forgery = Forgery(scene)
    forgery[first]["total"] += 1
    forgery[second]["faces"] = [0, 0]
    path = save(forgery.file())
    status, said = haymaker("verify", path)
    assert (status, said.splitlines()[-1]) == (1, f"FAIL (rules). The first bad event is {first}.")
    assert f"rules     fail      event {first}: " in said
    status, said = haymaker("verify", path, "--json")
    report = json.loads(said)
    assert (status, report["first_bad"]["event"], report["checks"]["dice"]["event"]) == (
        1,
        first,
        second,
    )
    assert haymaker("explain", path, first)[0] == 1


def test_withheld_seals_exit_3(save, haymaker):
    scene = Scene(bo={"hidden": True})
    roll = attack_roll(scene)
    assert haymaker("verify", save(export(scene)))[0] == 0
    path = save(export(scene, "ana"))
    status, said = haymaker("verify", path)
    assert (status, said.splitlines()[-1].startswith("UNCHECKED")) == (3, True)
    status, said = haymaker("explain", path, roll, "--json")
    assert (status, json.loads(said)["sealed"]) == (3, True)


def test_what_cannot_be_read_exits_2_and_says_why(save, haymaker, tmp_path):
    good = save(export(Scene()))
    for words, saying in [
        (["verify", tmp_path / "missing.fight"], "cannot read"),
        (["verify", tmp_path], "cannot read"),
        (["verify", save(b"Dear diary", "diary.txt")], "not a Haymaker .fight file"),
        (["verify", save(receipts.write(Scene().receipt("ana")), "r")], "goes after --against"),
        (["verify", save(transcript("jsonl", [Path(good).read_bytes()]), "j")], "JSON Lines"),
        (["verify", min(FIXTURES.glob("*/store.backup"))], "`haymaker restore` takes"),
        (["verify", good, "--against", tmp_path / "missing.json"], "cannot read"),
        (["explain", tmp_path / "missing.fight", 1], "cannot read"),
        (["explain", "http://127.0.0.1/#the-token", 1], "should look like"),
        (["verify", good, "--against", good], "cannot read the receipt"),
        (["verify", good, "--head", "12"], "a fingerprint is"),
        (["verify", good, "--key", "abc"], "64 hex digits"),
        (["verify", "http://127.0.0.1/fights/f#the-token"], "haymaker export"),
        (["explain", good, 1], "not a roll"),
        (["explain", good, "last"], "give the number"),
    ]:
        status, said = haymaker(*words)
        assert (status, saying in said, "the-token" in said) == (2, True, False), said
