"""Reads the parts of a plan as a command gives them."""

import re
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, StrictBool, StrictInt, StrictStr

from haymaker.kernel.parsing import Model

MOST_STEPS = 16

_ROUNDS = re.compile(r"(?:after_)?(\d{1,9})(?:_?rounds?)?")
_SWITCHES = ("badly_hurt", "new_foes", "target_down")

Word = Annotated[StrictStr, Field(max_length=128)]


def as_id(typed: str) -> str:
    """Read `Hand blows` as `hand_blows`."""
    return re.sub(r"[\s-]+", "_", typed.strip().casefold())


def _listed(written: Any) -> Any:
    return [written] if isinstance(written, str) else written


Words = Annotated[
    Annotated[tuple[Word, ...], Field(max_length=32)],
    BeforeValidator(_listed, json_schema_input_type=tuple[Word, ...] | Word),
]


class StepForm(Model):
    action: Word
    target: Word | None = Field(None, description="A fighter, `@nearest` or `@weakest`")
    weapon: Word | None = None


class UntilForm(Model):
    """What stops a plan, so that a person is asked."""

    badly_hurt: StrictBool = Field(
        default=True, description="Falling to half of their health or less"
    )
    new_foes: StrictBool = True
    target_down: StrictBool = Field(default=False, description="A fighter whom a step names is out")
    rounds: Annotated[StrictInt, Field(ge=1, le=100_000)] | None = None
    conditions: Words = ()


def _as_a_map(written: Any) -> Any:
    """Read a list as all that stops the plan. A map, or one cause alone, keeps the defaults."""
    if isinstance(written, list):
        if len(written) > 40:
            raise ValueError("lists too many things")
        return dict.fromkeys(_SWITCHES, False) | _merged(written)
    return _merged([written]) if type(written) in (str, int, dict) else written


def _merged(causes: list[Any]) -> dict[str, Any]:
    merged: dict[str, Any] = {}
    for cause in causes:
        for key, value in _cause(cause).items():
            if key in ("condition", "conditions"):
                more = value if isinstance(value, list) else [] if value is None else [value]
                merged["conditions"] = [*merged.get("conditions", ()), *more]
            elif merged.setdefault(key, value) != value:
                raise ValueError(f"gives {key} twice")
    return merged


def _cause(written: Any) -> dict[str, Any]:
    if isinstance(written, dict):
        return written
    if not isinstance(written, str):
        return {"rounds": written}
    word = as_id(written[:128])
    if rounds := _ROUNDS.fullmatch(word):
        return {"rounds": int(rounds[1])}
    return {word: True} if word in _SWITCHES else {"condition": written}


WrittenUntil = Annotated[
    UntilForm,
    BeforeValidator(_as_a_map, json_schema_input_type=UntilForm | list[str | int] | str | int),
]
