"""Whether the server is up."""

from fastapi import APIRouter, Response

from haymaker_server.http.exchange import described, reply

router = APIRouter(tags=["operations"])


@router.get("/healthz", **described({"type": "object"}))
async def healthz() -> Response:
    return reply({"status": "ok"})
