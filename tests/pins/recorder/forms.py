"""Records what the sheets and options accept at the ends of their ranges, and their defaults."""

from contextlib import suppress

from haymaker.kernel.parsing import adapter
from haymaker.kernel.refusals import Refusal
from tests.pins.corpus import form_types, reading_of

# The ends that a schema alone does not suggest. A rule set without such a field refuses it.
_BY_HAND = [
    {"armour": 0},
    {"armour": 30},
    {"armour": "1: 5 rigid, 4-12: 3; all: 1"},
    {"armour": {"30": {"value": 0, "rigid": True}, "2-3": 30}},
    {"holding": ["x", "y" * 80]},
    {"bap": 50, "pca": 50},
    {"spd": 1, "dft": 74},
    {"bands": [1000, 1, 0, -1000]},
    {"check_dice": "4d100", "bands": [300, 200, 100, 50]},
    {"pin_locations": [4, 4]},
    {"pin_locations": [4, 12]},
    {"pin_locations": [12, 12]},
    {"hit_locations": [[face, face, face % 30 + 1] for face in range(1, 101)]},
    {"blocked": [[1, 0]] * 2000},
]


def recorded_forms(rules):
    found = []
    for kind, form in form_types(rules).items():
        fields = adapter(form).json_schema()["properties"]
        ends = [{name: end} for name, schema in fields.items() for end in _ends(schema)]
        for given in [{}, *ends, *_BY_HAND]:
            with suppress(Refusal):
                found.append([kind, given, reading_of(form, given)])
    return found


def _ends(schema):
    for alternative in schema.get("anyOf", ()):
        yield from _ends(alternative)
    yield from schema.get("enum", ())
    yield from (schema[end] for end in ("minimum", "maximum") if end in schema)
    yield from ("x" * schema[end] for end in ("minLength", "maxLength") if end in schema)
    if schema.get("type") == "null":
        yield None
