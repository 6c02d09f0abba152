import pytest

from haymaker_server.stores import open_store
from tests.client.dishonest import dishonest_host
from tests.support.server import serve


@pytest.fixture
async def site(redis_url, tmp_path):
    """Here the server is on Redis."""
    store = await open_store(redis_url, tmp_path / "site")
    async with serve(store) as serving:
        yield serving
    await store.close()


@pytest.fixture
async def host(site):
    async with dishonest_host(site.url) as double:
        yield double
