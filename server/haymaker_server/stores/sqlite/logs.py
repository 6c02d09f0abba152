"""Keeps fights' records and secrets in SQLite.

Python's driver gives up the interpreter lock for every row, and a busy event loop is slow to hand
it back. So rows travel many to a statement, in both directions.
"""

from binascii import a2b_hex
from collections.abc import AsyncIterable, AsyncIterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from sqlite3 import Connection

from msgspec.structs import astuple

from haymaker.kernel.records import EMPTY, BrokenLog, Head, Record
from haymaker_server.stores.contract import Append, Appended, Entry, StoreUnavailable
from haymaker_server.stores.numbering import last_seq
from haymaker_server.stores.pacing import Pacing
from haymaker_server.stores.sqlite.database import Database
from haymaker_server.stores.sqlite.projections import drop_listing

__all__ = ["SqliteLogs"]

_ROWS_AN_INSERT = 100
_ROWS_A_READ = 2000
_FIGHTS_A_QUERY = 500
# Each table of a fight's rows, with its key and how many rows one transaction deletes.
_DELETED_AT_ONCE = (("snapshots", "seq", 8), ("events", "seq", 500), ("commands", "key", 2000))

_LAST_EVENT = """
    fights LEFT JOIN events ON events.fight = number
    AND seq = (SELECT max(seq) FROM events WHERE fight = number)
"""
_CURRENT_HEAD = f"""
    SELECT number, commands_indexed, coalesce(seq, 0), CAST(hash AS BLOB),
        (SELECT head FROM commands WHERE fight = number AND key = ?),
        (SELECT value FROM secrets WHERE fight = number AND name = ?)
    FROM {_LAST_EVENT} WHERE id = ?
"""
_RECORDS = """
    SELECT min(CASE WHEN typeof(seq) != 'integer' OR typeof(body) != 'blob'
            OR typeof(hash) != 'blob' OR typeof(sealed) NOT IN ('blob', 'null') THEN seq END),
        group_concat(seq), group_concat(hex(body)), group_concat(hex(hash)),
        group_concat(CASE WHEN sealed IS NULL THEN '-' ELSE hex(sealed) END)
    FROM (
        SELECT * FROM events WHERE fight = (SELECT number FROM fights WHERE id = ?) AND seq > ?
        ORDER BY seq LIMIT ?
    )
"""


class SqliteLogs:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._pacing = Pacing()

    async def append(self, change: Append) -> Appended:
        head = last_seq(change.after.seq, change.entries)
        return await self._database.write(partial(_append, change, head))

    async def heads(self, fights: Sequence[str]) -> list[Head | None]:
        found: dict[str, Head] = {}
        for start in range(0, len(fights), _FIGHTS_A_QUERY):
            some = fights[start : start + _FIGHTS_A_QUERY]
            rows = await self._database.select(
                f"SELECT id, seq, CAST(hash AS BLOB) FROM {_LAST_EVENT}"
                f" WHERE seq IS NOT NULL AND id IN ({', '.join('?' * len(some))})",
                *some,
            )
            found.update((fight, Head(seq, digest)) for fight, seq, digest in rows)
        return [found.get(fight) for fight in fights]

    async def read(self, fight: str, after: int, limit: int) -> list[Record]:
        records: list[Record] = []
        while (size := min(limit - len(records), _ROWS_A_READ)) > 0:
            async with self._pacing.turn(size):
                page = await self._database.read(partial(_read, fight, after, size))
            records += page
            if len(page) < size:
                break
            after = page[-1].seq
        return records

    async def install(
        self, fight: str, pages: AsyncIterable[Sequence[Entry]], secrets: Mapping[str, bytes]
    ) -> bool:
        database = self._database
        if await database.read(lambda db: _number(db, fight)) is not None:
            return False
        number = await database.write(lambda db: _create(db, None))
        published = False
        try:
            head = 0
            async for page in pages:
                if page:
                    head = last_seq(head, page)
                    await database.write(partial(_insert, number, page))
            last_seq(head, ())
            published = await database.write(partial(_publish_copy, number, fight, secrets))
            return published
        finally:
            # Failing this, the next start sweeps it away.
            if not published:
                with suppress(StoreUnavailable):
                    await self._purge(number)

    async def delete(self, fight: str) -> bool:
        def take_id(db: Connection) -> int | None:
            drop_listing(db, fight)
            number = _number(db, fight)
            db.execute("UPDATE fights SET id = NULL WHERE number = ?", (number,))
            db.execute("DELETE FROM secrets WHERE fight = ?", (number,))
            return number

        number = await self._database.write(take_id, even_if_full=True)
        if number is not None:
            await self._purge(number)
        return number is not None

    async def sweep(self) -> None:
        """Remove what a copy or a deletion left behind when its process died."""
        for (number,) in await self._database.select("SELECT number FROM fights WHERE id IS NULL"):
            await self._purge(number)

    async def _purge(self, number: int) -> None:
        """Remove a fight that has no id, in transactions small enough for a nearly full disk."""
        while await self._database.write(partial(_purge_some, number), even_if_full=True):
            pass

    async def fights(self) -> AsyncIterator[str]:
        last = ""
        while rows := await self._database.select(
            "SELECT id FROM fights WHERE id > ? ORDER BY id LIMIT ?", last, _FIGHTS_A_QUERY
        ):
            for (last,) in rows:
                yield last

    async def secrets(self, fight: str) -> dict[str, bytes]:
        query = "SELECT name, value FROM secrets JOIN fights ON fight = number WHERE id = ?"
        return dict(await self._database.select(query, fight))

    async def set_secrets(self, fight: str, secrets: Mapping[str, bytes | None]) -> None:
        def work(db: Connection) -> None:
            if (number := _number(db, fight)) is not None:
                _keep_secrets(db, number, secrets)

        only_removes = all(value is None for value in secrets.values())
        await self._database.write(work, even_if_full=only_removes)


