"""Made-up logs and rows: a store never looks inside a body."""

import asyncio
import inspect

from haymaker.kernel.records import EMPTY, Head, Record, chain_hash
from haymaker_server.stores.contract import Append, Entry, Row, StoreUnavailable


def entries(after, count, body=b"\x00\xff\xc4 body", sealed=None):
    made = []
    seq, digest = after
    for _ in range(count):
        seq, digest = seq + 1, chain_hash(digest, body)
        made.append(Entry("chat_said", Record(seq, body, digest, sealed)))
    return made


def head_of(made):
    return Head(made[-1].record.seq, made[-1].record.hash)


def records(made):
    return [entry.record for entry in made]


async def write(store, fight, after=EMPTY, count=2, **extras):
    made = entries(after, count)
    appended = await store.logs.append(Append(fight, after, made, **extras))
    assert appended == ("stored", made[-1].record.seq)
    return head_of(made)


async def pages(*batches):
    for batch in batches:
        if isinstance(batch, Exception):
            raise batch
        yield batch


def row(fight, **fields):
    usual = {
        "head": 1, "created": 1000, "updated": 1000, "title": "", "ruleset": "flurry",
        "status": "live", "fighters": ("Ana", "Bo"), "round": 1, "winner": None,
        "open_disputes": 0, "public": False, "imported": False, "creator": None,
    }  # fmt: skip
    return Row(id=fight, **usual | fields)


async def eventually(check):
    """The first true result of `check`, which may be async and may find the store down."""
    async with asyncio.timeout(30):
        while True:
            try:
                result = check()
                if result := await result if inspect.isawaitable(result) else result:
                    return result
            except StoreUnavailable:
                pass
            await asyncio.sleep(0.01)


class Hints(list):
    """A listener that keeps what it is told."""

    def __init__(self, store):
        super().__init__()
        store.pubsub.listen(self)

    def appended(self, fight, head):
        self.append((fight, head))

    def announced(self, fight, message):
        self.append((fight, message))

    def reconnected(self):
        self.append("reconnected")
