"""Walls, obstacles, doors, rough ground and exits, and what they do to movement and sight."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Annotated, Any, Literal

from pydantic import Field, StrictBool, StrictStr

from haymaker.kernel.ground.hexes import CENTRE, Hex, distance, show
from haymaker.kernel.ground.sight import crossings
from haymaker.kernel.parsing import NO_UNKNOWN_KEYS, HexField
from haymaker.kernel.refusals import invalid

Kind = Literal["wall", "obstacle", "door", "rough", "exit"]

MOST_FEATURES = 300
MOST_HEXES = 2791
"""As many as the largest board has."""


@dataclass(frozen=True, slots=True)
class Feature:
    """Some hexes of one kind of terrain."""

    __pydantic_config__ = NO_UNKNOWN_KEYS

    kind: Kind
    hexes: Annotated[tuple[HexField, ...], Field(min_length=1, max_length=MOST_HEXES)]
    label: Annotated[
        Annotated[StrictStr, Field(max_length=80)] | None,
        Field(description="What the table calls it, such as: bar"),
    ] = None
    open: Annotated[StrictBool, Field(description="A door that stands open")] = False
    locked: Annotated[StrictBool, Field(description="A door that only the GM can open")] = False


Terrain = Annotated[
    tuple[Feature, ...],
    Field(title="Map", description="Walls, obstacles, doors, rough ground and exits"),
]


class Layout:
    """Terrain, indexed for movement and sight. Equal only to itself, so it is cheap as a key."""

    def __init__(self, features: Sequence[Feature] = (), blocked: Iterable[Hex] = ()) -> None:
        self.features = tuple(features)
        self.at = {where: feature for feature in features for where in feature.hexes}
        self.doors = self._of("door")
        self.exits = self._of("exit")
        self.rough = self._of("rough")
        self.obstacles = self._of("obstacle").union(blocked)
        self.shut = frozenset(door for door in self.doors if not self.at[door].open)
        self.unlocked = frozenset(door for door in self.shut if not self.at[door].locked)
        self.opaque = self._of("wall") | self.shut
        self.solid = self.opaque | self.obstacles
        self.slow = self.rough | self.unlocked
        """These cost two hexes of movement: a shut door costs one to open, and one to enter."""

    def cost(self, path: Sequence[Hex]) -> int:
        return len(path) + len(self.slow.intersection(path))

    def affordable(self, path: tuple[Hex, ...], movement: int) -> tuple[Hex, ...]:
        """Cut a path down to what so much movement pays for."""
        path = path[:movement]
        while self.cost(path) > movement:
            path = path[:-1]
        return path

    def sees(self, start: Hex, goal: Hex) -> bool:
        """Say whether there is a line of sight. It is the same both ways."""
        return not self.opaque or _sees(self, start, goal)

    def blocker(self, start: Hex, goal: Hex) -> Hex | None:
        """Find the first wall or shut door in the line of sight."""
        return next((c[0] for c in crossings(start, goal) if self.opaque.issuperset(c)), None)

    def cover(self, start: Hex, goal: Hex, bystanders: Collection[Hex] = ()) -> Hex | None:
        """Find the last obstacle or bystander in the line of a shot."""
        for crossing in reversed(crossings(start, goal)):
            if all(where in self.solid or where in bystanders for where in crossing):
                return min(crossing, key=lambda where: where in self.opaque)
        return None

    def _of(self, kind: Kind) -> frozenset[Hex]:
        return frozenset(where for where, feature in self.at.items() if feature.kind == kind)

    def __reduce__(self) -> str | tuple[Any, ...]:
        return "BARE" if self is BARE else (Layout, (self.features, self.obstacles))


BARE = Layout()


@lru_cache(maxsize=16384)
def _sees(layout: Layout, start: Hex, goal: Hex) -> bool:
    return layout.blocker(start, goal) is None


def with_door(
    terrain: tuple[Feature, ...], door: Hex, is_open: bool, locked: bool = False
) -> tuple[Feature, ...]:
    """Change one door. Where several hexes were listed together, each is a door by itself."""
    changed: list[Feature] = []
    for feature in terrain:
        if door not in feature.hexes:
            changed.append(feature)
            continue
        changed.append(replace(feature, hexes=(door,), open=is_open, locked=locked))
        if others := tuple([where for where in feature.hexes if where != door]):
            changed.append(replace(feature, hexes=others))
    return tuple(changed)


def with_doors_of(old: Layout, new: Layout, doors: Iterable[Hex]) -> tuple[Feature, ...]:
    """Give the new terrain, with these doors open, shut or locked as they are in the old."""
    terrain = new.features
    for door in sorted(old.doors.intersection(new.doors, doors)):
        was, now = old.at[door], new.at[door]
        if (was.open, was.locked) != (now.open, now.locked):
            terrain = with_door(terrain, door, was.open, was.locked)
    return terrain


def check_terrain(
    terrain: tuple[Feature, ...], radius: int, blocked: Iterable[Hex], where: str
) -> None:
    doors = [feature for feature in terrain if feature.kind == "door"]
    # Each hex of a door counts, since opening one parts it from the rest.
    if len(terrain) + sum(len(door.hexes) - 1 for door in doors) > MOST_FEATURES:
        raise invalid(where, f"should have {MOST_FEATURES} features and doors at most")
    covered = dict.fromkeys(blocked, "blocked")
    for index, feature in enumerate(terrain):
        field = f"{where}[{index}]"
        if feature.kind != "door" and (feature.open or feature.locked):
            raise invalid(field, f"is a {feature.kind}, and only a door is open or locked")
        if feature.open and feature.locked:
            raise invalid(field, "cannot be both open and locked")
        if feature.label is not None and not (
            feature.label.strip() and feature.label.isprintable()
        ):
            raise invalid(f"{field}.label", "should be a name on one line")
        for hex_ in feature.hexes:
            if distance(CENTRE, hex_) > radius:
                raise invalid(f"{field}.hexes", f"{show(hex_)} is off the board")
            if hex_ in covered:
                raise invalid(f"{field}.hexes", f"{show(hex_)} is already {covered[hex_]}")
            covered[hex_] = f"given as {feature.kind}"
