"""Reads `/roll 1d20 - 1 climb needed=12`: dice first, then a label, and fields anywhere."""

import re
from collections.abc import Mapping
from typing import Any

from haymaker.kernel.expressions import split_expression
from haymaker.kernel.refusals import invalid
from haymaker_client.terminal.commands import command_parser

USAGE = "/roll DICE [LABEL] [needed=] [under=yes] [fighter=] [faces=] [secret=yes]"

# Real dice are typed with spaces between, so this takes every word that could be a face.
_FACES = re.compile(r'(?<!\S)faces=(?:"([^"]*)"|(\S*(?:\s+[-+_,\d\u2212]+(?!\S))*))')
_FIELD = re.compile(r'"[^"]*"|(?<!\S)([a-z_]+)=')
# The server knows whether a word after a sign is a number on the fighter's sheet.
_NAME = re.compile(r"[-+*]\s*\(?([^\W\d]\w*)")


def read(text: str, names: Mapping[str, str]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    if faces := _FACES.search(text):
        fields["typed_faces"] = faces[1] or faces[2] or ""
        text = text[: faces.start()] + text[faces.end() :]
    start = next((found.start() for found in _FIELD.finditer(text) if found[1]), len(text))
    named, loose = command_parser.named_fields("roll", text[start:], names)
    fields |= named
    typed = " ".join([fields.pop("dice", ""), text[:start], *loose]).strip()
    if not typed:
        raise invalid("usage", USAGE)
    expression, label = split_expression(typed, "dice", _NAME.findall(typed))
    if label.casefold() == "secret" and "secret" not in fields:
        raise invalid("label", "for a secret roll type /secret DICE; for that label, label=secret")
    if label and fields.setdefault("label", label) != label:
        raise invalid("label", "is given twice")
    return fields | {"dice": str(expression)}
