"""Searches the archive, on any store that can scan a sorted set of byte strings.

Each combination of status, rule set and dispute is a *partition* of the index. In its partition a
fight is on one list for each of its search terms, and on the same lists again under its creator.
An *entry* is a list's digest followed by the fight's *position*, which sorts by age. So a page is
the top of a few short ranges, however many fights there are and however few of them match.
"""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Sequence
from hashlib import blake2b
from typing import NamedTuple

import msgspec

from haymaker_server.stores.contract import Row, Search, is_campaign
from haymaker_server.stores.search_terms import (
    Term,
    has_words,
    index_terms,
    is_paired,
    query_terms,
    words_of,
    words_of_row,
)

__all__ = ["IndexedArchive", "Listing", "Span"]

_DIGEST_SIZE = 12
_TIME_SIZE = 8
_PARTITIONS = (1).to_bytes(_DIGEST_SIZE)
"""The list that names every partition ever used."""
_OLD_PARTITIONS = bytes(_DIGEST_SIZE)
"""The same for release 0.1.0, which indexed only the whole words of names."""
_END = b"\xff" * (_TIME_SIZE + 1)
_MOST_PARTITIONS = 10_000
_LONGEST_STRIDE = 1024
_UPGRADED_AT_ONCE = 16
_CAMPAIGNS = "campaign"
"""This stands for the status in the partitions of campaigns."""


class Span(NamedTuple):
    """The last `size` entries with `low <= entry < high`, the greatest first."""

    low: bytes
    high: bytes
    size: int


class Listing(NamedTuple):
    """All that the archive stores for one fight."""

    head: int
    row: bytes
    entries: list[bytes]
    partition: bytes
    """The entry that names the fight's partition."""


class _Partition(NamedTuple):
    status: str
    ruleset: str
    disputed: bool
    paired: bool | None = None
    """Whether its fights are indexed by pairs of words too. Release 0.1.0 left this out."""

    @classmethod
    def of(cls, row: Row) -> "_Partition":
        status = _CAMPAIGNS if is_campaign(row.id) else row.status
        return cls(status, row.ruleset, row.open_disputes > 0)

    def suits(self, search: Search) -> bool:
        return (
            search.campaigns == (self.status == _CAMPAIGNS)
            and search.status in (None, self.status)
            and search.ruleset in (None, self.ruleset)
            and (self.disputed or not search.disputed)
        )

    def lists_for(self, creator: str | None, words: list[str]) -> list[bytes]:
        """Return the lists that a fight with these words is on. An old partition is read whole."""
        terms = [()] if self.paired is None else query_terms(words, self.paired)
        return [self.digest(creator, term) for term in terms]

    def digest(self, creator: str | None, term: Term) -> bytes:
        name = msgspec.msgpack.encode((self[:3] if self.paired is None else self, creator, term))
        return blake2b(name, digest_size=_DIGEST_SIZE).digest()


_decode_row = msgspec.msgpack.Decoder(Row).decode
_decode_partition = msgspec.msgpack.Decoder(_Partition).decode


