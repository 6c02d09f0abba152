"""Begins fights, whether new, a sequel or a fork, and seats those who come by an invite."""

from typing import Any

from msgspec.structs import replace

from haymaker import rules
from haymaker.kernel import events
from haymaker.kernel.arms.handling import gathered
from haymaker.kernel.codec import Logged, encode
from haymaker.kernel.fight import Fight
from haymaker.kernel.legality import find_fighter
from haymaker.kernel.records import GENESIS, Record, chain_hash
from haymaker.kernel.refusals import Code, Refusal, invalid
from haymaker.kernel.state import REMOVED
from haymaker.kernel.table import Table
from haymaker.log.fork_point import ForkPoint
from haymaker.referee.budgets import require_room
from haymaker.referee.encounters import (
    Encounter,
    Entrant,
    Joining,
    SeatedEncounter,
    Sequel,
    Veteran,
)
from haymaker.referee.handlers.effects import set_up_effects
from haymaker.referee.handlers.fighters import bring_in
from haymaker.referee.handlers.reserves import bring, start_fight
from haymaker.referee.handlers.review import prompt_to_reopen
from haymaker.referee.limits import Limits
from haymaker.referee.transaction import CommandContext, Transaction


def create(
    fight: str, encounter: Encounter, context: CommandContext, limits: Limits, previous: str | None
) -> tuple[Fight, Logged]:
    ruleset = rules.named(encounter.ruleset)
    options = ruleset.state_type.options_type.read(encounter.options, "options")
    title = limits.name(encounter.title or _untitled(encounter)[: limits.name_length], "title")
    created = events.FightCreated(
        fight, ruleset.name, ruleset.version, title, options.written(), previous
    )
    created = replace(created, at=context.at, by=context.by, command=context.id)
    body = encode(created)
    record = Record(1, body, chain_hash(GENESIS, body))
    return Fight.begin(ruleset, record, created), Logged(record, created, created)


def set_up(tx: Transaction, encounter: Encounter) -> None:
    tx.write(tx.dice_source.anchor("start"))
    if isinstance(encounter, SeatedEncounter):
        for seat, name in encounter.seats.items():
            tx.write(events.SeatOpened(seat, name))
    bring(tx, encounter.fighters, "player")
    set_up_effects(tx, encounter.effects)
    if encounter.start:
        start_fight(tx)


def join(tx: Transaction, joining: Joining) -> None:
    """Open a seat for the caller, with a fighter that has the same id."""
    if tx.state.status != "lobby":
        raise Refusal(Code.NOT_NOW, "The fight has started; ask the GM to add you")
    if tx.context.by in tx.table.seats:
        raise Refusal(Code.UNAVAILABLE, "Someone has just taken that seat; try again")
    require_room(tx)
    entrant = Entrant(id=tx.context.by, **joining.model_dump())
    try:
        bring_in(tx, [entrant], "player")
    except Refusal as refusal:
        field = refusal.field and refusal.field.removeprefix("fighters[0].")
        raise refusal.pointing_at(field) from None


def players_of(fight: Fight) -> list[str]:
    return [
        fighter.id
        for fighter in fight.state.fighters.values()
        if fight.table.control[fighter.id].by == "player" and not fighter.has(REMOVED)
    ]


def sequel(fight: Fight, plan: Sequel) -> Encounter:
    """Build the next encounter, with the party's sheets, wounds and seats, and the same options."""
    state, table = fight.state, fight.table
    party = []
    for member in players_of(fight) if plan.party is None else plan.party:
        fighter, control = find_fighter(state, member, "party"), table.control[member]
        party.append(
            Veteran.model_construct(
                id=fighter.id,
                name=fighter.name,
                side=fighter.side,
                at=plan.places.get(member),
                sheet=gathered(fighter),
                wounds=dict(fighter.known_wounds),
                hidden=member in table.hidden,
                control=control.by,
                seat=control.seat,
                policy=control.policy,
            )
        )
    # A side is surprised only once.
    once: dict[str, Any] = {"surprised": []} if hasattr(state.options, "surprised") else {}
    if strangers := plan.places.keys() - {member.id for member in party}:
        raise invalid("places", f"{min(strangers)!r} is not in the party")
    return Encounter(
        ruleset=fight.rules.name,
        title=plan.title,
        start=plan.start,
        options=state.options.amended(once | plan.options, "options").written(),
        effects=plan.effects,
        fighters=(*party, *plan.fighters),
    )


def fork(
    tx: Transaction,
    fight: str,
    prompt: int,
    title: str | None,
    cut: tuple[ForkPoint, Table] | None = None,
) -> None:
    """Turn a copy of the parent's log into a new fight, with the same seats.

    If the copy stops short of the parent's head, `cut` says where, with the table at that head.
    """
    copied = tx.table
    point, present = cut or (ForkPoint(prompt), copied)
    exposed = tuple([fighter for fighter in copied.hidden if fighter in point.exposed])
    reopened = prompt_to_reopen(tx, prompt)
    title = tx.limits.name(title or f"What if: {present.title}"[: tx.limits.name_length], "title")
    tx.standing_runner = None
    tx.write(
        events.FightForked(
            prompt,
            fight=fight,
            parent=copied.fight,
            title=title,
            omitted=point.omitted,
            exposed=exposed,
        )
    )
    tx.write(tx.dice_source.anchor("fork"))
    # A seat that was set for a reserve bears their name.
    in_use = {*copied.seats, *(present.control[fighter].seat for fighter in copied.control)}
    for key, seat in present.seats.items():
        if key in in_use or not point.omits_reserves:
            tx.write(events.SeatOpened(key, seat.name))
    for fighter, control in copied.control.items():
        # A seat that took over a fighter after the unsealing would be shown the sheet again.
        latest = control if fighter in exposed else present.control.get(fighter, control)
        tx.write(events.ControlGiven(fighter, latest))
    tx.write(reopened)


def _untitled(encounter: Encounter) -> str:
    seen = [each for each in encounter.fighters if not each.reserve]
    names = [" ".join((each.name or each.id or "").split()) for each in seen]
    printable = len(names) == 2 and all(name and name.isprintable() for name in names)
    return " v ".join(names) if printable else f"{encounter.ruleset.title()} fight"
