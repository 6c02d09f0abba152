"""Reads the terrain from a state as clients get it, and gives each kind its symbol and words."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import msgspec

from haymaker.kernel.forms import MappedOptions
from haymaker.kernel.ground import places
from haymaker.kernel.ground.hexes import Hex, show
from haymaker.kernel.ground.terrain import Feature
from haymaker.kernel.state import Lying, State
from haymaker_client.terminal.lines import BOLD, DIM, GOOD, WARNING, Line, Piece, said

SYMBOLS: dict[str, Piece] = {
    "wall": ("", "###"),
    "obstacle": ("", "[=]"),
    "shut door": (WARNING, "[+]"),
    "open door": (WARNING, "[/]"),
    "locked door": (WARNING, "[x]"),
    "rough ground": (DIM, "~~~"),
    "exit": (GOOD, ">>>"),
}
LYING: Piece = (BOLD, "*")


@dataclass(frozen=True)
class _AnyOptions(MappedOptions):
    terrain: tuple[Feature, ...] = ()


class _AnyState(State, frozen=True, kw_only=True):
    options: _AnyOptions


class Ground:
    """The part of a state that is the same under every rule set."""

    def __init__(self, state: Mapping[str, Any]) -> None:
        self._state = msgspec.convert(state, _AnyState)
        options = self._state.options
        blocked = [Feature("obstacle", options.blocked)] if options.blocked else []
        self._features = [*options.terrain, *blocked]

    def cells(self) -> dict[Hex, Piece]:
        terrain = {at: SYMBOLS[_kind(each)] for each in self._features for at in each.hexes}
        return terrain | {each.hex: LYING for each in self._state.lying}

    def legend(self, shown: set[Hex]) -> Iterator[Line]:
        """Explain the symbols on these hexes. Doors, exits and whatever has a label get a place."""
        named: dict[str, list[str]] = {}
        for feature in self._features:
            if hexes := [at for at in feature.hexes if at in shown]:
                names = named.setdefault(_kind(feature), [])
                if feature.label or feature.kind in ("door", "exit"):
                    spots = hexes if feature.kind == "door" else hexes[:1]
                    names += [f"{feature.label or ''} {show(at)}".strip() for at in spots]
        for kind, (style, symbol) in SYMBOLS.items():
            if kind in named:
                which = f": {', '.join(named[kind])}" if named[kind] else ""
                yield [(style, f"  {symbol} "), (DIM, kind + which)]
        lying = [f"{self._name(e)} {show(e.hex)}" for e in self._state.lying if e.hex in shown]
        if lying:
            yield [(LYING[0], f"   {LYING[1]}  "), (DIM, f"on the ground: {', '.join(lying)}")]

    def place(self, where: Hex, fighter: str | None) -> str:
        """Give a hex with its place in words, for someone who would stand there."""
        words = places.place(self._state, where, fighter)
        return f"{show(where)} {words}" if words else show(where)

    def describe(self, where: Hex, fighter: str | None) -> Line:
        """Say what a hex is, who stands on it and what lies there."""
        here = (each for each in self._state.fighters.values() if each.at == where)
        standing = next((each for each in here if not each.out), None)
        feature = next((each for each in self._features if where in each.hexes), None)
        if standing:
            text = f"{self.place(where, standing.id)}: {standing.name} stands there"
        elif feature and feature.kind in ("wall", "obstacle", "door"):
            label = f" ({places.called(feature)})" if feature.label else ""
            text = f"{show(where)} {_kind(feature)}{label}"
        else:
            text = self.place(where, fighter)
        lying = [self._name(each) for each in self._state.lying if each.hex == where]
        return said(text + (f". On the ground: {', '.join(lying)}" if lying else ""))

    def _name(self, lying: Lying) -> str:
        owner = self._state.fighters[lying.by]
        known = (each.name for each in owner.dropped if each.item == lying.item)
        return next(known, f"{owner.name}'s {'weapon' if lying.armed else 'belonging'}")


def _kind(feature: Feature) -> str:
    if feature.kind == "door":
        return f"{'open' if feature.open else 'locked' if feature.locked else 'shut'} door"
    return "rough ground" if feature.kind == "rough" else feature.kind
