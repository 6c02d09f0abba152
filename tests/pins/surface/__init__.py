"""Describes the public surface as lines of text, one fact a line.

A release's facts must all still hold. The exception is `X requires Y`, which reads the other way:
what a caller could once leave out must stay optional.
"""

import lzma

from tests.pins.recordings import DATA

FILE = "surface.txt.xz"


def recorded_facts(folder, *kinds):
    lines = lzma.decompress((DATA / folder / FILE).read_bytes()).decode().splitlines()
    return {line for line in lines if line.startswith(kinds)}


def broken_promises(then, now):
    """Return each fact that is gone, and each new demand on something that was released."""
    gone = [fact for fact in then - now if " requires " not in fact and not _widened(fact, now)]
    demands = [fact.partition(" requires ") for fact in now - then if " requires " in fact]
    added = [f"{subject} now requires {what}" for subject, _, what in demands if subject in then]
    return sorted([*(f"gone: {fact}" for fact in gone), *added])


def _widened(fact, now):
    """Return whether a field that allowed one word now allows any text."""
    subject, found, _ = fact.partition(' allows "')
    return bool(found) and f"{subject} allows any string" in now
