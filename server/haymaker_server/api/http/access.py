"""Works out who is asking. A route names the right that it needs as the type of an argument."""

from typing import Annotated, NamedTuple

from fastapi import Depends, Path, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from haymaker.kernel.refusals import Code, Refusal
from haymaker.kernel.table import GM
from haymaker.kernel.views import Viewer
from haymaker_server.api.http.exchange import service_of
from haymaker_server.application.service import Service
from haymaker_server.auth.access import Access, revoked
from haymaker_server.auth.keys import KeyHolder, expired_run_key
from haymaker_server.auth.tokens import is_run_key
from haymaker_server.live.fight import LiveFight

_bearer = HTTPBearer(auto_error=False, description="A seat's token, the host key or a creator key")


class Caller(NamedTuple):
    live: LiveFight
    access: Access

    @property
    def viewer(self) -> Viewer:
        return Viewer.in_seat(self.access.seat, self.live.fight.table)

    def require_access(self) -> None:
        """Refuse a caller whose link was revoked while they waited."""
        if not self.live.admits(self.access):
            raise revoked()


async def _service(request: Request) -> Service:
    return service_of(request)


async def _token(
    given: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)],
) -> str | None:
    return given.credentials if given else None


TheService = Annotated[Service, Depends(_service)]
Token = Annotated[str | None, Depends(_token)]


async def _caller(
    service: TheService, token: Token, fight: Annotated[str, Path(alias="id")]
) -> Caller:
    return Caller(*await service.enter(fight, token))


Reader = Annotated[Caller, Depends(_caller)]
"""Anyone who may see the fight."""


def require_gm(access: Access) -> None:
    if access.seat != GM:
        raise Refusal(Code.FORBIDDEN, "This takes the GM's token")


async def _gm(caller: Reader) -> Caller:
    require_gm(caller.access)
    return caller


async def _gm_or_owner(caller: Reader) -> Caller:
    return caller if caller.access.by_key else await _gm(caller)


async def _key_holder(service: TheService, token: Token) -> KeyHolder:
    holder = await service.keys.identify(token) if token else None
    if holder is None:
        if token and is_run_key(token):
            raise expired_run_key()
        wrong = "That is not this server's host key, or a creator key"
        missing = "Send the host key or a creator key as a Bearer token"
        raise Refusal(Code.UNAUTHORIZED, wrong if token else missing)
    return holder


AnyKeyHolder = Annotated[KeyHolder, Depends(_key_holder)]
"""The host, or the holder of a creator key."""


async def _host(holder: AnyKeyHolder) -> KeyHolder:
    if holder.creator is not None:
        raise Refusal(Code.FORBIDDEN, "This takes the host key, not a creator key")
    return holder


TheGm = Annotated[Caller, Depends(_gm)]
GmOrOwner = Annotated[Caller, Depends(_gm_or_owner)]
TheHost = Annotated[KeyHolder, Depends(_host)]
