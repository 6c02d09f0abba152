"""Writes a hand-over as a Discord message, in which names and chat stay text."""

import re
from typing import Any

from haymaker.kernel.plaintext import printable
from haymaker_server.webhooks.handovers import HandOver

_LONGEST_CONTENT = 2000
_LONGEST_NAME = 100
_LONGEST_LINE = 300
_SUPPRESS_EMBEDS = 1 << 2
# A phone's notification shows the backslashes, so marks are escaped only where they would act.
_MARKUP = re.compile(
    r"[\\*_~`|<>\[\]#@]"
    r"|:(?=\S)"  # an emoji's name, or an address
    r"|(?<=\w)/"  # an invitation, which needs no scheme
    r"|^[-+]"
    r"|(?<=\d)[.)](?= )"  # a numbered list
)


def message(hand_over: HandOver) -> dict[str, Any]:
    mentioned = [hand_over.mention] if hand_over.mention and hand_over.type != "test" else []
    top = f"**{_text(hand_over.title, _LONGEST_NAME)}**"
    bottom = [f"-# Fingerprint `{hand_over.fingerprint}`"]
    if hand_over.link:
        bottom.insert(0, hand_over.link)
    if turn := hand_over.turn:
        ping = f"<@{hand_over.mention}> " if hand_over.mention else ""
        due = f" Answer <t:{hand_over.deadline // 1000}:R>." if hand_over.deadline else ""
        name, question = _text(turn.name, _LONGEST_NAME), _text(turn.question, _LONGEST_LINE)
        bottom.insert(0, f"{ping}**{name}**: {question}{due}")
    story = [f"> {_text(line, _LONGEST_LINE)}" for line in hand_over.recap]
    room = _LONGEST_CONTENT - _length("\n".join([top, "> …", *bottom]))
    while story and sum(_length(line) + 1 for line in story) > room:
        del story[0]
    cut = ["> …"] if len(story) < len(hand_over.recap) else []
    return {
        "content": "\n".join([top, *cut, *story, *bottom]),
        "allowed_mentions": {"parse": [], "users": mentioned},
        "flags": _SUPPRESS_EMBEDS,
    }


def _text(written: str, longest: int) -> str:
    line = printable(written).strip()
    return _MARKUP.sub(r"\\\g<0>", line if len(line) <= longest else line[:longest] + "…")


def _length(text: str) -> int:
    """Count a text in UTF-16 units, which is the stricter way."""
    return len(text.encode("utf-16-le")) // 2
