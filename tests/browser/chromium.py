"""The system's Chromium, with a separate profile for each person at the table."""

import os
import shutil
from contextlib import asynccontextmanager

from playwright.async_api import async_playwright, expect

from tests.support.server import PATIENCE

# Chromium trusts loopback by name. Under this one, a page is as insecure as on a home network.
HOME_NETWORK = "table.test"
PHONE = {"width": 375, "height": 667}
DESKTOP = {"width": 1280, "height": 800}
# Each window would start more renderers for an address bar that nobody sees, which doubles the
# tests' time. This list replaces Playwright's own, so it repeats those that matter.
_UNWANTED = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI,WebUIReloadButton,"
    "PreloadTopChromeWebUI,SpareRendererForSitePerProcess,"
    "HttpsUpgrades,MediaRouter,OptimizationHints,PaintHolding,Translate"
)
# Firefox reports these as errors even when the page has handled the failure.
_FIREFOX_NOTICES = (
    "Firefox can\u2019t establish a connection to the server at ws",
    "Failed to read data from the ReadableStream",
)

expect.set_options(timeout=PATIENCE * 1000)


@asynccontextmanager
async def launched():
    names = [os.environ.get("HAYMAKER_TEST_CHROMIUM", "chromium"), "chromium-browser"]
    found = next(filter(None, map(shutil.which, [*names, "google-chrome"])), None)
    assert found, "Chromium is not on PATH; tests/get_browser.sh installs it"
    flags = [f"--host-resolver-rules=MAP {HOME_NETWORK} 127.0.0.1", "--no-proxy-server"]
    flags += ["--disable-gpu", f"--disable-features={_UNWANTED}"]
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=found, args=flags)
        yield browser
        await browser.close()


class People:
    """Opens pages, and notes anything that goes wrong in one without showing."""

    def __init__(self, browser):
        self._browser, self._profiles, self.mishaps = browser, [], []

    async def arrive(self, viewport=DESKTOP, **settings):
        settings = {"viewport": viewport, "reduced_motion": "reduce"} | settings
        profile = await self._browser.new_context(**settings)
        profile.set_default_timeout(PATIENCE * 1000)
        self._profiles.append(profile)
        page = await profile.new_page()
        page.on("pageerror", lambda error: self._note(page, error))
        page.on("console", self._heed)
        return page

    async def open(self, link, viewport=DESKTOP, **settings):
        page = await self.arrive(viewport, **settings)
        await page.goto(on_home_network(link))
        return page

    async def leave(self):
        for profile in self._profiles:
            await profile.close()

    def _note(self, page, error):
        said = error.stack or error.message
        if not (in_firefox(page) and said.startswith(_FIREFOX_NOTICES)):
            self.mishaps.append(said)

    def _heed(self, message):
        if "Content Security Policy" in message.text or "Trusted" in message.text:
            self.mishaps.append(message.text)


def in_firefox(page):
    return page.context.browser.browser_type.name != "chromium"


def on_home_network(link):
    return link.replace("127.0.0.1", HOME_NETWORK, 1)
