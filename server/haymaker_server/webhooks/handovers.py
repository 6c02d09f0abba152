"""Finds the hand-overs in a log, and what led up to each. It reads only public bodies."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from haymaker.kernel import events, views
from haymaker.kernel.codec import Logged
from haymaker.kernel.events.planning import PlanSet
from haymaker.kernel.fight import Fight
from haymaker.kernel.table import BOT, GM, Table
from haymaker.projections.recap import recap
from haymaker.referee.scheduled import next_scheduled
from haymaker_server.clock import now

_RECAP_LINES = 8
_BY_A_PERSON = ("answered", "timeout")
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

    type: Literal["hand_over", "ended", "test"]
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
    recap: list[str] = []
    """What has happened since the last post that got through, in a few lines."""
    link: str | None = None
    """It holds no token, and opens the fight in a browser that has its seat."""


def awaits_person(fight: Fight) -> bool:
    action = next_scheduled(fight)
    return fight.prompt is not None and (action is None or action.kind == "timeout")


def awaited_seat(fight: Fight) -> str | None:
    """Return the seat of the person for whom the fight waits, if it waits for one."""
    if fight.prompt is None or not awaits_person(fight):
        return None
    return _runner(fight.table, fight.prompt.public.fighter)


def trial(fight: Fight) -> HandOver:
    """Return a test post. It says whose move it is, as a hand-over would."""
    lines = ["This is a test post. The fight's posts will come here."]
    return HandOver(
        type="test",
        id=f"{fight.id}:test:{now()}",
        fight=fight.id,
        title=fight.table.title,
        happened=lines,
        turn=_turn(fight),
        deadline=fight.deadline,
        fingerprint=fight.head.fingerprint,
        winner=fight.public.winner,
        recap=lines,
    )


def latest_hand_over(
    fight: Fight, recent: Sequence[Logged], last_told: int | None
) -> tuple[int, HandOver] | None:
    """Return the hand-over at which the fight now stands, if any, with its event's number."""
    passes = _passes(fight.table, recent)
    if not passes:
        return None
    seq, turn = passes[-1], _turn(fight)
    if seq == last_told or not (fight.finished or (turn and turn.prompt <= seq)):
        return None
    names = views.names(fight)
    since = max(passes[-2] if len(passes) > 1 else 0, last_told or 0)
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
        recap=recap(fight, recent, last_told or since, _RECAP_LINES).lines,
    )


def _turn(fight: Fight) -> Turn | None:
    if fight.finished or fight.prompt is None or not awaits_person(fight):
        return None
    asked = fight.prompt.public
    seat, name = _runner(fight.table, asked.fighter), views.names(fight)(asked.fighter)
    return Turn(fight.prompt.id, asked.question, seat, asked.fighter, name)


def _passes(table: Table, recent: Sequence[Logged]) -> list[int]:
    """Find the events in which the move went to a different person, and any endings."""
    unattended = _answered_unattended(recent)
    passes: list[int] = []
    holder: str | None = None
    asked: str | None = None
    for record, _, event in recent:
        if isinstance(event, events.PromptOpened):
            runner, how = _runner(table, event.fighter), unattended.get(record.seq)
            # Whoever has just moved still holds the move while their own plans answer.
            if how is not None and (how != "plan" or runner != holder):
                runner = BOT
            if runner not in (BOT, holder):
                passes.append(record.seq)
            holder, asked = runner, event.fighter
        elif isinstance(event, events.OptionChosen):
            asked = None
        elif isinstance(event, events.ControlGiven) and event.fighter == asked:
            if (holder := _runner(table, asked)) != BOT:
                passes.append(record.seq)
        elif isinstance(event, events.FightEnded):
            passes.append(record.seq)
            holder = None
    return passes


def _answered_unattended(recent: Sequence[Logged]) -> dict[int | None, str]:
    """Return how each prompt was answered that needed no person, by the prompt's id."""
    hows: dict[int | None, str] = {}
    planned_for: set[str | None] = set()
    for _, _, event in recent:
        if isinstance(event, events.PromptOpened):
            planned_for.clear()
        elif isinstance(event, PlanSet) and event.by == event.seat:
            # Making a plan when asked is the person's own answer.
            planned_for.update(event.fighters)
        elif isinstance(event, events.OptionChosen) and event.fighter not in planned_for:
            hows[event.prompt] = event.how
    return {prompt: how for prompt, how in hows.items() if how not in _BY_A_PERSON}


def _runner(table: Table, fighter: str | None) -> str:
    control = table.control.get(fighter or "")
    if control is None or control.by == "gm":
        return GM
    return control.seat or BOT


def _is_told(event: events.Event) -> bool:
    played = isinstance(event, events.PlayEvent) and not isinstance(event, _UNTOLD)
    return played or isinstance(event, _TOLD_FROM_THE_TABLE)
