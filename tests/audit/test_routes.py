"""The audit of a fight on a real server, as each viewer may see it."""

import asyncio
import json
from hashlib import sha256

from haymaker_server.cli import main
from tests.support.server import DUEL, HOST_KEY, answer

MARKER = "vorpal-marker"
ANA, BO = DUEL["fighters"]


async def haymaker(capsys, *words):
    capsys.readouterr()
    status = await asyncio.to_thread(main, [str(word) for word in words])
    return status, "".join(capsys.readouterr())


async def test_the_routes_give_each_viewer_what_the_command_line_finds(site, tmp_path, capsys):
    hidden = BO | {"hidden": True, "sheet": {"damage_type": MARKER, "bod": 15, "health": 200}}
    fight = await site.create(fighters=[ANA | {"sheet": {"health": 30}}, hidden])
    await fight.do("gm", "hand_over", fighters=["ana"], control="bot")
    await fight.request("POST", "/links/spectator", "gm")
    await _witness_a_free_roll(fight)
    await fight.do("gm", "hand_over", fighters=["ana"], control="player")
    await fight.play()
    await _compare(fight, tmp_path, capsys)


async def _witness_a_free_roll(fight):
    async with fight.socket("bo") as bo:
        while not (bo.prompt and bo.prompt["fighter"] == "bo"):
            await bo.receive()
        secret = bytes(32)
        update = await bo.command({"type": "enlist", "commitment": sha256(secret).hexdigest()})
        witness = update["head"]
        await bo.command({"type": "roll", "dice": "2d6"})
        reveal = {"type": "reveal", "witness": witness, "secret": secret.hex(), "next": "11" * 32}
        await bo.command(reveal)
        await bo.command({"type": "withdraw", "witness": witness})
        assert (await bo.command(answer(bo.prompt)))["type"] == "update"


async def _compare(fight, folder, capsys):
    for seat, status in (("gm", 0), ("ana", 3)):
        path = folder / f"{seat}.fight"
        path.write_bytes((await fight.request("GET", "/export", seat)).content)
        report = (await fight.request("GET", "/audit", seat)).json()
        exited, said = await haymaker(capsys, "verify", path, "--json")
        assert (exited, json.loads(said)) == (status, report), report["checks"]
        assert "witnessed" in {roll["level"] for roll in report["rolls"]}
        assert (await fight.request("GET", "/luck", seat)).json() == {"luck": report["luck"]}

        blow = next(r for r in report["rolls"] if (r["fighter"], r["purpose"]) == ("bo", "damage"))
        told = await fight.request("GET", f"/rolls/{blow['seq']}", seat)
        exited, said = await haymaker(capsys, "explain", fight.link(seat), blow["seq"], "--json")
        assert (exited, json.loads(said)) == (status, told.json())
        assert (MARKER in told.text) == (seat == "gm")

    as_host = ["--server", fight.site.url, "--host-key", HOST_KEY]
    exited, said = await haymaker(capsys, "explain", fight.id, blow["seq"], "--json", *as_host)
    assert (exited, json.loads(said)) == (3, told.json())

    for path in ("/audit", "/luck", "/rolls/1"):
        assert (await fight.request("GET", path, None)).status_code == 401
    refused = [(await fight.request("GET", f"/rolls/{n}")).json()["code"] for n in (1, 10**30, 0)]
    assert refused == ["not_found", "not_found", "invalid"]
    status, said = await haymaker(capsys, "explain", fight.link("gm") + "x", 1)
    assert (status, fight.tokens["gm"] in said) == (2, False)
