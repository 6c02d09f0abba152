"""Writes a fight's rolls as CSV."""

import csv
import io
import re

from haymaker.kernel import events
from haymaker.kernel.events.free_rolls import is_free_roll
from haymaker.kernel.plaintext import printable
from haymaker.kernel.rolls import FREE_PART
from haymaker.log.memory import MemoryLog
from haymaker.projections.transcripts.story import Line, story, utc

Row = dict[str, object]

_COLUMNS = (
    "seq", "time_utc", "round", "fighter", "name", "purpose", "detail", "target", "sides", "faces",
    "kept", "modifiers", "total", "needed", "outcome", "entered", "sealed", "voided",
    "called_by", "working", "result",
)  # fmt: skip
# A spreadsheet that splits on the wrong separator starts a cell after it too.
_BEFORE_A_FORMULA = re.compile(r"(?:^|(?<=[;,]))(?=[\s\"]*[=+\-@\uff1d\uff0b\uff0d\uff20])")


def rolls_csv(log: MemoryLog) -> str:
    written = io.StringIO()
    writer = csv.writer(written)
    writer.writerow(_COLUMNS)
    writer.writerows([_cell(row.get(name)) for name in _COLUMNS] for row in _rows(log))
    text = written.getvalue()
    # Excel takes a file for UTF-8 only if it starts with this mark.
    return text if text.isascii() else "\ufeff" + text


def _rows(log: MemoryLog) -> list[Row]:
    """Make a row for each roll. A working goes on the row of its fighter's last roll."""
    rows: list[Row] = []
    latest: dict[str | None, Row] = {}
    caller = None
    for line in story(log):
        match event := line.logged.event:
            case events.FreeRollCalled(by=str()) | events.ExpressionCalled():
                caller = line.names.seat(event.by)
            case events.DiceRolled():
                latest[event.fighter] = _row(line, event, caller if is_free_roll(event) else None)
                rows.append(latest[event.fighter])
                _add_working(rows[-1], event.implied_working(line.names))
            case events.SecretRolled():
                rows += _secret_rows(line, event)
            case events.WorkedOut() if event.fighter and event.fighter in latest:
                _add_working(latest[event.fighter], event)
            case events.ExpressionRolled() if event.fighter in latest:
                latest[event.fighter].update(
                    detail=event.label, needed=event.needed, outcome=event.outcome,
                    working=event.working, result=event.total, sealed=_is_sealed(line),
                )  # fmt: skip
    return rows


def _row(line: Line, roll: events.DiceRolled, caller: str | None) -> Row:
    terms = [f"{term.source} {term.value:+} {term.kind}" for term in roll.modifiers or ()]
    whole = roll.purpose != FREE_PART
    return {
        "seq": line.fight.seq,
        "time_utc": utc(roll.at),
        "round": line.fight.state.round,
        "fighter": roll.fighter,
        "name": roll.fighter and line.names(roll.fighter),
        "purpose": roll.purpose,
        "detail": roll.detail,
        "target": roll.target,
        "sides": roll.sides,
        "faces": " ".join(map(str, roll.faces)),
        "kept": " ".join(str(roll.faces[index]) for index in roll.kept if whole),
        "modifiers": " | ".join(terms),
        "total": roll.total if whole else None,
        "needed": roll.needed,
        "outcome": roll.outcome,
        "entered": roll.entered,
        "sealed": _is_sealed(line),
        "voided": line.voided,
        "called_by": caller,
        "result": roll.total if whole else None,
    }


def _secret_rows(line: Line, roll: events.SecretRolled) -> list[Row]:
    """Make a row for each throw, or one with no dice if they are sealed. The last has the total."""
    shared: Row = {
        "seq": line.fight.seq,
        "time_utc": utc(roll.at),
        "round": line.fight.state.round,
        "fighter": roll.fighter,
        "name": roll.fighter and line.names(roll.fighter),
        "purpose": "secret",
        "entered": roll.next is None,
        "sealed": _is_sealed(line),
        "voided": False,
        "called_by": line.names.seat(roll.seat),
    }
    rows = [
        {**shared, "sides": throw.sides, "faces": " ".join(map(str, throw.faces))}
        for throw in roll.throws or ()
    ] or [shared]
    rows[-1].update(
        detail=roll.label, needed=roll.needed, outcome=roll.outcome, working=roll.working,
        result=roll.total,
    )  # fmt: skip
    return rows


def _add_working(row: Row, working: events.WorkedOut | None) -> None:
    if working is not None:
        earlier = f"{row['working']}; " if "working" in row else ""
        row.update(working=earlier + working.arithmetic(), result=working.total)


def _is_sealed(line: Line) -> bool:
    return line.logged.event.seal is not None and line.logged.record.sealed is None


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "true" if value else "false"
    return _BEFORE_A_FORMULA.sub("'", printable(value)) if isinstance(value, str) else value