def _append(change: Append, head: int, db: Connection) -> Appended:
    name, expected = change.expects or (None, None)
    standing = db.execute(_CURRENT_HEAD, (change.command, name, change.fight)).fetchone()
    number, indexed, seq, digest, repeated, secret = standing or (None, 0, *EMPTY, None, None)
    if repeated is not None:
        return Appended("repeat", repeated)
    if (seq, digest) != change.after or secret != expected:
        return Appended("conflict", seq)
    if number is None:
        number = _create(db, change.fight)
    _insert(number, change.entries, db)
    if change.command is not None:
        db.execute("INSERT INTO commands VALUES (?, ?, ?)", (number, change.command, head))
    if indexed == seq:
        db.execute("UPDATE fights SET commands_indexed = ? WHERE number = ?", (head, number))
    if change.secrets:
        _keep_secrets(db, number, change.secrets)
    return Appended("stored", head)


def _purge_some(number: int, db: Connection) -> bool:
    """Delete some rows of a fight that has no id, and return whether any may be left."""
    if not db.execute("SELECT 1 FROM fights WHERE number = ? AND id IS NULL", (number,)).fetchall():
        return False
    for table, key, most in _DELETED_AT_ONCE:
        some = f"SELECT {key} FROM {table} WHERE fight = :n LIMIT {most}"
        deleted = db.execute(
            f"DELETE FROM {table} WHERE fight = :n AND {key} IN ({some})", {"n": number}
        )
        if deleted.rowcount == most:
            return True
    db.execute("DELETE FROM fights WHERE number = ?", (number,))
    return False


def _number(db: Connection, fight: str) -> int | None:
    row = db.execute("SELECT number FROM fights WHERE id = ?", (fight,)).fetchone()
    return None if row is None else int(row[0])


def _create(db: Connection, fight: str | None) -> int:
    number = db.execute("INSERT INTO fights (id) VALUES (?)", (fight,)).lastrowid
    assert number is not None
    return number


def _publish_copy(number: int, fight: str, secrets: Mapping[str, bytes], db: Connection) -> bool:
    if _number(db, fight) is not None:
        return False
    if not db.execute("UPDATE fights SET id = ? WHERE number = ?", (fight, number)).rowcount:
        raise StoreUnavailable("A server started during the copy and swept it away; try again.")
    _keep_secrets(db, number, secrets)
    return True


def _insert(number: int, entries: Sequence[Entry], db: Connection) -> None:
    for start in range(0, len(entries), _ROWS_AN_INSERT):
        some = entries[start : start + _ROWS_AN_INSERT]
        values: list[object] = []
        for entry in some:
            values += (number, entry.type, *astuple(entry.record))
        rows = ", ".join(["(?, ?, ?, ?, ?, ?)"] * len(some))
        db.execute(
            f"INSERT INTO events (fight, type, seq, body, hash, sealed) VALUES {rows}", values
        )


def _keep_secrets(db: Connection, number: int, secrets: Mapping[str, bytes | None]) -> None:
    for name, value in secrets.items():
        if value is None:
            db.execute("DELETE FROM secrets WHERE fight = ? AND name = ?", (number, name))
        else:
            db.execute("REPLACE INTO secrets VALUES (?, ?, ?)", (number, name, value))


def _read(fight: str, after: int, size: int, db: Connection) -> list[Record]:
    malformed, *columns = db.execute(_RECORDS, (fight, after, size)).fetchone()
    if malformed is not None:
        seq = malformed if isinstance(malformed, int) else after + 1
        raise BrokenLog(seq, "its row in the store is malformed")
    if columns[0] is None:
        return []
    seqs, bodies, hashes, seals = (column.split(",") for column in columns)
    sealed = (None if each == "-" else a2b_hex(each) for each in seals)
    return sorted(map(Record, map(int, seqs), map(a2b_hex, bodies), map(a2b_hex, hashes), sealed))
