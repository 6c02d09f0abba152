"""Issues and revokes creator keys, with which other GMs and chat bots make their own fights."""

from fastapi import APIRouter, Request, Response
from msgspec import Struct
from pydantic import Field, StrictStr

from haymaker.kernel.parsing import Model
from haymaker.kernel.refusals import Code, Refusal
from haymaker_server.api.http.access import TheHost, TheService
from haymaker_server.api.http.exchange import described, read_model, reply
from haymaker_server.auth import keys

router = APIRouter(prefix="/v1/keys", tags=["keys"])


class KeyRequest(Model):
    name: StrictStr | None = Field(None, description="Whom it is for, as a reminder to the host")


class IssuedKey(keys.Creator):
    key: str


class Creator(keys.Creator):
    """The holder of a creator key."""

    size: int = 0
    """The bytes that count towards its budget."""


class Creators(Struct):
    keys: list[Creator]


@router.post("", **described(IssuedKey, KeyRequest, 201))
async def issue_key(request: Request, service: TheService, _: TheHost) -> Response:
    """Issue a creator key. It is shown this once, and the server keeps only its hash."""
    name = (await read_model(request, KeyRequest)).name
    creator, key = await service.keys.issue(service.limits.name(name, "name") if name else "")
    return reply(IssuedKey(creator.id, creator.name, creator.created, key), 201)


@router.get("", **described(Creators))
async def list_keys(service: TheService, _: TheHost) -> Response:
    used, creators = service.node.key_budgets.used, await service.keys.creators()
    return reply(Creators([Creator(c.id, c.name, c.created, await used(c.id)) for c in creators]))


@router.delete("/{key_id}", **described(status=204))
async def revoke_key(service: TheService, _: TheHost, key_id: str) -> Response:
    """Revoke a creator key. Its fights stay, and their links go on working."""
    if not await service.keys.revoke(key_id):
        raise Refusal(Code.NOT_FOUND, "There is no creator key with that id")
    return Response(status_code=204)
