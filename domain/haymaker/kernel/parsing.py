"""Turns untrusted data into a typed value, or into a refusal that names the field."""

import difflib
import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, StrictInt, TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from haymaker.kernel.refusals import Code, Refusal, invalid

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
        raise _refusal(shape, error.errors(include_url=False)[0], where) from None
    return value


@cache
def adapter(shape: type) -> TypeAdapter[Any]:
    return TypeAdapter(shape)


def nearest(word: str, known: Iterable[str]) -> str:
    """A hint to append to a message about an unknown word."""
    matches = difflib.get_close_matches(word[:80].lower(), list(known), n=1)
    return f"; did you mean {matches[0]}?" if matches else ""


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
        raise Refusal(Code.TOO_LARGE, f"{where or 'input'}: is nested too deeply", where or None)
    if isinstance(data, dict):
        if _is_flat_ascii(data):
            return data
        return {_plain(k, where, 0): _plain(v, where, depth - 1) for k, v in data.items()}
    return [_plain(item, where, depth - 1) for item in data]


def _is_flat_ascii(data: dict[Any, Any]) -> bool:
    """As nearly every command is."""
    for part in (*data, *data.values()):
        if not (part.isascii() if type(part) is str else type(part) in (int, bytes, bool)):
            return False
    return True


def _refusal(shape: type, error: ErrorDetails, where: str) -> Refusal:
    field = where
    for step in error["loc"]:
        field = f"{field}[{step}]" if isinstance(step, int) else within(field, step[:80])
    match error["type"]:
        case "extra_forbidden" | "unexpected_keyword_argument":
            known = _keys(adapter(shape).json_schema())
            problem = "is not a known key" + nearest(str(error["loc"][-1]), known)
        case "missing" | "missing_argument":
            problem = "is required"
        case "model_type" | "dataclass_type" | "dict_type":
            problem = "should be a map of keys to values"
        case "tuple_type" | "list_type":
            problem = "should be a list"
        case _:
            problem = error["msg"].removeprefix("Value error, ").removeprefix("Input ")
    return invalid(field or "input", problem)


def _keys(schema: dict[str, Any]) -> Iterator[str]:
    for part in (schema, *schema.get("$defs", {}).values()):
        yield from part.get("properties", ())
