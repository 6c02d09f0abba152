"""Turns a file's bytes into text."""

import re
import unicodedata

from charset_normalizer import CharsetMatch, from_bytes

from haymaker.kernel.refusals import Code, Refusal
from haymaker.rosters.nodes import quoted

LARGEST_FILE = 1 << 20

# On a file as short as a roster, a further code page is often preferred to the right one.
_ENCODINGS = ["utf_8", "cp1252", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_ANY_MESS = 100.0
"""A drawn map, or a column of ticks, looks like noise to the library."""
_SAVE_AS = "save the file as UTF-8 (in a spreadsheet, as CSV UTF-8)"
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


def check_size(data: bytes) -> None:
    if len(data) > LARGEST_FILE:
        raise Refusal(Code.TOO_LARGE, f"The file is larger than {LARGEST_FILE >> 20} MiB")


def decode(data: bytes, warnings: list[str]) -> str:
    """Return text whose lines end in a bare line feed, with accents in their composed form."""
    check_size(data)
    readings = from_bytes(
        data, threshold=_ANY_MESS, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    )
    reading = min(readings, key=_rank, default=None)
    if reading is None:
        raise Refusal(Code.MALFORMED, f"The file is not in a known encoding; {_SAVE_AS}")
    text = str(reading).replace("\ufeff", "").removesuffix("\x1a")
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if control := _CONTROL.search(text):
        line = text.count("\n", 0, control.start()) + 1
        raise Refusal(Code.MALFORMED, f"line {line}: holds a control character; {_SAVE_AS}")
    if not text.strip():
        raise Refusal(Code.MALFORMED, "The file is empty")
    if reading.encoding == "cp1252" and not text.isascii():
        word = next(each for each in re.split("[ ,;\t\n]", text) if not each.isascii())
        guess = "The file is not Unicode, and was read as Windows-1252"
        warnings.append(f"{guess}. If {quoted(word)} is wrong, {_SAVE_AS}.")
    # What is copied from a chat or a web page comes in a code fence, or with no-break spaces.
    if text.startswith("```") and text.rstrip().endswith("\n```"):
        text = text[text.index("\n") :].rstrip().removesuffix("```")
    return unicodedata.normalize("NFC", text.replace("\xa0", " "))


def _rank(reading: CharsetMatch) -> tuple[bool, bool, int]:
    """Put valid UTF-8 first. The library alone takes a UTF-8 tick mark for Windows-1252."""
    return "\0" in str(reading), not reading.bom, min(_ENCODINGS.index(reading.encoding), 2)
