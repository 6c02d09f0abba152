"""schemathesis on every operation, with a real fight or campaign so that requests get inside."""

import pytest
import schemathesis
from hypothesis import given
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from haymaker_server.api.app import make_api
from haymaker_server.api.http.exports import FIGHT_FILE
from tests.production.fuzzing import seeded
from tests.support.server import HOST_KEY, PATIENCE, frame

CHECKS = [
    not_a_server_error,
    status_code_conformance,
    content_type_conformance,
    response_schema_conformance,
]
OPERATIONS = [
    (method.upper(), path)
    for path, item in make_api().openapi()["paths"].items()
    for method in item
]


def _without_tuples(schema):
    """Spell a tuple of like items as a list, since schemathesis garbles it in a response."""
    first, *rest = schema.get("prefixItems") or [None]
    if first and all(each == first for each in rest):
        del schema["prefixItems"]
        schema["items"] = first
    return schema


@pytest.fixture(scope="module")
def api(target):
    document = target.request("GET", "/openapi.json").json(object_hook=_without_tuples)
    # Otherwise most bad requests would only be missing their token.
    for method, path in OPERATIONS:
        document["paths"][path][method.lower()].pop("security", None)
    schemathesis.serializer.alias(FIGHT_FILE, "application/octet-stream")
    return schemathesis.openapi.from_dict(document)


def token_for(method, path, fight):
    if path.endswith("/join"):
        return fight["tokens"]["invite"]
    by_the_host = "{id}" not in path or (method == "DELETE" and path.endswith("/{id}"))
    return HOST_KEY if by_the_host else fight["tokens"]["gm"]


@pytest.mark.parametrize(("method", "path"), OPERATIONS)
def test_no_request_gets_a_server_error_or_an_undescribed_answer(target, api, method, path):
    operation = api[path][method]
    cases = operation.as_strategy(GenerationMode.POSITIVE)
    if operation.body or operation.query:
        cases |= operation.as_strategy(GenerationMode.NEGATIVE)
    statuses = set()

    @seeded(8 if operation.body or operation.query else 3)
    @given(cases)
    def probe(case):
        if path.startswith("/v1/campaigns"):
            fight = target.create_campaign()
        else:
            fight = target.create(start=not path.endswith("/join"))
        if "{id}" in path:
            case.path_parameters["id"] = fight["id"]
        if "{character}" in path:
            case.path_parameters["character"] = "ana"
        if path.startswith("/v1/fights/{id}"):
            roll = frame({"type": "roll", "dice": "1d6"})
            commands = f"/v1/fights/{fight['id']}/commands"
            target.request("POST", commands, fight["tokens"]["gm"], json=roll)
        headers = {"Authorization": f"Bearer {token_for(method, path, fight)}"}
        response = case.call(base_url=target.url, headers=headers, timeout=PATIENCE)
        statuses.add(response.status_code)
        case.validate_response(response, checks=CHECKS)

    probe()
    assert statuses
    assert not statuses & {401, 403}, "every request got past the door"
