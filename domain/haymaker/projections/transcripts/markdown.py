"""Writes a transcript in Markdown, for a forum or a campaign wiki."""

import re
from collections.abc import Iterator

from haymaker.kernel.events.base import title, words
from haymaker.kernel.plaintext import printable
from haymaker.kernel.records import Head
from haymaker.log.memory import MemoryLog
from haymaker.projections.summary import Summary, Tally, summarise
from haymaker.projections.transcripts.story import story, utc

# Marks of emphasis, links, code, tables, maths, templates and mentions, and what makes a bare
# address a link. Users' text never starts a line, so marks that act only there need no escape.
_ACTIVE = re.compile(r"[\\`*_\[\]{}|~^#$@<>&]|=(?==)|:(?=\S)|(?<=www)\.", re.IGNORECASE)
_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
_COLUMNS = ("Fighter", "Side", "Health", "Dealt", "Taken", "Hits", "At the end", "Ever suffered")


def markdown(log: MemoryLog) -> str:
    summary, last = summarise(log), log.logged[-1].record
    facts = f"{log.rules.title} rules, {utc(summary.created)} UTC. {_text(summary.result)}"
    lines = [
        f"# {_text(summary.title)}",
        "",
        facts,
        "",
        *_table(summary),
        *_rounds(log),
        "",
        f"Fight {_text(summary.fight)}, fingerprint `{Head(last.seq, last.hash).fingerprint}`.",
    ]
    return "\n".join(lines) + "\n"


def _text(text: str) -> str:
    return _ACTIVE.sub(lambda mark: _ENTITIES.get(mark[0], "\\" + mark[0]), printable(text))


def _table(summary: Summary) -> Iterator[str]:
    for cells in (_COLUMNS, ["---"] * len(_COLUMNS), *map(_cells, summary.fighters)):
        yield f"| {' | '.join(map(_text, cells))} |"


def _cells(tally: Tally) -> list[str]:
    known = tally.health is not None
    return [
        tally.name,
        tally.side,
        f"{tally.health} of {tally.max_health}" if known else words(tally.shape),
        str(tally.damage_dealt),
        str(tally.damage_taken),
        f"{tally.hits} of {tally.attacks}",
        ", ".join(map(title, tally.final_conditions)),
        ", ".join(
            title(name) + (f" ({n})" if n > 1 else "") for name, n in tally.conditions.items()
        ),
    ]


def _rounds(log: MemoryLog) -> Iterator[str]:
    current = None
    for line in story(log):
        if line.bookkeeping:
            continue
        if line.fight.state.round != current:
            current = line.fight.state.round
            yield from ("", f"## Round {current}" if current else "## Setting up", "")
        text = _text(line.text).strip()
        if line.voided:
            text = f"~~{text}~~ (undone)"
        elif getattr(line.logged.event, "restart_point", False):
            text = f"**{text}**"
        yield f"- `{line.fight.seq}` {text}"
