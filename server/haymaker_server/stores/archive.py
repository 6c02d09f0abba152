"""The archive's search, for any store that can scan a sorted set of byte strings.

Each combination of status, rule set and dispute is a *shelf*. On its shelf a fight is listed once
for each *term* (none, each word of its fighters' names, each pair of words), and again under its
creator. A *card* is a list's digest followed by the fight's *place*, which sorts by age. So a page
is the top of a few short ranges, however many fights there are and however few of them match.
"""

import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Sequence
from hashlib import blake2b
from itertools import combinations, pairwise
from typing import NamedTuple

import msgspec

from haymaker_server.stores.contract import Row, Search

__all__ = ["CardArchive", "Span"]

_DIGEST_SIZE = 12
_TIME_SIZE = 8
_SHELVES = bytes(_DIGEST_SIZE)
"""The list that names every shelf ever used."""
_END = b"\xff" * (_TIME_SIZE + 1)
_MOST_SHELVES = 10_000
_LONGEST_STRIDE = 1024
_MOST_WORDS_PAIRED = 8
_CROWD = "*"
"""Stands for the other half of every pair, in a fight with too many words to pair."""

Term = tuple[str, ...]


class Span(NamedTuple):
    """The last `size` cards with `low <= card < high`, the greatest first."""

    low: bytes
    high: bytes
    size: int


class _Shelf(NamedTuple):
    status: str
    ruleset: str
    disputed: bool

    @classmethod
    def of(cls, row: Row) -> "_Shelf":
        return cls(row.status, row.ruleset, row.open_disputes > 0)

    def suits(self, search: Search) -> bool:
        return (
            search.status in (None, self.status)
            and search.ruleset in (None, self.ruleset)
            and (self.disputed or not search.disputed)
        )

    def digest(self, creator: str | None, term: Term) -> bytes:
        name = msgspec.msgpack.encode((self, creator, term))
        return blake2b(name, digest_size=_DIGEST_SIZE).digest()


_decode_row = msgspec.msgpack.Decoder(Row).decode
_decode_shelf = msgspec.msgpack.Decoder(_Shelf).decode


class CardArchive(ABC):
    @abstractmethod
    async def _file(
        self, fight: str, head: int, row: bytes, cards: list[bytes], shelf: bytes
    ) -> None:
        """Replace the fight's row and cards at once, and add the shelf's card."""

    @abstractmethod
    async def _rows(self, fights: Sequence[str]) -> Sequence[bytes | None]: ...

    @abstractmethod
    async def _scan(self, spans: Sequence[Span]) -> Sequence[Sequence[bytes]]: ...

    async def put(self, row: Row) -> None:
        shelf, place = _Shelf.of(row), _place(row.created, row.id)
        cards = sorted(
            shelf.digest(creator, term) + place
            for creator in {None, row.creator}
            for term in _terms(_words(" ".join(row.fighters)))
        )
        encode = msgspec.msgpack.encode
        await self._file(row.id, row.head, encode(row), cards, _SHELVES + encode(shelf))

    async def get(self, fight: str) -> Row | None:
        return _readable((await self._rows([fight]))[0])

    async def search(self, search: Search) -> list[Row]:
        words = _words(search.fighter or "")
        if not words and (search.fighter or "").strip():
            return []
        [named] = await self._scan([Span(_SHELVES, _SHELVES + _END, _MOST_SHELVES)])
        shelves = [_decode_shelf(card[_DIGEST_SIZE:]) for card in named]
        lists = [
            [shelf.digest(search.creator, term) for term in terms]
            for shelf in shelves
            if shelf.suits(search)
            for terms in _ways_to_match(words)
        ]
        low = b"" if search.since is None else _place(search.since)
        high = min(
            _END if search.until is None else _place(search.until),
            _END if search.before is None else _place(*search.before),
        )
        page: list[Row] = []
        # This goes round again only if a fight changed or went while it was being listed.
        while (wanted := search.limit - len(page)) > 0:
            places = await self._newest(lists, low, high, wanted)
            if not places:
                break
            stored = await self._rows([place[_TIME_SIZE:].decode() for place in places])
            page += [row for row in map(_readable, stored) if row and _Shelf.of(row).suits(search)]
            if len(places) < wanted:
                break
            high = places[-1]
        return page

    async def _newest(
        self, lists: list[list[bytes]], low: bytes, high: bytes, wanted: int
    ) -> list[bytes]:
        """The greatest places that are in every list of some group."""
        found: list[bytes] = []
        walks = [(digests, high) for digests in lists if low < high]
        size = wanted
        while walks:
            spans = [Span(d + low, d + top, size) for digests, top in walks for d in digests]
            scans = iter(await self._scan(spans))
            unfinished = []
            for digests, _ in walks:
                runs = [[card[_DIGEST_SIZE:] for card in next(scans)] for _ in digests]
                found += set(runs[0]).intersection(*runs[1:])
                unfinished.append((digests, _resume_below(runs, size)))
            found = sorted(set(found), reverse=True)[:wanted]
            if len(found) == wanted:
                low = found[-1]
            walks = [(digests, top) for digests, top in unfinished if low < top]
            size = max(size, min(size * 2, _LONGEST_STRIDE))
        return found


def _terms(words: list[str]) -> list[Term]:
    singles: list[Term] = [(), *((word,) for word in words)]
    if len(words) > _MOST_WORDS_PAIRED:
        return singles + [(word, _CROWD) for word in words]
    return singles + list(combinations(words, 2))


def _ways_to_match(words: list[str]) -> list[list[Term]]:
    """A fight has all the words if it has all the terms of one of these."""
    if len(words) < 2:
        return [[tuple(words)]]
    return [list(pairwise(words)), [(word, _CROWD) for word in words]]


def _resume_below(runs: list[list[bytes]], size: int) -> bytes:
    """Where lists may next meet, given the top of each: the sparsest one sets the pace."""
    seen = max((run[-1] for run in runs if len(run) == size), default=b"")
    bounds = []
    for run in runs:
        following = next((place for place in run if place < seen), None)
        if following is not None:
            bounds.append(following + b"\0")
        else:
            bounds.append(seen if len(run) == size else b"")
    return min(bounds)


def _place(created: int, fight: str = "") -> bytes:
    unsigned = min(max(created + 2**63, 0), 2**64 - 1)
    return unsigned.to_bytes(_TIME_SIZE) + fight.encode()


def _words(text: str) -> list[str]:
    """Split on category, since `\\w` would break words at vowel signs and drop emoji."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())
    kept = (
        letter if (kind := unicodedata.category(letter))[0] in "LMN" or kind == "So" else " "
        for letter in folded
    )
    return sorted(set("".join(kept).split()))


def _readable(stored: bytes | None) -> Row | None:
    """A damaged row counts as missing, so that it is projected again."""
    try:
        return None if stored is None else _decode_row(stored)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return None
