"""Makes the fights that begin as a copy of another log: imports and forks."""

import os
from collections.abc import AsyncIterator, Callable, Mapping
from functools import partial
from typing import NamedTuple

import msgspec

from haymaker.kernel import views
from haymaker.kernel.codec import encode, envelope
from haymaker.kernel.events import FightForked
from haymaker.kernel.refusals import Code, Refusal
from haymaker.kernel.table import GM
from haymaker.log.fork_point import ForkPoint
from haymaker.referee.budgets import is_full
from haymaker.referee.handlers import creation
from haymaker.referee.handlers.links import seats_with_links
from haymaker.referee.referee import Referee
from haymaker.referee.transaction import CommandContext, DiceSource
from haymaker_server.application.service import Service
from haymaker_server.auth import tokens
from haymaker_server.clock import now
from haymaker_server.jobs.import_check import CheckedImport
from haymaker_server.live.fight import LiveFight
from haymaker_server.live.registry import FIGHT_ID
from haymaker_server.stores.contract import Entry
from haymaker_server.stores.log_reader import SHORT_PAGE, entries

__all__ = ["Copy", "fork", "store_import"]

Pages = Callable[[], AsyncIterator[list[Entry]]]

_read_page = msgspec.msgpack.Decoder(list[Entry]).decode


class Copy(NamedTuple):
    live: LiveFight
    tokens: dict[str, str]


async def store_import(service: Service, file: CheckedImport, creator: str | None) -> Copy:
    """Store a checked file. Anyone can write any id in one, so only the host's keeps its own."""

    async def pages() -> AsyncIterator[list[Entry]]:
        for page in file.pages:
            yield _read_page(page)

    issued, secrets = tokens.issue(file.seats)
    secrets[tokens.IMPORTED] = encode(file.header)
    if creator is not None:
        secrets[tokens.CREATOR] = creator.encode()
    live, new_id = None, tokens.new_fight_id()
    await service.node.key_budgets.reserve(creator, new_id, file.size)
    if creator is None and FIGHT_ID.fullmatch(file.header.fight):
        live = await _install(service, file.header.fight, pages, secrets)
    live = live or await _install(service, new_id, pages, secrets)
    return Copy(_made(live), issued)


async def fork(
    service: Service,
    parent: LiveFight,
    prompt: int,
    title: str | None,
    issuer: tokens.Issuer = tokens.RANDOM,
) -> tuple[Copy, str | None]:
    """Make a fork, and give a warning too if it hides what its parent has since unsealed."""
    fight, log, limits = parent.fight, parent.log(), service.limits
    fight.require_playable()
    if is_full(fight, limits):
        message = "This fight is full, and a fork would start with all of it; go on to the next"
        raise Refusal(Code.LIMIT_REACHED, message)
    creator = tokens.creator_after(parent.id, parent.secrets)
    fork_id, secrets = issuer.fight_id(), await service.fresh_secrets(creator)
    referee = Referee(DiceSource(secrets[tokens.DICE_KEY], os.urandom), limits)
    context = CommandContext(GM, os.urandom(6).hex(), now(), log)
    point = ForkPoint(prompt)
    async for some in log.slices():
        point.read(some)
    copied = await log.fold(point.copied) if point.omitted else fight
    act = partial(
        creation.fork, fight=fork_id, prompt=prompt, title=title, cut=(point, fight.table)
    )
    logged, forked = await log.with_history(lambda: referee.decide(copied, context, act))

    async def pages() -> AsyncIterator[list[Entry]]:
        async for page in log.pages(upto=point.copied):
            read = [(envelope(record), record) for record in page]
            if any(event.sealed_for and record.sealed is None for event, record in read):
                raise Refusal(
                    Code.READ_ONLY,
                    "This copy lacks its hidden fighters' sheets or other secrets, so it cannot "
                    "be played; import the GM's export and fork that",
                )
            yield [Entry(event.type, record) for event, record in read]
        yield entries(logged)

    await service.node.key_budgets.reserve(creator, fork_id, forked.size)
    issued, hashes = tokens.issue(seats_with_links(forked), issuer)
    live = await _install(service, fork_id, pages, secrets | hashes)
    if live is None:
        live, issued = await service.made_earlier(fork_id, issuer)
    began = logged[0].event
    assert isinstance(began, FightForked)
    return Copy(live, issued), began.caveat(views.names(forked))


async def _install(
    service: Service, fight: str, pages: Pages, secrets: Mapping[str, bytes]
) -> LiveFight | None:
    """Copy a log into the store and open it. Return None if the id is taken."""
    projector = service.node.projector

    async def leased() -> AsyncIterator[list[Entry]]:
        async for page in pages():
            for start in range(0, len(page), SHORT_PAGE):
                await projector.lease(fight)
                yield page[start : start + SHORT_PAGE]

    if not await service.store.logs.install(fight, leased(), secrets):
        return None
    live = await service.registry.open(fight)
    await projector.lease(fight)
    projector.changed(live)
    # No other node has it yet, so its bots need not wait for one.
    live.wrote_last = True
    live.on_change()
    return live


def _made(live: LiveFight | None) -> LiveFight:
    if live is None:
        raise Refusal(Code.UNAVAILABLE, "The new fight's id was taken; try again")
    return live
