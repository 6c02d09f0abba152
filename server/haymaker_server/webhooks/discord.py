"""Writes a hand-over as a Discord message, in which names and chat stay text."""

import re
from typing import Any

from haymaker.kernel.plaintext import printable
from haymaker_server.webhooks.handovers import HandOver

_LONGEST_CONTENT = 2000
_LONGEST_LINE = 200
_SUPPRESS_EMBEDS = 1 << 2
_MARKUP = re.compile(r"([\\*_~`|<>\[\]#@:-])")


def message(hand_over: HandOver) -> dict[str, Any]:
    mentioned = [hand_over.mention] if hand_over.mention else []
    top = f"**{_text(hand_over.title)}**"
    bottom = [f"Fingerprint `{hand_over.fingerprint}`"]
    if turn := hand_over.turn:
        ping = "".join(f"<@{user}> " for user in mentioned)
        due = f" Answer <t:{hand_over.deadline // 1000}:R>." if hand_over.deadline else ""
        bottom.insert(0, f"{ping}**{_text(turn.name)}**: {_text(turn.question)}{due}")
    story = [f"> {_text(line)}" for line in hand_over.happened]
    room = _LONGEST_CONTENT - _length("\n".join([top, "> …", *bottom]))
    while story and sum(_length(line) + 1 for line in story) > room:
        del story[0]
    cut = ["> …"] if len(story) < len(hand_over.happened) else []
    return {
        "content": "\n".join([top, *cut, *story, *bottom]),
        "allowed_mentions": {"parse": [], "users": mentioned},
        "flags": _SUPPRESS_EMBEDS,
    }


def _text(written: str) -> str:
    line = printable(written)
    return _MARKUP.sub(r"\\\1", line if len(line) <= _LONGEST_LINE else line[:_LONGEST_LINE] + "…")


def _length(text: str) -> int:
    """Count a text in UTF-16 units, which is the stricter way."""
    return len(text.encode("utf-16-le")) // 2
