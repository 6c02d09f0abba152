"""The terminal follows a rule set's display hints, and notices a silent server."""

import asyncio
from types import SimpleNamespace

import pytest

from haymaker import rules
from haymaker_client import connect, live
from haymaker_client.terminal import scene
from haymaker_client.terminal.lines import plain
from haymaker_client.terminal.view import View
from tests.client.playing import SOLO
from tests.client.test_reconnect import relayed
from tests.client.test_table import Person
from tests.support import third_ruleset
from tests.support.server import PATIENCE


@pytest.mark.parametrize("installed", [True, False])
@pytest.mark.parametrize(
    ("ruleset", "moment"), [("aftermath", "turn 1, phase 6"), ("tag", "round 1")]
)
async def test_the_scene_follows_the_hints(site, monkeypatch, ruleset, moment, installed):
    third_ruleset.install(monkeypatch)
    if not installed:
        monkeypatch.setattr(live, "rules", SimpleNamespace(exact=lambda *_: None, current=dict))
    hosted = await site.create(third_ruleset.ENCOUNTER, ruleset=ruleset)
    async with connect(hosted.link("ana"), witness=False) as fight:
        assert fight.display == rules.named(ruleset).display
        assert f"Ana v Bo: {moment}\n" in plain(scene.scene(fight.state, None, fight.display))


async def test_a_silent_server_is_reported_while_the_socket_still_stands(site):
    hosted, screen = await site.create(SOLO), Person()
    silent = relayed(hosted, "ana", witness=False, pulse=True, patience=PATIENCE)
    async with silent as (ana, relay), asyncio.timeout(PATIENCE):
        view = View(ana, screen)
        await ana.send("chat", text="The first pulse has come before this is answered")
        relay.strands[0].flowing.clear()
        await ana.until(lambda: not ana.responsive)
        view.refresh()
        assert ana.connected
        assert "not answering" in plain([view.status()])
        relay.strands[0].flowing.set()
        await ana.until(lambda: ana.responsive)
        view.refresh()
        assert "The server is answering again." in screen.screen

        relay.strands[0].losing_requests = True
        sending = asyncio.create_task(ana.send("chat", text="Lost on the way"))
        await ana.until(lambda: not ana.responsive)
        relay.cut()
        assert [event.type for event in await sending] == ["chat_posted"]
