"""Holds what clients were told against what the store holds at the end."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

import msgpack
from msgspec.structs import replace

from haymaker import audit
from haymaker.kernel.records import Record
from haymaker.log.fightfile import FightFile

_DEALT = ("draw_revealed", "secret_rolled")


class Sent(NamedTuple):
    """A command, known by what it says rather than by its id, which the server could mistake."""

    seat: str
    mark: str
    acknowledged: bool
    """Otherwise it was refused for good."""


@dataclass
class History:
    fight: str
    sent: list[Sent] = field(default_factory=list)
    seen: list[list[Record]] = field(default_factory=list)
    """By each client, in order of arrival."""
    receipts: list = field(default_factory=list)
    stream: list[Record] = field(default_factory=list)
    """Read from Redis."""
    exported: FightFile | None = None
    gm_token: str | None = None

    @property
    def started(self):
        """The number of the event with which a client saw it start."""
        seen = self.seen[0]
        return next(r.seq for r in seen if msgpack.unpackb(r.body)["type"] == "fight_started")


def events_of(history):
    return [
        msgpack.unpackb(record.body) | (msgpack.unpackb(record.sealed) if record.sealed else {})
        for record in history.stream
    ]


def mark_of(event):
    match event["type"]:
        case "option_chosen":
            return f"answer {event.get('prompt')}"
        case "free_roll_called":
            return event["roll"]["label"]
        case "secret_rolled":
            return event["label"]
        case "effect_applied":
            return event["name"]
        case "reserve_revealed":
            return f"reserve {event['reserve']}"
        case "plan_set":
            return "plan"
    return event.get("text")


def _is_asked(event):
    """A command's id is on its first event, which for `send_in` is not the one that marks it."""
    return "command" in event or event["type"] == "reserve_revealed"


def _is_view_of(seen, stored):
    return seen in (stored, replace(stored, sealed=None))


def problems(history):
    """Nothing, for a fight that came through."""
    events = events_of(history)
    marks = Counter((event["by"], mark_of(event)) for event in events if _is_asked(event))
    told = Counter((seat, mark) for seat, mark, acknowledged in history.sent if acknowledged)
    for seat, mark in dict.fromkeys(sent[:2] for sent in history.sent):
        if marks[seat, mark] != told[seat, mark]:
            fate = "acknowledged" if told[seat, mark] else "refused"
            yield f"{seat}'s {mark} was {fate}, and is in the log {marks[seat, mark]} times"
    for what, values in {
        "command": [(e["by"], e["command"]) for e in events if "command" in e],
        "answer to prompt": [
            e["prompt"] for e in events if e["type"] == "option_chosen" and e.get("prompt")
        ],
        "link": [e["link"].hex() for e in events if e["type"] in _DEALT and "link" in e],
    }.items():
        yield from (
            f"{what} {v} is in the log {n} times" for v, n in Counter(values).items() if n > 1
        )
    for seen in history.seen:
        if len(seen) > len(history.stream) or not all(map(_is_view_of, seen, history.stream)):
            yield f"a client saw {len(seen)} events that are not a prefix of the log"
    exported = history.exported.records if history.exported else []
    if not exported or exported != history.stream[: len(exported)]:
        yield "its export is not the log"
        return
    if not any(event["type"] == "fight_ended" for event in events[: len(exported)]):
        yield "it did not end"
    report = audit.verify(history.exported, receipts=history.receipts)
    if report.verdict != "pass":
        yield f"it does not verify: {report.first_bad or report.checks}"
