"""Who is asking. A route names what it needs as the type of an argument."""

from typing import Annotated, NamedTuple

from fastapi import Depends, Path, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from haymaker.kernel.refusals import Code, Refusal
from haymaker.kernel.table import GM
from haymaker.kernel.views import Viewer
from haymaker_server.api.http.exchange import service_of
from haymaker_server.application.service import Service
from haymaker_server.auth.keys import Maker
from haymaker_server.live.fight import LiveFight
from haymaker_server.live.subscribers import Access

_bearer = HTTPBearer(auto_error=False, description="A seat's token, the host key or a creator key")


class Visit(NamedTuple):
    live: LiveFight
    access: Access

    @property
    def viewer(self) -> Viewer:
        return Viewer.in_seat(self.access.seat, self.live.fight.table)


async def _service(request: Request) -> Service:
    return service_of(request)


async def _token(
    given: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)],
) -> str | None:
    return given.credentials if given else None


TheService = Annotated[Service, Depends(_service)]
Token = Annotated[str | None, Depends(_token)]


async def _visit(
    service: TheService, token: Token, fight: Annotated[str, Path(alias="id")]
) -> Visit:
    return Visit(*await service.enter(fight, token))


Reader = Annotated[Visit, Depends(_visit)]
"""Anyone who may see the fight."""


async def _gm(visit: Reader) -> Visit:
    if visit.access.seat != GM:
        raise Refusal(Code.FORBIDDEN, "This takes the GM's token")
    return visit


async def _owner(visit: Reader) -> Visit:
    if not visit.access.as_maker:
        raise Refusal(Code.FORBIDDEN, "This takes the host key, or the key that made the fight")
    return visit


async def _gm_or_owner(visit: Reader) -> Visit:
    return visit if visit.access.as_maker else await _gm(visit)


async def _maker(service: TheService, token: Token) -> Maker:
    maker = await service.keys.identify(token) if token else None
    if maker is None:
        wrong = "That is not this server's host key, or a creator key"
        missing = "Send the host key or a creator key as a Bearer token"
        raise Refusal(Code.UNAUTHORIZED, wrong if token else missing)
    return maker


AnyMaker = Annotated[Maker, Depends(_maker)]
"""The host, or the holder of a creator key."""


async def _host(maker: AnyMaker) -> Maker:
    if maker.creator is not None:
        raise Refusal(Code.FORBIDDEN, "This takes the host key, not a creator key")
    return maker


TheGm = Annotated[Visit, Depends(_gm)]
TheOwner = Annotated[Visit, Depends(_owner)]
GmOrOwner = Annotated[Visit, Depends(_gm_or_owner)]
TheHost = Annotated[Maker, Depends(_host)]
