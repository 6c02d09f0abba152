"""A fight's rolls as CSV."""

import csv
import io
import re

from haymaker.kernel.events import DiceRolled
from haymaker.kernel.plaintext import printable
from haymaker.log.memory import MemoryLog
from haymaker.projections.transcripts.story import Line, story, utc

_COLUMNS = (
    "seq", "time_utc", "round", "fighter", "name", "purpose", "detail", "target", "sides", "faces",
    "kept", "modifiers", "total", "needed", "outcome", "entered", "sealed", "voided",
)  # fmt: skip
# A spreadsheet that splits on the wrong separator starts a cell after it too.
_BEFORE_A_FORMULA = re.compile(r"(?:^|(?<=[;,]))(?=[\s\"]*[=+\-@\uff1d\uff0b\uff0d\uff20])")


def rolls_csv(log: MemoryLog) -> str:
    written = io.StringIO()
    writer = csv.writer(written)
    writer.writerow(_COLUMNS)
    for line in story(log):
        if isinstance(roll := line.logged.event, DiceRolled):
            writer.writerow(map(_cell, _row(line, roll)))
    text = written.getvalue()
    # Excel takes a file for UTF-8 only if it starts with this mark.
    return text if text.isascii() else "\ufeff" + text


def _row(line: Line, roll: DiceRolled) -> tuple[object, ...]:
    return (
        line.fight.seq,
        utc(roll.at),
        line.fight.state.round,
        roll.fighter,
        roll.fighter and line.names(roll.fighter),
        roll.purpose,
        roll.detail,
        roll.target,
        roll.sides,
        " ".join(map(str, roll.faces)),
        " ".join(str(roll.faces[index]) for index in roll.kept),
        " | ".join(f"{term.source} {term.value:+} {term.kind}" for term in roll.modifiers or ()),
        roll.total,
        roll.needed,
        roll.outcome,
        roll.entered,
        roll.seal is not None and line.logged.record.sealed is None,
        line.voided,
    )


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "true" if value else "false"
    return _BEFORE_A_FORMULA.sub("'", printable(value)) if isinstance(value, str) else value
