import pytest
import pytest_asyncio

from tests.browser.chromium import People, launched


@pytest.fixture
async def people():
    async with launched() as browser:
        crowd = People(browser)
        yield crowd
        await crowd.leave()
    assert crowd.mishaps == []


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def shared_browser():
    async with launched() as browser:
        yield browser


@pytest_asyncio.fixture(loop_scope="module")
async def readers(shared_browser):
    """Like `people`, but in one browser for the module. It is for tests marked `serverless`."""
    crowd = People(shared_browser)
    yield crowd
    await crowd.leave()
    assert crowd.mishaps == []
