"""An upload is refused, or else becomes a fight that every reader can read."""

import json
from functools import cache

import yaml
from hypothesis import given
from hypothesis import strategies as st

from haymaker.kernel import events
from haymaker.kernel.table import GM
from haymaker.log import fightfile
from haymaker_server.encounters import ready_made
from tests.audit.forgery import Forgery, Scene, export
from tests.production.fuzzing import REFUSALS, RULESETS, SCALARS, nested, places, seeded, spliced

READINGS = ("", "/events?narrate=true", "/summary", "/timeline", "/odds", "/export?format=markdown")
TABLE = [
    ["Name", "Side", "BOD", "Health", "Armor", "Damage die", "Count", "Control", "At"],
    ["Ana", "party", "+6", "22", "", "1d6", "", "", "0 0"],
    ["Docker", "gang", "+4", "8", "1", "1d8", "4", "gm", ""],
]


def accepted(response):
    assert response.is_success or response.json()["code"] in REFUSALS, response.text
    return response.is_success


def read_in_every_way(target, created):
    for reading in READINGS:
        path = f"/v1/fights/{created['id']}{reading}"
        assert target.request("GET", path, created["tokens"]["gm"]).is_success, reading


@cache
def recorded(ruleset):
    scene = Scene(ruleset, bo={"hidden": True})
    prompt = scene.fight.prompt.id
    scene.do(GM, "unseal", roll=scene.play_until(events.DiceRolled))
    scene.do(GM, "chat", text="Hello")
    scene.do(GM, "grant", fighter="ana", name="High ground", value=1)
    scene.do(GM, "rewind", prompt=prompt)
    return scene


@st.composite
def rewritten(draw, scene):
    """Anyone can make a key, so a whole chain and a good signature prove nothing of the events."""
    forgery = Forgery(scene)
    holder, key = draw(st.sampled_from(list(places(draw(st.sampled_from(forgery.bodies))))))
    holder[key] = draw(nested(SCALARS | st.binary(max_size=2)))
    return fightfile.pack(*forgery.file())


@seeded(80)
@given(st.data(), st.sampled_from(RULESETS))
def test_any_fight_file_is_refused_or_stored_whole(target, data, ruleset):
    scene = recorded(ruleset)
    sent = data.draw(rewritten(scene) | spliced(fightfile.pack(*export(scene))))
    response = target.request("POST", "/v1/fights/import", content=sent)
    if accepted(response):
        read_in_every_way(target, response.json())


@st.composite
def documents(draw):
    encounter = draw(st.sampled_from([each[2] for each in ready_made().values()]))
    written = encounter.model_dump(mode="json", exclude_unset=True)
    holder, key = draw(st.sampled_from(list(places(written))))
    holder[key] = draw(nested(SCALARS))
    return draw(st.sampled_from([json.dumps, yaml.safe_dump]))(written)


@st.composite
def tables(draw):
    rows = [list(row) for row in TABLE]
    row = draw(st.sampled_from(rows))
    row[draw(st.integers(0, len(row) - 1))] = str(draw(nested(SCALARS)))
    return "\n".join(map(draw(st.sampled_from(",;\t")).join, rows))


@seeded(80)
@given(st.data(), documents() | tables(), st.sampled_from(["utf-8", "utf-16"]))
def test_any_roster_is_refused_or_makes_a_fight(target, data, text, encoding):
    sent = text.encode(encoding)
    sent = data.draw(st.just(sent) | spliced(sent))
    response = target.request("POST", "/v1/encounters/read", content=sent)
    if accepted(response):
        made = target.request("POST", "/v1/fights", json=response.json() | {"start": False})
        assert made.is_success, made.text
