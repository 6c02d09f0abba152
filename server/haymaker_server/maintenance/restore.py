"""Loads a checked backup into a store. Run again, it carries on from where it stopped."""

from collections.abc import AsyncIterator
from enum import Enum
from typing import Literal, NamedTuple

from haymaker.kernel.records import BrokenLog, Head, Record
from haymaker.kernel.refusals import Code, Refusal
from haymaker_server.auth import tokens
from haymaker_server.auth.keys import HOST_KEY, SIGNING_KEY
from haymaker_server.maintenance.backupfile import FightPart, Reader
from haymaker_server.maintenance.link_address import LINK_ADDRESS
from haymaker_server.maintenance.rebuild import lease, rebuild_fight
from haymaker_server.stores.contract import Append, Entry, Store
from haymaker_server.stores.log_reader import CommandKeys, StoredLog, typed

__all__ = ["Outcome", "Restored", "WhoseKeys", "restore_fight", "restore_settings"]

WhoseKeys = Literal["backup", "store"]

_CHOOSE = "--replace takes the backup's"


class Outcome(Enum):
    ADDED = "restored"
    PRESENT = "already there"
    EXTENDED = "brought up to the backup, which is further on"
    REPLACED = "replaced by the backup's copy"
    AHEAD = f"kept, since the store's copy is further on; {_CHOOSE}"
    DIVERGED = f"not restored: the store's copy was played on differently; {_CHOOSE}"
    DAMAGED = f"not restored: the store's copy is damaged; {_CHOOSE}"
    TAKEN = "not restored: an import or another fight has its id; delete that first"
    BUSY = "not restored: it changed in the store meanwhile; run this again"


_REPLACEABLE = (Outcome.AHEAD, Outcome.DIVERGED, Outcome.DAMAGED)
_FAILURES = (Outcome.DIVERGED, Outcome.DAMAGED, Outcome.TAKEN, Outcome.BUSY)


class Restored(NamedTuple):
    outcome: Outcome
    problem: str | None = None
    """Why a fight that is now in the store does not open."""

    @property
    def failed(self) -> bool:
        return self.outcome in _FAILURES or self.problem is not None


async def restore_settings(
    store: Store, theirs: dict[str, bytes], whose: WhoseKeys | None
) -> list[str]:
    """Restore the settings, and return notes for the host. A refusal comes before any write."""
    ours = await store.settings.all()
    differing = {name for name in theirs if ours.get(name) != theirs[name]}
    if LINK_ADDRESS in ours:
        differing.discard(LINK_ADDRESS)
    if whose is None:
        in_use = await anext(store.logs.fights(), None) is not None
        if in_use and SIGNING_KEY in differing and SIGNING_KEY in ours:
            raise Refusal(
                Code.INVALID,
                "Nothing was restored: the store has fights of its own, signed with another key. "
                "Choose whose keys serve from now on, with --keys backup or --keys store",
            )
        whose = "store" if in_use and SIGNING_KEY in ours else "backup"
    if whose == "backup":
        for name in differing:
            await store.settings.put(name, theirs[name])
        differing &= ours.keys() & {SIGNING_KEY, HOST_KEY}
    notes = _NOTES[whose]
    return sorted({notes.get(name) or notes[""] for name in differing - {LINK_ADDRESS}})


_NOTES = {
    "backup": {
        SIGNING_KEY: (
            "The backup's signing key replaces the store's."
            " Restart any running server of release 0.1.0; later ones follow by themselves."
        ),
        HOST_KEY: "The backup's host key replaces the store's, which no longer works.",
    },
    "store": {
        SIGNING_KEY: "The store keeps its signing key, so the restored fights change signer.",
        HOST_KEY: "The store keeps its host key; the backup's does not work here.",
        "": "Creator keys that only the backup has are left out; --keys backup adds them.",
    },
}


async def restore_fight(
    store: Store, backup: Reader, fight: FightPart, place: int, replace: bool
) -> Restored:
    # Without an epoch, the fight takes a new dice anchor before anything else is written to it.
    secrets = {name: value for name, value in fight.secrets.items() if name != tokens.EPOCH}
    (head,) = await store.logs.heads([fight.id])
    outcome = Outcome.ADDED if head is None else await _compare(store, head, backup, fight, place)
    if replace and outcome in _REPLACEABLE:
        await store.logs.delete(fight.id)
        outcome = Outcome.REPLACED

    async def pages() -> AsyncIterator[list[Entry]]:
        for page in backup.pages(place):
            await lease(store, fight.id)
            yield typed(page)

    if outcome in (Outcome.ADDED, Outcome.REPLACED):
        stored = await store.logs.install(fight.id, pages(), secrets)
    elif outcome is Outcome.EXTENDED and head is not None:
        rest = [record for page in backup.pages(place) for record in page if record.seq > head.seq]
        stored = await _extend(store, fight.id, head, rest, secrets)
    elif outcome is Outcome.PRESENT:
        stored = True
    else:
        return Restored(outcome)
    return (
        Restored(outcome, await rebuild_fight(store, fight.id))
        if stored
        else Restored(Outcome.BUSY)
    )


async def _compare(
    store: Store, head: Head, backup: Reader, fight: FightPart, place: int
) -> Outcome:
    secrets = await store.logs.secrets(fight.id)
    if not tokens.same_fight(secrets, fight.secrets):
        return Outcome.TAKEN
    shared, log = min(head.seq, fight.head.seq), StoredLog(store, fight.id, head.seq)
    theirs = backup.pages(place)
    waiting: list[Record] = []
    try:
        async for page in log.pages():
            ours = page[: max(0, shared + 1 - page[0].seq)]
            while len(waiting) < len(ours):
                waiting += next(theirs)
            if ours != waiting[: len(ours)]:
                same_chain = ours[-1].hash == waiting[len(ours) - 1].hash
                return Outcome.DAMAGED if same_chain else Outcome.DIVERGED
            del waiting[: len(ours)]
    except BrokenLog:
        return Outcome.DAMAGED
    if head == fight.head:
        return Outcome.PRESENT
    return Outcome.AHEAD if head.seq > shared else Outcome.EXTENDED


async def _extend(
    store: Store, fight: str, head: Head, rest: list[Record], secrets: dict[str, bytes]
) -> bool:
    await lease(store, fight)
    # The ids go in first: the append vouches for the index, and a retry may follow it at once.
    await store.commands.index(fight, CommandKeys().read(rest), 0)
    changes = {**dict.fromkeys(await store.logs.secrets(fight)), **secrets}
    appended = await store.logs.append(Append(fight, head, typed(rest), None, changes))
    return appended.outcome == "stored"
