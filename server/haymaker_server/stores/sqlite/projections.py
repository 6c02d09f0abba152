"""Keeps in SQLite what can be made again from the logs."""

from collections.abc import Collection, Mapping, Sequence
from sqlite3 import Connection

from haymaker_server.stores.archive import IndexedArchive, Listing, Span
from haymaker_server.stores.contract import Snapshot
from haymaker_server.stores.sqlite.database import Database

__all__ = [
    "SqliteArchive",
    "SqliteCommands",
    "SqliteSchedule",
    "SqliteSnapshots",
    "drop_listing",
    "drop_projections",
]

_NUMBER = "(SELECT number FROM fights WHERE id = ?)"
_ROWS_A_QUERY = 500


def drop_listing(db: Connection, fight: str) -> None:
    for table in ("archive", "cards", "schedule"):
        db.execute(f"DELETE FROM {table} WHERE id = ?", (fight,))


def drop_projections(db: Connection, fight: str) -> None:
    drop_listing(db, fight)
    for table in ("commands", "snapshots"):
        db.execute(f"DELETE FROM {table} WHERE fight = {_NUMBER}", (fight,))
    db.execute("UPDATE fights SET commands_indexed = 0 WHERE id = ?", (fight,))


class SqliteCommands:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def find(self, fight: str, key: str) -> int | None:
        rows = await self._database.select(
            f"SELECT head FROM commands WHERE fight = {_NUMBER} AND key = ?", fight, key
        )
        return int(rows[0][0]) if rows else None

    async def indexed(self, fight: str) -> int:
        rows = await self._database.select(
            "SELECT commands_indexed FROM fights WHERE id = ?", fight
        )
        return int(rows[0][0]) if rows else 0

    async def index(self, fight: str, keys: Mapping[str, int], upto: int) -> None:
        rows = [(key, head, fight) for key, head in keys.items()]

        def work(db: Connection) -> None:
            db.executemany(
                "REPLACE INTO commands SELECT number, ?, ? FROM fights WHERE id = ?", rows
            )
            db.execute(
                "UPDATE fights SET commands_indexed = max(commands_indexed, ?) WHERE id = ?",
                (upto, fight),
            )

        # A fight cannot be opened until its commands are indexed.
        await self._database.write(work, even_if_full=True)


class SqliteSnapshots:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def put(self, fight: str, snapshot: Snapshot) -> None:
        await self._database.execute(
            "REPLACE INTO snapshots SELECT number, ?, ? FROM fights WHERE id = ?", *snapshot, fight
        )

    async def latest(self, fight: str, upto: int) -> Snapshot | None:
        rows = await self._database.select(
            f"SELECT seq, CAST(data AS BLOB) FROM snapshots WHERE fight = {_NUMBER} AND seq <= ?"
            " ORDER BY seq DESC LIMIT 1",
            fight,
            upto,
        )
        return Snapshot(*rows[0]) if rows else None

    async def discard(self, fight: str, seq: int) -> None:
        await self._database.execute(
            f"DELETE FROM snapshots WHERE fight = {_NUMBER} AND seq = ?", fight, seq
        )


class SqliteArchive(IndexedArchive):
    def __init__(self, database: Database) -> None:
        self._database = database

    async def _write(self, fight: str, listing: Listing, even_if_full: bool) -> None:
        head, row, entries, partition = listing

        def work(db: Connection) -> None:
            if not db.execute(
                "INSERT INTO archive VALUES (?, ?, ?) ON CONFLICT (id)"
                " DO UPDATE SET head = excluded.head, row = excluded.row"
                " WHERE head <= excluded.head",
                (fight, head, row),
            ).rowcount:
                return
            old = db.execute("SELECT card FROM cards WHERE id = ? ORDER BY card", (fight,))
            if [entry for (entry,) in old] != entries:
                db.execute("DELETE FROM cards WHERE id = ?", (fight,))
                db.executemany(
                    "INSERT OR IGNORE INTO cards VALUES (?, ?)",
                    [(partition, None), *((entry, fight) for entry in entries)],
                )

        await self._database.write(work, even_if_full)

    async def _rows(self, fights: Sequence[str]) -> list[bytes | None]:
        found: dict[str, bytes] = {}
        for start in range(0, len(fights), _ROWS_A_QUERY):
            some = fights[start : start + _ROWS_A_QUERY]
            marks = ", ".join("?" * len(some))
            query = f"SELECT id, CAST(row AS BLOB) FROM archive WHERE id IN ({marks})"
            found.update(await self._database.select(query, *some))
        return [found.get(fight) for fight in fights]

    async def _scan(self, spans: Sequence[Span]) -> list[list[bytes]]:
        def entries(db: Connection, span: Span) -> list[bytes]:
            (text,) = db.execute(
                "SELECT coalesce(group_concat(hex(card), ' '), '') FROM"
                " (SELECT card FROM cards WHERE card >= ? AND card < ? ORDER BY card DESC LIMIT ?)",
                span,
            ).fetchone()
            return sorted(map(bytes.fromhex, text.split()), reverse=True)

        return await self._database.read(lambda db: [entries(db, span) for span in spans])


class SqliteSchedule:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def lease(self, fights: Collection[str], node: str, until: int) -> None:
        if rows := [(fight, node, until) for fight in fights]:
            await self._database.write(
                lambda db: db.executemany("REPLACE INTO leases VALUES (?, ?, ?)", rows).rowcount
            )

    async def release(self, fight: str, node: str) -> None:
        await self._database.execute("DELETE FROM leases WHERE id = ? AND node = ?", fight, node)

    async def lapsed(self, now: int, limit: int) -> list[tuple[str, str]]:
        return await self._database.select(
            "SELECT id, node FROM leases WHERE until <= ? ORDER BY until LIMIT ?", now, limit
        )

    async def set_due(self, fight: str, head: int, due: int | None) -> None:
        upsert = (
            "INSERT INTO schedule VALUES (?, ?, ?) ON CONFLICT (id)"
            " DO UPDATE SET head = excluded.head, due = excluded.due WHERE head <= excluded.head"
        )
        # This is written with the archive's row, which a full store must still take.
        await self._database.write(
            lambda db: db.execute(upsert, (fight, head, due)).rowcount, even_if_full=True
        )

    async def due(self, now: int, limit: int) -> list[str]:
        rows = await self._database.select(
            "SELECT id FROM schedule WHERE due <= ? ORDER BY due LIMIT ?", now, limit
        )
        return [fight for (fight,) in rows]
