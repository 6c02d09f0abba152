import itertools
from contextlib import ExitStack

import pytest

from haymaker_server.stores import open_store
from tests.support.redis_server import RedisServer


@pytest.fixture
def own_redis(tmp_path):
    """Starts servers that a test may kill or reconfigure."""
    numbers = itertools.count()
    with ExitStack() as servers:
        yield lambda settings=None, **options: servers.enter_context(
            RedisServer(tmp_path / f"redis{next(numbers)}", settings, **options)
        )


@pytest.fixture
async def node(tmp_path, own_redis):
    """Opens stores, and closes them before their servers go."""
    opened = []

    async def open_node(url, **options):
        opened.append(await open_store(url, tmp_path / "data", **options))
        return opened[-1]

    yield open_node
    for store in opened:
        await store.close()
