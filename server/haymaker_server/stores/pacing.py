"""Makes long reads take turns, since whoever gets a page then works on it in the event loop."""

import asyncio
from contextlib import AbstractAsyncContextManager, nullcontext

# Enough to load a fight from its latest snapshot.
_SHORT_READ = 250
_LONG_READS_AT_ONCE = 2


class Pacing:
    def __init__(self) -> None:
        self._turns = asyncio.Semaphore(_LONG_READS_AT_ONCE)

    def turn(self, records: int) -> AbstractAsyncContextManager[None]:
        return self._turns if records > _SHORT_READ else nullcontext()
