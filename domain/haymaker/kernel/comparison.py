"""Compares a recorded event with the one that the rules give: by ids and numbers, never wording."""

from typing import Any

from msgspec import Struct

from haymaker.kernel.codec import encode

_SEQUENCES = (tuple, list)


def differing_fields(recorded: Struct, expected: Struct) -> list[str]:
    """List the fields that differ, apart from those that the class names as `prose`."""
    prose = getattr(recorded, "prose", ())
    return [
        name
        for name in recorded.__struct_fields__
        if name not in prose and not _alike(getattr(recorded, name), getattr(expected, name))
    ]


def _alike(recorded: Any, expected: Any) -> bool:
    if recorded == expected:
        return True
    if isinstance(recorded, Struct) and type(recorded) is type(expected):
        return not differing_fields(recorded, expected)
    if isinstance(recorded, _SEQUENCES) and isinstance(expected, _SEQUENCES):
        return len(recorded) == len(expected) and all(map(_alike, recorded, expected))
    # A rule may give a tuple inside a map, where the log gives back a list.
    return encode(recorded) == encode(expected)
