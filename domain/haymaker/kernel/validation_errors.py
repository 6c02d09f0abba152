"""Puts a validation error into the words of the form."""

import difflib
import re
from collections.abc import Iterable, Iterator
from typing import Any

from pydantic_core import ErrorDetails

from haymaker.kernel.refusals import Wording, label_for, printable_name

Schema = dict[str, Any]

_UNKNOWN_KEY = ("extra_forbidden", "unexpected_keyword_argument")
_PROBLEMS = {
    "less_than_equal": "should be at most {le}",
    "greater_than_equal": "should be at least {ge}",
    "too_long": "should have {max_length} at most, not {actual_length}",
    "too_short": "should have at least {min_length}",
    "string_too_long": "should have {max_length} characters at most",
    "string_type": "should be text",
    "int_type": "should be a whole number",
    "bool_type": "should be yes or no (true or false)",
    **dict.fromkeys(("missing", "missing_argument"), "is required"),
    **dict.fromkeys(("tuple_type", "list_type"), "should be a list"),
    **dict.fromkeys(
        ("model_type", "dataclass_type", "dict_type"), "should be a map of keys to values"
    ),
}
_SUBJECT = re.compile(r"^(Value error,|Input|String) ")


def nearest(word: str, known: Iterable[str]) -> str:
    """Return a hint to append to a message about an unknown word, or "" if nothing is near."""
    matches = difflib.get_close_matches(word[:80].lower(), list(known), n=1)
    return f"; did you mean {matches[0]}?" if matches else ""


def describe(error: ErrorDetails, whole: Schema, data: Any) -> Wording:
    """Follow the error's path through the schema for titles, and through the data for names."""
    unknown = error["type"] in _UNKNOWN_KEY
    schema, names = whole, list[str]()
    for step in error["loc"][:-1] if unknown else error["loc"]:
        data = _inside(data, step)
        if isinstance(step, int):
            schema = next((s["items"] for s in _shapes(schema, whole) if "items" in s), schema)
            if isinstance(data, dict) and isinstance(
                name := data.get("name") or data.get("id"), str
            ):
                names[-1:] = [printable_name(name)]
            elif isinstance(data, dict) and names:
                names[-1] += f", number {step + 1}"
        elif field := _fields(schema, whole).get(step):
            schema = field
            names.append(label_for(step, field.get("title")))
    if unknown:
        key = str(error["loc"][-1])[:80]
        hint = nearest(key, _fields(schema, whole))
        return Wording(f"is not a known key{hint}", repr(key), tuple(names))
    return Wording(_problem(error, schema, whole), "".join(names[-1:]), tuple(names[:-1]))


def _problem(error: ErrorDetails, schema: Schema, whole: Schema) -> str:
    kind, context = error["type"], error.get("ctx", {})
    if kind == "missing" and isinstance(error["loc"][-1], int):
        return "has too few values"
    if kind == "string_too_short" and context["min_length"] == 1:
        return "should not be blank"
    if kind == "string_pattern_mismatch":
        examples = [each for shape in _shapes(schema, whole) for each in shape.get("examples", ())]
        if examples:
            return f"should be written like {' or '.join(examples)}"
        about = schema.get("description")
        return "is not written as it should be" + (f". {about}" if about else "")
    if kind in _PROBLEMS:
        return _PROBLEMS[kind].format_map(context)
    return _SUBJECT.sub("", error["msg"])


def _inside(data: Any, step: str | int) -> Any:
    if isinstance(data, dict):
        return data.get(step)
    listed = isinstance(data, list | tuple) and isinstance(step, int) and step < len(data)
    return data[step] if listed else None


def _fields(schema: Schema, whole: Schema) -> Schema:
    return next((s["properties"] for s in _shapes(schema, whole) if "properties" in s), {})


def _shapes(schema: Schema, whole: Schema) -> Iterator[Schema]:
    """Yield a schema's alternatives, following references."""
    if "$ref" in schema:
        schema = whole["$defs"][schema["$ref"].rpartition("/")[2]]
    yield schema
    for each in schema.get("anyOf", ()):
        yield from _shapes(each, whole)
