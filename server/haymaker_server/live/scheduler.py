"""Performs a fight's scheduled actions: bots, plans, orders, timeouts and silent witnesses.

Every node that holds the fight may try. The store takes one attempt, and the rest find it done.
"""

import asyncio
import secrets
from contextlib import nullcontext
from functools import partial

from haymaker import bots
from haymaker.kernel.events import MoraleBroke
from haymaker.kernel.fight import Fight
from haymaker.kernel.prompts import Answer
from haymaker.kernel.refusals import RETRYABLE, Code
from haymaker.kernel.table import BOT, SERVER, Policy
from haymaker.referee.budgets import is_full_for_players
from haymaker.referee.handlers.automatic import perform_scheduled
from haymaker.referee.scheduled import ScheduledAction, next_scheduled
from haymaker_server.auth.access import system_access
from haymaker_server.clock import ticks
from haymaker_server.live.fight import LiveFight
from haymaker_server.live.writer import submit

# The node that wrote last goes first, so that nodes do not race for every bot's move.
_LAST_WRITER_HEAD_START_MS = 1500
_RETRY_MS = 500


class FightScheduler:
    def __init__(self, live: LiveFight) -> None:
        self._live = live
        self._arrived = ticks()
        self._timer: asyncio.Handle | None = None
        self._working = False
        self._not_before = 0
        self._stuck_at = 0
        self._last_change = 0

    def plan(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None
        live = self._live
        action = next_scheduled(live.fight)
        if action is None:
            return
        self._last_change = live.now()
        if self._working or live.ended_by or live.read_only or live.fight.seq == self._stuck_at:
            return
        if has_no_room(live) and action.kind != "give_up_on_draw":
            return
        # It rests here, and not while it holds one of the places that all bots share.
        pause = max(self._not_before - ticks(), live.node.cpu_shares.rest_owed(live))
        due = max(self._due(action), self._in(pause))
        if action.kind in ("bot", "plan", "standing_order") and not live.wrote_last:
            due = max(due, min(action.due, self._last_change) + _LAST_WRITER_HEAD_START_MS)
        loop, wait = asyncio.get_running_loop(), due - self._last_change
        # One millisecond more, since a timer may fire a little early.
        self._timer = (
            loop.call_later((wait + 1) / 1000, self._start)
            if wait > 0
            else loop.call_soon(self._start)
        )

    def _due(self, action: ScheduledAction) -> int:
        """Return when to act. A witness gets back any time in which the server was away."""
        if action.kind == "timeout":
            return action.due
        if action.kind != "give_up_on_draw":
            return 0
        wait = (self._live.fight.state.options.witness_wait or 0) * 1000
        present_for = min(ticks() - self._arrived, self._live.node.since_outage())
        return max(action.due, self._in(wait - int(present_for)))

    def _start(self) -> None:
        self._timer, self._working = None, True
        self._live.node.spawn(self._work())

    async def _work(self) -> None:
        live = self._live
        action = next_scheduled(live.fight)
        is_bot = action is not None and action.kind == "bot"
        act = partial(perform_scheduled, due=self._due, bot=_bot_answer)
        try:
            async with (
                nullcontext()
                if action and action.kind == "give_up_on_draw"
                else live.node.bot_turns
            ):
                await submit(live, system_access(BOT if is_bot else SERVER), None, act)
        except Exception as error:
            code = live.node.refusal_for(error, live.id).code
            if code in RETRYABLE:
                self._not_before = ticks() + _RETRY_MS
            elif code == Code.LIMIT_REACHED and live.creator is not None:
                live.waits_for_room = True
            else:
                self._stuck_at = live.fight.seq
        self._working = False
        self.plan()

    def _in(self, milliseconds: int) -> int:
        """Return the time of day that far ahead, or 0 if there is nothing left to wait for."""
        return self._live.now() + milliseconds if milliseconds > 0 else 0


def has_no_room(live: LiveFight) -> bool:
    """Return whether the fight's bots, plans and timeouts would be refused for want of room."""
    return live.waits_for_room or is_full_for_players(live.fight, live.node.limits)


def _bot_answer(policy: Policy, fight: Fight) -> Answer | MoraleBroke:
    return bots.choose_or_yield(policy, fight, secrets.randbelow)
