"""The receipt: what this client was told under signature, and what it pledged."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

from filelock import FileLock

from haymaker.kernel.records import Head
from haymaker.kernel.refusals import Refusal, invalid
from haymaker.log import receipts
from haymaker.log.receipts import AnsweredDraw, Enlistment, Receipt, SignedHead
from haymaker_client.events import Notice
from haymaker_client.history import History

_LOCK_SECONDS = 0.5


class ReceiptStore:
    def __init__(self, place: Path | None, tell: Callable[[Notice], None]) -> None:
        """The place is a file, or a folder in which to keep a file for each fight and seat."""
        self.receipt = Receipt("", "", None, (), (), ())
        self.path = place
        self._tell = tell
        self._on_disk = b""
        self._failing = False

    def begin(self, history: History, shelved_as: str, seat: str) -> None:
        """Take up an earlier receipt, and hold the history to it."""
        self.receipt = Receipt(history.fight, seat, history.key, (), (), ())
        if self.path is None:
            return
        if self.path.is_dir():
            self.path /= f"{quote(f'{shelved_as}-{seat}', safe='')[:200]}.json"
        try:
            earlier = self._read(self.path)
        except OSError as error:
            raise invalid("receipt", f"cannot read {self.path}: {error.strerror}") from None
        if earlier is not None:
            if earlier.key is not None:
                history.check_key(earlier.key)
            pins = [Head(head.seq, head.hash) for head in earlier.heads]
            for pin in sorted(pins + [Head(draw.id, draw.hash) for draw in earlier.draws]):
                history.require(pin)
            self.receipt = _merged(earlier, self.receipt)

    def add_head(self, head: SignedHead) -> None:
        if head not in self.receipt.heads[-1:]:
            self._keep(replace(self.receipt, heads=(*self.receipt.heads, head)))

    def add_witness(self, witness: Enlistment) -> None:
        self._keep(replace(self.receipt, witnesses=(*self.receipt.witnesses, witness)))

    def add_draw(self, draw: AnsweredDraw) -> None:
        self._keep(replace(self.receipt, draws=(*self.receipt.draws, draw)))

    def _keep(self, receipt: Receipt) -> None:
        """A full disk must not degrade the table's dice, so a failure is only reported."""
        self.receipt = receipt
        if self.path is None:
            return
        try:
            self._write(self.path)
            self._failing = False
        except (OSError, Refusal) as error:
            if not self._failing:
                self._tell(Notice("receipt", 0, f"Your receipt cannot be saved: {error}"))
            self._failing = True

    def _write(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        # The same seat may be open in a second terminal.
        with FileLock(path.with_name(f".{path.name}.lock"), timeout=_LOCK_SECONDS):
            if theirs := self._read(path):
                self.receipt = _merged(theirs, self.receipt)
            data, draft = receipts.write(self.receipt), path.with_name(f".{path.name}.new")
            draft.write_bytes(data)
            os.replace(draft, path)
            self._on_disk = data

    def _read(self, path: Path) -> Receipt | None:
        """None if the file holds nothing new."""
        data = path.read_bytes() if path.exists() else b""
        if data in (b"", self._on_disk):
            return None
        try:
            found = receipts.read(data)
        except receipts.UnreadableReceipt as error:
            raise invalid("receipt", f"{path} is left as it is, since {error}") from None
        if (found.fight, found.seat) != (self.receipt.fight, self.receipt.seat):
            whose = f"the receipt of {found.seat} for the fight {found.fight}"
            raise invalid("receipt", f"{path} is {whose}; name another file")
        return found


def _merged(earlier: Receipt, later: Receipt) -> Receipt:
    return replace(
        later,
        heads=tuple(sorted({*earlier.heads, *later.heads}, key=lambda head: head.seq)),
        witnesses=tuple(sorted({*earlier.witnesses, *later.witnesses}, key=lambda own: own.id)),
        draws=tuple(sorted({*earlier.draws, *later.draws}, key=lambda own: (own.id, own.witness))),
    )
