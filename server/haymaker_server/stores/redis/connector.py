"""Finds the Redis that takes writes, through Sentinel if need be, and connects to it."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any

from redis.asyncio import Connection, SSLConnection
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import AuthenticationError, ResponseError

from haymaker_server.stores.contract import StoreUnavailable
from haymaker_server.stores.redis.address import Address, Endpoint, Login
from haymaker_server.stores.redis.pipeline import FAILURES, Pipeline, disconnect, explain

__all__ = ["Connector", "connect_to", "history", "parse_info"]

CONNECT_SECONDS = 3.0
_SENTINEL_SECONDS = 1.0
_SENTINEL_POLL_SECONDS = 0.25
_READ_BYTES = 256 * 1024


class Connector:
    def __init__(self, address: Address) -> None:
        self._address = address
        self._master: Endpoint | None = None
        self._sentinels = [
            Pipeline(
                partial(_open, address, endpoint, address.sentinel_login, _SENTINEL_SECONDS),
                timeout=_SENTINEL_SECONDS,
            )
            for endpoint in (address.endpoints if address.service else ())
        ]

    async def connect(self) -> Connection:
        """Connect to a primary that is fit to keep fights, or raise `StoreUnavailable`."""
        address = self._address
        endpoint = await self._ask_sentinels() if self._sentinels else address.endpoints[0]
        self._master = self._master or endpoint
        try:
            return await connect_to(address, endpoint)
        except StoreUnavailable:
            # That Sentinel may be cut off from the others, and out of date.
            self._sentinels = self._sentinels[1:] + self._sentinels[:1]
            raise

    async def follow(self, moved: Callable[[], None]) -> None:
        """Report each failover: a deposed primary takes writes for a while, then loses them."""
        while self._sentinels:
            await asyncio.sleep(_SENTINEL_POLL_SECONDS)
            with suppress(StoreUnavailable):
                master = await self._ask_sentinels()
                if master != self._master:
                    self._master = master
                    moved()

    async def close(self) -> None:
        await asyncio.gather(*(sentinel.close() for sentinel in self._sentinels))

    async def _ask_sentinels(self) -> Endpoint:
        service = self._address.service or ""
        problem = ""
        for sentinel in self._sentinels:
            try:
                found = await sentinel.call("SENTINEL", "GET-MASTER-ADDR-BY-NAME", service)
            except StoreUnavailable as error:
                problem = str(error)
                continue
            if found:
                self._sentinels = sorted(self._sentinels, key=lambda other: other is not sentinel)
                return Endpoint(found[0].decode(), int(found[1]))
            problem = "the service is unknown"
        raise StoreUnavailable(f"No Sentinel named a primary: {problem}")


async def connect_to(
    address: Address,
    endpoint: Endpoint,
    *,
    primary: bool = True,
    seen: Callable[[Endpoint, str], None] | None = None,
) -> Connection:
    """Connect to a server that is fit to keep fights, and tell `seen` its history."""

    async def check(connection: Connection) -> None:
        info = await _check(connection, address, primary)
        if seen is not None:
            seen(endpoint, history(info))

    return await _open(address, endpoint, address.login, CONNECT_SECONDS, check)


async def _open(
    address: Address,
    endpoint: Endpoint,
    login: Login,
    timeout: float,
    check: Callable[[Connection], Awaitable[None]] | None = None,
) -> Connection:
    # The timeouts are ours, one for each trip: the library's cost a timer for each reply.
    options: dict[str, Any] = {
        "host": endpoint.host,
        "port": endpoint.port,
        "username": login.username,
        "password": login.password,
        "protocol": 2,
        "retry": Retry(NoBackoff(), 0),
        "socket_timeout": None,
        "socket_connect_timeout": timeout,
        "socket_keepalive": True,
        "socket_read_size": _READ_BYTES,
        **address.tls_files,
    }
    connection = (
        SSLConnection(**options, ssl_check_hostname=True) if address.tls else Connection(**options)
    )
    try:
        async with asyncio.timeout(timeout):
            await connection.connect()  # type: ignore[no-untyped-call]
            if check:
                await check(connection)
    except BaseException as error:
        await disconnect(connection)
        if isinstance(error, AuthenticationError):
            raise StoreUnavailable("the user name or password is wrong or missing") from None
        if isinstance(error, FAILURES):
            problem = explain(error)
            if login.password and isinstance(error, ResponseError):
                problem = problem.replace(login.password, "***")
            raise StoreUnavailable(problem) from None
        raise
    return connection


def parse_info(reply: bytes) -> dict[str, str]:
    lines = (line.partition(":") for line in reply.decode(errors="replace").splitlines())
    return {name: value for name, _, value in lines}


def history(info: dict[str, str]) -> str:
    """Return a name that changes at each start, promotion or resynchronisation of a server."""
    return f"{info.get('run_id')} {info.get('master_replid')}"


async def _check(connection: Connection, address: Address, primary: bool) -> dict[str, str]:
    await connection.send_command("INFO")
    reply = await connection.read_response()
    info = parse_info(reply) if isinstance(reply, bytes) else {}
    version = info.get("redis_version", "unknown")
    major = version.partition(".")[0]
    if not major.isdecimal() or int(major) < 7:
        raise StoreUnavailable(f"its version is {version}, and Haymaker needs Redis 7.0 or later")
    if "sentinel_masters" in info:
        raise StoreUnavailable("it is a Sentinel; use redis+sentinel://host:port/service")
    if (info.get("cluster_enabled") == "1") != address.cluster:
        base = "rediss" if address.tls else "redis"
        raise StoreUnavailable(
            f"it is not in Cluster mode; use {base}://host:port"
            if address.cluster
            else f"it is in Cluster mode; use {base}+cluster://host:port"
        )
    if primary and info.get("role") != "master":
        raise StoreUnavailable("it is a replica, and cannot take writes")
    if address.database:
        await connection.send_command("SELECT", address.database)
        await connection.read_response()
    return info
