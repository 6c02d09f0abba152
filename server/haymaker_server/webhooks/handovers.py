"""Finds the hand-overs in a log, and what led up to each. It reads only public bodies."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from haymaker.kernel import events, views
from haymaker.kernel.codec import Logged
from haymaker.kernel.fight import Fight
from haymaker.kernel.table import BOT, GM, Table
from haymaker.referee.scheduled import next_scheduled

_UNTOLD = (events.PromptOpened, events.PromptWithdrawn)
_TOLD_FROM_THE_TABLE = (
    events.ChatPosted, events.Rewound, events.RollDisputed, events.DisputeRuled,
    events.SecretRolled, events.Whispered,
)  # fmt: skip


class Turn(Struct):
    prompt: int
    question: str
    seat: str
    fighter: str | None
    name: str


class HandOver(Struct):
    """The body of a post in the format `json`."""

    type: Literal["hand_over", "ended"]
    id: str
    """This is the same in every attempt at one post."""
    fight: str
    title: str
    happened: list[str]
    turn: Turn | None
    deadline: int | None
    fingerprint: str
    winner: str | None
    mention: str | None = None


def awaits_person(fight: Fight) -> bool:
    action = next_scheduled(fight)
    return fight.prompt is not None and (action is None or action.kind == "timeout")


def latest_hand_over(fight: Fight, recent: Sequence[Logged]) -> tuple[int, HandOver] | None:
    """Return the hand-over at which the fight now stands, if any, with its event's number."""
    passes = _passes(fight.table, recent)
    if not passes:
        return None
    seq, turn = passes[-1], None
    names = views.names(fight)
    if not fight.finished:
        if fight.prompt is None or fight.prompt.id != seq or not awaits_person(fight):
            return None
        asked = fight.prompt.public
        seat = _runner(fight.table, asked.fighter)
        turn = Turn(seq, asked.question, seat, asked.fighter, names(asked.fighter))
    since = passes[-2] if len(passes) > 1 else 0
    told = [each.public for each in recent if each.record.seq > since and _is_told(each.public)]
    return seq, HandOver(
        type="hand_over" if turn else "ended",
        id=f"{fight.id}:{seq}",
        fight=fight.id,
        title=fight.table.title,
        happened=[event.narrate(names) for event in told],
        turn=turn,
        deadline=fight.deadline,
        fingerprint=fight.head.fingerprint,
        winner=fight.public.winner,
    )


def _passes(table: Table, recent: Sequence[Logged]) -> list[int]:
    """Find the prompts that went to a different person from the one before, and any endings."""
    by_orders = {
        each.public.prompt
        for each in recent
        if isinstance(each.public, events.OptionChosen) and each.public.how == "standing_order"
    }
    passes, holder = [], None
    for record, _, event in recent:
        if isinstance(event, events.PromptOpened):
            runner = BOT if record.seq in by_orders else _runner(table, event.fighter)
            if runner not in (BOT, holder):
                passes.append(record.seq)
            holder = runner
        elif isinstance(event, events.FightEnded):
            passes.append(record.seq)
            holder = None
    return passes


def _runner(table: Table, fighter: str | None) -> str:
    control = table.control.get(fighter or "")
    if control is None or control.by == "gm":
        return GM
    return control.seat or BOT


def _is_told(event: events.Event) -> bool:
    played = isinstance(event, events.PlayEvent) and not isinstance(event, _UNTOLD)
    return played or isinstance(event, _TOLD_FROM_THE_TABLE)
