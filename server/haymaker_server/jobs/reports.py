"""Makes reports from a whole `.fight` file. Each takes and returns bytes, to run as a job."""

from collections.abc import Callable, Iterable, Mapping
from typing import Literal, NamedTuple

from haymaker.log import fightfile
from haymaker.log.memory import MemoryLog
from haymaker.projections import transcripts
from haymaker.projections.summary import summarise
from haymaker.projections.timeline import timeline
from haymaker_server.jobs.html_replay import html_replay
from haymaker_server.wire.encodings import decoded, to_json

__all__ = ["FORMATS", "Format", "summary_json", "timeline_json", "transcript"]

Format = Literal["fight", "jsonl", "markdown", "csv", "html"]


class FileType(NamedTuple):
    suffix: str
    media_type: str


FORMATS: Mapping[Format, FileType] = {
    "fight": FileType(".fight", "application/vnd.haymaker.fight"),
    "jsonl": FileType(".jsonl", "application/x-ndjson"),
    "markdown": FileType(".md", "text/markdown"),
    "csv": FileType(".csv", "text/csv"),
    "html": FileType(".html", "text/html"),
}


def summary_json(packed: Iterable[bytes]) -> bytes:
    return to_json(summarise(_log(packed)))


def timeline_json(packed: Iterable[bytes]) -> bytes:
    return to_json(timeline(_log(packed)))


def transcript(kind: Format, packed: Iterable[bytes]) -> bytes:
    file = b"".join(packed)
    if kind == "fight":
        return file
    log = _log([file])
    return (html_replay(file, log) if kind == "html" else _WRITERS[kind](log)).encode()


def _log(packed: Iterable[bytes]) -> MemoryLog:
    return MemoryLog(fightfile.read(b"".join(packed)).records)


def _json_lines(log: MemoryLog) -> str:
    events = (
        decoded(line.logged.record, raw=True) | {"voided": line.voided, "narration": line.text}
        for line in transcripts.story(log)
    )
    return "".join(to_json(event).decode().translate(_INERT) + "\n" for event in events)


# JSON allows these bare, but some readers end a line at them and terminals obey others.
_INERT = {
    point: f"\\u{point:04x}"
    for point in (*range(0x7F, 0xA0), *range(0x2028, 0x202F), *range(0x2066, 0x206A))
}
_WRITERS: Mapping[Format, Callable[[MemoryLog], str]] = {
    "jsonl": _json_lines,
    "markdown": transcripts.markdown,
    "csv": transcripts.rolls_csv,
}
