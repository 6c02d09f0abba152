"""Writes to a live fight: decides on a copy, stores the result, and only then tells anyone."""

import asyncio
import os
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from haymaker.kernel.refusals import Code, Refusal
from haymaker.kernel.table import SERVER
from haymaker.referee.handlers.automatic import anchor_after_restore
from haymaker.referee.referee import Act, Decision
from haymaker.referee.transaction import CommandContext
from haymaker_server.auth import tokens
from haymaker_server.auth.access import Access, revoked
from haymaker_server.clock import ticks
from haymaker_server.live.fight import LiveFight, Secrets
from haymaker_server.live.follower import catch_up, read_campaign_tokens
from haymaker_server.stores.contract import Append, EpochOver, StoreUnavailable
from haymaker_server.stores.log_reader import command_key, entries, wants_snapshot
from haymaker_server.stores.slicing import in_slices
from haymaker_server.wire.building import Change

__all__ = ["Repeat", "rehearse", "submit"]

# Each lost race means that someone else's command was stored, so few are ever needed.
_ATTEMPTS = 64
_EVENTS_RERUN_AT_ONCE = 24


class Repeat(NamedTuple):
    """The command had already taken effect, and left this head."""

    head: int


async def submit(
    live: LiveFight,
    access: Access,
    command: str | None,
    act: Act,
    secrets: Secrets | None = None,
    by_socket: bool = False,
) -> Change | Repeat:
    """Carry out an act, and store its events and `secrets` together.

    An act with a command id takes effect once, however often it is sent.
    """
    live.require_writable()
    async with live.lock:
        if rest := live.node.cpu_shares.rest_owed(live):
            await asyncio.sleep(rest / 1000)
        live.last_used = ticks()
        try:
            for _ in range(_ATTEMPTS):
                if outcome := await _attempt(live, access, command, act, secrets, by_socket):
                    return outcome
        except StoreUnavailable as error:
            live.node.store_errors.report(error)
            live.node.invalidate_epoch()
            raise
    raise Refusal(Code.UNAVAILABLE, "The fight is very busy; send the same thing again")


async def rehearse(live: LiveFight, access: Access, act: Act) -> None:
    """Raise the refusal that an act would meet now, if any, and store nothing."""
    live.require_writable()
    async with live.lock:
        await catch_up(live)
        await _decide(live, access.seat, None, act, False)


async def _attempt(
    live: LiveFight,
    access: Access,
    command: str | None,
    act: Act,
    secrets: Secrets | None,
    by_socket: bool,
) -> Change | Repeat | None:
    """Try the act once. Return None if the log had moved on, so that it must be decided again."""
    node = live.node
    if live.in_doubt or live.ended_by:
        await catch_up(live)
    elif live.origin:
        # Revoking a campaign's link does not move this log's head, so the append would not notice.
        await read_campaign_tokens(live)
    if not live.admits(access):
        raise revoked()
    await node.projector.lease(live.id)
    epoch = await node.epoch()
    if live.secrets.get(tokens.EPOCH) != epoch and live.fight.table.draw is None:
        await _enter_epoch(live, epoch)
        return None
    key = None if command is None else command_key(access.seat, command)
    try:
        decision = await _decide(live, access.seat, command, act, by_socket)
    except Refusal:
        if key is not None and (head := await node.store.commands.find(live.id, key)) is not None:
            await catch_up(live)
            return Repeat(head)
        if await catch_up(live):
            return None
        raise
    if not decision.logged:
        return Repeat(live.fight.seq)
    return await _store(live, decision, key, secrets, epoch)


async def _decide(
    live: LiveFight, by: str, command: str | None, act: Act, by_socket: bool
) -> Decision:
    if len(live.fight.trail) > _EVENTS_RERUN_AT_ONCE:
        await _resume_rules(live)
    absent = await _absent_witnesses(live) if live.fight.table.witnesses else ()
    log, node = live.log(), live.node.id if by_socket else None
    creator = live.creator
    spent = creator is not None and await live.node.key_budgets.is_spent(creator)
    command = command or os.urandom(6).hex()
    context = CommandContext(by, command, live.now(), log, node, absent, spent)
    decide = partial(live.referee.decide, live.fight, context, act)
    return await log.with_history(partial(live.node.cpu_shares.run, live, decide))


async def _resume_rules(live: LiveFight) -> None:
    """Run a long turn again in slices, if the referee has lost its place in it."""
    # A command that needs the rules meets the same failure. Chat and rewinds must still work.
    with suppress(Exception):
        async for _ in in_slices(live.id, live.referee.resume(live.fight), at_once=1):
            pass


async def _store(
    live: LiveFight, decision: Decision, key: str | None, secrets: Secrets | None, epoch: bytes
) -> Change | Repeat | None:
    live.in_doubt = True
    # The fight may have been deleted and imported, which leaves the head as it was.
    same_fight = (tokens.DICE_KEY, live.secrets.get(tokens.DICE_KEY))
    after, new = live.fight.head, entries(decision.logged)
    append = Append(live.id, after, new, key, secrets, same_fight, epoch.decode())
    try:
        outcome, head = await live.node.store.logs.append(append)
    except EpochOver:
        live.node.invalidate_epoch()
        return None
    if outcome != "stored":
        await catch_up(live)
        return Repeat(head) if outcome == "repeat" else None
    live.in_doubt, live.wrote_last, live.last_stored = False, True, live.last_used
    if secrets:
        live.amend_secrets(secrets)
    change = live.advance(decision.logged, decision.fight)
    if creator := live.creator:
        live.node.key_budgets.note(creator, live.id, change.after.size)
    if wants_snapshot(change.before.seq, change.logged) and (
        snapshot := live.snapshot_allowance.take(change.after)
    ):
        live.node.spawn(live.node.store.snapshots.put(live.id, snapshot))
    for observer in live.node.observers:
        observer(live, change)
    return change


async def _enter_epoch(live: LiveFight, epoch: bytes) -> None:
    """Anchor the dice afresh for the store's new epoch, unless another node already has."""
    store = live.node.store
    # Read before the head, so that play in between cannot make it seem ahead.
    row = await store.archive.get(live.id)
    if await catch_up(live) or live.secrets.get(tokens.EPOCH) == epoch:
        return
    if (await store.epoch()).encode() != epoch:
        live.node.invalidate_epoch()
        return
    if row is not None and row.head > live.fight.seq:
        # In a cluster, the archive's shard can keep what the log's shard has lost.
        await store.unlist(live.id)
    decision = await _decide(live, SERVER, None, anchor_after_restore, False)
    await _store(live, decision, None, {tokens.EPOCH: epoch}, epoch)


async def _absent_witnesses(live: LiveFight) -> set[int]:
    """Return the witnesses whose socket has closed or whose node has died."""
    here, witnesses = live.node.id, live.fight.table.witnesses
    elsewhere = {witness.node for witness in witnesses if witness.node != here}
    dead = await live.node.dead_among(elsewhere) if elsewhere else elsewhere
    connected = live.subscribers.witnesses
    return {w.id for w in witnesses if w.node in dead or (w.node == here and w.id not in connected)}
