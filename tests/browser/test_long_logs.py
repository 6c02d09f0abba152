"""A page lets its player act on a long fight at once, and checks the whole log meanwhile."""

import asyncio

import msgpack
import pytest
import pytest_asyncio
from playwright.async_api import expect

from bench.logs import duel_of, install
from haymaker_server.stores import open_store
from tests.browser.chromium import PHONE
from tests.browser.table import choose, connection, kinds, log, settled, show
from tests.support.server import Hosted, serve

EVENTS = 5200
RECENT = 400


class HeldBacklog:
    """Holds back the socket that reads the start of the log, and may spoil one record on it."""

    def __init__(self, spoil=None):
        self.released, self._spoil, self._sockets = asyncio.Event(), spoil, 0

    async def divert(self, route):
        self._sockets += 1
        if self._sockets != 3:
            route.connect_to_server()
            return
        hello = asyncio.get_running_loop().create_future()
        route.on_message(lambda data: hello.set_result(data))
        await self.released.wait()
        server = route.connect_to_server()
        server.on_message(lambda data: route.send(self._spoilt(data)))
        server.send(await hello)

    def _spoilt(self, data):
        frame = msgpack.unpackb(data)
        for record in frame.get("events", ()):
            if record[0] == self._spoil:
                record[2] = bytes(32)
        return msgpack.packb(frame)


@pytest_asyncio.fixture(loop_scope="session")
async def fight(tmp_path):
    table, store = duel_of(EVENTS), await open_store(None, tmp_path)
    tokens = {"gm": await install(store, table), "seats": {}}
    async with serve(store) as site:
        yield Hosted(site, {"id": table.fight.id, "tokens": tokens})
    await store.close()


async def opened(fight, people, backlog):
    page = await people.arrive(PHONE)
    await page.route_web_socket("**/socket", backlog.divert)
    await page.goto(fight.link("gm"))
    await expect(connection(page)).to_have_text("Live")
    await expect(page.get_by_text("Log checked: 0%")).to_be_visible()
    return page


async def test_a_player_acts_before_the_log_is_checked_and_witnesses_after(fight, people):
    backlog = HeldBacklog()
    page = await opened(fight, people, backlog)
    asked = (await settled(fight))["prompt"]
    await choose(page, asked)
    asked = (await settled(fight, asked["id"]))["prompt"]
    await expect(page.locator(f'[data-prompt="{asked["id"]}"]')).to_be_visible()
    rolls = log(page).locator("button.roll")
    await expect(rolls.last).to_contain_text("not checked yet")
    assert await kinds(fight, "witness_enlisted") == []
    await show(page, "Audit")
    await expect(page.get_by_text("still checking: 0%")).to_be_visible()

    backlog.released.set()
    own = page.get_by_role("region", name="Checked in this browser")
    await expect(own.locator("[data-check=signature]")).to_contain_text("Pass")
    await show(page, "Table")
    await expect(page.get_by_text("You are witnessing the dice")).to_be_attached()
    await expect(rolls.last).to_contain_text("committed")
    await expect(page.get_by_text("Log checked")).to_have_count(0)
    await expect(page.get_by_role("alert")).to_have_count(0)


@pytest.mark.parametrize(("behind", "verdict"), [(5000, "Proved wrong"), (RECENT, "Cannot tell")])
async def test_a_fault_in_the_older_events_is_still_found(fight, people, behind, verdict):
    backlog = HeldBacklog(spoil=duel_of(EVENTS).fight.seq - behind + 1)
    page = await opened(fight, people, backlog)
    backlog.released.set()
    await expect(page.get_by_role("alert").filter(has_text=verdict)).to_be_visible()
    await expect(connection(page)).to_have_text("Stopped")
