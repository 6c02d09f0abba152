"""A TCP relay on loopback, which can cut, stall or silence the connections that pass through it."""

import asyncio
from contextlib import suppress


class Strand:
    """One relayed connection."""

    def __init__(self, *writers):
        self._writers = writers
        self.flowing = asyncio.Event()
        self.flowing.set()
        self.losing_replies = self.losing_requests = False

    def cut(self):
        for writer in self._writers:
            writer.transport.abort()
        self.flowing.set()

    async def carry(self, reader, writer, replies):
        with suppress(OSError):
            while data := await reader.read(65536):
                await self.flowing.wait()
                if self.losing_replies if replies else self.losing_requests:
                    continue
                if not writer.is_closing():
                    writer.write(data)
                    await writer.drain()
        await self.flowing.wait()
        writer.close()


class Relay:
    """`target` gives the port for each new connection."""

    def __init__(self, target):
        self._target = target
        self.strands = []

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        self.port = self._server.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *_):
        self._server.close()
        while self.strands:
            self.cut()
            await asyncio.sleep(0.01)

    def cut(self):
        for strand in self.strands:
            strand.cut()

    async def _serve(self, reader, writer):
        try:
            back_reader, back_writer = await asyncio.open_connection("127.0.0.1", self._target())
        except (OSError, LookupError):
            writer.transport.abort()
            return
        strand = Strand(writer, back_writer)
        self.strands.append(strand)
        try:
            await asyncio.gather(
                strand.carry(reader, back_writer, False), strand.carry(back_reader, writer, True)
            )
        finally:
            self.strands.remove(strand)
