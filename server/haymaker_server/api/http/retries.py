"""Reads the `Idempotency-Key` header, which makes it safe to send a request again."""

import hmac
import json
import re
from hashlib import sha256
from typing import Annotated, TypeVar

from fastapi import Header, Request

from haymaker.kernel.parsing import parse
from haymaker.kernel.refusals import Code, Refusal
from haymaker_server.api.http.exchange import read_json, service_of
from haymaker_server.auth.tokens import RANDOM, Issuer

T = TypeVar("T")

IDEMPOTENCY_KEY = "Idempotency-Key"
# Many people hold one invite, so only this key keeps a newcomer's token from the others.
_KEY = re.compile(r"[!-~]{32,128}")

IdempotencyKey = Annotated[
    str | None,
    Header(
        alias=IDEMPOTENCY_KEY,
        description="32 to 128 random characters. The same request under it takes effect once",
    ),
]


async def read_retriable(
    request: Request, shape: type[T], token: str | None, key: str | None
) -> tuple[T, Issuer]:
    """Read the body, with an issuer that is the same whenever this caller repeats this request."""
    body = await read_json(request)
    model = parse(shape, body, depth=service_of(request).limits.nesting)
    if key is None:
        return model, RANDOM
    if not _KEY.fullmatch(key):
        problem = f"{IDEMPOTENCY_KEY} should be 32 to 128 random characters, such as a UUID"
        raise Refusal(Code.MALFORMED, problem)
    asked = json.dumps([token, request.url.path, body], sort_keys=True)
    return model, Issuer(hmac.digest(key.encode(), asked.encode(), sha256))
