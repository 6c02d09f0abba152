"""A stand-in for Discord's Execute Webhook route on loopback, as its API reference describes it."""

import asyncio
import json
import math
import re
import time
from contextlib import asynccontextmanager, suppress
from typing import NamedTuple
from urllib.parse import parse_qs, urlsplit

from tests.support.server import PATIENCE

_ROUTE = re.compile(r"/api(?:/v(\d+))?/webhooks/(\d+)/([\w-]+)")
_USER_AGENT = re.compile(r"DiscordBot \(https?://\S+, [\w.]+\)")
_DEFAULT_VERSION = 6
_GLOBAL_A_SECOND = 50
_SETTABLE_FLAGS = 1 << 2 | 1 << 12 | 1 << 15


class Message(NamedTuple):
    hook: str
    version: int
    query: dict
    body: dict

    @property
    def content(self):
        return self.body["content"]


class MockDiscord:
    """Each webhook takes `limit` posts in `window` seconds. `statuses` lists every answer given."""

    def __init__(self, limit=5, window=2.0):
        self.limit, self.window = limit, window
        self.tokens, self.forums = {}, set()
        self.messages, self.statuses = asyncio.Queue(), []
        self.forced = []
        """Answers to give first, each a status, a body and headers."""
        self._buckets, self._arrivals = {}, []

    def new_hook(self):
        hook = str(100000000000000000 + len(self.tokens))
        self.tokens[hook] = f"marked-secret_{len(self.tokens)}"
        return f"{self.url}/api/webhooks/{hook}/{self.tokens[hook]}"

    def delete(self, url):
        self.tokens[_ROUTE.search(url)[2]] = None

    async def next(self):
        async with asyncio.timeout(PATIENCE):
            return await self.messages.get()

    @asynccontextmanager
    async def listening(self):
        server = await asyncio.start_server(self._take, "127.0.0.1", 0)
        self.url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        try:
            yield self
        finally:
            server.close()

    async def _take(self, reader, writer):
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            first, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
            headers = {k.lower(): v for k, v in (line.split(": ", 1) for line in lines)}
            body = await reader.readexactly(int(headers["content-length"]))
            status, said, more = self._answer(urlsplit(first.split()[1]), headers, body)
            self.statuses.append(status)
            data = b"" if said is None else json.dumps(said).encode()
            more = {**more, "Content-Length": len(data), "Connection": "close"}
            head = "".join(f"{name}: {value}\r\n" for name, value in more.items())
            writer.write(f"HTTP/1.1 {status} X\r\n{head}\r\n".encode() + data)
        writer.close()

    def _answer(self, url, headers, data):
        if self.forced:
            return self.forced.pop(0)
        if not _USER_AGENT.match(headers.get("user-agent", "")):
            return 403, None, {}
        route, moment = _ROUTE.fullmatch(url.path), time.monotonic()
        if route is None or self.tokens.get(route[2]) is None:
            return 404, {"message": "Unknown Webhook", "code": 10015}, {}
        version, hook = int(route[1] or _DEFAULT_VERSION), route[2]
        if self.tokens[hook] != route[3]:
            return 401, {"message": "Invalid Webhook Token", "code": 50027}, {}
        self._arrivals = [*(at for at in self._arrivals if at > moment - 1), moment]
        if len(self._arrivals) > _GLOBAL_A_SECOND:
            return _limited(1, version, {"X-RateLimit-Global": "true"}, everywhere=True)
        used, resets = self._buckets.get(hook, (0, 0))
        if resets <= moment:
            used, resets = 0, moment + self.window
        self._buckets[hook] = used + 1, resets
        left = math.ceil((resets - moment) * 1000) / 1000
        bucket = {
            "X-RateLimit-Limit": self.limit,
            "X-RateLimit-Remaining": max(0, self.limit - used - 1),
            "X-RateLimit-Reset-After": left,
        }
        if used >= self.limit:
            return _limited(left, version, bucket)
        body, query = json.loads(data), {k: v[0] for k, v in parse_qs(url.query).items()}
        if headers["content-type"] != "application/json" or not _is_message(body):
            return 400, {"message": "Invalid Form Body", "code": 50035}, bucket
        if hook in self.forums and "thread_id" not in query:
            return 400, {"message": "A thread is needed", "code": 220001}, bucket
        self.messages.put_nowait(Message(hook, version, query, body))
        return (200, body, bucket) if query.get("wait") == "true" else (204, None, bucket)


def _limited(seconds, version, headers, everywhere=False):
    wait = seconds if version >= 8 else seconds * 1000
    said = {"message": "You are being rate limited.", "retry_after": wait, "global": everywhere}
    return 429, said, headers | {"Retry-After": math.ceil(wait)}


def _is_message(body):
    mentions = body.get("allowed_mentions", {})
    return (
        0 < len(body.get("content", "")) <= 2000
        and not body.get("flags", 0) & ~_SETTABLE_FLAGS
        and not ("users" in mentions.get("parse", ()) and mentions.get("users"))
    )
