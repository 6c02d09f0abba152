import io
import random
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

from haymaker import rules
from haymaker.bots.simulation import Simulation, Tally
from haymaker.kernel.refusals import Refusal
from haymaker_server.encounters import load_encounter, ready_made
from tests.support.ring import fair_fight

ROOT = Path(__file__).parents[2]
ROSTER = ROOT / "examples" / "roster.csv"


@pytest.mark.parametrize("name", ready_made())
def test_each_is_described_draws_no_warning_and_comes_to_an_end(name):
    _, description, encounter = ready_made()[name]
    fight, tally = fair_fight(encounter.model_dump()).fight, Tally()
    assert description.endswith(".")
    assert fight.rules.warnings(fight.state) == []
    Simulation(encounter).play(random.Random(1).randrange, tally)
    assert None not in tally.winners


def test_one_person_can_play_each_rule_set_alone():
    encounters = [made.encounter for made in ready_made().values()]
    alone = [e for e in encounters if sum(f.control != "bot" for f in e.fighters) == 1]
    assert {each.ruleset for each in alone} == set(rules.current())


def test_the_wheel_carries_them(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as packed:
        names = set(packed.namelist())
    assert {f"haymaker_server/encounters/files/{name}.yaml" for name in ready_made()} <= names


def test_an_argument_is_a_path_a_dash_or_an_id(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(ROSTER.read_bytes())))
    assert load_encounter("-") == load_encounter(str(ROSTER))
    assert load_encounter("dojo") == ready_made()["dojo"].encounter
    with pytest.raises(Refusal, match="did you mean sparring"):
        load_encounter("sparing")


def test_a_refusal_names_the_file(tmp_path):
    (tmp_path / "party.csv").write_text("name,bod\nAna,lots\n")
    with pytest.raises(Refusal, match=r"party\.csv: row 2: Ana: BOD should be a whole number"):
        load_encounter(str(tmp_path / "party.csv"))


async def test_the_server_lists_them_ready_to_be_created(site):
    listed = (await site.request("GET", "/v1/encounters", None)).json()["encounters"]
    assert [each["id"] for each in listed] == list(ready_made())
    dojo = next(each for each in listed if each["id"] == "dojo")
    state = (await (await site.create(dojo["encounter"])).read())["state"]
    assert (state["title"], state["ruleset"]) == (dojo["title"], dojo["ruleset"])


async def test_the_server_reads_a_spreadsheet_for_whoever_may_create_fights(site):
    path, saved = "/v1/encounters/read?name=roster.csv", ROSTER.read_text().encode("utf-16")
    assert (await site.request("POST", path, None, content=saved)).status_code == 401
    encounter = (await site.request("POST", path, content=saved)).json()
    fighters = (await (await site.create(encounter)).read())["state"]["fighters"]
    assert list(fighters) == ["ana", "bo", "docker1", "docker2", "docker3", "docker4"]
    assert fighters["bo"]["sheet"]["damage_die"] == 8

    refused = await site.request("POST", f"{path}&ruleset=aftermath", content=saved)
    assert refused.is_client_error
    assert refused.json()["message"].startswith("row 3: 'BOD' is not a column of Aftermath")
