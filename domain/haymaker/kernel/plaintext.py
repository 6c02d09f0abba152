"""Keeps users' text from acting on a terminal."""

import re

# Control characters, line separators, and the marks that reorder the text around them.
_ACTIVE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Return one line that shows what was written, with escapes spelled out."""
    return _ACTIVE.sub(lambda found: _shown(found[0]), text)


def _shown(character: str) -> str:
    return " " if character in "\t\n" else character.encode("unicode_escape").decode()
