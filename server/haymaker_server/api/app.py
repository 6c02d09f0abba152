"""Builds the ASGI application from the HTTP routes and the WebSocket."""

from functools import cache
from importlib.metadata import version

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Receive, Scope, Send

from haymaker.kernel.records import BrokenLog
from haymaker.kernel.refusals import Code, Refusal, invalid
from haymaker_server.api.http import (
    archive,
    audit,
    board,
    catalogue,
    exports,
    fights,
    forks,
    health,
    keys,
    links,
    odds,
    pages,
    replay,
    rosters,
    warnings,
    webhooks,
)
from haymaker_server.api.http.campaigns import archive as campaign_archive
from haymaker_server.api.http.campaigns import files as campaign_files
from haymaker_server.api.http.campaigns import routes as campaign_routes
from haymaker_server.api.http.exchange import refuse, service_of
from haymaker_server.api.http.origins import guarded
from haymaker_server.api.openapi import openapi_document
from haymaker_server.api.websocket import serve_socket
from haymaker_server.application.service import Service
from haymaker_server.stores.contract import StoreUnavailable

ROUTERS = (
    health.router,
    keys.router,
    catalogue.router,
    fights.router,
    links.router,
    warnings.router,
    webhooks.router,
    exports.router,
    archive.router,
    replay.router,
    forks.router,
    audit.router,
    odds.router,
    board.router,
    rosters.router,
    campaign_archive.router,
    campaign_files.router,
    campaign_routes.router,
    pages.router,
)


def make_app(service: Service) -> ASGIApp:
    api = make_api()
    api.state.service = service

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            await serve_socket(service, scope, receive, send)
        else:
            await api(scope, receive, send)

    return guarded(app, service.config)


def make_api() -> FastAPI:
    api = FastAPI(
        title="Haymaker",
        version=version("haymaker"),
        description="Live play is on the socket at `/v1/fights/{id}/socket`; see `/v1/schema`.",
        redoc_url=None,
        swagger_ui_oauth2_redirect_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
    )
    for router in ROUTERS:
        api.include_router(router)
    for failure in (Refusal, BrokenLog, StoreUnavailable, RequestValidationError, HTTPException):
        api.add_exception_handler(failure, _refuse)
    api.add_exception_handler(Exception, _refuse)
    api.openapi = cache(lambda: openapi_document(api))  # type: ignore[method-assign]
    return api


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        return refuse(invalid(str(first["loc"][-1]), first["msg"].removeprefix("Input ")))
    if isinstance(error, HTTPException):
        code = Code.NOT_FOUND if error.status_code == 404 else Code.MALFORMED
        response = refuse(Refusal(code, f"{error.detail}; the routes are listed at /docs"))
        response.status_code = error.status_code
        response.headers.update(error.headers or {})
        return response
    return refuse(service_of(request).node.refusal_for(error, request.path_params.get("id")))
