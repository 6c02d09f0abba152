"""Reads fights back from a store: any moment, at about the same cost however long the log."""

import asyncio
from collections.abc import (
    AsyncIterator,
    Awaitable,
    Callable,
    Collection,
    Coroutine,
    Sequence,
)
from contextlib import nullcontext, suppress
from functools import partial
from typing import Any, TypeVar

from haymaker.kernel.codec import Codec, Logged, envelope, wire_name
from haymaker.kernel.events import FightForked, Rewound
from haymaker.kernel.fight import Fight
from haymaker.kernel.records import EMPTY, BrokenLog, Head, Record, follow
from haymaker.kernel.refusals import Code, Refusal
from haymaker.log import snapshots
from haymaker.log.memory import first_moment
from haymaker_server.stores.contract import Entry, Snapshot, Store, StoreUnavailable
from haymaker_server.stores.slicing import fetching, in_slices
from haymaker_server.stores.snapshot_allowance import SnapshotAllowance

T = TypeVar("T")

PAGE = 1000
SHORT_PAGE = 256
"""Few enough records for the event loop to pass on, or give to the store, in one go."""
# Fewer trips make a fold quicker, and a reply of this size is still parsed in about one slice.
_READ_AT_ONCE = 500
SNAPSHOT_EVERY = 250
_FIRST_STRIDE = 64


def no_such_fight() -> Refusal:
    return Refusal(Code.NOT_FOUND, "There is no such fight on this server")


def command_key(by: str, command: str) -> str:
    """Join a seat and a command's id into one key. No seat's id holds a colon."""
    return f"{by}:{command}"


def entries(logged: Sequence[Logged]) -> list[Entry]:
    return [Entry(each.event.wire_name(), each.record) for each in logged]


def typed(records: Sequence[Record]) -> list[Entry]:
    """Make entries from records without decoding their events, as a copy needs."""
    return [Entry(wire_name(record), record) for record in records]


class CommandKeys:
    """Gathers the head that each command left, from a log read a page at a time."""

    def __init__(self) -> None:
        self.heads: dict[str, int] = {}
        self._key: str | None = None

    def read(self, records: Sequence[Record]) -> dict[str, int]:
        for record in records:
            event = envelope(record)
            if event.type == FightForked.wire_name():
                self.heads.clear()
            if event.command is not None:
                self._key = command_key(event.by or "", event.command)
            if self._key is not None:
                self.heads[self._key] = record.seq
        return self.heads


def wants_snapshot(seq_before: int, logged: Sequence[Logged]) -> bool:
    """Return whether a snapshot is due. One is after each rewind, so that folds stay short."""
    for each in logged:
        if isinstance(each.event, Rewound):
            return True
    return logged[-1].record.seq // SNAPSHOT_EVERY > seq_before // SNAPSHOT_EVERY


def _rewinds_in(page: Sequence[Record], codec: Codec) -> dict[int, int]:
    """Find the prompt that each rewind or fork goes back to, and decode little else."""
    names = [name.encode() for name, kind in codec.kinds.items() if issubclass(kind, Rewound)]
    bodies = b"".join([each.body for each in page])
    found = [name for name in names if name in bodies]
    likely = [codec.read(each) for name in found for each in page if name in each.body]
    return {e.record.seq: e.event.prompt for e in likely if isinstance(e.event, Rewound)}


