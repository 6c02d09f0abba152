"""Formats events and notices as lines of the log."""

from collections.abc import Iterable

from haymaker.kernel.events import KERNEL_EVENTS, TableEvent
from haymaker_client.events import Event, Notice
from haymaker_client.live import LiveFight
from haymaker_client.terminal.lines import BAD, BOLD, DIM, GOOD, TALK, WARNING, Line, said

_BOOKKEEPING = {
    "dice_anchored", "witness_enlisted", "witness_returned", "witness_left", "draw_opened",
    "secret_revealed", "draw_revealed", "seat_opened", "prompt_opened", "prompt_withdrawn",
    "secret_dice_committed",
}  # fmt: skip
_NEVER_VOID = {kind.wire_name() for kind in KERNEL_EVENTS if issubclass(kind, TableEvent)}
_STYLES = {
    "fight_ended": BOLD,
    "chat_posted": TALK,
    "whispered": TALK,
    "damage_taken": BAD,
    "draw_degraded": WARNING,
    "rewound": WARNING,
    "roll_disputed": WARNING,
    "dispute_ruled": WARNING,
}
_LEVELS = {"witnessed": GOOD, "degraded": WARNING}
_GUTTER = 6


def event_lines(fight: LiveFight, events: Iterable[Event]) -> list[Line]:
    return [_line(fight, event) for event in events if is_shown(event)]


def notice_line(notice: Notice) -> Line:
    return said(f"! {notice.message}", WARNING)


def ending_line(fight: LiveFight) -> Line:
    winner = fight.state.get("winner")
    outcome = f"{winner} wins" if winner else "nobody wins"
    return said(f"The fight is over: {outcome}. Fingerprint {fight.head.fingerprint}", BOLD)


def is_play(event: Event) -> bool:
    return event.type not in _NEVER_VOID


def is_ruling(event: Event) -> bool:
    """Tell the GM's changes by who made them, since a rule set may have rulings of its own."""
    by_gm = event.get("by") == "gm" and event.type != "option_chosen"
    return by_gm and is_play(event) and is_shown(event)


def is_shown(event: Event) -> bool:
    if event.type == "control_given":
        return "command" in event.fields
    if event.type == "free_roll_called":
        return not event["roll"].get("part")
    return event.type not in _BOOKKEEPING


def _line(fight: LiveFight, event: Event) -> Line:
    """Format one event. Only a roll gets a number in the margin, so chat cannot imitate one."""
    margin = f"#{event.seq}" if event.level else ""
    style = BOLD if event.type in fight.display.headings else _STYLES.get(event.type, "")
    line = [(BOLD, f"{margin:>{_GUTTER}} "), (style, fight.narrate(event))]
    if event.level:
        level = "witnessed by you" if event.vouched else event.level
        line.append((_LEVELS.get(event.level, DIM), f" [{level}]"))
    elif event.type == "roll_disputed":
        is_open = any(each["id"] == event.seq for each in fight.state["disputes"])
        line.append((DIM, f" [dispute {event.seq}{'' if is_open else ', closed'}]"))
    rewound = any(first <= event.seq <= last for first, last in fight.state.get("voided", ()))
    if rewound and is_play(event):
        return [*((f"{DIM} strike", text) for _, text in line), (DIM, " [rewound]")]
    return line
