"""Keeps the receipt and the witness keys, and holds the log against them."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

from haymaker.kernel.dice import commitment
from haymaker.kernel.records import EMPTY, Head
from haymaker.kernel.refusals import Refusal, invalid
from haymaker.log.receipts import AnsweredDraw, Enlistment, Receipt, SignedHead
from haymaker_client.errors import Tampered
from haymaker_client.events import Event, Notice
from haymaker_client.history import History
from haymaker_client.keyring import Keyring
from haymaker_client.receipt_store import ReceiptStore

_KEYS_KEPT = 32


class ReceiptRecorder:
    """Other clients in the same seat may share its store, and the store may be wiped or full."""

    def __init__(self, place: Path | None, tell: Callable[[Notice], None]) -> None:
        """`place` is a file, or a folder in which to keep a file for each fight and seat."""
        self.receipt = Receipt("", "", None, (), (), ())
        self.path = place
        self.keyring = Keyring()
        self._tell = tell
        self._store: ReceiptStore | None = None
        self._enlistments: dict[int, Enlistment] = {}
        self._answers: dict[tuple[int, int], AnsweredDraw] = {}
        self._seen = 0
        self._draw = EMPTY
        self._vouched = False
        self._unaccounted = 0
        """The last thing that this seat did as a witness which the receipt does not hold."""
        self._incomplete = True
        """The store has lost or missed something since the last signed head."""
        self._failing = False

    def load(self, history: History, served_as: str, seat: str) -> list[Head]:
        """Take up the stored receipt, and return the heads that the log must hold."""
        self.receipt = Receipt(history.fight, seat, history.key, (), (), ())
        if self.path is None:
            return []
        if self.path.is_dir():
            self.path /= f"{quote(f'{served_as}-{seat}', safe='')[:200]}.json"
        self._store, self._incomplete = ReceiptStore(self.path, history.fight, seat), False
        try:
            earlier, _ = self._read(self._store)
        except OSError as error:
            raise invalid("receipt", f"cannot read {self.path}: {error.strerror}") from None
        if earlier is None:
            return []
        if earlier.key is not None:
            history.check_key(earlier.key)
        heads = [Head(head.seq, head.hash) for head in earlier.heads]
        return sorted(heads + [Head(draw.id, draw.hash) for draw in earlier.draws])

    def reconcile(self, history: History) -> None:
        """Compare new events with the receipt, and add to it what a key shows to be ours."""
        before = self.receipt
        for event in history.events[self._seen :]:
            self._check_enlistment(event)
            match event.type:
                case "fight_forked":
                    self._unaccounted = 0
                case "witness_enlisted" if event["seat"] == self.receipt.seat:
                    self._see_enlistment(event)
                case "draw_opened":
                    self._draw, self._vouched = Head(event.seq, event.record.hash), False
                case "secret_revealed":
                    self._see_answer(event)
                case "dice_rolled":
                    event.vouched = self._vouched and event.level == "witnessed"
        self._seen = len(history.events)
        self._admit_gap()
        if self.receipt is not before:
            self._save()

    def add_head(self, head: SignedHead) -> None:
        if head not in self.receipt.heads[-1:] or self._incomplete:
            self._merge(replace(self.receipt, heads=(head,)))
            self._save()
        self._incomplete = self._failing or self._store is None

    def new_commitment(self) -> bytes:
        """Store a key for a new witness, and then return the commitment to enlist it with."""
        pledged = self.keyring.create()
        self._save()
        return pledged

    def answer(self, witness: int) -> tuple[bytes, bytes]:
        """Note an answer to the open draw, and then return its secret and next commitment."""
        secret = self.keyring.secret(witness)
        noted = self._note_answer(witness, commitment(secret))
        self._save()
        spent = (d for d in self.receipt.draws if d.commitment == noted.commitment)
        if any(draw.hash != noted.hash for draw in spent):
            raise Tampered(noted.id, "it asks again for a secret that you have already given")
        return secret, noted.next

    def _check_enlistment(self, event: Event) -> None:
        own = self._enlistments.get(event.seq)
        logged = (event.type, event.get("seat"), event.get("commitment"))
        if own and logged != ("witness_enlisted", self.receipt.seat, own.commitment):
            raise Tampered(event.seq, "your witness is impersonated: that is not your commitment")

    def _see_enlistment(self, event: Event) -> None:
        own = Enlistment(event.seq, event["commitment"])
        if not self.keyring.bind(own.id, own.commitment) and own.id not in self._enlistments:
            # Another client in this seat may have stored its key just now.
            self._save()
        if own.id in self._enlistments:
            return
        if self.keyring.holds(own.id):
            self._merge(replace(self.receipt, witnesses=(own,)))
        else:
            self._unaccounted = event.seq

    def _see_answer(self, event: Event) -> None:
        witness, draw = event["witness"], self._draw
        noted = self._answers.get((draw.seq, witness))
        self.keyring.advance(witness, draw.hash)
        if self.keyring.holds(witness):
            # Only a holder of the key could have made this draw's next commitment.
            if not noted and event["next"] == self.keyring.next_commitment(witness, draw.hash):
                noted = self._note_answer(witness, commitment(event["secret"]))
        elif not noted:
            self._unaccounted = event.seq if witness in self._enlistments else self._unaccounted
            return
        if not noted or event["next"] != noted.next:
            raise Tampered(draw.seq, "it commits your witness to another's secret")
        self._vouched = True

    def _note_answer(self, witness: int, pledged: bytes) -> AnsweredDraw:
        following = self.keyring.next_commitment(witness, self._draw.hash)
        noted = AnsweredDraw(*self._draw, witness, pledged, following)
        self._merge(replace(self.receipt, draws=(noted,)))
        return noted

    def _admit_gap(self) -> None:
        """Say in the receipt what it may have forgotten, so that the host is not blamed for it."""
        if not self._incomplete or self._unaccounted < self.receipt.since:
            return
        self.receipt = replace(self.receipt, since=self._unaccounted + 1)
        if self._store and not self._failing:
            told = (
                f"Your receipt is complete only from event {self.receipt.since}: you witnessed "
                "earlier on another device, or its file was lost. That says nothing against the "
                "host. Keep any older receipt that you have."
            )
            self._tell(Notice("receipt", self._unaccounted, told))

    def _merge(self, more: Receipt) -> None:
        kept = self.receipt
        witnesses = [each for each in more.witnesses if self._enlistments.get(each.id) != each]
        draws = [each for each in more.draws if self._answers.get((each.id, each.witness)) != each]
        self._enlistments |= {each.id: each for each in witnesses}
        self._answers |= {(each.id, each.witness): each for each in draws}
        self.receipt = replace(
            kept,
            heads=tuple(sorted({*kept.heads, *more.heads}, key=lambda head: head.seq)),
            witnesses=tuple(sorted({*kept.witnesses, *witnesses}, key=lambda own: own.id)),
            draws=tuple(sorted({*kept.draws, *draws}, key=lambda own: (own.id, own.witness))),
            since=max(kept.since, more.since),
        )

    def _read(self, store: ReceiptStore) -> tuple[Receipt | None, list[bytes] | None]:
        stored = store.load()
        # A key is safe to use only with the receipt that says which of its secrets are spent.
        keys = store.load_keys() if stored else None
        self._incomplete |= keys is None
        self.keyring.add(keys or ())
        if stored and stored is not self.receipt:
            self._merge(stored)
        return stored, keys

    def _save(self) -> None:
        """Merge with the store. A full disk must not degrade dice, so it is only reported."""
        if (store := self._store) is None:
            return
        try:
            with store.locked():
                stored, keys = self._read(store)
                wanted = [*dict.fromkeys([*(keys or ()), *self.keyring.own[-2:]])][-_KEYS_KEPT:]
                if stored is None:
                    store.delete_keys()
                if stored != self.receipt:
                    store.save(self.receipt)
                if wanted != keys:
                    store.save_keys(wanted)
            self._failing = False
        except (OSError, Refusal) as error:
            store.delete_keys()
            if not self._failing:
                told = f"Your receipt cannot be saved ({error}). Save your proof before you leave."
                self._tell(Notice("receipt", 0, told))
            self._failing = self._incomplete = True
