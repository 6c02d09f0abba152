"""Parses a server's address, and the link to one seat at one fight."""

import re
from dataclasses import dataclass, field
from ipaddress import ip_address
from urllib.parse import quote, unquote, urlsplit

from haymaker.kernel.refusals import invalid

_FIGHT_PATH = re.compile(r"(.*)/fights/([^/]+)/?")
_EXAMPLE = "http://host:8420/fights/ID#TOKEN"


@dataclass(frozen=True)
class Link:
    server: str
    """The server's URL, with any path prefix and no closing slash."""
    fight: str
    token: str | None = field(default=None, repr=False)
    """The seat's token, or None to read a public fight."""

    @classmethod
    def parse(cls, text: "str | Link") -> "Link":
        if isinstance(text, Link):
            return text
        address, token = split_link(text)
        found = _FIGHT_PATH.fullmatch(address)
        if found is None and "/campaigns/" in address:
            raise invalid("link", "is a campaign's; give one of its fights, with the same token")
        if found is None:
            raise invalid("link", f"should look like {_EXAMPLE}")
        return cls(server_url(found[1], "link"), unquote(found[2]), token)

    @property
    def path(self) -> str:
        """The fight's place in the HTTP API."""
        return fight_path(self.fight)

    def __str__(self) -> str:
        page = f"{self.server}/fights/{quote(self.fight, safe='')}"
        return f"{page}#{self.token}" if self.token else page


def split_link(text: str) -> tuple[str, str | None]:
    """Return a link's address, with no query, and its token."""
    # Chat programs wrap links in angle brackets, and cmd.exe passes single quotes on.
    address, _, token = text.strip().strip("<>'\"").partition("#")
    return address.partition("?")[0], unquote(token) or None


def fight_path(fight: str) -> str:
    return f"/v1/fights/{quote(fight, safe='')}"


def server_url(text: str, name: str = "server") -> str:
    """Normalise a server's address. One with no scheme is taken to be http."""
    try:
        parts = urlsplit(text if "://" in text else f"http://{text}")
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        (parts.hostname or "").encode("idna")
    except ValueError:
        usable = False
    if not usable or not text.isprintable() or " " in text or "@" in parts.netloc:
        raise invalid(name, "should start like http://host:8420 or https://host")
    return f"{parts.scheme}://{parts.netloc}{parts.path.rstrip('/')}"


def is_local(url: str) -> bool:
    """Say whether a URL names this machine, and so must not go through a proxy."""
    host = (urlsplit(url).hostname or "").rstrip(".")
    try:
        address = ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    address = getattr(address, "ipv4_mapped", None) or address
    return address.is_loopback or address.is_unspecified
