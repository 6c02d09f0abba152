"""Writes a fight as one HTML file, which replays it in a browser with no server."""

import gzip
from base64 import encodebytes
from html import escape
from importlib.resources import files
from typing import Any

from haymaker.kernel import views
from haymaker.kernel.codec import encode
from haymaker.kernel.plaintext import printable
from haymaker.log.memory import MemoryLog
from haymaker.projections.summary import summarise
from haymaker.projections.timeline import timeline
from haymaker.projections.transcripts import story
from haymaker_server.wire.rulesets import describe

__all__ = ["html_replay"]

_TITLE = "<title>Haymaker replay</title>"
_DATA = "<!-- fight -->"


def html_replay(file: bytes, log: MemoryLog) -> str:
    """Fill the built page with a `.fight` file and with what a server would say of it.

    Everything comes from that file, so the page holds only what its exporter may see. It goes in
    as base64, where no user's text can be taken for markup.
    """
    template = (files("haymaker_server") / "pages" / "replay.html").read_text("utf-8")
    data = encodebytes(gzip.compress(encode(_contents(file, log)), 6, mtime=0)).decode()
    title = f"<title>{escape(printable(log.latest().table.title))} · Haymaker</title>"
    page, _, end = template.rpartition(_DATA)
    return page.replace(_TITLE, title, 1) + data + end


def _contents(file: bytes, log: MemoryLog) -> dict[str, Any]:
    """Give the payload that clients/web/src/standalone/replay/recording.ts reads."""
    viewer, before, steps = views.EVERYTHING, None, []
    for line in story(log):
        fight = line.fight
        changes = views.changes(viewer, before, viewer, fight) if before else viewer.state(fight)
        prompt = viewer.prompt(fight)
        steps.append((line.text, changes, prompt and prompt.id))
        before = fight.copy()
    return {
        "file": file,
        "steps": steps,
        "rules": describe(log.rules),
        "timeline": timeline(log),
        "summary": summarise(log),
    }
