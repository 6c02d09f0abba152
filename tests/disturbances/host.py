"""An honest server in this process, which restarts on the same port and store at little cost."""

from contextlib import AsyncExitStack

from haymaker_server.application.service import running
from haymaker_server.config import Config
from haymaker_server.process import web_server
from haymaker_server.stores import open_store
from tests.support.server import HOST_KEY, Site


class Host(Site):
    def __init__(self, folder):
        self._folder, self._stack, self.port = folder, AsyncExitStack(), 0

    async def __aenter__(self):
        store = await open_store(None, self._folder / "data")
        self._stack.push_async_callback(store.close)
        listener = self._stack.enter_context(web_server.listen("127.0.0.1", self.port))
        self.port = listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        service = await self._stack.enter_async_context(
            running(Config(host_keys=(HOST_KEY,)), store)
        )
        await self._stack.enter_async_context(web_server.in_background(service, listener))
        return self

    async def __aexit__(self, *_):
        await self._stack.aclose()

    async def restart(self):
        await self._stack.aclose()
        await self.__aenter__()
