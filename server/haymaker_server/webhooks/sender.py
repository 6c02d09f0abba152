"""Makes the requests, within each receiver's limits, so that no receiver holds up another.

Fights that share a webhook take turns at it, and share its pauses. So one that never answers costs
a single connection, however many fights wait for it.
"""

import asyncio
import ssl
import time
from collections import deque
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, nullcontext, suppress
from functools import cached_property

import httpx
import msgspec

from haymaker_server.clock import now
from haymaker_server.webhooks import discord_api
from haymaker_server.webhooks.hooks import Hook
from haymaker_server.webhooks.replies import Reply, plain_reply

TIMEOUT_SECONDS = 10

_PAUSES = (0, 0.25, 1, 2, 4, 8, 15, 30, 60, 120, 300)
"""The seconds to leave after so many failures in a row."""
_REQUESTS_AT_A_HOST = 500
_RETRIES_AT_A_HOST = 16
"""Of those, how many may go to webhooks that did not answer last time."""
_ERROR_BYTES = 4096
_MOST_INVALID = 400
_INVALID_SECONDS = 600
_FIRST_SWEEP = 1024
_HELD_BACK = Reply(
    "limited",
    "Discord has lately refused many of this server's posts, so webhooks that have not worked yet "
    "wait for up to ten minutes.",
)


class Endpoint:
    """Holds a webhook's state for all the fights that post to it. Times are monotonic seconds."""

    def __init__(self) -> None:
        self.turn = asyncio.Lock()
        self.recovered = asyncio.Event()
        self.users = 0
        self.failures = 0
        self.trouble: Reply | None = None
        """Why the last request must be tried again, if it must."""
        self.paused_until = 0.0
        self.limited_until = 0.0
        self.gone: dict[bytes, tuple[int, Reply]] = {}
        """When Discord refused it for good, by query, since one thread may go and others stay."""

    def note(self, url: httpx.URL, reply: Reply) -> None:
        moment, again = time.monotonic(), reply.outcome in ("failed", "limited")
        self.trouble = reply if again else None
        self.failures = self.failures + 1 if again else 0
        self.limited_until = max(self.limited_until, moment + reply.wait)
        self.paused_until = moment + _PAUSES[min(self.failures, len(_PAUSES) - 1)]
        if not again:
            self.recovered.set()
        if reply.outcome == "gone":
            self.gone[url.query] = (now(), reply)
        elif reply.outcome == "delivered":
            self.gone.pop(url.query, None)

    async def ready(self) -> None:
        """Wait out any pause. A test post that gets through ends one that is of our choosing."""
        while (left := max(self.paused_until, self.limited_until) - time.monotonic()) > 0:
            self.recovered.clear()
            with suppress(TimeoutError):
                await asyncio.wait_for(self.recovered.wait(), left)


class _Host:
    def __init__(self) -> None:
        self.requests = asyncio.Semaphore(_REQUESTS_AT_A_HOST)
        self.retries = asyncio.Semaphore(_RETRIES_AT_A_HOST)
        self.limited_until = 0.0
        self.invalid: deque[float] = deque(maxlen=_MOST_INVALID)
        self._doubtful = asyncio.Lock()
        self._pacing = asyncio.Lock()

    @property
    def near_a_ban(self) -> bool:
        full = len(self.invalid) == _MOST_INVALID
        return full and time.monotonic() - self.invalid[0] < _INVALID_SECONDS

    async def pace(self, sound: bool) -> None:
        """Space requests evenly. Doubtful webhooks queue apart, so that a crowd delays no other."""
        async with nullcontext() if sound else self._doubtful, self._pacing:
            while (left := self.limited_until - time.monotonic()) > 0:
                await asyncio.sleep(left)
            self.limited_until = time.monotonic() + 1 / discord_api.REQUESTS_A_SECOND


