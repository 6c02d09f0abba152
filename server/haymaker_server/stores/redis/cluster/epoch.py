"""Gives a cluster one epoch, which changes when any shard restarts or fails over.

A primary's *history* changes at each start or promotion. A node reads it whenever it connects, so
it cannot reach a shard that may have lost writes without finding that out. Moving a slot loses
nothing, and changes no history.
"""

from secrets import token_hex

from haymaker_server.stores.redis.address import Endpoint
from haymaker_server.stores.redis.keys import EPOCH
from haymaker_server.stores.redis.pipeline import Calls, Script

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
        self._current: str | None = None

    def connected(self, endpoint: Endpoint, history: str) -> None:
        if self._histories.get(endpoint) != history:
            self._histories[endpoint] = history
            self._changes += 1
            self._current = None

    async def read(self, calls: Calls) -> str:
        while True:
            changes = self._changes
            epoch: bytes = await calls.run(_EPOCH, [EPOCH], token_hex(8), *self._histories.values())
            if changes == self._changes:
                self._current = epoch.decode()
                return self._current

    def holds(self, epoch: str) -> bool:
        """Say whether the epoch is known to stand. After a loss, its dice may have been seen."""
        return epoch == self._current
