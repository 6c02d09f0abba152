"""Armour by location, and the ways in which people write it down."""

import re
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field, PlainValidator, StrictBool, StrictInt

from haymaker.kernel.adjustments import Adjustment, at_least, plus
from haymaker.kernel.parsing import NO_UNKNOWN_KEYS, nearest
from haymaker.rules.aftermath.locations import LOCATIONS, NAMES

BEST = 30
ALL = "all"
"""Stands for every location that no other entry names."""

ArmourValue = Annotated[StrictInt, Field(ge=0, le=BEST)]

_SPAN = re.compile(r"([0-9]{1,3})(?:\s*-\s*([0-9]{1,3}))?")
_PIECE = re.compile(r"([0-9]{1,3})(\s*rigid)?")
_SHAPES = 'a number, or a map such as {"4-12": 3, "1": {"value": 5, "rigid": true}}'


@dataclass(frozen=True, slots=True)
class Piece:
    """The armour over one or more locations."""

    __pydantic_config__ = NO_UNKNOWN_KEYS

    value: ArmourValue
    rigid: StrictBool = False


Suit = int | dict[str, Piece]
"""One flexible value all over, or pieces under keys such as `3`, `4-12` and `all`."""

_BARE = Piece(0)


def piece_at(suit: Suit, location: int) -> Piece:
    if isinstance(suit, int):
        return Piece(suit)
    for key, piece in suit.items():
        if key != ALL and location in read_span(key):
            return piece
    return suit.get(ALL, _BARE)


def less_armour(piece: Piece, location: int | None) -> tuple[Adjustment, ...]:
    """Armour comes off damage, and never takes it below 0."""
    where = f" on the {NAMES[location]}" if location else ""
    return plus(f"armour{where}", -piece.value, "armour"), at_least(0)


def read_suit(written: object) -> Suit:
    entries = _entries(written)
    suit: dict[str, Piece] = {}
    covered: set[int] = set()
    for where, what in entries:
        key = str(where).strip().lower()
        if key != ALL:
            span = read_span(key)
            if twice := covered.intersection(span):
                raise ValueError(f"location {min(twice)} is given twice")
            covered.update(span)
            key = str(span[0]) if len(span) == 1 else f"{span[0]}-{span[-1]}"
        elif ALL in suit:
            raise ValueError("the armour for all locations is given twice")
        suit[key] = _piece(what, "" if key == ALL else f"at {key}, ")
    everywhere = suit.get(ALL, _BARE)
    return suit if covered or everywhere.rigid else everywhere.value


def _entries(written: object) -> list[tuple[object, object]]:
    if isinstance(written, dict) and not written.keys() & {"value", "rigid"}:
        return list(written.items())
    if isinstance(written, str):
        # As it fits in one cell of a spreadsheet: "1: 5 rigid, 4-12: 3".
        parts = [part.rpartition(":") for part in re.split("[,;]", written) if part.strip()]
        return [(where or ALL, what) for where, _, what in parts]
    if isinstance(written, dict | int):
        return [(ALL, written)]
    raise ValueError(f"should be {_SHAPES}")


def read_span(key: str) -> range:
    if ends := _SPAN.fullmatch(key):
        first, last = int(ends[1]), int(ends[2] or ends[1])
        if first in LOCATIONS and last in LOCATIONS and first <= last:
            return range(first, last + 1)
    raise ValueError(f"{key[:40]!r} is not a location from 1 to 30, a range such as 4-12, or all")


def _piece(written: object, where: str) -> Piece:
    value, rigid = written, False
    if isinstance(written, dict):
        for key in map(str, written):
            if key not in ("value", "rigid"):
                hint = nearest(key, ("value", "rigid"))
                raise ValueError(f"{where}{key[:40]!r} is not value or rigid{hint}")
        value, rigid = written.get("value"), written.get("rigid", False)
    elif isinstance(written, str) and (said := _PIECE.fullmatch(written.strip().lower())):
        value, rigid = int(said[1]), bool(said[2])
    if type(value) is not int or not 0 <= value <= BEST:
        raise ValueError(f"{where}the value should be a whole number from 0 to {BEST}")
    if not isinstance(rigid, bool):
        raise ValueError(f"{where}rigid should be true or false")
    return Piece(value, rigid)


WrittenSuit = Annotated[
    Suit,
    PlainValidator(
        read_suit,
        json_schema_input_type=ArmourValue | str | Piece | dict[str, ArmourValue | str | Piece],
    ),
]
