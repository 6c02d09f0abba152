"""Whole fights over real sockets, on both stores."""

import asyncio
import hashlib
import json
import re

import jsonschema
import jsonschema_rs
import msgpack
import pytest

from haymaker import rules
from haymaker.kernel.records import Head
from haymaker.kernel.signing import signature_holds
from tests.support.server import DUEL, answer, serve


def merged(state, changes):
    fighters = state["fighters"] | changes.get("fighters", {})
    return state | changes | {"fighters": {key: f for key, f in fighters.items() if f is not None}}


async def play_out(socket, fighter):
    while not socket.finished:
        if socket.prompt and socket.prompt["fighter"] == fighter:
            assert (await socket.command(answer(socket.prompt)))["type"] == "update"
        else:
            await socket.receive()


async def test_two_seats_fight_to_the_end_in_either_encoding(store):
    async with serve(store) as site:
        fight = await site.create()
        async with fight.socket("ana") as ana, fight.socket("bo", binary=True) as bo:
            await asyncio.gather(play_out(ana, "ana"), play_out(bo, "bo"))
            signed = await bo.until(lambda frame: frame["type"] == "heartbeat")
        final = await fight.read("spectator")

    previous = bytes(32)
    for seq, (record, event) in enumerate(zip(bo.events, ana.events, strict=True), start=1):
        previous = hashlib.sha256(previous + record[1]).digest()
        assert record == [seq, record[1], previous, None]
        assert (event["seq"], event["hash"]) == (seq, previous.hex())
        assert event["type"] == msgpack.unpackb(record[1])["type"]
    assert final["finished"]
    assert final["state"]["winner"] in ("red", "blue")
    assert (final["head"], final["hash"]) == (len(bo.events), previous.hex())
    head = Head(final["head"], previous)
    assert signature_holds(signed["key"], signed["signature"], fight.id, head)


@pytest.mark.parametrize("ruleset", rules.current())
async def test_a_client_with_no_rules_follows_the_state_and_every_frame_fits_the_schema(
    site, ruleset
):
    fighters = [{"name": "Ana"}, {"name": "Bo", "hidden": True}]
    fight = await site.create(ruleset=ruleset, fighters=fighters, options={"round_limit": 3})
    async with fight.socket("ana", narrate=True, raw=True, presence=True) as ana:
        await ana.until(lambda frame: frame["type"] == "presence")
        await fight.play()
        await ana.until(lambda frame: frame["type"] == "heartbeat")
        await ana.command({"type": "chat", "text": "Well fought"}, "said")
        await ana.command({"type": "chat", "text": "Well fought"}, "said")
        await ana.command({"type": "pause"})
    state = ana.welcome["state"]
    for update in ana.frames:
        state = merged(state, update.get("changes", {}))
    assert state == (await fight.read("ana"))["state"]
    assert all(event["narration"] for event in ana.events)

    schema = (await site.request("GET", "/v1/schema")).json()
    jsonschema.Draft202012Validator.check_schema(schema)
    kinds = {"welcome", "update", "presence", "heartbeat", "done", "refused"}
    assert {frame["type"] for frame in ana.frames} == kinds
    validator = jsonschema_rs.validator_for(schema)
    for frame in ana.frames:
        validator.validate(frame)
    assert not validator.is_valid(ana.frames[1] | {"events": [{"type": "dice_rolled", "seq": 1}]})


async def test_a_seat_answers_only_its_own_prompts_and_the_gm_answers_any(site):
    fight = await site.create()
    before = await fight.read()
    other = {"ana": "bo", "bo": "ana"}[before["prompt"]["fighter"]]
    for seat in (other, "spectator"):
        assert (await fight.command(seat, answer(before["prompt"])))["code"] == "forbidden"
    assert await fight.read() == before
    assert (await fight.command("gm", answer(before["prompt"])))["events"][0]["by"] == "gm"


async def test_a_command_over_http_is_the_same_update_that_sockets_get(site):
    fight = await site.create()
    async with fight.socket("spectator") as watcher:
        settled = await fight.command("gm", answer(watcher.prompt), "one")
        assert await watcher.until(lambda frame: frame.get("command") == "one") == settled
    assert (settled["events"][0]["by"], settled["events"][0]["command"]) == ("gm", "one")


async def test_a_whole_number_may_be_written_as_a_float(site):
    fight = await site.create(fighters=[{"id": "a", "sheet": {"bod": 5.0}}, {"id": "b"}])
    async with fight.socket("gm", after=0.0) as gm:
        settled = await gm.command(answer(gm.prompt) | {"prompt": float(gm.prompt["id"])})
    assert settled["type"] == "update"


async def test_the_state_at_an_earlier_event_is_as_it_was_then(site):
    fight = await site.create()
    then = await fight.read()
    await fight.play()
    assert await fight.read(at=then["head"]) == then
    beyond = await fight.request("GET", params={"at": 10**6})
    assert (beyond.status_code, beyond.json()["field"]) == (422, "at")


async def test_the_export_is_the_header_and_then_the_records(site):
    fight = await site.create()
    await fight.play()
    unpacker = msgpack.Unpacker()
    unpacker.feed((await fight.request("GET", "/export", "spectator")).content)
    header, *records = unpacker
    async with fight.socket("spectator", binary=True) as watcher:
        assert records == watcher.events
    assert (header["format"], header["version"], header["fight"]) == ("haymaker-fight", 1, fight.id)
    head = Head(header["head"], header["hash"])
    assert head == (len(records), records[-1][2])
    assert signature_holds(header["key"], header["signature"], fight.id, head)


async def test_every_route_and_the_types_it_names_are_in_the_openapi_document(site):
    text = (await site.request("GET", "/openapi.json", None)).text
    document = json.loads(text)
    assert {"/v1/fights", "/v1/fights/{id}", "/v1/fights/{id}/commands"} <= set(document["paths"])
    named = set(re.findall(r'"#/components/schemas/([^"]+)"', text))
    assert {"Encounter", "AnswerCommand", "DiceRolled", "FlurryState"} <= named
    assert named <= set(document["components"]["schemas"])


@pytest.mark.parametrize("ruleset", rules.current())
async def test_a_rule_set_describes_forms_that_the_server_then_accepts(site, ruleset):
    listed = (await site.request("GET", "/v1/rulesets", None)).json()["rulesets"]
    (described,) = [each for each in listed if each["id"] == ruleset]

    def defaults(form):
        fields = described[form]["properties"]
        return {name: field["default"] for name, field in fields.items() if "default" in field}

    fighters = [each | {"sheet": defaults("sheet")} for each in DUEL["fighters"]]
    fight = await site.create(ruleset=ruleset, options=defaults("options"), fighters=fighters)
    state = (await fight.read())["state"]
    jsonschema.validate(state["fighters"]["ana"]["sheet"], described["sheet"])
    assert set(state["options"]) == set(described["options"]["properties"])
    standings, conditions = {"Core", "Ref", "House"}, {"open", "prone", "dazed", "counterattack"}
    if ruleset == "freeform":  # It has no published source.
        standings, conditions = {"House"}, {"down", "stunned", "prone"}
    assert {rule["standing"] for rule in described["rules"]} == standings
    assert conditions <= {c["id"] for c in described["conditions"]}
