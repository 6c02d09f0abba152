"""The system's Firefox, driven over WebDriver BiDi. `make test-firefox` runs the tests in it."""

import os
import shutil
from contextlib import asynccontextmanager

from playwright.async_api import async_playwright

from tests.browser.chromium import HOME_NETWORK

_PREFERENCES = {"network.dns.localDomains": HOME_NETWORK, "network.proxy.type": 0}


@asynccontextmanager
async def launched():
    names = [os.environ.get("HAYMAKER_TEST_FIREFOX", "firefox-esr"), "firefox"]
    found = next(filter(None, map(shutil.which, names)), None)
    assert found, "Firefox is not on PATH; install it, or name it in HAYMAKER_TEST_FIREFOX"
    async with async_playwright() as playwright:
        browser = await playwright.firefox.launch(
            channel="moz-firefox", executable_path=found, firefox_user_prefs=_PREFERENCES
        )
        yield browser
        await browser.close()
