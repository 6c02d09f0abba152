"""Numbers fighters who share a name, so that no two options or cards read the same."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import count


def numbered(names: Sequence[str], present: Iterable[str], longest: int) -> Iterator[str]:
    """Yield the newcomers' names, with the lowest free number after any that is taken.

    The first to bear a name keeps it, and no number is given that a later newcomer has by right.
    """
    taken = set(map(_as_read, present))
    reserved = taken | set(map(_as_read, names))
    for name in names:
        if _as_read(name) in taken:
            candidates = _candidates(name, longest)
            name = next(each for each in candidates if _as_read(each) not in reserved)
        taken.add(_as_read(name))
        reserved.add(_as_read(name))
        yield name


def _candidates(name: str, longest: int) -> Iterator[str]:
    """Yield the name with each number in turn. A second Thug 1 becomes Thug 2, not Thug 1 2."""
    stem, _, last = name.rpartition(" ")
    if not (stem and last.isdecimal()):
        stem = name
    for number in count(2):
        suffix = f" {number}"
        yield stem[: longest - len(suffix)].rstrip() + suffix


def _as_read(name: str) -> str:
    """Fold away what a reader would not notice: case, spacing, and how a letter is encoded."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
