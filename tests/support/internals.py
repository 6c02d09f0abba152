"""The only unreleased names that tests/pins uses. When one moves, this file follows it."""

from haymaker import audit
from haymaker.log import fightfile


def verify(data):
    """Audit the bytes of a `.fight` file, as `haymaker verify` does."""
    return audit.verify(fightfile.read(data))
