"""What a dice expression is made of, and how it is worked out from faces given from outside."""

import operator
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import Literal, NamedTuple

from msgspec import Struct

MOST_EXPLOSIONS = 10
"""How many times running a die can explode."""
FUDGE_SIDES = 3
FUDGE_FACES = ("-", "0", "+")

Operator = Literal["+", "-", "*", "/"]
Numbers = Mapping[str, int]

NO_NUMBERS: Numbers = MappingProxyType({})
_OPERATIONS: dict[Operator, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
}


class DiceRequest(NamedTuple):
    """A request for dice. It is answered with that many faces, each from 1 to `sides`."""

    dice: int
    sides: int


class Pool(Struct, frozen=True, omit_defaults=True):
    """Dice of one kind, such as `4d6kh3`."""

    count: int
    sides: int
    fudge: bool = False
    """The faces 1, 2 and 3 are worth -1, 0 and +1."""
    explodes: bool = False
    """Each die that shows its highest face adds another die to the pool."""
    keep: int | None = None
    lowest: bool = False
    """The lowest dice are kept, not the highest."""

    def __str__(self) -> str:
        keep = "" if self.keep is None else f"k{'l' if self.lowest else 'h'}{self.keep}"
        return f"{self.count}d{'F' if self.fudge else self.sides}{'!' * self.explodes}{keep}"

    def worth(self, face: int) -> int:
        return face - 2 if self.fudge else face

    def explosion(self, latest: Sequence[int], waves: int) -> DiceRequest | None:
        """Return the dice that the latest faces add, after so many waves of explosions."""
        if self.explodes and waves < MOST_EXPLOSIONS and self.sides in latest:
            return DiceRequest(latest.count(self.sides), self.sides)
        return None

    def kept(self, faces: Sequence[int]) -> list[int]:
        """Return the indices of the faces that count. Ties go to the first."""
        best_first = sorted(range(len(faces)), key=faces.__getitem__, reverse=not self.lowest)
        return sorted(best_first[: self.keep])


class Brackets(Struct, frozen=True):
    inner: "Node"


class Negative(Struct, frozen=True):
    inner: "Node"


class Operation(Struct, frozen=True):
    left: "Node"
    operator: Operator
    right: "Node"


Node = int | str | Pool | Brackets | Negative | Operation
"""A string is the name of a number that is looked up when the expression is worked out."""


class Result(Struct, frozen=True):
    total: int
    working: str
    """Such as `4d6kh3 [6, (1), 3, 5] + 2 = 14 + 2 = 16`. Dropped dice are in brackets."""
    kept: tuple[int, ...]
    """The indices of the faces that count, among all that were given, in order."""


Evaluation = Generator[DiceRequest, Sequence[int], Result]


class Expression(Struct, frozen=True):
    root: Node

    def __str__(self) -> str:
        return _written(self.root, map(str, _leaves(self.root)), gap="")

    @property
    def pools(self) -> tuple[Pool, ...]:
        """The dice in the order in which they are rolled, which is from left to right."""
        return tuple([leaf for leaf in _leaves(self.root) if isinstance(leaf, Pool)])

    @property
    def names(self) -> frozenset[str]:
        return frozenset([leaf for leaf in _leaves(self.root) if isinstance(leaf, str)])

    def filled_in(self, numbers: Numbers) -> "Expression":
        """Return it with each name replaced by its number, so that it can be read alone."""
        return Expression(_filled_in(self.root, numbers))

    def least(self, numbers: Numbers = NO_NUMBERS) -> int:
        return bounds(self.root, numbers)[0]

    def highest(self, numbers: Numbers = NO_NUMBERS) -> int:
        return bounds(self.root, numbers)[1]

    def evaluate(self, numbers: Numbers = NO_NUMBERS) -> Evaluation:
        """Yield a request for each pool and each wave of explosions, and return the result."""
        values: list[int] = []
        shown: list[str] = []
        kept: list[int] = []
        given = 0
        for leaf in _leaves(self.root):
            if isinstance(leaf, Pool):
                faces = yield from _throw(leaf)
                counted = leaf.kept(faces)
                values.append(sum([leaf.worth(faces[index]) for index in counted]))
                shown.append(f"{leaf} {_show_faces(leaf, faces, set(counted))}")
                kept += [given + index for index in counted]
                given += len(faces)
            else:
                values.append(numbers[leaf] if isinstance(leaf, str) else leaf)
                shown.append(_show_value(leaf, values[-1]))
        total = _value(self.root, iter(values))
        return Result(total, self._working(shown, values, total), tuple(kept))

    def rolled(
        self, faces_for: Callable[[DiceRequest], Sequence[int]], numbers: Numbers = NO_NUMBERS
    ) -> Result:
        """Work the expression out, where a function can give the faces at once."""
        evaluation = self.evaluate(numbers)
        try:
            wanted = next(evaluation)
            while True:
                wanted = evaluation.send(faces_for(wanted))
        except StopIteration as done:
            result: Result = done.value
            return result

    def combine(self, totals: Sequence[int], numbers: Numbers = NO_NUMBERS) -> tuple[int, str]:
        """Return the total and the working, given each pool's total. One pool needs no working."""
        ahead = iter(totals)
        values = [
            next(ahead) if isinstance(leaf, Pool) else bounds(leaf, numbers)[0]
            for leaf in _leaves(self.root)
        ]
        total = _value(self.root, iter(values))
        if isinstance(self.root, Pool) and not self.root.explodes:
            return total, ""
        shown = map(_show_value, _leaves(self.root), values)
        return total, self._working(list(shown), [], total)

    def _working(self, shown: list[str], values: list[int], total: int) -> str:
        steps = [_written(self.root, iter(shown), gap=" ")]
        if len(values) > 1 and any(p.count > 1 or p.explodes or p.fudge for p in self.pools):
            signed = (f"({value})" if value < 0 else str(value) for value in values)
            steps.append(_written(self.root, signed, gap=" "))
        if steps != [str(total)]:
            steps.append(str(total))
        return " = ".join(steps) + (" (each division rounds down)" if "/" in steps[0] else "")


