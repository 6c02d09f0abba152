"""Fixtures for every area: a real Redis, each kind of store, and a server."""

import itertools

import pytest

from haymaker_server.stores import open_store
from tests.support.redis_server import RedisServer
from tests.support.server import serve

DATABASES = 1024
_turns = itertools.count()


@pytest.fixture(scope="session")
def redis_server(tmp_path_factory):
    """One for each test process. A test that kills or reconfigures Redis starts its own."""
    with RedisServer(tmp_path_factory.mktemp("redis"), {"databases": DATABASES}) as server:
        yield server


@pytest.fixture
def redis_url(redis_server):
    """An empty database. Channels span databases, so the store puts the number in their names."""
    database = next(_turns) % DATABASES
    redis_server.call("FLUSHDB", db=database)
    return f"{redis_server.url}/{database}"


@pytest.fixture(params=["sqlite", "redis"])
def store_url(request):
    """What `open_store` takes for each kind of store."""
    return request.getfixturevalue("redis_url") if request.param == "redis" else None


@pytest.fixture
async def store(store_url, tmp_path):
    opened = await open_store(store_url, tmp_path / "data")
    yield opened
    await opened.close()


@pytest.fixture
async def site(tmp_path):
    """A server on SQLite. For both stores, use `serve(store)`."""
    opened = await open_store(None, tmp_path / "site")
    async with serve(opened) as serving:
        yield serving
    await opened.close()
