"""Limits how large a fight may grow."""

import unicodedata
from dataclasses import dataclass

from haymaker.kernel.refusals import Code, Refusal, invalid

_UNITS = (("GiB", 2**30), ("MiB", 2**20), ("KiB", 2**10))


@dataclass(frozen=True)
class Limits:
    fighters: int = 100
    events: int = 1_000_000
    name_length: int = 120
    text_length: int = 2000
    open_disputes: int = 100
    secrets: int = 2000
    characters: int = 100
    seat_bytes: int = 4 * 2**20
    fight_bytes: int = 128 * 2**20
    turn_events: int = 5000

    def name(self, text: str, field: str) -> str:
        name = _fitted(text, self.name_length, field)
        if any(unicodedata.category(letter) in ("Cc", "Zl", "Zp") for letter in name):
            raise invalid(field, "should be one line, with no control characters")
        return name

    def text(self, text: str, field: str) -> str:
        return _fitted(text, self.text_length, field)

    def optional_text(self, text: str | None, field: str) -> str | None:
        return self.text(text, field) if text and text.strip() else None


def in_units(size: int) -> str:
    for unit, each in _UNITS:
        if size >= each:
            return f"{size / each:.1f}".removesuffix(".0") + f" {unit}"
    return f"{size} bytes"


def _fitted(text: str, longest: int, field: str) -> str:
    if len(text) > longest:
        raise Refusal(Code.TOO_LARGE, f"{field}: is longer than {longest} characters", field)
    if not text.strip():
        raise invalid(field, "should not be blank")
    return text.strip()
