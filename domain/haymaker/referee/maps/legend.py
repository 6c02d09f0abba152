"""Says what each character of a drawn map stands for."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple, get_args

from haymaker.kernel.ground.terrain import Kind
from haymaker.kernel.parsing import nearest, parse
from haymaker.kernel.refusals import Refusal, invalid
from haymaker.referee.encounters import Entrant, LegendEntry
from haymaker.referee.maps.grid import FLOOR, Mark

_KINDS = (*get_args(Kind), "floor")
_KIND = rf"(?P<kind>{'|'.join(_KINDS)})(?:s| ground| terrain)?"
_STATE = re.compile(r"\b(?:and |but )?(?:half[- ])?(open|locked|shut|closed)\b", re.IGNORECASE)
_DENIED = re.compile(r"\b(?:not|never|no longer) (?:open|locked|shut|closed)\b", re.IGNORECASE)
_ABOUT_SOMETHING_ELSE = r"(?!(?:.* )?(?:no|not|in|on|at|by|near|through|behind|under|over) )"
"""A hole in the wall is no wall."""
_PHRASES = [
    re.compile(phrase, re.IGNORECASE)
    for phrase in (
        _KIND,
        rf"(?P<label>.+?) ?[(,:] ?{_KIND}[ ,]*\)?",
        rf"(?P<label>{_KIND} (?:of|to) .+)",
        rf"{_ABOUT_SOMETHING_ELSE}(?P<label>rough (?:.+ )?(?P<kind>wall|obstacle|door)s?)",
        rf"{_KIND}[ (,:-]+(?P<label>[^()]+)\)?",
        rf"{_ABOUT_SOMETHING_ELSE}(?P<label>.+ {_KIND})",
    )
]
_LONGEST_ENTRY = 120


class Ground(NamedTuple):
    kind: str
    label: str | None = None
    open: bool = False
    locked: bool = False


class Place(NamedTuple):
    """Where a fighter stands."""

    entrant: int
    number: int = 0
    """Which of several alike, as in Thug 2, or 0 for any of them."""


DEFAULT_LEGEND = {
    FLOOR: Ground("floor"),
    "\u00b7": Ground("floor"),
    "#": Ground("wall"),
    "=": Ground("obstacle"),
    "+": Ground("door"),
    "/": Ground("door", open=True),
    "~": Ground("rough"),
    ">": Ground("exit"),
}


class Legend:
    def __init__(self, written: Mapping[str, object], fighters: Sequence[Entrant]) -> None:
        self._fighters = fighters
        self._meanings: dict[str, Ground | Place] = dict(DEFAULT_LEGEND)
        for key, entry in written.items():
            sign = key.replace("\ufe0f", "")
            if len(sign) != 1:
                raise _refusal(key, "should be one character; put the character first")
            self._meanings[sign] = self._read(sign, entry)

    def meaning(self, mark: Mark) -> Ground | Place:
        """Look a mark up. One that is not in the legend may be a fighter's initial."""
        if mark.sign not in self._meanings:
            names = [name_of(each) for each in self._fighters]
            fits = [n for n, name in enumerate(names) if name[:1].lower() == mark.sign.lower()]
            if not fits:
                raise mark.refusal(f"{mark.sign!r} is not in the legend, or a fighter's initial")
            if len(fits) > 1:
                either = " or ".join(names[each] for each in fits[:4])
                raise mark.refusal(f"{mark.sign!r} could be {either}; say which in the legend")
            self._meanings[mark.sign] = Place(fits[0])
        return self._meanings[mark.sign]

    def _read(self, sign: str, entry: object) -> Ground | Place:
        if isinstance(entry, dict) and len(entry) == 1 and next(iter(entry)) in _KINDS:
            ((kind, label),) = entry.items()
            entry = {"kind": kind, "label": label}
        if isinstance(entry, str):
            text = " ".join(entry[:_LONGEST_ENTRY].split())
            meant = self._place(text) or _ground(text)
            if meant is None:
                names = [name_of(each).lower() for each in self._fighters]
                advice = f"; write its kind too, such as: {text} (obstacle)"
                if _DENIED.search(text):
                    advice = "; write door, open door or locked door"
                hint = (" " not in text and nearest(text, _KINDS)) or nearest(text, names) or advice
                raise _refusal(sign, f"is {text!r}, which is no fighter or kind of terrain{hint}")
            return _checked(sign, meant)
        given = parse(LegendEntry, entry, f"legend.{sign}")
        if given.kind and not given.fighter:
            return _checked(sign, Ground(given.kind, given.label, given.open, given.locked))
        if given.kind or not (place := self._place(given.fighter or "")):
            raise _refusal(sign, "should give a kind of terrain, or else a fighter's name")
        return place

    def _place(self, text: str) -> Place | None:
        word = text.strip().casefold()
        stem = word.rstrip("0123456789")
        number = int(word[len(stem) :][:4] or 0)
        for wanted, nth in ((word, 0), (stem.strip(), number), (word.removesuffix("s"), 0)):
            fits = [
                index
                for index, each in enumerate(self._fighters)
                if wanted in (name_of(each).casefold(), each.id and each.id.casefold())
                and nth <= (each.count or 0)
            ]
            if len(fits) > 1:
                problem = f"{text!r} could be {len(fits)} fighters; give each an id, and use that"
                raise invalid("legend", problem)
            if fits:
                return Place(fits[0], nth)
        return None


def name_of(entrant: Entrant) -> str:
    return (entrant.name or entrant.id or "").strip()


def _ground(text: str) -> Ground | None:
    """Read words such as `wall`, `bar (obstacle)` or `locked cellar door`."""
    if text.lower() in ("empty", "open ground"):
        return DEFAULT_LEGEND[FLOOR]
    is_door = "door" in text.lower()
    if is_door and _DENIED.search(text):
        return None
    states = {state.lower() for state in _STATE.findall(text)} if is_door else set()
    rest = " ".join(_STATE.sub("", text).split()) if states else text
    rest = re.sub(r"\([ ,]*\)", "", rest).strip(" ,:")
    for phrase in _PHRASES:
        if found := phrase.fullmatch(rest):
            label = found.groupdict().get("label")
            kind = found["kind"].lower()
            return Ground(kind, label and label.strip(" ,:"), "open" in states, "locked" in states)
    return None


def _checked(sign: str, meant: Ground | Place) -> Ground | Place:
    if isinstance(meant, Ground):
        if meant.open + meant.locked > (meant.kind == "door"):
            raise _refusal(sign, "can be open or locked only if it is a door, and not both")
        label = meant.label
        if label is not None and not (label.strip() and label.isprintable() and len(label) <= 80):
            raise _refusal(sign, "should have a label of one line, and 80 characters at most")
    return meant


def _refusal(sign: str, problem: str) -> Refusal:
    return invalid("legend", f"{sign[:40]!r} {problem}")
