"""The example rule set is installed as a package, beside one that is broken."""

import asyncio
import subprocess

import pytest
from playwright.async_api import expect

from tests.browser.chromium import PHONE
from tests.browser.table import (
    at_home,
    button,
    card,
    choose,
    downloaded,
    log,
    prompt,
    seated,
    settled,
    show,
)
from tests.support.installs import ROOT, install
from tests.support.server import HAYMAKER, ServerProcess

EXAMPLE = ROOT / "examples/fistful"
DUEL = {
    "ruleset": "fistful",
    "options": {"witness_wait": 60},
    "fighters": [
        {"id": "ana", "name": "Ana", "side": "red", "sheet": {"brawn": 8, "grit": 20}},
        {"id": "bo", "name": "Bo", "side": "blue", "control": "bot", "sheet": {"grit": 2}},
    ],
}


def add_a_broken_one(home):
    (packages,) = home.glob("lib/*/site-packages")
    (about := packages / "cracked-1.dist-info").mkdir()
    (about / "METADATA").write_text("Name: cracked\nVersion: 1\n")
    (about / "entry_points.txt").write_text("[haymaker.rulesets]\ncracked = cracked:Rules\n")


async def run(*command):
    return await asyncio.to_thread(subprocess.run, command, capture_output=True, text=True)


@pytest.mark.timeout(300)
async def test_it_is_played_in_the_browser_and_its_fight_opens_without_it(people, tmp_path):
    program = await asyncio.to_thread(install, tmp_path / "home", ROOT, EXAMPLE)
    own = await run(program.with_name("python"), "-m", "pytest", EXAMPLE, "-pno:cacheprovider")
    assert own.returncode == 0, own.stdout
    add_a_broken_one(tmp_path / "home")
    server = ServerProcess(tmp_path / "server")
    server.command = [program]
    async with server:
        assert "The rule set cracked (cracked:Rules) was not loaded" in server.output
        await expect((await at_home(server, people)).get_by_text("Fistful").first).to_be_attached()
        fight = await server.create(DUEL | {"start": True})
        ana = await seated(people, fight, "ana", PHONE)
        now = await settled(fight)
        while not now["finished"]:
            if now["prompt"]["fighter"] == "ana":
                await choose(ana, now["prompt"])
            now = await settled(fight, now["prompt"]["id"])
        await expect(prompt(ana)).to_contain_text("Victory for red")
        await show(ana, "Audit")
        await expect(ana.get_by_role("region", name="The server's audit")).to_contain_text("Pass")
        saved = tmp_path / "duel-proof.json"
        await (await downloaded(ana, "Download my proof")).save_as(saved)
        await people.leave()
        assert (await run(program, "verify", saved)).returncode == 0

        server.command = HAYMAKER
        await server.restart()
        reader = await seated(people, fight, "spectator")
        await expect(reader.get_by_text("This server lacks version 1 of Fistful")).to_be_visible()
        await expect(card(reader, "Bo")).to_be_visible()
        await expect(log(reader)).to_contain_text("The fight is over: red wins.")
        await show(reader, "Replay")
        await button(reader, "To the end").click()
        await people.leave()

    without = await run(*HAYMAKER, "verify", saved)
    assert without.returncode == 3
    assert "fistful" in without.stdout.lower()
