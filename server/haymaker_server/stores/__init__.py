"""Keeps fights in Redis Streams, or in SQLite when nothing is installed."""

from pathlib import Path

from haymaker_server.stores.contract import Store, StoreUnusable

__all__ = ["open_store"]


async def open_store(
    url: str | None, data: Path, *, replicas: int = 0, shared: bool = False
) -> Store:
    """Open the Redis at `url`, or with no URL the SQLite store in the folder `data`.

    Nothing is told from Redis until that many `replicas` hold it. A `shared` SQLite store opens
    beside a running server, as a backup must. Raises `StoreUnusable`.
    """
    # Imported late: redis alone takes longer to load than the rest of the command line.
    if url:
        from haymaker_server.stores.redis.store import RedisStore

        return await RedisStore.open(url, replicas=replicas)
    if replicas:
        raise StoreUnusable("The embedded store has no replicas to wait for; name a Redis.")
    from haymaker_server.stores.sqlite.store import SqliteStore

    return await SqliteStore.open(data, shared=shared)
