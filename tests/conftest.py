"""Fixtures for every area: a real Redis and cluster, each kind of store, and a server."""

import itertools

import pytest

from haymaker_server.stores import open_store
from tests.support.redis_cluster import RedisCluster
from tests.support.redis_server import RedisServer
from tests.support.server import serve

DATABASES = 1024
_turns = itertools.count()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Leave it to `make test-long` to repeat the tests of the server itself on a cluster."""
    for item in items:
        chosen = item.callspec.params if hasattr(item, "callspec") else {}
        if chosen.get("store_url") == "cluster" and item.path.parent.name == "server":
            item.add_marker(pytest.mark.long)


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


@pytest.fixture(scope="session")
def redis_cluster(tmp_path_factory):
    """One for each test process. A test may move its slots, but one that kills starts its own."""
    with RedisCluster(tmp_path_factory.mktemp("cluster")) as cluster:
        yield cluster


@pytest.fixture
def cluster_url(redis_cluster):
    redis_cluster.empty()
    return redis_cluster.url


@pytest.fixture(params=["sqlite", "redis", "cluster"])
def store_url(request):
    """What `open_store` takes for each kind of store."""
    return None if request.param == "sqlite" else request.getfixturevalue(f"{request.param}_url")


@pytest.fixture
async def store(store_url, tmp_path):
    opened = await open_store(store_url, tmp_path / "data")
    yield opened
    await opened.close()


@pytest.fixture
async def site(tmp_path):
    """A server on SQLite. For each store, use `serve(store)`."""
    opened = await open_store(None, tmp_path / "site")
    async with serve(opened) as serving:
        yield serving
    await opened.close()
