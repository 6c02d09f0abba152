"""Names every key and channel. Braces mark a hash tag, and no script uses two."""

__all__ = [
    "ARCHIVE",
    "EPOCH",
    "FORMAT",
    "LEASES",
    "SCHEDULE",
    "SETTINGS",
    "Channels",
    "barrier_key",
    "fight_key",
    "fight_of",
]

FORMAT = "haymaker:format"
SETTINGS = "haymaker:settings"
EPOCH = "haymaker:epoch"
LEASES = "haymaker:leases"
SCHEDULE = ("haymaker:{schedule}:due", "haymaker:{schedule}:heads")
ARCHIVE = ("haymaker:{archive}:rows", "haymaker:{archive}:filed", "haymaker:{archive}:cards")


def fight_key(fight: str, part: str) -> str:
    return f"haymaker:{{{fight}}}:{part}"


def barrier_key(number: int) -> str:
    return f"haymaker:barrier:{number}"


def fight_of(name: bytes) -> str:
    """Return the fight that a key or channel belongs to."""
    return name[name.index(b"{") + 1 : name.rindex(b"}")].decode(errors="replace")


class Channels:
    """Names the channels. They span a server's databases, so each carries the database's number."""

    def __init__(self, database: int) -> None:
        self._prefix = f"haymaker:{database}"
        self.barrier = f"{self._prefix}:barrier"

    def fight(self, fight: str) -> str:
        return f"{self._prefix}:{{{fight}}}:news"

    def node(self, node: str) -> str:
        return f"{self._prefix}:node:{node}"
