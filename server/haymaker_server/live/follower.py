"""Brings a live fight up to date with the store, to which other nodes write too."""

import asyncio
import logging
from functools import partial

from haymaker.kernel.codec import Logged
from haymaker.kernel.records import BrokenLog, Head
from haymaker.kernel.refusals import Code, Refusal
from haymaker_server.auth import tokens
from haymaker_server.live.fight import LiveFight
from haymaker_server.stores.log_reader import StoredLog, no_such_fight
from haymaker_server.wire.errors import as_refusal

__all__ = ["catch_up", "read_campaign_tokens", "refresh"]


async def refresh(live: LiveFight) -> None:
    """Take the fight's lock, and apply what other nodes have stored."""
    async with live.lock:
        await catch_up(live)


async def catch_up(live: LiveFight) -> bool:
    """Apply what other nodes have stored, and return whether there was any.

    The caller holds the fight's lock. If the copy is out of service, this raises the reason.
    """
    if live.ended_by is None:
        try:
            return await _compare_with_store(live)
        except BrokenLog as error:
            live.retire(as_refusal(error, live.id))
    assert live.ended_by is not None
    raise live.ended_by


async def read_campaign_tokens(live: LiveFight) -> None:
    """Follow any change to the links of the fight's campaign. The caller holds the fight's lock."""
    if live.origin is not None:
        theirs = await live.node.store.logs.secrets(live.origin.campaign)
        if theirs != live.campaign_secrets:
            live.campaign_secrets = theirs
            if not theirs:
                # As a campaign is deleted, it takes with it the tokens that it had superseded.
                live.secrets = await live.node.store.logs.secrets(live.id) or live.secrets
            live.replace_secrets(live.secrets)
            live.disconnect_revoked()


async def _compare_with_store(live: LiveFight) -> bool:
    store = live.node.store
    (head,), secrets = await asyncio.gather(
        store.logs.heads([live.id]), store.logs.secrets(live.id)
    )
    if head is None:
        live.node.projector.forget(live.id)
        live.retire(no_such_fight())
        raise no_such_fight()
    if head != live.fight.head:
        # These must be at least as new as the head.
        secrets = await store.logs.secrets(live.id)
    if not tokens.same_fight(live.secrets, secrets):
        live.node.projector.forget(live.id)
        replaced = Refusal(Code.UNAVAILABLE, "The fight was replaced; connect again")
        live.retire(replaced)
        raise replaced
    if secrets != live.secrets:
        live.replace_secrets(secrets)
        live.disconnect_revoked()
    await read_campaign_tokens(live)
    if head == live.fight.head:
        live.in_doubt = False
        return False
    log = StoredLog(store, live.id, head.seq)
    live.wrote_last = False
    if head.seq > live.fight.seq and await log.head_at(live.fight.seq) == live.fight.head:
        await _apply_new_events(live, log)
    else:
        await _reload(live, log, head)
    live.in_doubt = False
    return True


async def _apply_new_events(live: LiveFight, log: StoredLog) -> None:
    """Apply the events a command at a time, so that each command makes one update here too."""
    fight = live.fight.copy()
    command: list[Logged] = []
    async for some in log.slices(fight.head):
        for logged in map(fight.rules.codec.read, some):
            if command and logged.public.command is not None:
                live.advance(command, fight)
                fight, command = fight.copy(), []
            await log.with_history(partial(fight.apply, logged, log))
            command.append(logged)
    live.advance(command, fight)


async def _reload(live: LiveFight, log: StoredLog, head: Head) -> None:
    """Fold the fight again, because the store has lost events that this copy holds.

    The sockets are closed, and each client finds out where it stands as it resumes.
    """
    node = live.node
    node.invalidate_epoch()
    logging.getLogger("haymaker").warning(
        "The store has lost events of fight %s, which had reached event %d. Players who saw them"
        " are told that it has diverged.",
        live.id,
        live.fight.seq,
    )
    fight = await log.fold(head.seq)
    await node.store.forget(live.id)
    await log.index_commands()
    await node.projector.lease(live.id)
    await node.store.logs.set_secrets(live.id, {tokens.EPOCH: None})
    live.amend_secrets({tokens.EPOCH: None})
    live.fight = fight
    changed = Refusal(Code.UNAVAILABLE, "The store has changed; connect again")
    live.subscribers.disconnect_all(changed)
    node.projector.changed(live)
    live.on_change()
