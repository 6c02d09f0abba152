"""Tells whether the server is up, whether it can serve, and what it has counted."""

import asyncio
import hmac
from ipaddress import ip_address

from fastapi import APIRouter, Request, Response

from haymaker.kernel.refusals import Code, Refusal
from haymaker_server.api.http.access import TheService, Token
from haymaker_server.api.http.exchange import described, reply
from haymaker_server.application.service import Service, stopping
from haymaker_server.auth.keys import KeyHolder
from haymaker_server.auth.tokens import digest
from haymaker_server.live.metrics import exposition
from haymaker_server.stores.contract import StoreUnavailable

router = APIRouter(tags=["operations"])

_PING_SECONDS = 3
_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-real-ip")


@router.get("/healthz", **described({"type": "object"}))
async def healthz() -> Response:
    return reply({"status": "ok"})


@router.get("/readyz", **described({"type": "object"}))
async def readyz(service: TheService) -> Response:
    """Answer 503 while the store does not answer, or the server is stopping."""
    if service.draining:
        raise stopping()
    try:
        async with asyncio.timeout(_PING_SECONDS):
            await service.store.ping()
    except (StoreUnavailable, TimeoutError) as error:
        service.node.store_errors.report(StoreUnavailable(str(error) or "no answer in time"))
        raise Refusal(Code.UNAVAILABLE, "The store is not answering") from None
    return reply({"status": "ready"})


@router.get("/metrics", **described("text/plain"))
async def metrics(request: Request, service: TheService, token: Token) -> Response:
    """Give the metrics in Prometheus's format. This takes the metrics key or the host key.

    With no metrics key set, a request made on the server's own machine needs neither.
    """
    if not await _may_scrape(request, service, token):
        raise Refusal(Code.UNAUTHORIZED, "This takes HAYMAKER_METRICS_KEY, or the host key")
    samples = {**service.metrics.of_other_workers, service.metrics.worker: service.sample()}
    return Response(exposition(samples), media_type="text/plain; version=0.0.4; charset=utf-8")


async def _may_scrape(request: Request, service: Service, token: str | None) -> bool:
    key = service.config.metrics_key
    if token is None:
        proxied = any(name in request.headers for name in _PROXY_HEADERS)
        if key or proxied or request.client is None:
            return False
        # A socket that serves both families shows an IPv4 peer as an IPv6 address.
        return ip_address(request.client.host.removeprefix("::ffff:")).is_loopback
    if key and hmac.compare_digest(digest(token), digest(key)):
        return True
    return await service.keys.identify(token) == KeyHolder(None)