def _in_background(work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
    """Start a task whose failure goes unreported if its caller has failed first."""
    task = asyncio.create_task(work)
    task.add_done_callback(lambda done: done.cancelled() or done.exception())
    return task


class _NotRead(Exception):
    def __init__(self, fetch: Callable[[], Awaitable[None]]) -> None:
        self.fetch = fetch


class _RewindTargets:
    """The moments that one fold's rewinds go back to. It is all the history that a fold needs."""

    def __init__(self) -> None:
        self.wanted: set[int] = set()
        self.moments: dict[int, Fight] = {}
        self.depth = 0
        """How many folds are waiting for the one that is running."""

    def fight_at(self, seq: int) -> Fight:
        return self.moments[seq]

    def let_go(self) -> None:
        """Forget the moments at the end of a page, unless an outer fold is waiting for them."""
        if not self.depth:
            self.wanted.clear()
            self.moments.clear()


class StoredLog:
    """Reads one fight's log, up to a head that the caller has seen. Make one for each task."""

    def __init__(self, store: Store, fight: str, head: int) -> None:
        self._store = store
        self._fight = fight
        self._head = head
        self._records: dict[int, Record] = {}
        self._moments: dict[int, Fight] = {}
        self._sealed: list[Record] | None = None
        self.snapshots_paid_at = 0
        """Where the last fold left its `SnapshotAllowance`."""

    async def pages(
        self, after: Head = EMPTY, upto: int | None = None, size: int = SHORT_PAGE
    ) -> AsyncIterator[list[Record]]:
        """Yield the records past `after`, each checked against the chain."""
        upto = self._head if upto is None else upto
        ahead: asyncio.Task[list[Record]] | None = None
        try:
            while after.seq < upto:
                coming, ahead = ahead or self._page(after.seq, upto, size), None
                # The store fetches the next page while the caller works on this one.
                if after.seq + size < upto:
                    ahead = _in_background(self._page(after.seq + size, upto, size))
                if not (page := await coming):
                    raise BrokenLog(after.seq + 1, "it is missing")
                after = follow(after, page)
                yield page
        finally:
            if ahead is not None:
                ahead.cancel()

    async def _page(self, after: int, upto: int, size: int) -> list[Record]:
        page: list[Record] = []
        for start in range(after, min(after + size, upto), _READ_AT_ONCE):
            wanted = min(_READ_AT_ONCE, after + size - start, upto - start)
            async with fetching(self._fight) if wanted >= SHORT_PAGE else nullcontext():
                page += await self._store.logs.read(self._fight, start, wanted)
        return page

    async def slices(
        self, after: Head = EMPTY, upto: int | None = None
    ) -> AsyncIterator[list[Record]]:
        """Yield the same records as `pages`, but a few at a time, with play in between."""
        async for page in self.pages(after, upto):
            async for some in in_slices(self._fight, page):
                yield some

    async def decoded(self, codec: Codec, after: int) -> list[Logged]:
        """Return the events past that one."""
        slices = self.slices(await self.head_at(after))
        return [codec.read(record) async for some in slices for record in some]

    async def everything(self) -> list[Record]:
        return [record async for page in self.pages() for record in page]

    async def read(self, seq: int) -> Record:
        if seq not in self._records:
            found = await self._store.logs.read(self._fight, seq - 1, 1)
            if not found or found[0].seq != seq:
                raise BrokenLog(seq, "it is missing")
            self._records[seq] = found[0]
        return self._records[seq]

    async def head_at(self, seq: int) -> Head:
        return Head(seq, (await self.read(seq)).hash) if seq else EMPTY

    async def fold(self, upto: int) -> Fight:
        """Return the fight after that event, making again any snapshot missing on the way."""
        fight, self.snapshots_paid_at = await self._fold(upto, _RewindTargets())
        return fight

    async def _fold(self, upto: int, returns: _RewindTargets) -> tuple[Fight, int]:
        first = await self.read(1)
        follow(EMPTY, [first])
        fight, allowance = await self._nearest_snapshot(first_moment(first), upto)
        keeping: list[asyncio.Task[None]] = []
        async for page in self.pages(fight.head, upto, PAGE):
            if rewinds := _rewinds_in(page, fight.rules.codec):
                await asyncio.gather(*keeping)
                keeping = []
                await self._recall(set(rewinds.values()), fight, returns)
            made: list[Snapshot] = []
            async for some in in_slices(self._fight, page):
                for logged in map(fight.rules.codec.read, some):
                    fight.apply(logged, returns)
                    seq = fight.seq
                    if seq in returns.wanted:
                        returns.moments[seq] = fight.copy()
                    is_due = seq % SNAPSHOT_EVERY == 0 or seq in rewinds
                    if is_due and (snapshot := allowance.take(fight)):
                        made.append(snapshot)
            returns.let_go()
            if made:
                keeping.append(_in_background(self._keep(made)))
        await asyncio.gather(*keeping)
        return fight, allowance.paid_at

    async def _recall(self, prompts: set[int], fight: Fight, returns: _RewindTargets) -> None:
        """Fold the prompts that lie behind the fight, and have those ahead kept on the way."""
        returns.wanted |= prompts
        returns.moments[fight.seq] = fight.copy()
        # The latest first, since the way to it may pass the others.
        for prompt in sorted(prompts, reverse=True):
            if 0 < prompt < fight.seq and prompt not in returns.moments:
                returns.depth += 1
                # In a task, so that no chain of rewinds is too long for the stack.
                returns.moments[prompt], _ = await asyncio.create_task(self._fold(prompt, returns))
                returns.depth -= 1

    async def step(self, start: int, stops: Collection[str], by: int) -> int:
        """Return the event that lies `by` stops from `start`. The log's ends stop it too."""
        left, stride, forward = abs(by), _FIRST_STRIDE, by > 0
        while left and start != (self._head if forward else 1):
            end = min(start + stride, self._head) if forward else max(start - stride, 1)
            after, upto = (start, end) if forward else (end - 1, start - 1)
            passed = [r async for page in self.pages(await self.head_at(after), upto) for r in page]
            for record in passed if forward else reversed(passed):
                left -= envelope(record).type in stops
                if not left:
                    return record.seq
            start, stride = end, min(stride * 2, PAGE)
        return start

    async def index_commands(self, trusting: bool = True) -> None:
        """Add any command keys that the store has lost. No key is ever taken away."""
        indexed = await self._store.commands.indexed(self._fight) if trusting else 0
        if indexed >= self._head:
            return
        found = CommandKeys()
        async for some in self.slices(await self.head_at(indexed)):
            found.read(some)
        await self._store.commands.index(self._fight, found.heads, self._head)

    async def with_history(self, work: Callable[[], T]) -> T:
        """Run pure code that has this as its history, fetching whatever it turns out to need."""
        while True:
            try:
                return work()
            except _NotRead as missing:
                await missing.fetch()

    def record(self, seq: int) -> Record:
        if seq not in self._records:
            raise _NotRead(partial(self._fetch_record, seq))
        return self._records[seq]

    def fight_at(self, seq: int) -> Fight:
        if seq not in self._moments:
            raise _NotRead(partial(self._fetch_moment, seq))
        return self._moments[seq]

    def sealed_records(self) -> Sequence[Record]:
        if self._sealed is None:
            raise _NotRead(self._fetch_sealed)
        return self._sealed

    async def _keep(self, made: list[Snapshot]) -> None:
        """Store snapshots in one commit, if there is room. A full store's fights must open."""
        puts = [self._store.snapshots.put(self._fight, snapshot) for snapshot in made]
        with suppress(StoreUnavailable):
            await asyncio.gather(*puts)

    async def _fetch_record(self, seq: int) -> None:
        await self.read(seq)

    async def _fetch_moment(self, seq: int) -> None:
        self._moments[seq] = await self.fold(seq)

    async def _fetch_sealed(self) -> None:
        self._sealed = [each async for page in self.pages() for each in page if each.sealed]

    async def _nearest_snapshot(self, first: Fight, upto: int) -> tuple[Fight, SnapshotAllowance]:
        while snapshot := await self._store.snapshots.latest(self._fight, upto):
            fight = snapshots.unpack(first, snapshot.data)
            if (
                fight is not None
                and snapshot.seq > 0
                and fight.head == await self.head_at(snapshot.seq)
            ):
                # With no credit, or each seek would make a snapshot that the writer had left out.
                return fight, SnapshotAllowance(fight.size + len(snapshot.data), credit=0)
            with suppress(StoreUnavailable):
                await self._store.snapshots.discard(self._fight, snapshot.seq)
            upto = snapshot.seq - 1
        return first, SnapshotAllowance()
