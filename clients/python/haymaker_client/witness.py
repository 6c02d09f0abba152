"""Takes one client's part in the dice. It sees events, and says which commands to send."""

from collections.abc import Callable

from haymaker.kernel.refusals import Code, Refusal
from haymaker.log.checkers.dice import Drawn
from haymaker_client.commands import Outcome, PendingCommand
from haymaker_client.draws import Draws
from haymaker_client.errors import Tampered
from haymaker_client.events import Event, Notice, NoticeKind
from haymaker_client.recorder import ReceiptRecorder

_NO_PROOF = "That is usual after a sleep or a weak connection, and proves nothing against the host."


class Witness:
    """Enlists one witness, and answers for any other whose key the recorder holds."""

    def __init__(
        self, draws: Draws, recorder: ReceiptRecorder, tell: Callable[[Notice], None]
    ) -> None:
        self.wanted = False
        self.request: PendingCommand | None = None
        """The enlist, carry_on or withdraw command that is not yet settled."""
        self._draws, self._recorder, self._tell = draws, recorder, tell
        self._id: int | None = None
        self._offered = b""
        """The commitment that was sent to enlist, until the log shows it."""
        self._answered: set[tuple[int | None, int]] = set()
        self._on_this_socket = False
        self._refused = False
        self._expected = False
        """It has witnessed, and its user has not been told that it no longer does."""
        self._told_of_skipping = False

    @property
    def enlisted(self) -> bool:
        return self._id in self._draws.witnesses

    @property
    def owes_answer(self) -> bool:
        return bool(self._awaited())

    def at_rest(self, fight_is_over: bool) -> bool:
        """Say whether it has nothing left to send, and no draw waits for it."""
        return not (self.request or self.owes_answer or self._due(fight_is_over))

    def want(self, wanted: bool) -> None:
        self.wanted, self._refused = wanted, False
        self._expected &= wanted

    def reconnected(self) -> None:
        self._on_this_socket = self._refused = False

    def commands(self, fight_is_over: bool) -> list[PendingCommand]:
        """Return what to send, now that the history is up to date and has been checked."""
        opened = self._draws.open.opened if self._draws.open else None
        unanswered = [each for each in self._awaited() if (opened, each) not in self._answered]
        self._answered.update((opened, each) for each in unanswered)
        commands = [self._reveal(each) for each in unanswered]
        if self.request is None and (due := self._due(fight_is_over)):
            self.request = self._make_request(due)
            commands.append(self.request)
        return commands

    def see(self, event: Event, seat: str, live: bool) -> None:
        """Follow an event. `live` is false for what happened while this client was away."""
        match event.type:
            case "witness_enlisted" if event["commitment"] == self._offered:
                if event["seat"] != seat:
                    raise Tampered(event.seq, "it puts your commitment in another seat's name")
                self._id, self._offered = event.seq, b""
                self._expected, self._told_of_skipping = True, False
            case "draw_degraded":
                self._see_degraded(event, self._draws.draws[-1])
            case "draw_revealed":
                self._see_link(event, self._draws.draws[-1])
            case "witness_left" if event["witness"] == self._id:
                self._see_removal(event, live)
            case "witness_left" | "seat_readmitted" if event.get("seat") == seat:
                self._refused = False
            case "dice_anchored" if self._expected and event.get("reason") != "used_up":
                told = (
                    "The server has changed its chain of dice, and says that it was restored. "
                    "The log cannot prove that, so ask the host."
                )
                self._notice("anchored", event, told)

    def check_enlisted(self, pending: PendingCommand, seq: int) -> None:
        """Raise if all the events of an enlist command have come without its commitment."""
        if pending is self.request and pending.command["type"] == "enlist" and self._offered:
            raise Tampered(seq, "your witness is impersonated: that is not your commitment")

    def _awaited(self) -> list[int]:
        draw = self._draws.open
        silent = draw.silent if draw and not draw.degraded else ()
        return [each.id for each in silent if self._recorder.keyring.holds(each.id)]

    def _due(self, fight_is_over: bool) -> str | None:
        if self._refused:
            return None
        if not self.enlisted:
            return "enlist" if self.wanted and not fight_is_over else None
        if not self.wanted:
            return "withdraw"
        return None if self._on_this_socket else "carry_on"

    def _make_request(self, kind: str) -> PendingCommand:
        self._on_this_socket = True
        command: dict[str, object] = {"type": kind}
        if kind == "enlist":
            command["commitment"] = self._offered = self._recorder.new_commitment()
        else:
            command["witness"] = self._id
        return PendingCommand(command, self._settle, urgent=True)

    def _settle(self, outcome: Outcome) -> None:
        assert self.request is not None
        kind, self.request = self.request.command["type"], None
        if kind == "withdraw":
            self._refused = self.enlisted
            return
        if not isinstance(outcome, Refusal):
            if outcome or self.enlisted or not self._offered:
                return
            outcome = Refusal(Code.NOT_NOW, "The server did not record it")
        if kind == "enlist" or self.enlisted:
            self._refused, self._expected = True, False
            told = f"You are not witnessing the dice. {outcome.message}."
            self._tell(Notice("not_witnessing", 0, told))

    def _reveal(self, witness: int) -> PendingCommand:
        secret, following = self._recorder.answer(witness)
        command = {"type": "reveal", "witness": witness, "secret": secret, "next": following}
        # A refusal means that another client answered first, or that the log says it came late.
        return PendingCommand(command, lambda _: None, urgent=True)

    def _see_degraded(self, event: Event, draw: Drawn) -> None:
        if all(each.id != self._id for each in draw.witnesses):
            return
        if self._id not in event["silent"]:
            told = "You answered that draw, but another witness did not, so it is degraded."
        elif (draw.opened, self._id) in self._answered:
            told = (
                f"You answered that draw, yet the server calls you silent. {_NO_PROOF} "
                "If you were awake and connected, dispute the roll."
            )
        else:
            told = f"A draw went ahead without your secret, and is degraded. {_NO_PROOF}"
        self._notice("degraded", event, told)

    def _see_link(self, event: Event, draw: Drawn) -> None:
        holds = self._recorder.keyring.holds
        took_part = any(each.id == self._id or holds(each.id) for each in draw.witnesses)
        if self._expected and not (took_part or self._told_of_skipping):
            self._told_of_skipping = True
            told = f"Draw {event.seq} was made without you as a witness. {_NO_PROOF}"
            self._notice("skipped", event, told)

    def _see_removal(self, event: Event, live: bool) -> None:
        if self.request and self.request.command["type"] == "withdraw":
            return
        if event.get("reason") == "dropped":
            self._refused, self._expected = True, False
            self._notice("dropped", event, "The GM has dropped you as a witness of the dice.")
        elif live and self._on_this_socket and self.request is None:
            told = f"The server dropped you as a witness, so you are enlisting again. {_NO_PROOF}"
            self._notice("dropped", event, told)

    def _notice(self, kind: NoticeKind, event: Event, message: str) -> None:
        self._tell(Notice(kind, event.seq, message))
