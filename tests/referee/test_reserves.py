"""A reserve is sealed whole, takes no part until sent in, and can then be proved."""

import re

import msgpack
import pytest

from haymaker import rules
from haymaker.bots.simulation import Simulation
from haymaker.kernel import events, views
from haymaker.kernel.parsing import parse
from haymaker.kernel.refusals import Refusal
from haymaker.log import snapshots
from haymaker.log.fork_point import ForkPoint
from haymaker.referee.encounters import Encounter, Joining, Sequel
from haymaker.referee.handlers import creation
from haymaker.rosters import read_encounter
from tests.audit.forgery import Forgery, Scene, assert_caught, export, verdicts, verify
from tests.support.ring import encounter, fair_fight

LURKER = {"reserve": True, "at": [3, 0], "side": "ambush"}
SHUT = {"unseal_at_end": False}


def ambush(ruleset="flurry", options=SHUT, **more):
    return Scene(ruleset, options, lurker=LURKER | more)


def waiting(scene):
    return [each.id for each in views.EVERYTHING.state(scene.fight)["reserves"]]


def bytes_for(scene, seat):
    return b"".join(r.body + (r.sealed or b"") for r in export(scene, seat).records)


def refusal(scene, seat, kind, **fields):
    with pytest.raises(Refusal) as caught:
        scene.do(seat, kind, **fields)
    return caught.value.message


@pytest.mark.parametrize("ruleset", rules.current())
def test_a_reserve_is_unseen_until_sent_in_and_then_a_players_copy_verifies(ruleset):
    scene = ambush(ruleset, control="player")
    assert not re.search(b"(?i)lurker|ambush|reserve", bytes_for(scene, "ana"))
    assert waiting(scene) == ["lurker"]
    assert "lurker" not in {*scene.fight.state.fighters, *scene.fight.table.seats}
    scene.do("gm", "send_in", fighters=["lurker"])
    lurker = scene.fight.state.fighters["lurker"]
    assert (lurker.at, lurker.side, waiting(scene)) == ((3, 0), "ambush", [])
    assert scene.fight.table.control["lurker"].seat == "lurker"
    for _ in range(6):
        scene.answer()
    report = verify(scene, "ana")
    assert report.verdict == "pass", report.checks
    assert any(change.text.endswith("before the fight began.") for change in report.changes)


def test_what_others_see_does_not_depend_on_who_lies_in_wait():
    def seen(*reserves):
        fighters = [*reserves, {"name": "Ana"}, {"name": "Thug", "side": "Mob", "count": 2}]
        table = fair_fight({"ruleset": "flurry", "start": False, "fighters": fighters})
        table.act("cy", lambda tx: creation.join(tx, Joining(name="Cy")))
        table.send("gm", {"type": "add_fighters", "fighters": [{"name": "Thug", "count": 1}]})
        viewer = views.Viewer.in_seat("ana", table.fight.table)
        return viewer.state(table.fight) | {"fight": 0}, [len(r.body) for r in table.records]

    one = seen({"name": "Wolf", "reserve": True})
    many = {"name": "Thug", "side": "mob", "count": 9, "reserve": True}
    assert one == seen(many, {"id": "cy", "reserve": True, "control": "player", "at": [0, 5]})
    assert one[0] == seen()[0]


def test_a_fight_is_not_named_after_a_reserve():
    fighters = [{"name": "Ana"}, {"name": "Lurker", "reserve": True}]
    table = fair_fight({"ruleset": "flurry", "fighters": fighters})
    assert table.fight.table.title == "Flurry fight"


def test_sending_in_one_shows_nothing_of_the_others_and_a_hidden_sheet_stays_hidden():
    scene = Scene(options=SHUT, lurker=LURKER | {"hidden": True, "damage_type": "venom"})
    scene.do("gm", "add_fighters", fighters=[{"name": "Ghoul", "count": 3, "reserve": True}])
    assert waiting(scene) == ["lurker", "ghoul1", "ghoul2", "ghoul3"]
    scene.do("gm", "send_in", fighters=["lurker", "ghoul1"])
    assert not re.search(b"(?i)venom|ghoul ?[23]", bytes_for(scene, "ana"))
    assert verdicts(verify(scene, "ana"))["seals"] == "unchecked"
    scene.do("gm", "unseal", fighter="lurker")
    report = verify(scene, "ana")
    assert report.verdict == "pass", report.checks
    timing = [c.text.split()[-4] for c in report.changes if c.type == "reserve_revealed"]
    assert timing == ["before", "after"]


