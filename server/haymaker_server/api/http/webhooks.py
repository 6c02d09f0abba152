"""Sets and removes a fight's webhook."""

from functools import partial

from fastapi import APIRouter, Request, Response

from haymaker.kernel.refusals import invalid
from haymaker.referee.encounters import Webhook
from haymaker.referee.handlers.links import change_webhook
from haymaker_server.api.http.access import Caller, TheGm, TheService
from haymaker_server.api.http.exchange import described, read_model
from haymaker_server.auth import tokens
from haymaker_server.live.writer import submit
from haymaker_server.webhooks.mentions import stray_mentions

router = APIRouter(prefix="/v1/fights/{id}/webhook", tags=["webhooks"])


@router.put("", **described(takes=Webhook, status=204))
async def set_webhook(request: Request, service: TheService, caller: TheGm) -> Response:
    """Set the webhook, from the next hand-over on. The log records this, but not the address."""
    webhook = await read_model(request, Webhook)
    secret = service.delivery.secret_for(webhook, "url")
    if strays := stray_mentions(webhook, caller.live.fight):
        raise invalid("mentions", strays[0])
    return await _change(caller, secret)


@router.delete("", **described(status=204))
async def remove_webhook(caller: TheGm) -> Response:
    return await _change(caller, None)


async def _change(caller: Caller, secret: bytes | None) -> Response:
    changed = partial(change_webhook, is_set=secret is not None)
    secrets = {tokens.WEBHOOK: secret}
    await submit(caller.live, caller.access, None, changed, secrets)
    return Response(status_code=204)
