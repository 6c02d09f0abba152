"""Holds a server's settings and limits."""

from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from platformdirs import user_data_path

from haymaker.referee.limits import Limits

DEFAULT_PORT = 8420
ANY_ORIGIN = "*"
LONGEST_HEARTBEAT_SECONDS = 30
"""Clients give up on a socket that has been silent for 40 seconds."""


def default_data_folder() -> Path:
    return user_data_path("haymaker", appauthor=False)


def origin_of(url: str) -> str:
    """Return a URL's origin, as a browser would send it."""
    parts = urlsplit(url.lower())
    usual_port = {"http": ":80", "https": ":443"}.get(parts.scheme, "")
    return f"{parts.scheme}://{parts.netloc.removesuffix(usual_port)}"


@dataclass(frozen=True)
class ServerLimits(Limits):
    frame_bytes: int = 256 * 1024
    """The largest frame, and the largest body of a request that is not an upload."""
    upload_bytes: int = 64 * 1024 * 1024
    nesting: int = 16
    sockets: int = 20_000
    sockets_a_fight: int = 2_000
    commands_a_second: int = 500
    """This applies to each seat, which may save up ten seconds' worth."""
    hello_seconds: int = 10
    unsent_bytes: int = 1024 * 1024
    """A reader who falls this far behind is dropped."""
    idle_seconds: int = 60
    """A fight with no sockets leaves memory after this."""
    work_seconds: int = 60
    """How long one job may take, such as an audit, an import or the odds."""
    work_queue: int = 64
    campaign_events: int = 10_000
    campaign_bytes: int = 16 * 1024 * 1024
    key_bytes: int = 2**30
    """All that one creator key may have in the store."""


@dataclass(frozen=True)
class Config:
    data: Path = field(default_factory=default_data_folder)
    store: str | None = field(default=None, repr=False)
    replicas: int = 0
    public_url: str | None = None
    host_keys: tuple[str, ...] = field(default=(), repr=False)
    """These are accepted as the host key, as is the stored one unless `stored_host_key` is off."""
    stored_host_key: bool = True
    heartbeat_seconds: float = 15
    webhook_hosts: tuple[str, ...] = ()
    """Webhooks may go to these and no others. Each is a name or address, with an optional port."""
    allowed_origins: tuple[str, ...] = ()
    """Other sites whose pages may use this server."""
    metrics_key: str | None = field(default=None, repr=False)
    limits: ServerLimits = field(default_factory=ServerLimits)

    @property
    def secrets(self) -> list[str]:
        return [secret for secret in (*self.host_keys, self.metrics_key) if secret]