def bounds(node: Node, numbers: Numbers) -> tuple[int, int]:
    """Return the least and the highest value. No divisor may be able to reach zero."""
    match node:
        case int():
            return node, node
        case str():
            return numbers[node], numbers[node]
        case Pool():
            most_dice = node.count * (1 + MOST_EXPLOSIONS * node.explodes)
            return (
                (node.keep or node.count) * node.worth(1),
                (node.keep or most_dice) * node.worth(node.sides),
            )
        case Brackets():
            return bounds(node.inner, numbers)
        case Negative():
            least, highest = bounds(node.inner, numbers)
            return -highest, -least
        case Operation():
            lefts, rights = bounds(node.left, numbers), bounds(node.right, numbers)
            corners = [_OPERATIONS[node.operator](a, b) for a in lefts for b in rights]
            return min(corners), max(corners)


def _filled_in(node: Node, numbers: Numbers) -> Node:
    match node:
        case str():
            value = numbers[node]
            return value if value >= 0 else Brackets(Negative(-value))
        case Brackets() | Negative():
            return type(node)(_filled_in(node.inner, numbers))
        case Operation(left, "+" | "-" as sign, str(name)) if numbers[name] < 0:
            return Operation(_filled_in(left, numbers), "-" if sign == "+" else "+", -numbers[name])
        case Operation(left, operator, right):
            return Operation(_filled_in(left, numbers), operator, _filled_in(right, numbers))
        case _:
            return node


def _throw(pool: Pool) -> Generator[DiceRequest, Sequence[int], list[int]]:
    wave = yield DiceRequest(pool.count, pool.sides)
    faces, waves = list(wave), 0
    while wanted := pool.explosion(wave, waves):
        wave = yield wanted
        faces += wave
        waves += 1
    return faces


def _show_value(leaf: int | str | Pool, value: int) -> str:
    return str(leaf) if isinstance(leaf, int) else f"{leaf} ({value})"


def _show_faces(pool: Pool, faces: list[int], counted: set[int]) -> str:
    shown = [FUDGE_FACES[face - 1] if pool.fudge else str(face) for face in faces]
    return f"[{', '.join(f if i in counted else f'({f})' for i, f in enumerate(shown))}]"


def _leaves(node: Node) -> Iterator[int | str | Pool]:
    match node:
        case Brackets() | Negative():
            yield from _leaves(node.inner)
        case Operation():
            yield from _leaves(node.left)
            yield from _leaves(node.right)
        case _:
            yield node


def _value(node: Node, leaves: Iterator[int]) -> int:
    match node:
        case Brackets():
            return _value(node.inner, leaves)
        case Negative():
            return -_value(node.inner, leaves)
        case Operation():
            return _OPERATIONS[node.operator](_value(node.left, leaves), _value(node.right, leaves))
        case _:
            return next(leaves)


def _written(node: Node, leaves: Iterator[str], gap: str) -> str:
    match node:
        case Brackets():
            return f"({_written(node.inner, leaves, gap)})"
        case Negative():
            return f"-{_written(node.inner, leaves, gap)}"
        case Operation():
            left, right = _written(node.left, leaves, gap), _written(node.right, leaves, gap)
            return gap.join((left, node.operator, right))
        case _:
            return next(leaves)
