"""Turns untrusted data into a typed value, or into a refusal that names the field."""

import re
from functools import cache
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, StrictInt, TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from haymaker.kernel.refusals import Code, Refusal, invalid, label_for
from haymaker.kernel.validation_errors import describe
from haymaker.kernel.validation_errors import nearest as nearest

T = TypeVar("T")

LARGEST_INTEGER = 2**53 - 1
DEEPEST_NESTING = 16
NO_UNKNOWN_KEYS = ConfigDict(extra="forbid")

Seq = Annotated[StrictInt, Field(ge=0, le=LARGEST_INTEGER)]
Coordinate = Annotated[StrictInt, Field(ge=-1000, le=1000)]
HexField = tuple[Coordinate, Coordinate]

_CONTAINERS = (dict, list, tuple)
_SURROGATE = re.compile("[\ud800-\udfff]")


class Model(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


def parse(shape: type[T], data: object, where: str = "", depth: int = DEEPEST_NESTING) -> T:
    try:
        value: T = adapter(shape).validate_python(_plain(data, where, depth))  # type: ignore[arg-type]
    except ValidationError as error:
        raise _refusal(shape, data, error.errors(include_url=False)[0], where) from None
    return value


@cache
def adapter(shape: type) -> TypeAdapter[Any]:
    return TypeAdapter(shape)


def within(where: str, field: str) -> str:
    return f"{where}.{field}" if where else field


def _plain(data: object, where: str, depth: int) -> object:
    """Take 9.0 for 9, since some languages have only floats."""
    if isinstance(data, str):
        if not data.isascii() and _SURROGATE.search(data):
            raise invalid(where or "input", "holds text that is not valid Unicode")
        return data
    if isinstance(data, float):
        return int(data) if data.is_integer() else data
    if not isinstance(data, _CONTAINERS):
        return data
    if depth == 0:
        raise Refusal(
            Code.TOO_LARGE, f"{label_for(where or 'input')} is nested too deeply", where or None
        )
    if isinstance(data, dict):
        if _is_flat_ascii(data):
            return data
        return {_plain(k, where, 0): _plain(v, where, depth - 1) for k, v in data.items()}
    return [_plain(item, where, depth - 1) for item in data]


def _is_flat_ascii(data: dict[Any, Any]) -> bool:
    """Say whether a map holds only ASCII text and whole numbers, as nearly every command does."""
    for part in (*data, *data.values()):
        if not (part.isascii() if type(part) is str else type(part) in (int, bytes, bool)):
            return False
    return True


def titled(refusal: Refusal, shape: type, where: str) -> Refusal:
    """Give a refusal about one of this shape's own fields the title that its schema has."""
    key = (refusal.field or "").removeprefix(within(where, "")).partition("[")[0]
    field = _schema(shape).get("properties", {}).get(key)
    if field is None or not refusal.wording.label or refusal.wording.subjects:
        return refusal
    return refusal.labelled(label_for(key, field.get("title")))


@cache
def _schema(shape: type) -> dict[str, Any]:
    return adapter(shape).json_schema()


def _refusal(shape: type, data: object, error: ErrorDetails, where: str) -> Refusal:
    field = where
    for step in error["loc"]:
        field = f"{field}[{step}]" if isinstance(step, int) else within(field, step[:80])
    wording = describe(error, _schema(shape), data)
    if not wording.label:
        wording = wording._replace(label=label_for(where or "input"))
    return Refusal(Code.INVALID, wording, field or "input")
