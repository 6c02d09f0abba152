"""Builds the OpenAPI document, in the plain subset that client generators can read."""

import json
from typing import Any

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi

from haymaker_server.api.http.exchange import SHAPE_KEY, SHAPES
from haymaker_server.wire import schemas

__all__ = ["openapi_document"]


def openapi_document(api: FastAPI) -> dict[str, Any]:
    document = get_openapi(
        title=api.title, version=api.version, description=api.description, routes=api.routes
    )
    definitions, refs = schemas.definitions(SHAPES)
    named = {name: _flattened(schema, definitions) for name, schema in definitions.items()}
    document.setdefault("components", {})["schemas"] = named
    text = json.dumps(document)
    for number, shape in enumerate(SHAPES):
        text = text.replace(json.dumps({SHAPE_KEY: number}), json.dumps(refs[shape]))
    text = text.replace("#/$defs/", "#/components/schemas/")
    resolved: dict[str, Any] = json.loads(text, object_hook=_for_generators)
    return resolved


def _flattened(schema: schemas.Schema, definitions: schemas.Schema) -> schemas.Schema:
    """Take a union out of an `allOf`, since generators cannot extend one."""
    flat = {key: value for key, value in schema.items() if key != "allOf"}
    for part in schema.get("allOf", ()):
        if "$ref" in part:
            is_union = "anyOf" in definitions[part["$ref"].rpartition("/")[2]]
            part = {"anyOf" if is_union else "allOf": [part]}
        if flat.keys() & part.keys():
            return schema
        flat |= part
    return flat


def _for_generators(schema: dict[str, Any]) -> dict[str, Any]:
    """Say the same thing in words that generators know. Other objects pass through unchanged."""
    if schema.get("type") == "integer":
        # Generators take a plain integer for 32 bits, which no time in milliseconds fits.
        schema.setdefault("format", "int64")
    if schema.get("items") is False:
        schema["maxItems"] = len(schema["prefixItems"])
        del schema["items"]
    if schema.get("enum") == [True] and schema["enum"][0] is True:
        schema |= {"type": "boolean", "const": True}
        del schema["enum"]
    if "propertyName" in schema.get("discriminator", ()):
        # Each alternative has a constant for its type, so the hint adds nothing.
        del schema["discriminator"]
    return schema
