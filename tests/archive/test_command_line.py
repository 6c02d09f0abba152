"""list, export, import, delete and replay, as they are typed."""

import io
import json
import re

import pytest

from haymaker.log import fightfile
from tests.archive.past import AMBUSH, brawl, export, file_of, haymaker, listed
from tests.support.ring import Ring, encounter
from tests.support.server import HOST_KEY


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    monkeypatch.delenv("HAYMAKER_HOST_KEY", raising=False)


@pytest.fixture
def as_host(site, monkeypatch):
    monkeypatch.setenv("HAYMAKER_SERVER", site.url)
    monkeypatch.setenv("HAYMAKER_HOST_KEY", HOST_KEY)


@pytest.fixture
def typing(monkeypatch):
    return lambda text: monkeypatch.setattr("sys.stdin", io.StringIO(text))


@pytest.fixture
def played(tmp_path):
    ring = Ring(encounter("flurry", ana={"bod": 5}, bo={"armour": 1, "health": 20}), [9, 9, 1, 1])
    ring.first = ring.prompt.id
    ring.ana.chooses("flurry:bo", dice=[10, 10, 6, 2, 3, 5])
    ring.second = ring.prompt.id
    ring.command("bo", "chat", text="Ow\x1b[2J")
    ring.gm("end", winner="red")
    ring.path = tmp_path / "played.fight"
    ring.path.write_bytes(file_of(ring))
    return ring


@pytest.mark.usefixtures("as_host")
async def test_list_shows_the_newest_first_and_pages(site, capsys):
    first, second = await site.create(title="First \u202e"), await site.create(start=False)
    await first.do("gm", "end", winner="red")
    assert await haymaker("list") == 0
    _, newer, older = capsys.readouterr().out.splitlines()
    assert re.fullmatch(rf"{second.id}  \S+ \S+  flurry  lobby +Ana v Bo", newer)
    assert older.endswith("finished  First \\u202e (Ana, Bo; won by red)")
    await haymaker("list", "--limit", 1)
    cursor = capsys.readouterr().err.split()[-1]
    await haymaker("list", "--cursor", cursor, "--json")
    assert [row["id"] for row in json.loads(capsys.readouterr().out)["fights"]] == [first.id]
    await haymaker("list", "--limit", 1, "--all", "--json")
    assert json.loads(capsys.readouterr().out) == await listed(site)
    await haymaker("list", "--disputed")
    assert capsys.readouterr().out == "No fights found.\n"
    assert await haymaker("list", "--since", "last week") == 1
    assert "is not a date" in capsys.readouterr().err


@pytest.mark.usefixtures("as_host")
async def test_a_fight_is_exported_deleted_on_purpose_and_imported(site, tmp_path, capsys, typing):
    fight, here = await site.create(AMBUSH), tmp_path / "here"
    earlier = await export(fight)
    assert await haymaker("export", fight.link("gm")) == 0
    await brawl(fight, 2)
    assert await haymaker("export", fight.link("gm")) == 0
    saved = here / f"{fight.id}-2.fight"
    assert (here / f"{fight.id}.fight").read_bytes() == earlier
    assert saved.read_bytes() == await export(fight)

    assert await haymaker("export", fight.id, "-o", "story.md") == 0
    assert (here / "story.md").read_bytes() == await export(fight, "spectator", "markdown")
    assert await haymaker("export", saved, "--format", "csv") == 0
    assert capsys.readouterr().out.encode() == await export(fight, "gm", "csv")

    for typed in ("", "n\n", "\n"):
        typing(typed)
        assert await haymaker("delete", fight.id) == 1
        assert '"Ana v Bo" (live' in capsys.readouterr().out
    before = await fight.read()
    typing("y\n")
    assert await haymaker("delete", fight.link("ana")) == 0
    assert await haymaker("delete", fight.id, "--yes") == 1
    assert await haymaker("export", fight.link("gm"), "-o", saved) == 1

    assert await haymaker("import", saved) == 0
    token = re.search(r"^gm +\S+#(\w+)$", capsys.readouterr().out, re.MULTILINE)[1]
    assert await fight.read(token) == before
    assert await haymaker("delete", fight.id, "--yes") == 0


async def test_the_host_is_asked_for_a_key(played, capsys):
    for words in (["list"], ["delete", "abc"], ["import", played.path], ["replay", "abc"]):
        assert await haymaker(*words) == 1
        assert "HAYMAKER_HOST_KEY" in capsys.readouterr().err


async def test_a_file_replays_with_no_server(played, capsys):
    assert await haymaker("replay", played.path) == 0
    out = capsys.readouterr().out
    assert "Bo takes 3 damage from Ana and has 15 health left." in out
    assert "Bo says: Ow\\x1b[2J" in out
    assert "Won by red, in round 1.\n  Ana (red) dealt 5, took 0, hit with 1 of 1" in out
    await haymaker("replay", played.path, "--all")
    numbers = re.findall(r"^ +(\d+)  ", capsys.readouterr().out, re.MULTILINE)
    assert numbers == [str(record.seq) for record in played.records]
    await haymaker("replay", played.path, "--at", played.second)
    out = capsys.readouterr().out
    assert ("| Bo (blue): 15/20" in out, "takes 3" in out, "says" in out) == (True, False, True)
    assert await haymaker("replay", played.path, "--at", 999) == 1


async def test_a_replay_steps_on_and_back(played, capsys, typing):
    async def places(typed, *flags):
        typing(typed)
        assert await haymaker("replay", played.path, *flags) == 0
        return [int(seq) for seq in re.findall(r"^\[(\d+)/", capsys.readouterr().out, re.MULTILINE)]

    first, second, end = played.first, played.second, played.fight.seq
    assert await places("\nb\n3\n?\nq\n", "--step") == [first, second, first, 3, 3]
    assert await places("\n\n\n\n", "--step", "--at", first) == [first, second, end]
    assert await places("\n\n", "--step", "event") == [1, 2, 3]
    assert (await places("\n\n", "--step", "turn"))[1:] == [first - 1, end]


async def test_a_link_replays_as_its_seat_sees_it(site, capsys):
    fight = await site.create(AMBUSH)
    head = (await fight.read())["head"]
    for seat, shown in (("ana", "unhurt"), ("bo", "777/777")):
        assert await haymaker("replay", fight.link(seat), "--at", head) == 0
        assert f"| Bo (blue): {shown}" in capsys.readouterr().out


async def test_a_cut_or_altered_file_is_neither_replayed_nor_converted(played, capsys, tmp_path):
    whole = played.path.read_bytes()
    shorter = fightfile.pack(fightfile.read(whole).header, played.records[:-1])
    for bad in (whole[:-3], shorter, whole.replace(b"Ow", b"Ha"), b"Notes"):
        played.path.write_bytes(bad)
        for words in (["replay"], ["export", "-o", "rolls.csv"]):
            assert await haymaker(*words, played.path) == 1
            out, err = capsys.readouterr()
            assert (out, err.count("\n")) == ("", 1)
    assert not list((tmp_path / "here").iterdir())


async def test_a_transcript_replaces_a_transcript_but_never_a_signed_log(played, capsys):
    assert await haymaker("export", played.path, "-f", "csv", "-o", played.path) == 1
    assert "is a signed log, so it is left alone" in capsys.readouterr().err
    assert played.path.read_bytes() == file_of(played)
    for _ in range(2):
        assert await haymaker("export", played.path, "-o", "rolls.csv") == 0
