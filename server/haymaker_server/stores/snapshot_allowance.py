"""Keeps a fight's snapshots from outgrowing its log.

Some commands make every later snapshot larger, such as rulings that pile up within one turn. So
the log has to grow by a snapshot's own size before the next is taken, and all of them together
stay in proportion to it.
"""

from haymaker.kernel.fight import Fight
from haymaker.log import snapshots
from haymaker_server.stores.contract import Snapshot

__all__ = ["CREDIT", "SnapshotAllowance"]

CREDIT = 64 * 1024
"""How far snapshots may run ahead of the log, so that a few rewinds in a row each get one."""


class SnapshotAllowance:
    def __init__(self, paid_at: int = 0, credit: int = CREDIT) -> None:
        self.paid_at = paid_at
        """The size of log that pays for every snapshot so far."""
        self._credit = credit

    def take(self, fight: Fight) -> Snapshot | None:
        """Make a snapshot of the fight, unless the last ones are not paid for yet."""
        if fight.size + self._credit < self.paid_at:
            return None
        data = snapshots.pack(fight)
        self.paid_at = max(self.paid_at, fight.size) + len(data)
        return Snapshot(fight.seq, data)
