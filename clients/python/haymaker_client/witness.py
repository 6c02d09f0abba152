"""One client's part in the dice. It does no I/O: it sees events, and says what to send."""

import secrets
from collections.abc import Callable
from typing import NamedTuple

from haymaker.kernel.dice import SECRET_BYTES, commitment
from haymaker.kernel.refusals import Code, Refusal
from haymaker.log.receipts import AnsweredDraw, Enlistment
from haymaker_client.commands import Outcome, PendingCommand
from haymaker_client.draws import Draws
from haymaker_client.errors import Tampered
from haymaker_client.events import Event, Notice, NoticeKind
from haymaker_client.receipt_store import ReceiptStore


class _Post(NamedTuple):
    id: int
    secret: bytes
    """Never yet sent. Revealing it replaces it, so no secret can serve two draws."""


class Witness:
    def __init__(
        self, draws: Draws, evidence: ReceiptStore, tell: Callable[[Notice], None]
    ) -> None:
        self.wanted = False
        self.errand: PendingCommand | None = None
        """An enlist, carry_on or withdraw that is not yet settled."""
        self._draws, self._evidence, self._tell = draws, evidence, tell
        self._post: _Post | None = None
        self._offered = b""
        self._answered: AnsweredDraw | None = None
        self._on_this_socket = False
        self._turned_away = False
        self._expected = False
        """It has witnessed, and its user has not been told that it no longer does."""
        self._in_latest_draw = False
        self._in_open_draw = False

    @property
    def enlisted(self) -> bool:
        return self._post is not None and self._post.id in self._draws.witnesses

    @property
    def owes_answer(self) -> bool:
        return bool(self._post and self._draws.open and self._draws.open.awaits(self._post.id))

    def at_rest(self, fight_is_over: bool) -> bool:
        """It is as its user wants it, or as near as it can get, and no draw waits for it."""
        return not (self.errand or self.owes_answer or self._due(fight_is_over))

    def want(self, wanted: bool) -> None:
        self.wanted, self._turned_away = wanted, False
        self._expected &= wanted

    def reconnected(self) -> None:
        self._on_this_socket = self._turned_away = False

    def orders(self, fight_is_over: bool) -> list[PendingCommand]:
        """What to send, now that the history is up to date and has been checked."""
        orders = [self._reveal()] if self.owes_answer and not self._has_answered() else []
        if self.errand is None and (due := self._due(fight_is_over)):
            self.errand = self._errand(due)
            orders.append(self.errand)
        return orders

    def see(self, event: Event, seat: str, live: bool) -> None:
        """`live` is false for what happened while this client was away."""
        own = self._post is not None and event.get("witness") == self._post.id
        answered = self._answered
        match event.type:
            case "witness_enlisted":
                self._see_enlistment(event, seat)
            case "draw_opened":
                self._see_draw(event)
            case "secret_revealed" if answered and event["witness"] == answered.witness:
                if event["next"] != answered.next:
                    raise Tampered(event.seq, "it commits your witness to another's secret")
            case "draw_degraded":
                self._see_degrading(event)
            case "draw_revealed":
                self._see_link(event)
            case "dice_rolled":
                event.vouched = self._in_latest_draw and event.level == "witnessed"
            case "witness_left" if own:
                self._see_parting(event, live)
            case "witness_left" | "seat_readmitted" if event.get("seat") == seat:
                self._turned_away = False
            case "dice_anchored" if self._expected and event.get("reason") != "used_up":
                told = "The server has changed its chain of dice, and says that it was restored."
                self._notice("anchored", event, told)

    def _due(self, fight_is_over: bool) -> str | None:
        if self._turned_away:
            return None
        if not self.enlisted:
            return "enlist" if self.wanted and not fight_is_over else None
        if not self.wanted:
            return "withdraw"
        return None if self._on_this_socket else "carry_on"

    def _errand(self, kind: str) -> PendingCommand:
        self._on_this_socket = True
        command: dict[str, object] = {"type": kind}
        if kind == "enlist":
            self._offered = secrets.token_bytes(SECRET_BYTES)
            command["commitment"] = commitment(self._offered)
        elif self._post:
            command["witness"] = self._post.id
        return PendingCommand(command, self._settle, urgent=True)

    def _settle(self, outcome: Outcome) -> None:
        assert self.errand is not None
        errand, self.errand = self.errand.command["type"], None
        if errand == "withdraw":
            self._turned_away = self.enlisted
            return
        if not isinstance(outcome, Refusal):
            if outcome or self.enlisted:
                return
            outcome = Refusal(Code.NOT_NOW, "The server did not record it")
        if errand == "enlist" or self.enlisted:
            self._turned_away, self._expected = True, False
            told = f"You are not witnessing the dice. {outcome.message}."
            self._tell(Notice("not_witnessing", 0, told))

    def _has_answered(self) -> bool:
        draw, answered = self._draws.open, self._answered
        return bool(draw and answered and (answered.id, answered.hash) == draw.head)

    def _reveal(self) -> PendingCommand:
        assert self._post is not None
        assert self._draws.open is not None
        (witness, secret), (seq, digest) = self._post, self._draws.open.head
        self._post = _Post(witness, secrets.token_bytes(SECRET_BYTES))
        following = commitment(self._post.secret)
        self._answered = AnsweredDraw(seq, digest, witness, commitment(secret), following)
        self._evidence.add_draw(self._answered)
        command = {"type": "reveal", "witness": witness, "secret": secret, "next": following}
        # If it is refused, the draw is degraded, and the log will say so.
        return PendingCommand(command, lambda _: None, urgent=True)

    def _see_enlistment(self, event: Event, seat: str) -> None:
        if self._offered and event["commitment"] == commitment(self._offered):
            if event["seat"] != seat:
                raise Tampered(event.seq, "it puts your commitment in another seat's name")
            self._post, self._offered, self._expected = _Post(event.seq, self._offered), b"", True
            self._evidence.add_witness(Enlistment(event.seq, event["commitment"]))

    def check_enlisted(self, order: PendingCommand, seq: int) -> None:
        """Once all of a command's events have been seen."""
        if order is self.errand and order.command["type"] == "enlist" and self._offered:
            raise Tampered(seq, "your witness is impersonated: that is not your commitment")

    def _see_draw(self, event: Event) -> None:
        assert self._draws.open is not None
        pledged = self._draws.open.pledges.get(self._post.id) if self._post else None
        self._in_open_draw = pledged is not None
        if self._post and pledged not in (None, commitment(self._post.secret)):
            raise Tampered(event.seq, "it asks again for a secret that you have already given")

    def _see_degrading(self, event: Event) -> None:
        if not self._in_open_draw:
            return
        if not (self._answered and self._has_answered()):
            told = "A draw went ahead without your secret while you were cut off. It is degraded."
        elif self._answered.witness in event["silent"]:
            told = (
                "You answered that draw, yet the server calls you silent. Either your answer came "
                "late, or the host saw the dice and preferred others."
            )
        else:
            told = "You answered that draw, but another witness did not, so it is degraded."
        self._notice("degraded", event, told)

    def _see_link(self, event: Event) -> None:
        self._in_latest_draw, self._in_open_draw = self._in_open_draw, False
        if self._expected and not self._in_latest_draw:
            self._notice("skipped", event, f"Draw {event.seq} was made without you as a witness.")

    def _see_parting(self, event: Event, live: bool) -> None:
        if self.errand and self.errand.command["type"] == "withdraw":
            return
        by_gm = event.get("reason") == "dropped"
        if by_gm:
            self._turned_away, self._expected = True, False
            self._notice("dropped", event, "The GM has dropped you as a witness of the dice.")
        elif live and self._on_this_socket and self.errand is None:
            told = "The server dropped you as a witness though you were connected. Enlisting anew."
            self._notice("dropped", event, told)

    def _notice(self, kind: NoticeKind, event: Event, message: str) -> None:
        self._tell(Notice(kind, event.seq, message))
