"""The only unreleased names that tests/pins uses. When one moves, this file follows it."""

import asyncio
from contextlib import asynccontextmanager

from haymaker import audit
from haymaker.log import fightfile, receipts
from haymaker_server.cli import main
from haymaker_server.stores import open_store
from tests.support.server import serve


def verify(data, *against):
    """Audit the bytes of a `.fight` file, and of any receipts, as `haymaker verify` does."""
    return audit.verify(fightfile.read(data), receipts=[receipts.read(each) for each in against])


async def haymaker(*words):
    """Run the `haymaker` command in this process, and return its exit status."""
    return await asyncio.to_thread(main, [str(word) for word in words])


@asynccontextmanager
async def serving(url, folder):
    """Serve a store in this process, as `haymaker serve --store URL --data FOLDER` does."""
    store = await open_store(url, folder)
    try:
        async with serve(store) as site:
            yield site
    finally:
        await store.close()
