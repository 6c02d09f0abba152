"""Reads a store URL. No message repeats any part of it, since any part may be a password."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

from haymaker_server.stores.contract import StoreUnusable

__all__ = ["Address", "Endpoint", "Login", "parse_address"]

_SCHEMES = tuple(
    base + kind for kind in ("", "+sentinel", "+cluster") for base in ("redis", "rediss")
)
_TLS_OPTIONS = ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile")
_SENTINEL_OPTIONS = ("sentinel_username", "sentinel_password")
_FORMS = {
    "": "redis://[user:password@]host[:port][/database]",
    "sentinel": "redis+sentinel://[user:password@]host:port,host:port/service[/database]",
    "cluster": "redis+cluster://[user:password@]host:port,host:port",
}


class Endpoint(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


@dataclass(frozen=True)
class Login:
    username: str | None
    password: str | None = field(repr=False)


@dataclass(frozen=True)
class Address:
    scheme: str
    endpoints: tuple[Endpoint, ...]
    """Redis itself, the Sentinels that know where `service` is, or some members of a cluster."""
    service: str | None
    database: int
    login: Login
    sentinel_login: Login
    tls_files: dict[str, str]

    @property
    def tls(self) -> bool:
        return self.scheme.startswith("rediss")

    @property
    def cluster(self) -> bool:
        return self.scheme.endswith("+cluster")

    def __str__(self) -> str:
        service = "" if self.service is None else f"/{self.service}"
        database = "" if self.cluster else f"/{self.database}"
        return f"{self.scheme}://{','.join(map(str, self.endpoints))}{service}{database}"


def parse_address(url: str) -> Address:
    scheme = url.partition("://")[0].lower()
    if scheme not in _SCHEMES:
        starts = ", ".join(f"{known}://" for known in _SCHEMES)
        raise StoreUnusable(f"The store's URL must start with one of {starts}")
    try:
        return _parse(scheme, url)
    except ValueError:
        form = _FORMS[scheme.partition("+")[2]]
        raise StoreUnusable(
            f"The store's URL must look like {form}, with any / ? # in a password percent-encoded."
        ) from None


def _parse(scheme: str, url: str) -> Address:
    sentinel, cluster = scheme.endswith("+sentinel"), scheme.endswith("+cluster")
    # Split by hand: `urlsplit` cannot take a list of hosts.
    location, _, query = url.partition("://")[2].partition("?")
    authority, *path = location.rstrip("/").split("/")
    user, _, hosts = authority.rpartition("@")
    endpoints = tuple(_endpoint(host, 26379 if sentinel else 6379) for host in hosts.split(","))
    service = unquote(path.pop(0)) if sentinel and path else None
    (database,) = path or ["0"]
    complete = service if sentinel else cluster or len(endpoints) == 1
    if "#" in url or not database.isdecimal() or not complete:
        raise ValueError
    if cluster and int(database):
        raise StoreUnusable("A cluster has only database 0, so its URL can name no other.")
    if service is not None and ("@" in service or not service.isprintable()):
        raise ValueError

    options = dict(parse_qsl(query.replace("+", "%2B"), keep_blank_values=True))
    allowed = _TLS_OPTIONS * scheme.startswith("rediss") + _SENTINEL_OPTIONS * sentinel
    if not options.keys() <= set(allowed):
        takes = f"only the options {', '.join(allowed)}" if allowed else "no options"
        raise StoreUnusable(f"A {scheme}:// URL takes {takes}.")
    tls_files = {name: options[name] for name in _TLS_OPTIONS if name in options}
    for name, file in tls_files.items():
        if not Path(file).is_file():
            raise StoreUnusable(f"The file that {name} names in the store's URL does not exist.")

    username, _, password = user.partition(":")
    login = Login(unquote(username) or None, unquote(password) or None)
    sentinel_login = Login(*map(options.get, _SENTINEL_OPTIONS))
    return Address(scheme, endpoints, service, int(database), login, sentinel_login, tls_files)


def _endpoint(text: str, default_port: int) -> Endpoint:
    parts = urlsplit(f"//{text}")
    if not parts.hostname or parts.port == 0 or " " in text or not text.isprintable():
        raise ValueError
    parts.hostname.encode("idna")
    return Endpoint(parts.hostname, parts.port or default_port)
