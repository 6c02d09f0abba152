"""Morale as a GM writes it: a map, or words such as `flee when badly hurt or Chief is down`."""

import re
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, StrictBool, StrictStr

from haymaker.kernel.parsing import Model

_EXAMPLE = "flee when badly hurt, or: yield when Chief is down"
_SENTENCE = re.compile(r"(yield|flee)s?(?:[\s:,]+(?:when|if))?[\s:,]*(.*?)\.?", re.IGNORECASE)
_OR = re.compile(r",?\s+or\s+(?:(?:when|if)\s+)?", re.IGNORECASE)
_HURT = re.compile(r"(badly[ _])?hurt", re.IGNORECASE)
_DOWN = re.compile(r"(.+?)\s+(?:is\s+down|is\s+out|falls|drops|down)", re.IGNORECASE)


class MoraleForm(Model):
    """When a bot has had enough. With no `leader`, that is when it is badly hurt."""

    then: Literal["yield", "flee"] = Field(description="With no exit to reach, it yields")
    badly_hurt: StrictBool | None = Field(None, description="At half of its health or less")
    leader: Annotated[StrictStr, Field(max_length=128)] | None = Field(
        None, description="When this fighter is down"
    )


def _in_words(written: Any) -> Any:
    if not isinstance(written, str):
        return written
    sentence = _SENTENCE.fullmatch(" ".join(written[:400].split()))
    if sentence is None:
        raise ValueError(f"should read like: {_EXAMPLE}")
    morale: dict[str, Any] = {"then": sentence[1].lower()}
    for cause in filter(None, _OR.split(sentence[2])):
        if _HURT.fullmatch(cause):
            morale["badly_hurt"] = True
        elif (down := _DOWN.fullmatch(cause)) and "leader" not in morale:
            morale["leader"] = down[1]
        else:
            raise ValueError(f"has {cause[:40]!r}, but should read like: {_EXAMPLE}")
    return morale


WrittenMorale = Annotated[
    MoraleForm, BeforeValidator(_in_words, json_schema_input_type=MoraleForm | str)
]
