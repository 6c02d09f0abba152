"""Copies a store's record to a file, while play goes on."""

from collections.abc import Callable
from typing import BinaryIO, NamedTuple

from haymaker.kernel.records import BrokenLog, Head
from haymaker_server.auth import tokens
from haymaker_server.clock import now
from haymaker_server.maintenance.backupfile import FightPart, Writer
from haymaker_server.stores.contract import Store, is_campaign
from haymaker_server.stores.log_reader import StoredLog, typed

__all__ = ["Copied", "Progress", "back_up", "fight_ids"]

Progress = Callable[[int, int], None]
"""It is called with how many fights are done, of how many."""


class Copied(NamedTuple):
    heads: dict[str, int]
    damaged: dict[str, BrokenLog]
    """These are left out, since a part of a fight must never pass for all of it."""


async def fight_ids(store: Store) -> list[str]:
    return sorted({fight async for fight in store.logs.fights()})


async def back_up(store: Store, file: BinaryIO, progress: Progress) -> Copied:
    listed, copied = await fight_ids(store), Copied({}, {})
    # No campaign's copy may know of a fight, or of an end to one, that the backup lacks.
    campaigns = {key: await _head_and_secrets(store, key) for key in listed if is_campaign(key)}
    listed = await fight_ids(store) if campaigns else listed
    # They come last in the file, so that a restore brings in their fights before them.
    fights = [*(key for key in listed if not is_campaign(key)), *campaigns]
    writer = Writer(file, now(), await store.settings.all())
    for done, fight in enumerate(fights, 1):
        if part := campaigns.get(fight) or await _head_and_secrets(store, fight):
            writer.begin(part)
            try:
                await _copy_log(store, part, writer)
                copied.heads[fight] = part.head.seq
            except BrokenLog as error:
                writer.take_back()
                if await store.logs.heads([fight]) != [None]:
                    copied.damaged[fight] = error
        progress(done, len(fights))
    writer.finish()
    return copied


async def _head_and_secrets(store: Store, fight: str) -> FightPart | None:
    """Return a fight's head with the secrets as they were at it, or None if it has just gone."""
    secrets = await store.logs.secrets(fight)
    while True:
        (head,) = await store.logs.heads([fight])
        before, secrets = secrets, await store.logs.secrets(fight)
        if before == secrets:
            # Play may go on past this copy and reveal dice, so a restored fight must take new ones.
            secrets.pop(tokens.EPOCH, None)
            return head and FightPart(fight, head, secrets)


async def _copy_log(store: Store, part: FightPart, writer: Writer) -> None:
    reached = None
    async for page in StoredLog(store, part.id, part.head.seq).pages():
        typed(page)
        writer.add(page)
        reached = Head(page[-1].seq, page[-1].hash)
    if reached != part.head:
        raise BrokenLog(part.head.seq, "it changed while it was being copied")
