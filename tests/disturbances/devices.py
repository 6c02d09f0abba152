"""A player's device, as each client makes one: numbered tabs that share one storage.

`close` and `reload` give a tab no time to finish anything. `close` and `proof` raise if the tab
has found a fault.
"""

import asyncio
import json
import shutil
from contextlib import asynccontextmanager
from pathlib import Path

from playwright.async_api import expect

from haymaker_client import Link, LiveFight
from haymaker_client.session import Session
from tests.browser.chromium import People, launched, on_home_network
from tests.browser.table import connection, show

WEB = Path(__file__).parents[2] / "clients" / "web"


class Device:
    async def reload(self, tab, link, meanwhile):
        await self.close(tab)
        meanwhile()
        await self.open(tab, link)


class PythonDevice(Device):
    def __init__(self, folder):
        self._folder, self._tabs = folder, {}

    async def open(self, tab, link):
        self._tabs[tab] = LiveFight(Session(Link.parse(link), True, self._folder), patience=60)

    async def close(self, tab):
        running = self._tabs.pop(tab)._running
        if running.done():
            running.result()
        running.cancel()

    async def ready(self, tab, head):
        fight = self._tabs[tab]
        await fight.until(lambda: fight.witnessing and fight.head.seq >= head)

    async def proof(self, tab):
        return await self._tabs[tab].proof()

    async def clear_storage(self):
        shutil.rmtree(self._folder)
        self._folder.mkdir()

    async def fill_storage(self, full):
        for fight in self._tabs.values():
            draft = fight.receipt_path.with_name(f".{fight.receipt_path.name}.new")
            draft.mkdir(exist_ok=True) if full else shutil.rmtree(draft, ignore_errors=True)


class TypeScriptDevice(Device):
    """Drives clients/web/test/device.ts, which has the same methods."""

    def __init__(self, process):
        self._process, self._replies, self._calls = process, {}, 0
        self.reading = asyncio.create_task(self._read())

    async def _read(self):
        async for line in self._process.stdout:
            reply = json.loads(line)
            self._replies.pop(reply["id"]).put_nowait(reply)

    def __getattr__(self, method):
        async def call(*arguments):
            self._calls += 1
            replies = self._replies[self._calls] = asyncio.Queue()
            request = {"id": self._calls, "method": method, "arguments": arguments}
            self._process.stdin.write(json.dumps(request).encode() + b"\n")
            reply = await replies.get()
            assert "error" not in reply, reply["error"]
            return reply.get("result", "").encode()

        return call


# Every tab reports a banner as it appears, since a reload would wipe it before it was looked for.
_WATCH = """new MutationObserver(() => {
    for (const { textContent } of document.querySelectorAll("[role=alert]"))
        if (/Proved wrong|Cannot tell/.test(textContent)) reportError(new Error(textContent));
}).observe(document, { childList: true, subtree: true })"""
FILL_STORAGE = """() => {
    for (let size = 2 ** 22, nth = 0; size >= 1; ) {
        try { localStorage.setItem(`junk ${nth++}`, "x".repeat(size)); } catch { size /= 2; }
    }
}"""
_EMPTY = "Object.keys(localStorage).forEach((k) => /^junk/.test(k) && localStorage.removeItem(k))"


class PageDevice(Device):
    def __init__(self, people, profile):
        self._people, self._profile, self._tabs = people, profile, {}

    async def open(self, tab, link):
        page = self._tabs[tab] = await self._profile.new_page()
        page.on("pageerror", lambda error: self._people.mishaps.append(error.message))
        await page.goto(on_home_network(link), wait_until="commit")

    async def close(self, tab):
        await self._tabs.pop(tab).close()
        assert self._people.mishaps == []

    async def reload(self, tab, link, meanwhile):
        await self._tabs[tab].reload(wait_until="commit")
        meanwhile()

    async def ready(self, tab, head):
        await expect(connection(self._tabs[tab])).to_have_text("Live")
        await expect(self._tabs[tab].get_by_text("You are witnessing the dice")).to_be_attached()
        assert self._people.mishaps == []

    async def proof(self, tab):
        # The host's own audit would start a worker process, and plays no part in the proof.
        await self._tabs[tab].route("**/audit", lambda route: route.abort())
        await show(self._tabs[tab], "Audit")
        evidence = self._tabs[tab].get_by_role("region", name="Your evidence")
        async with self._tabs[tab].expect_download() as saving:
            await evidence.get_by_role("button", name="Download my proof").click()
        return Path(await (await saving.value).path()).read_bytes()

    async def clear_storage(self):
        await self._tabs[0].evaluate("localStorage.clear()")

    async def fill_storage(self, full):
        await self._tabs[0].evaluate(FILL_STORAGE if full else _EMPTY)


@asynccontextmanager
async def python(folder):
    folder.mkdir()
    yield PythonDevice(folder)


@asynccontextmanager
async def typescript(_):
    pipes = {"stdin": asyncio.subprocess.PIPE, "stdout": asyncio.subprocess.PIPE}
    process = await asyncio.create_subprocess_exec(
        "node", "scripts/device.js", cwd=WEB, limit=2**26, **pipes
    )
    device = TypeScriptDevice(process)
    try:
        yield device
    finally:
        process.kill()
        await process.wait()
        await device.reading


@asynccontextmanager
async def page(_):
    async with launched() as browser:
        people = People(browser)
        profile = (await people.arrive()).context
        await profile.add_init_script(_WATCH)
        yield PageDevice(people, profile)
        await people.leave()


DEVICES = {"python": python, "typescript": typescript, "page": page}
