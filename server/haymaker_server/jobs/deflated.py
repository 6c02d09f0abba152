"""Holds a log for a job in a fraction of its size, since handing it over makes a second copy."""

import asyncio
import zlib
from collections.abc import AsyncIterable, Iterator
from typing import Self

__all__ = ["Deflated"]


class Deflated:
    def __init__(self, pieces: list[bytes]) -> None:
        self._pieces = pieces

    @classmethod
    async def of(cls, chunks: AsyncIterable[bytes]) -> Self:
        return cls([await asyncio.to_thread(zlib.compress, chunk, 1) async for chunk in chunks])

    def __iter__(self) -> Iterator[bytes]:
        return map(zlib.decompress, self._pieces)
