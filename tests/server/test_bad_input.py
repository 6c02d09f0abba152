"""Bad input gets a typed refusal, appends nothing, and harms no other connection."""

import json

import msgpack
import pytest

from tests.support.server import DUEL, answer, frame

CHAT = {"type": "chat", "text": "Still here"}

BAD_COMMANDS = [
    (None, "invalid", "command"),
    ({}, "invalid", "command.type"),
    ({"type": "chatt"}, "invalid", "command.type"),
    ({"type": "chat"}, "invalid", "command.text"),
    ({"type": "chat", "text": 7}, "invalid", "command.text"),
    ({"type": "chat", "text": " "}, "invalid", "text"),
    ({"type": "chat", "text": "x" * 2001}, "too_large", "text"),
    ({"type": "chat", "text": "x", "txet": 1}, "invalid", "command.txet"),
    ({"type": "answer", "prompt": 1.5, "option": "x"}, "invalid", "command.prompt"),
    ({"type": "answer", "prompt": True, "option": "x"}, "invalid", "command.prompt"),
    ({"type": "answer", "prompt": 2**60, "option": "x"}, "invalid", "command.prompt"),
    ({"type": "answer", "prompt": 1, "option": "x"}, "stale_prompt", "prompt"),
    ({"type": "enlist", "commitment": "abc"}, "invalid", "command.commitment"),
    ({"type": "heal", "fighter": "nobody", "amount": 1}, "invalid", "fighter"),
]


@pytest.mark.parametrize("binary", [False, True])
async def test_a_bad_command_is_refused_by_field_and_the_socket_goes_on(site, binary):
    fight = await site.create()
    async with fight.socket("gm", binary) as gm, fight.socket("bo") as bystander:
        illegal = (answer(gm.prompt, "fly"), "illegal_choice", "option")
        for command, code, field in [*BAD_COMMANDS, illegal]:
            refused = await gm.command(command)
            assert (refused["type"], refused["code"], refused["field"]) == ("refused", code, field)
        said = await gm.command(CHAT)
        assert (await bystander.receive())["head"] == said["head"] == gm.welcome["head"] + 1


@pytest.mark.parametrize(
    ("binary", "frames"),
    [
        (False, ["", "{", "NaN", b"\xff", '"\\ud800"', "[" * 5000, "9" * 5000 + "x"]),
        (True, [b"", b"\xc1", b"\x81\x01\x01", b"\x01\x01", b"\xdd\xff\xff\xff\xff", "text"]),
    ],
)
async def test_a_frame_that_cannot_be_read_is_malformed(site, binary, frames):
    fight = await site.create()
    encode = msgpack.packb if binary else json.dumps
    misshapen = [[], {"type": "hello"}, {"type": "command"}, frame(CHAT, "x" * 65), {"id": 7}]
    async with fight.socket("ana", binary) as ana:
        for data, code in [
            *[(each, "malformed") for each in frames],
            *[(encode(each), "invalid") for each in misshapen],
            (encode("x" * 300_000), "too_large"),
        ]:
            await ana.connection.send(data)
            assert (await ana.receive())["code"] == code, data
        assert (await ana.command(CHAT))["head"] == ana.welcome["head"] + 1


async def test_a_bad_hello_is_refused_and_closed(site):
    fight, another = await site.create(), await site.create()
    hello = {"type": "hello", "token": fight.tokens["ana"]}
    for first, code in [
        (frame(CHAT), "invalid"),
        ({"type": "hello"}, "unauthorized"),
        (hello | {"token": another.tokens["ana"]}, "unauthorized"),
        (hello | {"after": -1}, "invalid"),
        (hello | {"after": 10**9}, "diverged"),
        (hello | {"after": 2, "hash": "00" * 32}, "diverged"),
    ]:
        async with fight.connect() as socket:
            await socket.send(first)
            assert await socket.closed() == 1008
            assert [each["code"] for each in socket.frames] == [code]


def with_ana(**changes):
    return DUEL | {"fighters": [DUEL["fighters"][0] | changes, DUEL["fighters"][1]]}


async def test_a_bad_encounter_names_its_field_and_leaves_no_fight(site):
    for encounter, field, words in [
        ([], "input", "Input should be a map"),
        ({}, "ruleset", "Rule set is required"),
        (DUEL | {"ruleset": "flury"}, "ruleset", "did you mean flurry?"),
        (DUEL | {"options": {"board_radius": 0}}, "options.board_radius", "Board radius should"),
        (DUEL | {"fighters": DUEL["fighters"][:1]}, "fighters", "two sides"),
        (with_ana(sheet={"bod": 99}), "fighters[0].sheet.bod", "Ana: BOD should be at most 15"),
        (with_ana(sheet={"armor": 1}), "fighters[0].sheet.armor", "Ana: 'armor' is not"),
        (with_ana(id="bo"), "fighters[1].id", "Id: 'bo' is taken"),
        (with_ana(at=[50, 50]), "fighters[0].at", "Ana: Position"),
        (with_ana(name="A\x1b[2J"), "fighters[0].name", "Name should be one line"),
    ]:
        response = await site.request("POST", "/v1/fights", json=encounter)
        assert (response.status_code, response.json()["field"]) == (422, field), response.text
        assert words in response.json()["message"]
    assert [each async for each in site.service.store.logs.fights()] == []


async def test_http_refusals_have_a_fitting_status(site):
    fight = await site.create()
    gm_only = frame({"type": "end"})
    stale = frame({"type": "answer", "prompt": 1, "option": "x"}, "late")
    for response, status, code in [
        (await site.request("POST", "/v1/fights", None, json=DUEL), 401, "unauthorized"),
        (await site.request("POST", "/v1/fights", fight.tokens["gm"]), 401, "unauthorized"),
        (await site.request("POST", "/v1/fights", content=b"{"), 400, "malformed"),
        (await site.request("POST", "/v1/fights", content=b" " * 300_000), 413, "too_large"),
        (await site.request("GET", "/v1/fights/none"), 404, "not_found"),
        (await site.request("GET", "/v1/fights/a%7Db%00"), 404, "not_found"),
        (await site.request("GET", "/v1/nothing"), 404, "not_found"),
        (await fight.request("GET", "", None, params=fight.tokens), 401, "unauthorized"),
        (await fight.request("GET", params={"at": "soon"}), 422, "invalid"),
        (await fight.request("POST", "/commands", "ana", json=gm_only), 403, "forbidden"),
        (await fight.request("POST", "/commands", json=stale), 409, "stale_prompt"),
    ]:
        assert (response.status_code, response.json()["code"]) == (status, code)
    assert response.json()["command"] == "late"
