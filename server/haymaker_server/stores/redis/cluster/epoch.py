"""Gives a cluster one epoch, which changes when any shard restarts or fails over.

A primary's *history* changes at each start or promotion. A node reads it whenever it connects, so
it cannot reach a shard that may have lost writes without finding that out. Moving a slot loses
nothing, and changes no history.
"""

from secrets import token_hex

from haymaker_server.stores.redis.address import Endpoint
from haymaker_server.stores.redis.keys import EPOCH
from haymaker_server.stores.redis.pipeline import Calls, Fence, Script

__all__ = ["ClusterEpoch"]

_EPOCH = Script(
    """
local epoch = redis.call('HGET', KEYS[1], 'epoch')
for i = 2, #ARGV do
  if redis.call('HSETNX', KEYS[1], ARGV[i], '') == 1 then epoch = false end
end
if not epoch then redis.call('HSET', KEYS[1], 'epoch', ARGV[1]) end
return epoch or ARGV[1]
""",
    "allow-oom",
)


class ClusterEpoch:
    def __init__(self) -> None:
        self._histories: dict[Endpoint, str] = {}
        self._changes = 0
        self._read_at: int | None = None
        """How many changes the last epoch that was read accounts for."""

    def connected(self, endpoint: Endpoint, history: str) -> None:
        if self._histories.get(endpoint) != history:
            self._histories[endpoint] = history
            self._changes += 1

    async def read(self, calls: Calls) -> str:
        while True:
            changes = self._changes
            epoch: bytes = await calls.run(_EPOCH, [EPOCH], token_hex(8), *self._histories.values())
            if changes == self._changes:
                self._read_at = changes
                return epoch.decode()

    def fence(self) -> Fence | None:
        """Return a test of whether the epoch that was last read by now still holds.

        Without it, an append could follow a failover and deal dice that players have already seen.
        """
        read_at = self._read_at
        return None if read_at is None else lambda: read_at == self._changes
