"""Lays out a prompt's options. A long list is grouped, and every option keeps its number."""

from collections.abc import Iterator, Mapping

from haymaker.kernel.events.base import words
from haymaker.kernel.prompts import Option
from haymaker.kernel.views import Prompt
from haymaker_client.terminal.lines import BOLD, DIM, Line

_MOST_UNGROUPED = 12
# A no-break space keeps a number with its words when the line wraps.
_TIE = "\u00a0"


def menu(prompt: Prompt, names: Mapping[str, str]) -> Iterator[Line]:
    groups: dict[str | None, list[tuple[int, Option]]] = {}
    for number, option in enumerate(prompt.options, start=1):
        long = len(prompt.options) > _MOST_UNGROUPED and option.id != prompt.default
        groups.setdefault(_heading(option, names) if long else None, []).append((number, option))
    for number, option in groups.pop(None, []):
        default = "  (Enter)" if option.id == prompt.default else ""
        yield [(BOLD, f"{number:>4}  "), ("", option.label + _more(option)), (DIM, default)]
    for heading, members in groups.items():
        line: Line = [(DIM, f"      {heading}:")]
        for number, option in members:
            label = (_short(option) + _more(option)).replace(" ", _TIE)
            line += [(BOLD, f"  {number}"), ("", f"{_TIE}{label}")]
        yield line


def _heading(option: Option, names: Mapping[str, str]) -> str | None:
    if option.target:
        return names.get(option.target, option.target)
    if option.weapon or option.item is not None:
        return "Weapons"
    return "Places" if option.place else None


def _short(option: Option) -> str:
    """Leave out the target's name, since the heading gives it."""
    if not option.target:
        return option.label
    return words(option.action) + (f" ({option.weapon})" if option.weapon else "")


def _more(option: Option) -> str:
    return "..." if option.needs else ""
