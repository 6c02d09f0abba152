"""The only unreleased names that tests/pins uses. When one moves, this file follows it."""

from haymaker import audit
from haymaker.log import fightfile, receipts


def verify(data, *against):
    """Audit the bytes of a `.fight` file, and of any receipts, as `haymaker verify` does."""
    return audit.verify(fightfile.read(data), receipts=[receipts.read(each) for each in against])
