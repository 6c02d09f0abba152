"""Turns a fight's title and names, and what someone types to find it, into the index's terms.

A term is the start of one word, or the first two letters of each of two words. The pairs keep a
search for two common names quick when they seldom fight together.
"""

import re
import unicodedata
from itertools import combinations, pairwise

from haymaker_server.stores.contract import Row

__all__ = [
    "Term",
    "has_words",
    "index_terms",
    "is_paired",
    "query_terms",
    "words_of",
    "words_of_row",
]

Term = tuple[str, ...]

_LONGEST_PREFIX = 8
_PAIRED_LETTERS = 2
_MOST_WORDS_PAIRED = 8
# These are the accents of Latin, Greek and Cyrillic, and the vowel points of Hebrew and Arabic.
# In other scripts a mark is part of the spelling.
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u065f]")
# Unicode does not split these letters into a plain one and an accent.
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "\u0131": "i"}
    | {"æ": "ae", "œ": "oe", "þ": "th"}
)


def words_of(text: str) -> list[str]:
    """Return a text's different words, sorted, in lower case and without accents."""
    split = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())
    plain = unicodedata.normalize("NFC", _ACCENTS.sub("", split)).translate(_PLAIN_LETTERS)
    # `\w` would break words at vowel signs, and drop emoji.
    kept = (
        letter if (kind := unicodedata.category(letter))[0] in "LMN" or kind == "So" else " "
        for letter in plain
    )
    return sorted(set("".join(kept).split()))


def words_of_row(row: Row) -> list[str]:
    return words_of(" ".join((row.title, *row.fighters)))


def has_words(row: Row, typed: list[str]) -> bool:
    """Return whether each typed word is the start of some word in the title or a name."""
    words = words_of_row(row) if typed else []
    return all(any(word.startswith(start) for word in words) for start in typed)


def is_paired(words: list[str]) -> bool:
    return len(_stems(words)) <= _MOST_WORDS_PAIRED


def index_terms(words: list[str]) -> list[Term]:
    """Return every term under which a fight with these words is listed."""
    prefixes = {(word[: n + 1],) for word in words for n in range(_LONGEST_PREFIX)}
    pairs = combinations(_stems(words), 2) if is_paired(words) else ()
    return [(), *prefixes, *pairs]


def query_terms(typed: list[str], paired: bool) -> list[Term]:
    """Return terms that every match has, among the fights that are or are not indexed by pairs."""
    pairs: list[Term] = list(pairwise(_stems(typed))) if paired else []
    covered = {stem for pair in pairs for stem in pair}
    return [*pairs, *((word[:_LONGEST_PREFIX],) for word in typed if word not in covered)] or [()]


def _stems(words: list[str]) -> list[str]:
    return sorted({word[:_PAIRED_LETTERS] for word in words if len(word) >= _PAIRED_LETTERS})
