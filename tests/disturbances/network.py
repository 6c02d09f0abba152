"""A relay on loopback that can freeze a device's WebSockets at a chosen point."""

import asyncio
from contextlib import suppress


class Network:
    def __init__(self, port):
        self.frozen = asyncio.Event()
        self._upstream, self._writers = port, set()
        self._flowing, self._countdown = asyncio.Event(), None
        self._flowing.set()

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        self.url = f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_):
        self._server.close()
        self.cut()

    def freeze_after(self, writes):
        """Let so many more writes through, in either direction, and hold back the rest."""
        self._countdown = writes

    def freeze(self):
        self._countdown = None
        self._flowing.clear()
        self.frozen.set()

    def thaw(self):
        """Deliver what was held back."""
        self._countdown = None
        self.frozen.clear()
        self._flowing.set()

    def cut(self):
        """Drop every connection, and lose what was held back."""
        for writer in self._writers:
            writer.transport.abort()
        self.thaw()

    async def _serve(self, reader, writer):
        try:
            back_reader, back_writer = await asyncio.open_connection("127.0.0.1", self._upstream)
        except OSError:
            writer.transport.abort()
            return
        ends = {writer, back_writer}
        await asyncio.gather(
            self._carry(reader, back_writer, ends), self._carry(back_reader, writer, ends)
        )
        self._writers -= ends

    async def _carry(self, reader, writer, ends):
        with suppress(OSError):
            while data := await reader.read(65536):
                if b"/socket HTTP/" in data[:200]:
                    self._writers |= ends
                if writer in self._writers:
                    await self._pass_a_write()
                if not writer.is_closing():
                    writer.write(data)
        if writer in self._writers:
            await self._flowing.wait()
        writer.close()

    async def _pass_a_write(self):
        if self._countdown == 0:
            self.freeze()
        elif self._countdown:
            self._countdown -= 1
        await self._flowing.wait()
