"""Refuses entries whose numbers would leave a gap in a log."""

from collections.abc import Sequence

from haymaker_server.stores.contract import Entry

__all__ = ["last_seq"]


def last_seq(after: int, entries: Sequence[Entry]) -> int:
    """Return the head that the entries leave. Raise `ValueError` unless they follow `after`."""
    for entry in entries:
        after += 1
        if entry.record.seq != after:
            raise ValueError(f"record {entry.record.seq} stands where {after} belongs")
    if not after:
        raise ValueError("a fight needs at least one record")
    return after
