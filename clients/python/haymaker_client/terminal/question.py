"""Shows a prompt as a numbered menu, and parses the answer."""

import re
from typing import Any

from haymaker.kernel.board import Hex, show
from haymaker.kernel.expressions import Pool
from haymaker.kernel.improvising import something_else
from haymaker.kernel.prompts import NOTHING, Option
from haymaker.kernel.real_dice import read_faces
from haymaker.kernel.refusals import Code, Refusal
from haymaker.kernel.views import Prompt
from haymaker_client.terminal.ground import Ground
from haymaker_client.terminal.lines import BOLD, DIM, WARNING, Line, said
from haymaker_client.terminal.menu import menu
from haymaker_client.terminal.scene import State, board

_HEX = re.compile(r"[\[(]?\s*([+-]?\d{1,4})\s*[,\s]\s*([+-]?\d{1,4})\s*[\])]?")
_NUMBER = re.compile(r"\d{1,6}")
_KEEP = re.compile(r"k(?:eep)?(?:\s+|$)", re.IGNORECASE)
_CHOICE = re.compile(r"(\d+|\S*)\s*(.*)")
_MOST_PLACES_TOLD = 8


class Question:
    def __init__(self, prompt: Prompt) -> None:
        self.prompt = prompt
        self._chosen: Option | None = None
        """An option that still lacks its hex, text or faces."""
        self._extras: dict[str, Any] = {}
        self._asked_about: Hex | None = None

    def lines(self, state: State) -> list[Line]:
        return self._menu(state) if self._chosen is None else self._follow_up(self._chosen, state)

    def read(self, typed: str) -> dict[str, Any] | None:
        """Return the answer's fields, or None if there is more to ask."""
        option, rest, self._asked_about = self._chosen, typed.strip(), None
        if option is None:
            option, rest = self._pick(rest)
            self._extras = {}
            if (option.allows or NOTHING).keep_movement and (keep := _KEEP.match(rest)):
                self._extras, rest = {"keep_movement": True}, rest[keep.end() :]
            if (option.needs and not rest) or (rest == "?" and _hexes(option)):
                self._chosen = option
                return None
        elif not rest:
            self._chosen = None
            return None
        elif rest.endswith("?") and (hexes := _hexes(option)):
            self._asked_about = _hex(hexes, rest[:-1].strip(), numbered=True)
            return None
        fields = {"option": option.id, **self._extras, **self._detail(option, rest)}
        self._chosen = None
        return fields

    def _menu(self, state: State) -> list[Line]:
        prompt = self.prompt
        who = state["fighters"][prompt.fighter]["name"] if prompt.fighter else "GM"
        names = {key: fighter["name"] for key, fighter in state["fighters"].items()}
        lines = [[], said(f"{who}: {prompt.question}", BOLD), *menu(prompt, names)]
        if prompt.why:
            lines.insert(1, said(f"{prompt.why} See /plan.", WARNING))
        if prompt.kind == something_else.PROMPT:
            lines.append(said("Play waits while you /roll, /damage or /effect; see /gm.", DIM))
        allowed = [(n, each.allows) for n, each in enumerate(prompt.options, 1) if each.allows]
        if keeps := [number for number, allows in allowed if allows.keep_movement]:
            lines.append(said(f'"{keeps[0]} keep" keeps your movement for afterwards.', DIM))
        if ends := [number for number, allows in allowed if len(allows.hex or ()) > 1]:
            lines.append(said(f'"{ends[0]} ?" lets you pick the hex on which you end.', DIM))
        if any(option.weapon for option in prompt.options):
            lines.append(said("/reach says whom each weapon can hit, and /odds how likely.", DIM))
        return lines

    def _follow_up(self, option: Option, state: State) -> list[Line]:
        shown: list[Line] = []
        if hexes := _hexes(option):
            shown = [[], *board(state, self.prompt.fighter, hexes), *self._places(hexes, state)]
            asked = f"Which hex? Type its number, or its place, such as {show(hexes[0])}"
        elif dice := (option.needs or NOTHING).faces:
            asked = f"Type what your {dice.count}d{dice.sides} show, with spaces between"
        else:
            asked = "Describe what you do"
        return [*shown, [(BOLD, f"{asked}."), (DIM, " Enter goes back.")]]

    def _places(self, hexes: list[Hex], state: State) -> list[Line]:
        """Tell the offered hexes in words: the one that was asked about, or all if they are few."""
        ground, few = Ground(state), len(hexes) <= _MOST_PLACES_TOLD
        told = [
            [(BOLD, f"{number:>4}  "), ("", ground.place(where, self.prompt.fighter))]
            for number, where in enumerate(hexes, start=1)
            if where == self._asked_about or (few and not self._asked_about)
        ]
        return told or [said('"7?" tells in words where hex 7 is.', DIM)]

    def _pick(self, typed: str) -> tuple[Option, str]:
        options = self.prompt.options
        word, rest = _CHOICE.match(typed).groups()  # type: ignore[union-attr]
        if _NUMBER.fullmatch(word) and 1 <= int(word) <= len(options):
            return options[int(word) - 1], rest
        wanted = word.lower() or self.prompt.default
        named = [each for each in options if each.id == wanted]
        named = named or [each for each in options if each.action == wanted]
        if len(named) != 1:
            raise _unclear(f"Type a number from 1 to {len(options)}. To talk, use /say; see /help")
        return named[0], rest

    def _detail(self, option: Option, typed: str) -> dict[str, Any]:
        needs = option.needs or NOTHING
        if not typed:
            return {}
        if hexes := _hexes(option):
            return {"hex": _hex(hexes, typed, numbered=self._chosen is not None)}
        if needs.faces:
            (faces,) = read_faces(typed, [Pool(needs.faces.count, needs.faces.sides)])
            return {"faces": list(faces)}
        if needs.text:
            return {"text": typed}
        raise _unclear(f'"{option.label}" takes nothing more, so "{typed}" is not understood')


def read_hex(typed: str) -> Hex | None:
    found = _HEX.fullmatch(typed)
    return (int(found[1]), int(found[2])) if found else None


def _hexes(option: Option) -> list[Hex]:
    """List an option's hexes in reading order, as the map numbers them."""
    hexes = (option.needs or NOTHING).hex or (option.allows or NOTHING).hex or ()
    return sorted(set(hexes), key=lambda where: (where[1], where[0]))


def _hex(hexes: list[Hex], typed: str, numbered: bool) -> Hex:
    if numbered and _NUMBER.fullmatch(typed) and 1 <= int(typed) <= len(hexes):
        return hexes[int(typed) - 1]
    if (where := read_hex(typed)) and where in hexes:
        return where
    raise _unclear(f"{typed} is not one of the hexes on offer, such as {show(hexes[0])}")


def _unclear(message: str) -> Refusal:
    return Refusal(Code.ILLEGAL_CHOICE, message)
