"""Makes the embedded store's tables, and checks that a file is a Haymaker store."""

import sqlite3
from pathlib import Path

from haymaker_server.stores.contract import FORMAT_VERSION, StoreUnusable

__all__ = ["prepare"]

_APPLICATION_ID = int.from_bytes(b"Haym")

_TABLES = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS fights (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT UNIQUE,  -- null while the fight is being copied in or deleted
    commands_indexed INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE IF NOT EXISTS events (
    fight INTEGER NOT NULL REFERENCES fights ON DELETE CASCADE,
    seq INTEGER NOT NULL, type TEXT NOT NULL, body BLOB NOT NULL, hash BLOB NOT NULL, sealed BLOB,
    PRIMARY KEY (fight, seq)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS secrets (
    fight INTEGER NOT NULL REFERENCES fights ON DELETE CASCADE,
    name TEXT NOT NULL, value BLOB NOT NULL,
    PRIMARY KEY (fight, name)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS settings (name TEXT PRIMARY KEY, value BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS epoch (name TEXT NOT NULL);
INSERT INTO epoch SELECT lower(hex(randomblob(8))) WHERE NOT EXISTS (SELECT * FROM epoch);

CREATE TABLE IF NOT EXISTS commands (
    fight INTEGER NOT NULL REFERENCES fights ON DELETE CASCADE,
    key TEXT NOT NULL, head INTEGER NOT NULL,
    PRIMARY KEY (fight, key)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS snapshots (
    fight INTEGER NOT NULL REFERENCES fights ON DELETE CASCADE,
    seq INTEGER NOT NULL, data BLOB NOT NULL,
    PRIMARY KEY (fight, seq)
);
CREATE TABLE IF NOT EXISTS archive (id TEXT PRIMARY KEY, head INTEGER NOT NULL, row BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS cards (card BLOB PRIMARY KEY, id TEXT) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS cards_by_fight ON cards (id);
CREATE TABLE IF NOT EXISTS leases (
    id TEXT NOT NULL, node TEXT NOT NULL, until INTEGER NOT NULL,
    PRIMARY KEY (id, node)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS schedule (id TEXT PRIMARY KEY, head INTEGER NOT NULL, due INTEGER);
CREATE INDEX IF NOT EXISTS schedule_by_time ON schedule (due) WHERE due IS NOT NULL;
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


def prepare(connection: sqlite3.Connection, path: Path) -> None:
    """Make whatever tables are missing. A file that is not ours to write is left untouched."""
    application, version, tables = connection.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master)"
        " FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if tables and application != _APPLICATION_ID:
        raise StoreUnusable(f"{path} is not a Haymaker store; choose another data folder.")
    if version > FORMAT_VERSION:
        raise StoreUnusable(
            f"{path} has format {version}, and this Haymaker reads up to {FORMAT_VERSION};"
            " upgrade Haymaker."
        )
    if connection.execute("PRAGMA journal_mode = WAL").fetchone() != ("wal",):
        raise StoreUnusable(f"{path} cannot keep a write-ahead log; use a folder on a local disk.")
    connection.executescript(_TABLES)