def test_laying_a_reserve_in_mid_fight_leaves_the_prompt_open():
    scene = Scene()
    prompt = scene.fight.prompt.id
    (kept,) = scene.do("gm", "add_fighters", fighters=[{"id": "x", "reserve": True}], reason="why")
    assert set(msgpack.unpackb(kept.record.body)) == {
        "type", "at", "by", "command", "root", "seal", "sealed_for",
    }  # fmt: skip
    assert scene.fight.prompt.id == prompt


def test_a_reserve_whose_hex_id_and_name_are_taken_comes_in_beside_them():
    scene = Scene(options=SHUT, lurker=LURKER, other=LURKER | {"at": [2, 0]})
    scene.do("gm", "add_fighters", fighters=[{"id": "lurker", "name": "Lurker", "at": [3, 0]}])
    scene.do("gm", "send_in", fighters=["lurker", "other", "lurker"])
    fighters = scene.fight.state.fighters
    assert (fighters["lurker-2"].name, fighters["other"].at) == ("Lurker 2", (2, 0))
    assert fighters["lurker-2"].at in {(4, 0), (4, -1), (3, -1), (3, 1), (2, 1)}
    assert waiting(scene) == []
    assert verify(scene, "ana").verdict == "pass"


@pytest.mark.parametrize("hidden", [False, True])
def test_a_rewind_puts_a_reserve_back_in_wait(hidden):
    scene = ambush(hidden=hidden)
    prompt = scene.fight.prompt.id
    for _ in range(2):
        scene.do("gm", "send_in", fighters=["lurker"])
        assert "already in the fight" in refusal(scene, "gm", "send_in", fighters=["lurker"])
        scene.do("gm", "rewind", prompt=prompt)
        assert waiting(scene) == ["lurker"]
    scene.fork(prompt)
    scene.do("gm", "send_in", fighters=["lurker"])
    assert verify(scene).verdict == "pass", verify(scene).checks
    first = scene.fight_at(1)
    assert snapshots.unpack(first, snapshots.pack(scene.fight)).table == scene.fight.table


def test_a_fork_stops_copying_before_the_ambush_was_sprung():
    scene = ambush()
    point, head = ForkPoint(scene.fight.prompt.id), scene.fight.seq
    scene.do("gm", "send_in", fighters=["lurker"])
    point.read(scene.records)
    assert (point.copied, point.omits_reserves) == (head, True)


def test_a_fight_whose_only_foes_are_reserves_starts_and_waits_for_the_gm():
    table = fair_fight(encounter("flurry", ana={}, lurker=LURKER))
    assert (table.fight.state.status, table.fight.prompt.whole.kind) == ("live", "end")
    table.send("gm", {"type": "send_in", "fighters": ["lurker"]})
    assert table.fight.prompt.whole.fighter in ("ana", "lurker")
    assert verify(table, "ana").verdict == "pass"


@pytest.mark.parametrize("promised", [True, False])
def test_reserves_do_not_keep_a_fight_going_and_are_opened_at_its_end_if_promised(promised):
    scene = ambush(options={"unseal_at_end": promised})
    scene.do("bo", "yield")
    assert scene.fight.finished
    assert (b"Lurker" in bytes_for(scene, "ana")) == promised
    assert verify(scene, "ana").verdict == "pass"
    assert "over" in refusal(scene, "gm", "send_in", fighters=["lurker"])
    assert [each.id for each in creation.sequel(scene.fight, Sequel()).fighters] == ["ana", "bo"]


def test_the_gm_can_call_a_reserve_off_unseen():
    scene = ambush()
    scene.do("gm", "remove_fighter", fighter="lurker", reason="too cruel")
    assert waiting(scene) == []
    assert not re.search(b"(?i)lurker|cruel", bytes_for(scene, "ana"))
    assert "no reserve has the id" in refusal(scene, "gm", "send_in", fighters=["lurker"])
    assert verify(scene).verdict == "pass"


