"""Keeps a receipt in a file, and its witnesses' keys in a private file beside it."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from haymaker.kernel.dice import SECRET_BYTES
from haymaker.kernel.refusals import invalid
from haymaker.log import receipts
from haymaker.log.receipts import Receipt

_LOCK_SECONDS = 0.5


class ReceiptStore:
    def __init__(self, path: Path, fight: str, seat: str) -> None:
        self.path = path
        self._owner = (fight, seat)
        self._keys = self._beside("keys")
        self._cached: tuple[bytes, Receipt | None] = (b"", None)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep out any other client in this seat, such as one in a second terminal."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(self._beside("lock"), timeout=_LOCK_SECONDS):
            yield

    def load(self) -> Receipt | None:
        data = _contents(self.path)
        if not data:
            return None
        if data != self._cached[0]:
            self._cached = (data, self._parse(data))
        return self._cached[1]

    def load_keys(self) -> list[bytes] | None:
        data = _contents(self._keys)
        if data is None or len(data) % SECRET_BYTES:
            return None
        return [data[at : at + SECRET_BYTES] for at in range(0, len(data), SECRET_BYTES)]

    def save(self, receipt: Receipt) -> None:
        data = receipts.write(receipt)
        self._replace(self.path, data, 0o666)
        self._cached = (data, receipt)

    def save_keys(self, keys: Sequence[bytes]) -> None:
        self._replace(self._keys, b"".join(keys), 0o600)

    def delete_keys(self) -> None:
        with suppress(OSError):
            self._keys.unlink()

    def _beside(self, suffix: str) -> Path:
        return self.path.with_name(f".{self.path.name}.{suffix}")

    def _replace(self, path: Path, data: bytes, mode: int) -> None:
        draft = self._beside("new")
        draft.unlink(missing_ok=True)
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
        os.replace(draft, path)

    def _parse(self, data: bytes) -> Receipt:
        try:
            found, fight_file = receipts.read_proof(data)
        except receipts.UnreadableReceipt as error:
            raise invalid("receipt", f"{self.path} is left as it is, since {error}") from None
        if fight_file is not None:
            raise invalid("receipt", f"{self.path} is a proof file; name another file")
        if (found.fight, found.seat) != self._owner:
            whose = f"the receipt of {found.seat} for the fight {found.fight}"
            raise invalid("receipt", f"{self.path} is {whose}; name another file")
        return found


def _contents(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None
