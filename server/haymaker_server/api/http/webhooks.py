"""Sets, tests and removes a fight's webhook."""

from functools import partial

import msgspec
from fastapi import APIRouter, Request, Response

from haymaker.kernel.refusals import invalid
from haymaker.referee.encounters import Webhook
from haymaker.referee.handlers.links import change_webhook
from haymaker_server.api.http.access import Caller, TheGm, TheService
from haymaker_server.api.http.exchange import described, read_model, reply, service_of
from haymaker_server.api.http.links import link_base
from haymaker_server.application.links import require_room_for_upkeep
from haymaker_server.application.service import Service
from haymaker_server.auth import tokens
from haymaker_server.live.writer import submit
from haymaker_server.webhooks.hooks import Hook, address_problem, checked_hook
from haymaker_server.webhooks.mentions import stray_mentions
from haymaker_server.webhooks.status import PROGRESS, WebhookStatus

router = APIRouter(prefix="/v1/fights/{id}/webhook", tags=["webhooks"])


def usable_hook(request: Request, webhook: Webhook, field: str) -> Hook:
    """Return the hook to keep, or refuse one whose address is forbidden or cannot work."""
    allowed = service_of(request).config.webhook_hosts
    hook = checked_hook(webhook, field, allowed, link_base(request))
    if problem := address_problem(hook):
        raise invalid(field, problem)
    return hook


@router.get("", **described(WebhookStatus))
async def read_webhook(service: TheService, caller: TheGm) -> Response:
    """Say whether posts get through, and give the last error."""
    return reply(await service.delivery.status(caller.live.id))


@router.post("/test", **described(WebhookStatus))
async def send_test_post(service: TheService, caller: TheGm) -> Response:
    """Post now, and say how that went. If it gets through, a stopped webhook starts again."""
    await service.delivery.test(caller.live.fight)
    return reply(await service.delivery.status(caller.live.id))


@router.put("", **described(takes=Webhook, status=204))
async def set_webhook(request: Request, service: TheService, caller: TheGm) -> Response:
    """Set the webhook, from the next hand-over on. The log records this, but not the address."""
    hook = usable_hook(request, await read_model(request, Webhook), "url")
    if strays := stray_mentions(hook, caller.live.fight):
        raise invalid("mentions", strays[0])
    return await _change(service, caller, msgspec.msgpack.encode(hook))


@router.delete("", **described(status=204))
async def remove_webhook(service: TheService, caller: TheGm) -> Response:
    return await _change(service, caller, None)


async def _change(service: Service, caller: Caller, secret: bytes | None) -> Response:
    if secret is not None or tokens.WEBHOOK not in caller.live.secrets:
        await require_room_for_upkeep(caller.live)
    changed = partial(change_webhook, is_set=secret is not None)
    secrets = {tokens.WEBHOOK: secret, PROGRESS: None}
    await submit(caller.live, caller.access, None, changed, secrets)
    service.delivery.changed(caller.live.id)
    return Response(status_code=204)