class Sender:
    def __init__(self) -> None:
        self._endpoints: dict[str, Endpoint] = {}
        self._hosts: dict[bytes, _Host] = {}
        self._sweep_at = _FIRST_SWEEP

    async def post(
        self,
        hook: Hook,
        url: httpx.URL,
        body: object,
        *,
        patience: asyncio.Timeout,
        has_worked: bool,
        good_since: int | None,
    ) -> Reply:
        """Post once, when the webhook's turn comes. `patience` limits only the wait for that.

        A refusal for good that is later than `good_since` is given again, with no request. With
        None the post is a test, which goes ahead of the queue.
        """
        host = self._hosts.setdefault(url.netloc, _Host())
        async with self._endpoint(url) as endpoint, AsyncExitStack() as held:
            try:
                async with patience:
                    if good_since is None:
                        await asyncio.sleep(endpoint.limited_until - time.monotonic())
                    else:
                        await held.enter_async_context(endpoint.turn)
                        await endpoint.ready()
                        refused_at, refusal = endpoint.gone.get(url.query, (-1, None))
                        if refusal is not None and refused_at >= good_since:
                            return refusal
                        if endpoint.trouble is not None and endpoint.trouble.silent:
                            await held.enter_async_context(host.retries)
                    await held.enter_async_context(host.requests)
                    if hook.is_discord:
                        if host.near_a_ban and not has_worked:
                            endpoint.note(url, _HELD_BACK)
                            return _HELD_BACK
                        await host.pace(has_worked and endpoint.trouble is None)
            except TimeoutError:
                return endpoint.trouble or Reply("limited", "Other posts are ahead of this one.")
            reply = await self._request(hook, url, body)
            endpoint.note(url, reply)
            if hook.is_discord and reply.status in discord_api.INVALID_STATUSES:
                host.invalid.append(time.monotonic())
            if reply.everywhere:
                host.limited_until = max(host.limited_until, time.monotonic() + reply.wait)
            return reply

    @asynccontextmanager
    async def _endpoint(self, url: httpx.URL) -> AsyncIterator[Endpoint]:
        if len(self._endpoints) >= self._sweep_at:
            self._forget_idle()
        # The threads of one Discord webhook share its limit.
        key = str(url.copy_with(query=None) if discord_api.is_hook(url) else url)
        endpoint = self._endpoints.setdefault(key, Endpoint())
        endpoint.users += 1
        try:
            yield endpoint
        finally:
            endpoint.users -= 1

    def _forget_idle(self) -> None:
        moment = time.monotonic()
        self._endpoints = {
            key: each
            for key, each in self._endpoints.items()
            if each.users or max(each.paused_until, each.limited_until) > moment
        }
        self._sweep_at = max(_FIRST_SWEEP, 2 * len(self._endpoints))

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        return httpx.create_ssl_context(trust_env=False)

    async def _request(self, hook: Hook, url: httpx.URL, body: object) -> Reply:
        headers = {"Content-Type": "application/json", "Accept-Encoding": "identity"}
        if hook.is_discord:
            headers["User-Agent"] = discord_api.user_agent(hook.base)
        # A client for each request, since the cost of a shared pool is quadratic in its queue.
        client = httpx.AsyncClient(verify=self._tls, trust_env=False, timeout=None)
        sending = client.stream("POST", url, content=msgspec.json.encode(body), headers=headers)
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS), client, sending as response:
                status = response.status_code
                if not hook.is_discord:
                    return plain_reply(status, response.headers.get("retry-after"))
                said = await _start_of(response) if status >= 400 else b""
                return discord_api.read_reply(status, response.headers, said)
        except TimeoutError:
            problem = f"{url.host} did not answer within {TIMEOUT_SECONDS} seconds."
            return Reply("failed", problem, silent=True)
        except httpx.ConnectError:
            return Reply("failed", f"This server could not connect to {url.host}.")
        except (httpx.HTTPError, OSError):
            return Reply("failed", f"The connection to {url.host} broke.")


async def _start_of(response: httpx.Response) -> bytes:
    body = b""
    async for chunk in response.aiter_raw():
        body += chunk
        if len(body) >= _ERROR_BYTES:
            break
    return body[:_ERROR_BYTES]
