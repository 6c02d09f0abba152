"""Defines what the server asks of a store. One test suite holds every store to it.

Logs, secrets and settings are the record. All else is a projection: lose it, and it is rebuilt.
"""

import re
from collections.abc import AsyncIterable, AsyncIterator, Collection, Mapping, Sequence
from typing import Literal, NamedTuple, Protocol

from msgspec import Struct

from haymaker.kernel.records import Head, Record

FORMAT_VERSION = 1

Status = Literal["lobby", "live", "finished"]

CAMPAIGN_PREFIX = "c-"
CAMPAIGN_ID = re.compile(CAMPAIGN_PREFIX + "[0-9a-f]{16}")


def is_campaign(log: str) -> bool:
    """A store keeps a campaign just as it keeps a fight. Only the id tells them apart."""
    return CAMPAIGN_ID.fullmatch(log) is not None


class StoreUnusable(Exception):
    """The store cannot be opened. The message is one line, and holds no password."""


class StoreUnavailable(Exception):
    """The store failed or did not answer. Whether a write took effect is unknown."""


class StoreFull(StoreUnavailable):
    """The store has no room for a write. It can still be read, and fights can be deleted."""


class EpochOver(StoreUnavailable):
    """An append was not sent, because the epoch in which it was decided may be over."""


class Entry(Struct, frozen=True, array_like=True, gc=False):
    """A record, with its event's wire name for those who read the store by hand."""

    type: str
    record: Record


class Append(NamedTuple):
    """Everything that one command writes, all or nothing."""

    fight: str
    after: Head
    """The head that the entries extend; `EMPTY` creates the fight."""
    entries: Sequence[Entry]
    command: str | None = None
    """A key that may take effect once in this fight."""
    secrets: Mapping[str, bytes | None] | None = None
    """Secrets to set, or with None to remove."""
    expects: tuple[str, bytes | None] | None = None
    """A secret's name and value. If the store holds another value, the append is a conflict."""
    epoch: str | None = None
    """The epoch in which it was decided. A store that follows failovers unseen checks this."""


class Appended(NamedTuple):
    outcome: Literal["stored", "conflict", "repeat"]
    """A repeated command key wins over a conflict. A fight that is gone is a conflict."""
    head: int
    """The new head; the store's own on a conflict; the command's own on a repeat."""


class Snapshot(NamedTuple):
    seq: int
    data: bytes


class Row(Struct, frozen=True, kw_only=True):
    """One fight in the archive."""

    id: str
    head: int
    created: int
    updated: int
    title: str
    ruleset: str
    status: Status
    fighters: tuple[str, ...]
    """The fighters' names."""
    round: int
    winner: str | None
    open_disputes: int
    public: bool
    imported: bool
    creator: str | None
    """The id of the creator key that made it; None for the host."""
    size: int = 0
    """The bytes that count towards its budget and its creator's; 0 in a row from release 0.1.0."""


class Search(Struct, frozen=True, kw_only=True):
    status: Status | None = None
    ruleset: str | None = None
    fighter: str | None = None
    """Each of these words must start a word of the title or a name. Case and accents are free."""
    since: int | None = None
    until: int | None = None
    """`since <= created < until`, in milliseconds."""
    disputed: bool = False
    creator: str | None = None
    before: tuple[int, str] | None = None
    """The `created` and `id` of the previous page's last row."""
    limit: int = 50
    campaigns: bool = False
    """Find campaigns, and not fights."""


class Logs(Protocol):
    async def append(self, change: Append) -> Appended:
        """Append durably. Appends that wait together share one trip or commit."""

    async def heads(self, fights: Sequence[str]) -> list[Head | None]: ...

    async def read(self, fight: str, after: int, limit: int) -> list[Record]:
        """Return up to `limit` records past `after`. A malformed entry raises `BrokenLog`."""

    async def install(
        self, fight: str, pages: AsyncIterable[Sequence[Entry]], secrets: Mapping[str, bytes]
    ) -> bool:
        """Copy a whole fight in, visible only once complete. Return False if the id is taken.

        If `pages` raises, or the process dies, nothing stays behind.
        """

    async def delete(self, fight: str) -> bool:
        """Remove a fight with its secrets and projections, and return whether there was one."""

    def fights(self) -> AsyncIterator[str]:
        """Yield every fight's id, found from the logs alone."""

    async def secrets(self, fight: str) -> dict[str, bytes]: ...

    async def set_secrets(self, fight: str, secrets: Mapping[str, bytes | None]) -> None:
        """Set or remove secrets, if the fight exists. A full store still removes them."""


