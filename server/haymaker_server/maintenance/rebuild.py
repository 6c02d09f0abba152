"""Makes projections again from the logs alone.

Beside a running server each is written over in place. None is ever missing, so no command's id is
forgotten and no due time lost, even for a moment.
"""

from contextlib import suppress
from dataclasses import dataclass

from msgspec.structs import replace

from haymaker.kernel.fight import Fight
from haymaker.kernel.parsing import LARGEST_INTEGER
from haymaker.kernel.records import BrokenLog
from haymaker.kernel.refusals import Refusal
from haymaker_server.auth import tokens
from haymaker_server.clock import now
from haymaker_server.live.campaign_log import campaign_row, load
from haymaker_server.live.projector import LEASE_MS, project
from haymaker_server.maintenance.backup import Progress, fight_ids
from haymaker_server.stores.contract import Search, Store, is_campaign
from haymaker_server.stores.log_reader import StoredLog

__all__ = ["lease", "rebuild", "rebuild_fight"]

_AHEAD = "its projections are ahead of its log; stop the servers and run rebuild --offline"


@dataclass
class _Stored:
    id: str
    fight: Fight
    secrets: dict[str, bytes]


async def rebuild(store: Store, offline: bool, progress: Progress) -> dict[str, str | None]:
    """Rebuild every fight, and return each one's problem. `offline` means that no server runs."""
    fights = await fight_ids(store)
    problems = {}
    for done, fight in enumerate(fights, 1):
        problems[fight] = await rebuild_fight(store, fight, offline)
        progress(done, len(fights))
    for campaigns in (False, True):
        await _drop_rows_without_logs(store, Search(limit=500, campaigns=campaigns))
    return problems


async def rebuild_fight(store: Store, fight: str, offline: bool = False) -> str | None:
    # Read before the head, so that play in between cannot make them seem ahead of it.
    row, indexed = await store.archive.get(fight), await store.commands.indexed(fight)
    (head,) = await store.logs.heads([fight])
    if head is None:
        return None
    problem = None
    try:
        if is_campaign(fight):
            await _project_campaign(store, fight, offline)
        else:
            await _project(store, fight, head.seq, offline)
    except BrokenLog as error:
        problem = f"it cannot be read past {error}"
    if await store.logs.heads([fight]) == [None]:
        await store.forget(fight)
        return None
    ahead = not offline and max(indexed, row.head if row else 0) > head.seq
    return problem or (_AHEAD if ahead else None)


async def lease(store: Store, fight: str) -> None:
    """Lease a fight, so that any server projects it again if this process dies."""
    await store.schedule.lease([fight], store.node, now() + LEASE_MS)


async def _project(store: Store, fight: str, head: int, offline: bool) -> None:
    upto = LARGEST_INTEGER
    while snapshot := await store.snapshots.latest(fight, upto):
        await store.snapshots.discard(fight, snapshot.seq)
        upto = snapshot.seq - 1
    log, secrets = StoredLog(store, fight, head), await store.logs.secrets(fight)
    folded = await log.fold(head)
    if offline:
        # Only now, so that a fight which cannot be read keeps its place in the archive.
        await lease(store, fight)
        await store.forget(fight)
        await StoredLog(store, fight, head).fold(head)
    if tokens.IMPORTED not in secrets:
        await log.index_commands(trusting=False)
    await project(store, _Stored(fight, folded, secrets))
    await store.schedule.release(fight, store.node)


async def _project_campaign(store: Store, key: str, offline: bool) -> None:
    # The only refusal is that it has just been deleted.
    with suppress(Refusal):
        row = campaign_row(*await load(store, key))
        if offline:
            await lease(store, key)
            await store.forget(key)
        await store.archive.put(row)
    await store.schedule.release(key, store.node)


async def _drop_rows_without_logs(store: Store, search: Search) -> None:
    while rows := await store.archive.search(search):
        for row, head in zip(rows, await store.logs.heads([r.id for r in rows]), strict=True):
            if head is None:
                await store.forget(row.id)
        search = replace(search, before=(rows[-1].created, rows[-1].id))
