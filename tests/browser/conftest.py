import pytest

from tests.browser.chromium import People, launched


@pytest.fixture
async def people():
    async with launched() as browser:
        crowd = People(browser)
        yield crowd
        await crowd.leave()
    assert crowd.mishaps == []