class Commands(Protocol):
    """Indexes the command keys that have taken effect. `Logs.append` adds each as it writes."""

    async def find(self, fight: str, key: str) -> int | None:
        """Return the head that the command left, if it has taken effect."""

    async def indexed(self, fight: str) -> int:
        """Return the head up to which no key is missing. An append moves it if it was current."""

    async def index(self, fight: str, keys: Mapping[str, int], upto: int) -> None:
        """Add keys read back from the log. `indexed` never moves backwards."""


class Snapshots(Protocol):
    async def put(self, fight: str, snapshot: Snapshot) -> None:
        """Store a snapshot, if the fight exists."""

    async def latest(self, fight: str, upto: int) -> Snapshot | None: ...

    async def discard(self, fight: str, seq: int) -> None: ...


class Archive(Protocol):
    async def put(self, row: Row) -> None:
        """Replace the fight's row, unless that one has a later head."""

    async def get(self, fight: str) -> Row | None: ...

    async def search(self, search: Search) -> list[Row]:
        """Return matching rows, newest first, at a cost that does not grow with the archive."""

    async def upgrade(self) -> None:
        """Index again the rows that an older release wrote, which searches find only slowly."""


class Schedule(Protocol):
    """Records which fights need a node's attention, and when. Times are in milliseconds."""

    async def lease(self, fights: Collection[str], node: str, until: int) -> None:
        """Take or renew leases. Many nodes may lease one fight: a lease is never a lock."""

    async def release(self, fight: str, node: str) -> None: ...

    async def lapsed(self, now: int, limit: int) -> list[tuple[str, str]]:
        """Return the fight and node of each lease that has run out."""

    async def set_due(self, fight: str, head: int, due: int | None) -> None:
        """Set or clear when a fight is next due, unless that was set for a later head."""

    async def due(self, now: int, limit: int) -> list[str]: ...


class Listener(Protocol):
    def appended(self, fight: str, head: int) -> None:
        """Another node has written to a watched fight, or with head 0 perhaps deleted it."""

    def announced(self, fight: str, message: bytes) -> None:
        """Another node has announced something about a watched fight."""

    def reconnected(self) -> None:
        """The store was out of reach for a while, so hints may have been missed."""


class PubSub(Protocol):
    """Carries hints between nodes. Any of them may be lost."""

    def listen(self, listener: Listener) -> None: ...

    async def watch(self, fight: str) -> None:
        """Subscribe to a fight's hints. They flow by the time that this returns."""

    async def unwatch(self, fight: str) -> None: ...

    async def announce(self, fight: str, message: bytes) -> None: ...

    async def alive(self, nodes: Collection[str]) -> set[str]:
        """Return those of the nodes that have this store open now."""


class Settings(Protocol):
    """Keeps the values that all nodes share, such as the signing key."""

    async def get(self, name: str) -> bytes | None: ...

    async def all(self) -> dict[str, bytes]: ...

    async def put(self, name: str, value: bytes | None) -> None: ...

    async def setdefault(self, name: str, value: bytes) -> bytes:
        """Store the value unless there is one already, and give whichever is stored."""


class Store(Protocol):
    @property
    def node(self) -> str:
        """Return a random name for this opening of the store."""

    @property
    def description(self) -> str:
        """Say where the fights are kept, for people, with no password."""

    @property
    def logs(self) -> Logs: ...

    @property
    def commands(self) -> Commands: ...

    @property
    def snapshots(self) -> Snapshots: ...

    @property
    def archive(self) -> Archive: ...

    @property
    def schedule(self) -> Schedule: ...

    @property
    def pubsub(self) -> PubSub: ...

    @property
    def settings(self) -> Settings: ...

    async def warnings(self) -> list[str]:
        """List the ways in which this store could lose a fight, naming the settings at fault."""

    async def epoch(self) -> str:
        """Return a name that changes whenever acknowledged writes may have been lost.

        A failover does that, and so does the restart of a Redis that does not sync each write.
        """

    async def ping(self) -> None: ...

    async def unlist(self, fight: str) -> None:
        """Drop one fight's row and due time, so that those of an earlier head can be stored."""

    async def forget(self, fight: str) -> None:
        """Drop one fight's projections: command keys, snapshots, row and due time."""

    async def close(self) -> None: ...
