"""Sets up the server's own log on standard error: lines for people, or JSON for a collector.

No caller logs a secret. An exception's text can quote anything, though, so every line is scrubbed.
"""

import json
import logging
import re
from collections.abc import Collection
from datetime import UTC, datetime
from typing import NamedTuple

from haymaker.kernel.plaintext import printable

__all__ = ["FORMATS", "LEVELS", "LogSettings"]

FORMATS = ("text", "json")
LEVELS = ("info", "warning", "error")

_FIELDS = ("fight", "node", "worker", "key")
_HIDDEN = "[hidden]"
_SECRET_SHAPES = re.compile(
    r"[0-9a-fA-F]{48,}"  # Tokens, keys, and links of the dice chain.
    r"|(?<=://)[^/\s]+(?=@)"  # A URL's login.
    r"|(?<=password=)[^&\s]+"
    r"|(?<=/webhooks/)\S+"
    r"|\bb'(?:[^'\\]|\\.){16,}'|\bb\"(?:[^\"\\]|\\.){16,}\""  # Any of those as bytes.
)
# A shorter key would be found inside ordinary words, and the gaps would give it away.
_SHORTEST_SCRUBBED = 8


class LogSettings(NamedTuple):
    format: str = "text"
    level: str | None = None
    """By default a terminal is told only of trouble, and a collector of everything."""

    def open(self, secrets: Collection[str]) -> None:
        handler = logging.StreamHandler()
        handler.setFormatter(_Formatter(self.format == "json", secrets))
        level = (self.level or ("info" if self.format == "json" else "warning")).upper()
        # Below `warning`, libraries log whole URLs, and a webhook's URL is its password.
        libraries = logging.ERROR if level == "ERROR" else logging.WARNING
        logging.basicConfig(level=libraries, handlers=[handler], force=True)
        logging.getLogger("haymaker").setLevel(level)
        logging.captureWarnings(True)


class _Formatter(logging.Formatter):
    def __init__(self, as_json: bool, secrets: Collection[str]) -> None:
        super().__init__()
        self._as_json = as_json
        self._secrets = [secret for secret in secrets if len(secret) >= _SHORTEST_SCRUBBED]

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        message = self._scrubbed(record.getMessage().strip())
        given = {name: getattr(record, name, None) for name in _FIELDS}
        fields = {name: self._scrubbed(str(v)) for name, v in given.items() if v is not None}
        trace = self._scrubbed(self.formatException(record.exc_info)) if record.exc_info else ""
        if self._as_json:
            line = {"time": time, "level": record.levelname.lower(), "logger": record.name}
            line |= {"message": message, **fields} | ({"exception": trace} if trace else {})
            return json.dumps(line | {"pid": record.process})
        details = "".join(f" {name}={value}" for name, value in fields.items())
        first = f"{time} {record.levelname.capitalize()}: {message}{details}"
        return "\n  ".join(map(printable, [first, *trace.splitlines()]))

    def _scrubbed(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, _HIDDEN)
        return _SECRET_SHAPES.sub(_HIDDEN, text)
