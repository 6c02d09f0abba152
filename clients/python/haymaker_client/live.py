"""Connects to a fight, follows its state and events, and sends commands to it."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

import msgspec

from haymaker import rules
from haymaker.kernel.display import Display
from haymaker.kernel.events.base import Names, words
from haymaker.kernel.plans.plain import plain_steps, plan_actions
from haymaker.kernel.plans.terms import NEAREST, Plan, PlanStep
from haymaker.kernel.prompts import Option
from haymaker.kernel.records import BrokenLog, Head
from haymaker.kernel.refusals import Code, Refusal
from haymaker.kernel.ruleset import RuleSet
from haymaker.kernel.table import GM
from haymaker.kernel.views import Prompt
from haymaker.log.receipts import Receipt, write_proof
from haymaker_client.campaigns import Campaign
from haymaker_client.commands import Outcome, PendingCommand
from haymaker_client.connection import Connection
from haymaker_client.events import Event, Notice, Update
from haymaker_client.links import Link
from haymaker_client.server import Server
from haymaker_client.session import Session

_WITHDRAWING_SECONDS = 3


@asynccontextmanager
async def connect(
    link: Link | str,
    *,
    witness: bool = True,
    receipt: Path | str | None = None,
    patience: float = 5,
    pulse: bool = False,
) -> AsyncIterator["LiveFight"]:
    """Join a fight, once its whole log has been checked and the witness has enlisted.

    `receipt` is a file to keep the receipt in, or a folder for it. `patience` is how many seconds
    a ping may go unanswered before the socket is taken for dead. With `pulse`, the server sends a
    sign of life each second, so that `responsive` soon shows a cut in the network.
    """
    place = None if receipt is None else Path(receipt)
    fight = LiveFight(Session(Link.parse(link), witness, place, pulse), patience)
    try:
        await fight._open()
        yield fight
    finally:
        await fight._close()


class LiveFight:
    """Follows one fight, as `connect` gives it. If it must stop, every wait raises the reason."""

    def __init__(self, session: Session, patience: float) -> None:
        self._session = session
        self._change = asyncio.Event()
        self._connection = Connection(session, patience, self._notify)
        self._running = asyncio.create_task(self._connection.run())
        self._running.add_done_callback(self._stopped)
        self._failure: BaseException | None = None
        self.display = Display()
        """The hints for showing the fight's own version of its rule set."""
        self.plan_actions: Sequence[str] = ()
        """What the steps of a plan may name."""

    @property
    def link(self) -> Link:
        return self._session.link

    @property
    def campaign(self) -> Campaign | None:
        """The campaign that the fight is part of, if the same token opens that."""
        key, link = self._session.campaign, self.link
        return Campaign(f"{link.server}/campaigns/{key}#{link.token}") if key else None

    @property
    def seat(self) -> str:
        return self._session.seat

    @property
    def state(self) -> Mapping[str, Any]:
        """The current state. Each update makes a new mapping, so an old one can be kept."""
        return self._session.state

    @property
    def prompt(self) -> Prompt | None:
        """The open prompt, for any seat. It is None during a draw, in a lobby and at the end."""
        return self._session.prompt

    @property
    def my_prompt(self) -> Prompt | None:
        """The prompt, if it waits for this seat. The GM may answer others' too."""
        prompt = self.prompt
        if prompt is None or self._session.read_only or self.state.get("paused_at") is not None:
            return None
        if prompt.planned:
            return None
        control = self.state["control"].get(prompt.fighter, {"by": GM})
        whose = {GM: GM, "player": control.get("seat")}.get(control["by"])
        return prompt if whose == self.seat else None

    @property
    def plans(self) -> Mapping[str, Plan]:
        """By fighter, the plans that this seat may read."""
        return msgspec.convert(self.state.get("plans", {}), dict[str, Plan])

    @property
    def seconds_left(self) -> float | None:
        """The time until the prompt's default is chosen, by the server's clock."""
        if self.prompt is None or self.prompt.deadline is None:
            return None
        return max(0, self.prompt.deadline / 1000 - time.time() - self._session.clock_ahead)

    @property
    def finished(self) -> bool:
        return self._session.finished

    @property
    def plays(self) -> bool:
        """Whether this link can act. A spectator, an invitation and an imported fight cannot."""
        return self._session.plays

    @property
    def events(self) -> Sequence[Event]:
        """The whole log. Event `n` is `events[n - 1]`."""
        return self._session.events

    @property
    def head(self) -> Head:
        return Head(self.events[-1].seq, self.events[-1].record.hash)

    @property
    def notices(self) -> Sequence[Notice]:
        return self._session.notices

    @property
    def connected(self) -> bool:
        return self._session.connected and not self._running.done()

    @property
    def responsive(self) -> bool:
        """Whether it is connected, with neither a pulse nor the answer to a command overdue."""
        return self.connected and self._connection.liveness.responsive

    @property
    def witnessing(self) -> bool:
        return self.connected and self._session.witness.enlisted

    @property
    def wants_to_witness(self) -> bool:
        return self._session.witness.wanted

    @property
    def awaited_witnesses(self) -> Sequence[int]:
        """The ids of those whose secrets an open draw still lacks."""
        draw = self._session.draws.open
        return [witness.id for witness in draw.silent] if draw else []

    @property
    def receipt(self) -> Receipt:
        return self._session.recorder.receipt

    @property
    def receipt_path(self) -> Path | None:
        return self._session.recorder.path

    async def proof(self) -> bytes:
        """Download one file with both the fight and the receipt, for `haymaker verify`."""
        # The receipt is taken first, so that it cannot be ahead of the export.
        receipt = self.receipt
        return write_proof(receipt, await Server.of(self.link).export(self.link.fight))

    async def send(self, command: str, /, **fields: Any) -> Sequence[Event]:
        """Have a command take effect once, through any reconnection, and give its events.

        Cancelling it stops the retries, but cannot call back what has been sent.
        """
        outcomes: list[Outcome] = []
        pending = PendingCommand({**fields, "type": command}, outcomes.append)
        self._session.pending[pending.id] = pending
        self._connection.flush()
        try:
            await self.until(lambda: outcomes)
        finally:
            self._session.pending.pop(pending.id, None)
        if isinstance(outcomes[0], Refusal):
            raise outcomes[0]
        return outcomes[0]

    async def answer(
        self, prompt: Prompt, option: Option | str | None = None, **extras: Any
    ) -> Sequence[Event]:
        """Choose an option, or the default. Extras are `hex`, `text`, `faces`, `keep_movement`."""
        chosen = option.id if isinstance(option, Option) else option or prompt.default
        return await self.send("answer", prompt=prompt.id, option=chosen, **extras)

    async def plan(
        self, steps: Sequence[PlanStep | Mapping[str, str]], **more: Any
    ) -> Sequence[Event]:
        """Set a plan, or with no steps drop it. More is `fighters`, `until` and `answers`."""
        return await self.send("set_plan", steps=steps, **more)

    def plain_steps(
        self, action: str | None = None, target: str | None = NEAREST, weapon: str | None = None
    ) -> list[PlanStep]:
        """Give steps that close in on a target and attack it, by the rule set's hints."""
        return plain_steps(self.display.plan, self.plan_actions, action, target, weapon)

    async def until(self, condition: Callable[[], object]) -> None:
        """Wait until something is true of the fight."""
        while not condition():
            if self._failure is not None:
                raise self._failure
            await self._change.wait()

    async def prompts(self) -> AsyncIterator[Prompt]:
        """Yield this seat's prompts until the fight ends. One comes again after a pause."""
        offered, seen = 0, 0

        def fresh() -> bool:
            nonlocal offered, seen
            if any(event.type == "fight_resumed" for event in self.events[seen:]):
                offered = 0
            seen = len(self.events)
            return self.my_prompt is not None and self.my_prompt.id != offered

        while True:
            await self.until(lambda: self._failure is None and (self.finished or fresh()))
            if (prompt := self.my_prompt) is None:
                return
            offered = prompt.id
            yield prompt

    async def follow(self, after: int = 0) -> AsyncIterator[Update]:
        """Yield each event past `after` and each notice once, also after the fight has ended."""
        told, connected = 0, self.connected

        def fresh() -> bool:
            more = len(self.events) > after or len(self.notices) > told
            return more or (self._failure is None and self.connected != connected)

        while True:
            await self.until(fresh)
            update = Update(tuple(self.events[after:]), tuple(self.notices[told:]))
            after, told = after + len(update.events), len(self.notices)
            connected = self.connected
            yield update

    async def witness(self, wanted: bool = True) -> None:
        """Start or stop witnessing. Stop before anything that blocks the event loop for long."""
        self._session.witness.want(wanted and self.plays)
        self._connection.flush()
        await self.until(lambda: self._session.witness.at_rest(self.finished))

    def narrate(self, event: Event) -> str:
        """Describe an event in English, from its checked record. It may hold text a user typed."""
        if ruleset := self._ruleset() or rules.current().get(self.state["ruleset"]):
            names = Names(
                {key: fighter["name"] for key, fighter in self.state["fighters"].items()},
                {key: seat["name"] for key, seat in self.state["seats"].items()},
                ruleset.wording,
                {key for key, control in self.state["control"].items() if control["by"] == GM},
            )
            with suppress(BrokenLog, LookupError):
                return ruleset.codec.read(event.record).event.narrate(names)
        return f"({words(event.type)})"

    async def _open(self) -> None:
        session = self._session
        await self.until(lambda: session.events and session.witness.at_rest(self.finished))
        await self._load_hints()

    def _ruleset(self) -> RuleSet | None:
        return rules.exact(self.state["ruleset"], self.state["rules_version"])

    async def _load_hints(self) -> None:
        """Take the hints from the installed rule set, or else from the server's description."""
        if ruleset := self._ruleset():
            self.display, self.plan_actions = ruleset.display, plan_actions(ruleset)
            return
        name, version = quote(self.state["ruleset"], safe=""), self.state["rules_version"]
        with suppress(Refusal, LookupError, msgspec.ValidationError):
            path = f"/v1/rulesets/{name}/versions/{version}"
            described = await Server.of(self.link).json("GET", path)
            self.display = msgspec.convert(described["display"], Display)
            self.plan_actions = msgspec.convert(described["plan_actions"], tuple[str, ...])

    async def _close(self) -> None:
        try:
            if self.connected:
                with suppress(Exception):
                    async with asyncio.timeout(_WITHDRAWING_SECONDS):
                        await self.witness(False)
        finally:
            self._running.cancel()
            await asyncio.wait([self._running])

    def _stopped(self, running: "asyncio.Task[None]") -> None:
        closed = Refusal(Code.NOT_NOW, "This connection has been closed")
        self._failure = closed if running.cancelled() else running.exception()
        self._notify()

    def _notify(self) -> None:
        self._change.set()
        self._change = asyncio.Event()
