"""Sends each call to the shard that has its key, and follows the shard's redirects.

A call is sent again only after MOVED, ASK or TRYAGAIN, by which Redis says that it did not run it.
The library's cluster client is not used: it cannot put WAIT behind a batch, or fence an append.
"""

import asyncio
from collections.abc import Sequence
from functools import partial
from time import monotonic
from typing import Any

from redis.exceptions import AskError, MovedError

from haymaker_server.stores.contract import StoreFull, StoreUnavailable
from haymaker_server.stores.redis.address import Endpoint
from haymaker_server.stores.redis.cluster.layout import Layout, redirected_to, slot_of
from haymaker_server.stores.redis.cluster.shards import Lane, Shards
from haymaker_server.stores.redis.pipeline import Argument, Call, Fence, Redirected, Script, pack

__all__ = ["Router"]

MOVING_SECONDS = 2.0
_PROMPT_REDIRECTS = 2
_PAUSE_SECONDS = 0.005
_LONGEST_PAUSE_SECONDS = 0.1


class Router:
    def __init__(self, layout: Layout, shards: Shards, lane: Lane) -> None:
        self._layout = layout
        self._shards = shards
        self._lane: Lane = lane
        self._following: set[asyncio.Task[Any]] = set()

    def call(self, *command: Argument) -> asyncio.Future[Any]:
        """Send a command whose first argument is its key."""
        return self._route(slot_of(str(command[1])), Call(pack(command)))

    def run(self, script: Script, keys: Sequence[str], *values: Argument) -> asyncio.Future[Any]:
        return self._route(slot_of(keys[0]), Call.of(script, keys, values))

    def run_fenced(
        self, fence: Fence | None, script: Script, keys: Sequence[str], value: bytes
    ) -> asyncio.Future[Any]:
        return self._route(slot_of(keys[0]), Call.of(script, keys, [value], fence))

    def _route(self, slot: int, call: Call) -> asyncio.Future[Any]:
        shard = self._layout.owners[slot]
        sent = self._shards.pipeline(shard, self._lane).submit(call)
        result = sent.get_loop().create_future()
        sent.add_done_callback(partial(self._answered, result, slot, call, shard))
        return result

    def _answered(
        self,
        result: asyncio.Future[Any],
        slot: int,
        call: Call,
        shard: Endpoint,
        sent: asyncio.Future[Any],
    ) -> None:
        """Settle a call. This is a callback, since a task for each would slow every command."""
        error = sent.exception()
        if isinstance(error, Redirected):
            task = asyncio.create_task(self._follow(slot, call, shard, error))
            self._following.add(task)
            task.add_done_callback(self._following.discard)
            task.add_done_callback(partial(_pass_on, result))
        elif isinstance(error, StoreUnavailable) and not result.done():
            result.set_exception(self._failure(shard, error))
        else:
            _pass_on(result, sent)

    async def _follow(self, slot: int, call: Call, shard: Endpoint, answer: Redirected) -> Any:
        deadline, attempt = monotonic() + MOVING_SECONDS, 0
        while attempt < _PROMPT_REDIRECTS or monotonic() < deadline:
            redirect, attempt = answer.redirect, attempt + 1
            asking = isinstance(redirect, AskError) and not isinstance(redirect, MovedError)
            if isinstance(redirect, MovedError):
                self._layout.moved(slot, redirected_to(redirect, shard))
            if attempt > _PROMPT_REDIRECTS or not isinstance(redirect, AskError):
                await asyncio.sleep(min(attempt * _PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS))
            if isinstance(redirect, AskError):
                shard = redirected_to(redirect, shard)
            else:
                shard = self._layout.owners[slot]
            try:
                return await self._shards.pipeline(shard, self._lane).submit(call.asking(asking))
            except Redirected as again:
                answer = again
            except StoreUnavailable as error:
                raise self._failure(shard, error) from error
        raise StoreUnavailable("A slot is still moving between shards; finish the resharding.")

    def _failure(self, shard: Endpoint, error: StoreUnavailable) -> StoreUnavailable:
        if not isinstance(error, StoreFull):
            self._layout.doubt()
        return type(error)(f"Shard {shard}: {error}")


def _pass_on(result: asyncio.Future[Any], source: asyncio.Future[Any]) -> None:
    if source.cancelled():
        result.cancel()
    elif (error := source.exception()) is None:
        if not result.done():
            result.set_result(source.result())
    elif not result.done():
        result.set_exception(error)
