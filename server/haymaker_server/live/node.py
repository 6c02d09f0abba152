"""Holds what all the fights in one server process share."""

import asyncio
import math
from collections.abc import Callable, Collection, Coroutine
from typing import TYPE_CHECKING, Any

from haymaker.kernel.refusals import Refusal
from haymaker.kernel.signing import Signer
from haymaker_server.auth.signing_key import SigningKey
from haymaker_server.clock import now, ticks
from haymaker_server.config import Config
from haymaker_server.live.cpu_shares import CpuShares
from haymaker_server.live.key_budgets import KeyBudgets
from haymaker_server.live.projector import Projector
from haymaker_server.live.store_errors import StoreErrorLog
from haymaker_server.stores.contract import Store, StoreUnavailable
from haymaker_server.wire.building import Change
from haymaker_server.wire.errors import as_refusal

if TYPE_CHECKING:
    from haymaker_server.live.fight import LiveFight

_BOTS_AT_ONCE = 16
_LIVENESS_LASTS_MS = 250
# After the store comes back, other nodes need a moment to show that they are still there.
_GRACE_MS = 3000


class Node:
    def __init__(self, config: Config, store: Store, signing_key: SigningKey) -> None:
        self.config = config
        self.limits = config.limits
        self.store = store
        self.id = store.node
        self.signing_key = signing_key
        self.store_errors = StoreErrorLog()
        self.projector = Projector(store)
        self.key_budgets = KeyBudgets(store, config.limits.key_bytes, self.spawn)
        self.cpu_shares = CpuShares()
        self.bot_turns = asyncio.Semaphore(_BOTS_AT_ONCE)
        """However many bots are playing, a person's command waits behind no more than these."""
        self.observers: list[Callable[[LiveFight, Change], None]] = []
        """Each of these is called for each command that this node stores."""
        self.last_outage = 0
        """The time of day at which the store last failed, for the metrics."""
        self._outage_ticks: int | None = None
        self._epoch: bytes | None = None
        self._seen_alive: dict[str, int] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    @property
    def signer(self) -> Signer:
        return self.signing_key.signer

    def since_outage(self) -> float:
        """Return the milliseconds since the store last failed, or infinity if it never has."""
        return math.inf if self._outage_ticks is None else ticks() - self._outage_ticks

    def refusal_for(self, error: Exception, fight: str | None = None) -> Refusal:
        """Return what to tell a client of a failure, and log it if the host should know."""
        if isinstance(error, StoreUnavailable):
            self.store_errors.report(error)
        return as_refusal(error, fight)

    async def epoch(self) -> bytes:
        if self._epoch is None:
            self._epoch = (await self.store.epoch()).encode()
        return self._epoch

    def invalidate_epoch(self) -> None:
        self._epoch, self.last_outage, self._outage_ticks = None, now(), ticks()

    async def dead_among(self, nodes: Collection[str]) -> set[str]:
        moment = ticks()
        unsure = {n for n in nodes if moment - self._seen_alive.get(n, 0) > _LIVENESS_LASTS_MS}
        if not unsure or self.since_outage() < _GRACE_MS:
            return set()
        alive = await self.store.pubsub.alive(unsure)
        fresh = {n: at for n, at in self._seen_alive.items() if moment - at <= _LIVENESS_LASTS_MS}
        self._seen_alive = fresh | dict.fromkeys(alive, moment)
        return unsure - alive

    def spawn(self, work: Coroutine[Any, Any, object]) -> None:
        """Run a task in the background, and log its failure."""
        task = asyncio.create_task(self.run_logging_errors(work))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        task.add_done_callback(lambda _: work.close())

    async def run_logging_errors(self, work: Coroutine[Any, Any, object]) -> None:
        try:
            await work
        except StoreUnavailable as error:
            self.store_errors.report(error)
            self.invalidate_epoch()
        except Exception as error:
            as_refusal(error)

    async def finish_tasks(self, timeout: float) -> None:
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=timeout)
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
