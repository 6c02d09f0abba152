"""The replay as one HTML file: its size, what it holds, and the command line."""

import pytest

from haymaker.kernel.table import GM
from haymaker.log import fightfile
from haymaker_server.jobs.reports import transcript
from tests.archive.past import file_of, haymaker
from tests.audit.forgery import Scene, attack_roll
from tests.support.replay_file import contents


def test_two_thousand_events_take_under_two_megabytes():
    party = {name: {"health": 999} for name in ("ana", "bo", "cy", "di", "ed", "flo")}
    scene = Scene("flurry", {"round_limit": 1000}, **party)
    scene.enlist("ana")
    while scene.fight.seq < 2000:
        scene.answer()
        scene.witness_all()
    html = transcript("html", [file_of(scene)])
    assert len(contents(html)["steps"]) >= 2000
    assert len(html) < 2_000_000


@pytest.mark.parametrize("name", ["bout.html", "BOUT.HTM"])
async def test_the_command_line_writes_it_from_a_file_with_no_server(tmp_path, capsysbinary, name):
    scene = Scene()
    attack_roll(scene)
    source = tmp_path / "bout.fight"
    source.write_bytes(file_of(scene))
    assert await haymaker("export", source, "-o", tmp_path / name) == 0
    assert await haymaker("export", source, "-f", "html") == 0
    written = (tmp_path / name).read_bytes()
    assert capsysbinary.readouterr().out == written
    assert contents(written)["file"] == source.read_bytes()
    assert await haymaker("export", source, "-f", "html", "-o", source) != 0
    assert fightfile.read(source.read_bytes()).header.head == scene.fight.seq


def test_it_holds_a_hidden_sheet_only_for_those_who_may_see_it():
    scene = Scene(bo={"hidden": True, "damage_type": "vorpal"})
    attack_roll(scene)
    found = {
        seat: "vorpal" in repr(contents(transcript("html", [file_of(scene, seat)])))
        for seat in (GM, "bo", "ana", "spectator")
    }
    assert found == {GM: True, "bo": True, "ana": False, "spectator": False}
