"""Serves the browser table and the verifier, which are built from clients/web into the wheel."""

import gzip
import re
from functools import cache
from hashlib import sha256
from importlib.resources import files
from typing import NamedTuple

from fastapi import APIRouter, Request, Response

from haymaker.kernel.refusals import Code, Refusal

__all__ = ["router"]

router = APIRouter(include_in_schema=False)

_ASSETS = {"table.js": "text/javascript", "table.css": "text/css", "icon.svg": "image/svg+xml"}
_VERIFIER = "haymaker-verify.html"
_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
)
_HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    # Always ask, so that an upgraded server never talks to last month's page.
    "Cache-Control": "no-cache",
    "Vary": "Accept-Encoding",
}
_TAKES_GZIP = re.compile(r"\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))", re.IGNORECASE)


class _File(NamedTuple):
    plain: bytes
    gzipped: bytes
    tag: str


@router.api_route("/", methods=["GET", "HEAD"])
@router.api_route("/fights/{id}", methods=["GET", "HEAD"])
@router.api_route("/campaigns/{id}", methods=["GET", "HEAD"])
async def read_page(request: Request) -> Response:
    """Serve one page for every fight. The token is in the fragment, which only the page sees."""
    return _served(request, "index.html", "text/html")


@router.api_route(f"/{_VERIFIER}", methods=["GET", "HEAD"])
async def read_verifier(request: Request) -> Response:
    response = _served(request, _VERIFIER, "text/html")
    # The file carries its own policy, which allows its inline script by hash and nothing else.
    response.headers["Content-Security-Policy"] = "frame-ancestors 'none'"
    # A proxy that rewrote the file would change its published hash.
    response.headers["Cache-Control"] = "no-cache, no-transform"
    return response


@router.api_route("/assets/{name}", methods=["GET", "HEAD"])
async def read_asset(request: Request, name: str) -> Response:
    if name not in _ASSETS:
        raise Refusal(Code.NOT_FOUND, "The pages have no such file")
    return _served(request, name, _ASSETS[name])


def _served(request: Request, name: str, media_type: str) -> Response:
    file = _file(name)
    # The tag is weak because it stands for both encodings.
    headers = _HEADERS | {"ETag": f"W/{file.tag}"}
    if file.tag in request.headers.get("if-none-match", ""):
        return Response(None, 304, headers)
    if _TAKES_GZIP.search(request.headers.get("accept-encoding", "")):
        return Response(file.gzipped, 200, headers | {"Content-Encoding": "gzip"}, media_type)
    return Response(file.plain, 200, headers, media_type)


@cache
def _file(name: str) -> _File:
    plain = (files("haymaker_server") / "pages" / name).read_bytes()
    return _File(plain, gzip.compress(plain, mtime=0), f'"{sha256(plain).hexdigest()[:32]}"')
