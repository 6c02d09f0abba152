from contextlib import AsyncExitStack

import pytest
import trustme

from haymaker_server.stores import open_store
from tests.production.fuzzing import target_in
from tests.support.redis_server import RedisServer
from tests.support.server import serve


@pytest.fixture
async def stack():
    async with AsyncExitStack() as opened:
        yield opened


@pytest.fixture
def node(stack, tmp_path):
    """Starts a server in this process, on a Redis or else on SQLite."""

    async def start(url=None, limits=None, replicas=0, **config):
        store = await open_store(url, tmp_path / "data", replicas=replicas)
        stack.push_async_callback(store.close)
        return await stack.enter_async_context(serve(store, limits, **config))

    return start


@pytest.fixture
def own_redis(stack, tmp_path):
    def start(name, settings=None, **options):
        return stack.enter_context(RedisServer(tmp_path / name, settings, **options))

    return start


@pytest.fixture
def certificates(tmp_path):
    """The files of a new authority, and of a certificate for loopback with its key."""
    authority, ca, own = trustme.CA(), tmp_path / "ca.pem", tmp_path / "loopback.pem"
    authority.cert_pem.write_to_path(ca)
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(own)
    return ca, own


@pytest.fixture(scope="session")
def target(tmp_path_factory):
    """One server for all the fuzzers. It must end without having logged an error."""
    with target_in(tmp_path_factory.mktemp("fuzzed")) as running:
        yield running