def test_the_gm_can_move_a_reserve_unseen_and_the_audit_dates_them_from_then():
    scene = ambush()
    assert "is taken" in refusal(scene, "gm", "move_fighter", fighter="lurker", hex=[0, 0])
    scene.do("gm", "move_fighter", fighter="lurker", hex=[0, 4])
    assert not re.search(b"(?i)lurker", bytes_for(scene, "ana"))
    scene.do("gm", "send_in", fighters=["lurker"])
    assert scene.fight.state.fighters["lurker"].at == (0, 4)
    assert any(c.text.endswith("after the fight began.") for c in verify(scene, "ana").changes)


def test_a_reserve_cannot_come_in_naming_a_leader_who_still_waits():
    follower = {"at": [2, 0], "control": "bot", "morale": {"leader": "Lurker", "then": "yield"}}
    scene = Scene(options=SHUT, lurker=LURKER, minion=LURKER | follower)
    assert "send them in together" in refusal(scene, "gm", "send_in", fighters=["minion"])
    prompt = scene.fight.prompt.id
    scene.do("gm", "send_in", fighters=["minion", "lurker"])
    assert scene.fight.table.control["minion"].morale.leader == "lurker"
    scene.do("gm", "rewind", prompt=prompt)
    scene.do("gm", "remove_fighter", fighter="lurker")
    scene.do("gm", "send_in", fighters=["minion"])
    assert scene.fight.table.control["minion"].morale is None


def test_only_the_gm_is_told_that_an_id_is_a_reserves():
    scene = ambush()
    assert "send them in first" in refusal(scene, "gm", "damage", fighter="lurker", amount=1)
    for kind, fields in [("yield", {}), ("roll", {"dice": "d6"}), ("edit_sheet", {})]:
        told = [refusal(each, "ana", kind, fighter="lurker", **fields) for each in (scene, Scene())]
        assert told[0] == told[1]


@pytest.mark.parametrize(
    ("fault", "field"),
    [
        ({"sheet": {"bod": "x"}}, "fighters[1].sheet.bod"),
        ({"at": [99, 0]}, "fighters[1].at"),
        ({"id": "lurker"}, "fighters[1].id"),
        ({"id": "ana"}, "fighters[1].id"),
        ({"control": "bot", "seat": "x"}, "fighters[1].seat"),
        ({"conditions": ["soggy"]}, "fighters[1].conditions"),
        ({"count": 97}, "fighters"),
    ],
)
def test_a_bad_reserve_is_refused_when_laid(fault, field):
    fighters = [{"name": "Seen"}, {"name": "Unseen", "reserve": True} | fault]
    with pytest.raises(Refusal) as caught:
        ambush().do("gm", "add_fighters", fighters=fighters)
    assert caught.value.field == field


@pytest.mark.parametrize(
    "change", [{"name": "Ogre"}, {"side": "red"}, {"hex": [2, 2]}, {"wounds": {"damage": 1}}]
)
def test_a_reserve_who_is_changed_on_the_way_in_is_caught(change):
    scene = ambush()
    scene.do("gm", "send_in", fighters=["lurker"])
    forgery, joined = Forgery(scene), scene.last(events.FighterJoined)
    forgery[joined].update(change)
    assert_caught(forgery.verify(withhold=True), "seals", joined)


def test_a_simulation_has_the_reserves_in_from_the_start():
    planned = parse(Encounter, encounter("flurry", ana={}, lurker=LURKER))
    assert set(Simulation(planned)._lobby.state.fighters) == {"ana", "lurker"}


@pytest.mark.parametrize("heading", ["reserve", "In Reserve", "Ambush"])
def test_a_roster_can_hold_reserves(heading):
    text = f"ruleset,name,{heading}\nflurry,Ana,\nflurry,Wolf,yes\n"
    read = read_encounter(text.encode(), "wood.csv")
    assert [each.reserve for each in read.fighters] == [False, True]
