"""Issues and revokes a fight's links, seats newcomers, and makes the party's next fight."""

from functools import partial

from haymaker.kernel.codec import wire_name
from haymaker.kernel.events import LinkIssued, LinkRevoked, WebhookChanged
from haymaker.kernel.refusals import Code, Refusal
from haymaker.kernel.table import GM, HOST, INVITE, SPECTATOR
from haymaker.referee.budgets import is_full
from haymaker.referee.encounters import Joining, Sequel
from haymaker.referee.handlers import creation, links
from haymaker_server.application.campaigns.fights import start_sequel
from haymaker_server.application.service import Service
from haymaker_server.auth import tokens
from haymaker_server.auth.access import Access, revoked, system_access
from haymaker_server.live.fight import LiveFight, Secrets
from haymaker_server.live.follower import catch_up
from haymaker_server.live.writer import submit

__all__ = [
    "issue_link",
    "join",
    "next_fight",
    "require_invite",
    "require_room_for_upkeep",
    "revoke_link",
]

_MOST_CHANGES_WHEN_FULL = 250
_UPKEEP = {kind.wire_name() for kind in (LinkIssued, LinkRevoked, WebhookChanged)}


async def issue_link(live: LiveFight, access: Access, seat: str) -> str:
    """Replace the seat's token, and return the new one."""
    _require_own_link(live, seat)
    issued, hashes = tokens.issue([seat])
    if live.read_only:
        links.require_seat(live.fight.table, seat)
        await _change_unlogged(live, access, hashes)
    else:
        await require_room_for_upkeep(live)
        await submit(live, _as_author(access), None, partial(links.issue_link, seat=seat), hashes)
    return issued[seat]


async def revoke_link(live: LiveFight, access: Access, seat: str) -> None:
    _require_own_link(live, seat)
    removal = {tokens.token_name(seat): None}
    if live.read_only:
        links.require_revocable(live.fight.table, seat)
        await _change_unlogged(live, access, removal)
    else:
        if tokens.token_name(seat) not in live.secrets:
            await require_room_for_upkeep(live)
        await submit(live, _as_author(access), None, partial(links.revoke_link, seat=seat), removal)


async def require_room_for_upkeep(live: LiveFight) -> None:
    """Let a full fight's links and webhook be changed, since they can leak, but not for ever."""
    fight, creator, log = live.fight, live.creator, live.log()
    spent = creator is not None and await live.node.key_budgets.is_spent(creator)
    if (spent or is_full(fight, live.node.limits)) and fight.seq > _MOST_CHANGES_WHEN_FULL:
        pages = log.pages(await log.head_at(fight.seq - _MOST_CHANGES_WHEN_FULL), fight.seq)
        if {wire_name(record) async for page in pages for record in page} <= _UPKEEP:
            message = "This fight has no room for more changes; its links can still be revoked"
            raise Refusal(Code.LIMIT_REACHED, message)


def require_invite(access: Access) -> None:
    if access.seat != INVITE:
        raise Refusal(Code.FORBIDDEN, "Joining takes the fight's invite link")


async def join(
    live: LiveFight, invite: Access, joining: Joining, issuer: tokens.Issuer = tokens.RANDOM
) -> tuple[str, str]:
    """Open a seat with a fighter for someone who was invited, and return its id and token.

    A retry has the same token as the first try, and so finds the seat that it opened.
    """
    token = issuer.token(INVITE)
    digest = tokens.digest(token)
    if earlier := live.seat_of(digest):
        return earlier, token
    seat = links.seat_for_newcomer(live.fight.table, joining.name)
    act, hashes = partial(creation.join, joining=joining), {tokens.token_name(seat): digest}
    try:
        await submit(live, Access(seat, invite.token), None, act, hashes)
    except Refusal:
        if live.seat_of(digest) != seat:
            raise
    return seat, token


async def next_fight(
    service: Service, live: LiveFight, access: Access, plan: Sequel
) -> tuple[LiveFight, dict[str, str]]:
    """Make the party's next fight, and return it with a token for each new seat."""
    live.require_writable()
    earlier = live.fight.table.next
    deleted = earlier if earlier and await service.store.logs.heads([earlier]) == [None] else None
    links.require_no_sequel(live.fight.table, deleted)
    encounter = creation.sequel(live.fight, plan)
    party = {entrant.seat or "" for entrant in encounter.fighters[: -len(plan.fighters) or None]}
    carried = [tokens.WEBHOOK, *map(tokens.token_name, (GM, SPECTATOR, *party))]
    inherited = {name: value for name, value in live.own_secrets.items() if name in carried}
    if live.campaign is None:
        creator = tokens.creator_after(live.id, live.secrets)
        sequel, issued = await service.create(encounter, creator, live.id, inherited)
    else:
        sequel, issued = await start_sequel(service, live, live.campaign, encounter, inherited)
    act = partial(links.continue_in, sequel=sequel.id, deleted=deleted)
    try:
        await submit(live, access, None, act)
    except Refusal:
        await service.delete(sequel.id)
        raise
    return sequel, issued


def _require_own_link(live: LiveFight, seat: str) -> None:
    if seat in live.shared_seats:
        message = "That link is the campaign's; replace or revoke it there, for all of its fights"
        raise Refusal(Code.NOT_NOW, message, "seat")


async def _change_unlogged(live: LiveFight, access: Access, changes: Secrets) -> None:
    """Change an imported fight's links. Its log keeps its own signature, so gets no event."""
    async with live.lock:
        await catch_up(live)
        if not live.admits(access):
            raise revoked()
        await live.node.store.logs.set_secrets(live.id, changes)
        await catch_up(live)


def _as_author(access: Access) -> Access:
    """Have the log credit the host with what is done by a key, which holds no seat."""
    return system_access(HOST) if access.by_key else access
