"""Starts one browser for all the tests of a process, since that costs as much as a short test.

A browser belongs to an event loop, so these tests and their fixtures share the session's loop.
"""

import os

import pytest
import pytest_asyncio

from haymaker_server.stores import open_store
from tests.browser import chromium, firefox
from tests.browser.chromium import People
from tests.support.server import serve

_BROWSERS = {"chromium": chromium, "firefox": firefox}


def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.asyncio(loop_scope="session"), append=False)


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def browser():
    async with _BROWSERS[os.environ.get("HAYMAKER_TEST_BROWSER", "chromium")].launched() as started:
        yield started


@pytest_asyncio.fixture(loop_scope="session")
async def people(browser):
    crowd = People(browser)
    yield crowd
    await crowd.leave()
    assert crowd.mishaps == []


@pytest_asyncio.fixture(loop_scope="session")
async def site(tmp_path, browser):
    store = await open_store(None, tmp_path / "site")
    async with serve(store) as serving:
        yield serving
    await store.close()


@pytest.fixture
def readers(people):
    """Gives `people` to a test that opens files from disk, with no server."""
    return people
