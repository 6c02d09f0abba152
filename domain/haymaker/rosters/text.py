"""From a file's bytes to its text, or a refusal where the encoding would be a guess."""

import codecs
import re
import unicodedata

from haymaker.kernel.refusals import Code, Refusal

LARGEST_FILE = 1 << 20

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_SAVE_AS = "save the file as UTF-8 (in a spreadsheet, as CSV UTF-8)"

_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")
_NOT_WESTERN = re.compile(
    # Other code pages read as runs of accents, as signs inside words, or as stray capitals.
    rb"[\x80-\xff]{4}|(?<![A-Za-z\x80-\xff])[\xc0-\xff]{3}(?![A-Za-z])"
    rb"|[A-Za-z][\x80\x82-\x89\x8b\x91\x95\x98\x9b\xa1-\xac\xaf-\xb3\xb5\xb6\xb8-\xbf]"
    rb"[A-Za-z\xc0-\xff]"
    rb"|[a-z][\x8a\x8c\x8e\x9f\x91]|[\xc2-\xdf][\x80-\x90\xa1-\xba]|[\xe0-\xef][\x80-\xbf]{2}"
)


def decode(data: bytes) -> str:
    """With lines that end in a bare line feed, and accents in their composed form."""
    if len(data) > LARGEST_FILE:
        raise Refusal(Code.TOO_LARGE, f"The file is larger than {LARGEST_FILE >> 20} MiB")
    if data.startswith(_WORKBOOKS):
        raise Refusal(Code.MALFORMED, "This is a workbook or an archive; save it as CSV UTF-8")
    text = _decoded(data).replace("\ufeff", "").removesuffix("\x1a")
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if control := _CONTROL.search(text):
        line = text.count("\n", 0, control.start()) + 1
        raise Refusal(Code.MALFORMED, f"line {line}: holds a control character; {_SAVE_AS}")
    if not text.strip():
        raise Refusal(Code.MALFORMED, "The file is empty")
    # What is copied from a chat or a web page comes in a code fence, or with no-break spaces.
    if text.startswith("```") and text.rstrip().endswith("\n```"):
        text = text[text.index("\n") :].rstrip().removesuffix("```")
    return unicodedata.normalize("NFC", text.replace("\xa0", " "))


def _decoded(data: bytes) -> str:
    declared = next((encoding for mark, encoding in _MARKS if data.startswith(mark)), None)
    if declared is None and data.count(0) * 8 > len(data):
        declared = "utf-16-be" if data[0::2].count(0) > data[1::2].count(0) else "utf-16-le"
    try:
        return data.decode(declared or "utf-8")
    except UnicodeDecodeError as error:
        if declared:
            raise _unreadable(data, error.start, f"is not valid {declared.upper()}") from None
    if odd := _NOT_WESTERN.search(data):
        raise _unreadable(data, odd.start(), "is in an encoding that cannot be told for sure")
    try:
        return data.decode("cp1252")
    except UnicodeDecodeError as error:
        raise _unreadable(data, error.start, "is neither UTF-8 nor Windows-1252") from None


def _unreadable(data: bytes, at: int, problem: str) -> Refusal:
    line = len(data[: at + 1].splitlines())
    return Refusal(Code.MALFORMED, f"line {line}: {problem}; {_SAVE_AS}")