class IndexedArchive(ABC):
    @abstractmethod
    async def _write(self, fight: str, listing: Listing, even_if_full: bool) -> None:
        """Replace the fight's row and entries at once, unless they have a later head."""

    @abstractmethod
    async def _rows(self, fights: Sequence[str]) -> Sequence[bytes | None]: ...

    @abstractmethod
    async def _scan(self, spans: Sequence[Span]) -> Sequence[Sequence[bytes]]: ...

    async def put(self, row: Row) -> None:
        # The fight that filled the store must be listed, so that its host can delete it.
        await self._write(row.id, _listing(row), even_if_full=True)

    async def get(self, fight: str) -> Row | None:
        return _readable((await self._rows([fight]))[0])

    async def search(self, search: Search) -> list[Row]:
        partitions = await self._partitions(_OLD_PARTITIONS, _PARTITIONS)
        while True:
            page, searched = await self._search_in(partitions, search), partitions
            # An upgrade may have moved fights from an old partition to one that is new.
            if any(each.paired is None for each in searched):
                partitions = await self._partitions(_OLD_PARTITIONS, _PARTITIONS)
            if partitions == searched:
                return page

    async def _search_in(self, partitions: list[_Partition], search: Search) -> list[Row]:
        words = words_of(search.fighter or "")
        if not words and (search.fighter or "").strip():
            return []
        lists = [
            partition.lists_for(search.creator, words)
            for partition in partitions
            if partition.suits(search)
        ]
        low = b"" if search.since is None else _position(search.since)
        high = min(
            _END if search.until is None else _position(search.until),
            _END if search.before is None else _position(*search.before),
        )
        page: list[Row] = []
        size = search.limit
        # The lists hold every match, and perhaps more, so each row is checked.
        while len(page) < search.limit and (found := await self._newest(lists, low, high, size)):
            rows = await self._rows_at(found)
            page += [r for r in rows if _Partition.of(r).suits(search) and has_words(r, words)]
            if len(found) < size:
                break
            high, size = found[-1], max(size, min(size * 2, _LONGEST_STRIDE))
        return page[: search.limit]

    async def upgrade(self) -> None:
        lists = [old.lists_for(None, []) for old in await self._partitions(_OLD_PARTITIONS)]
        high = _END
        while found := await self._newest(lists, b"", high, _UPGRADED_AT_ONCE):
            rows = await self._rows_at(found)
            await asyncio.gather(*(self._write(row.id, _listing(row), False) for row in rows))
            high = found[-1]

    async def _partitions(self, *lists: bytes) -> list[_Partition]:
        runs = await self._scan([Span(each, each + _END, _MOST_PARTITIONS) for each in lists])
        return [_decode_partition(entry[_DIGEST_SIZE:]) for run in runs for entry in run]

    async def _rows_at(self, positions: list[bytes]) -> list[Row]:
        stored = await self._rows([position[_TIME_SIZE:].decode() for position in positions])
        return [row for row in map(_readable, stored) if row]

    async def _newest(
        self, lists: list[list[bytes]], low: bytes, high: bytes, wanted: int
    ) -> list[bytes]:
        """Return the greatest positions that are in every list of some set of lists."""
        found: list[bytes] = []
        walks = [(digests, high) for digests in lists if low < high]
        size = wanted
        while walks:
            spans = [Span(d + low, d + top, size) for digests, top in walks for d in digests]
            scans = iter(await self._scan(spans))
            unfinished = []
            for digests, _ in walks:
                runs = [[entry[_DIGEST_SIZE:] for entry in next(scans)] for _ in digests]
                found += set(runs[0]).intersection(*runs[1:])
                unfinished.append((digests, _resume_below(runs, size)))
            found = sorted(set(found), reverse=True)[:wanted]
            if len(found) == wanted:
                low = found[-1]
            walks = [(digests, top) for digests, top in unfinished if low < top]
            size = max(size, min(size * 2, _LONGEST_STRIDE))
        return found


def _listing(row: Row) -> Listing:
    words, position = words_of_row(row), _position(row.created, row.id)
    partition = _Partition.of(row)._replace(paired=is_paired(words))
    entries = sorted(
        partition.digest(creator, term) + position
        for creator in {None, row.creator}
        for term in index_terms(words)
    )
    encode = msgspec.msgpack.encode
    return Listing(row.head, encode(row), entries, _PARTITIONS + encode(partition))


def _resume_below(runs: list[list[bytes]], size: int) -> bytes:
    """Return where the lists may next meet, given the top of each. The sparsest decides."""
    seen = max((run[-1] for run in runs if len(run) == size), default=b"")
    bounds = []
    for run in runs:
        following = next((position for position in run if position < seen), None)
        if following is not None:
            bounds.append(following + b"\0")
        else:
            bounds.append(seen if len(run) == size else b"")
    return min(bounds)


def _position(created: int, fight: str = "") -> bytes:
    unsigned = min(max(created + 2**63, 0), 2**64 - 1)
    return unsigned.to_bytes(_TIME_SIZE) + fight.encode()


def _readable(stored: bytes | None) -> Row | None:
    """Decode a row. A damaged one counts as missing, so that it is projected again."""
    try:
        return None if stored is None else _decode_row(stored)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return None
