"""Tells when two suspended procedures must go on alike, so that their branches can merge.

A generator's future follows from where it stopped and from what it holds: its variables, the
iterators of its loops and the generator that it is waiting on. The garbage collector lists those.
A variable that no later instruction mentions is left out, since it can make no difference.
Anything not understood is like only itself, which costs time and never changes a result.
"""

import dis
import gc
import sys
from collections.abc import Hashable
from enum import Enum
from functools import cache, partial
from types import CellType, CodeType, FrameType, FunctionType, GeneratorType, MethodType
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple

_ATOMS = frozenset({int, bool, str, bytes, range, type(None)})
_ITERATORS = frozenset({type(iter((0,))), type(iter([0])), type(iter(range(0)))})
_NEVER_FALL_THROUGH = ("RETURN_VALUE", "RETURN_CONST", "JUMP_FORWARD", "JUMP_BACKWARD", "RERAISE")
# Elsewhere a loop's place may not be among what the collector lists.
_FRAMES_CAN_BE_READ = sys.implementation.name == "cpython" and sys.version_info < (3, 15)


class MergeKeys:
    """Gives equal keys for values that no rule could tell apart."""

    def __init__(self) -> None:
        self._numbers: dict[Hashable, int] = {}
        self._settled: dict[int, tuple[Hashable, object]] = {}
        """By identity. Each value is kept alive, so that its id is never another's."""
        self._mutable: dict[int, tuple[int, object]] = {}

    def key(self, *values: object) -> Hashable:
        self._mutable = {}
        return self._each(values)

    def _each(self, values: Any) -> Hashable:
        return tuple([self._of(each) for each in values])

    def _of(self, value: Any) -> Hashable:
        kind: Any = type(value)
        if kind in _ATOMS:
            return (kind, value)
        if settled := self._settled.get(id(value)):
            return settled[0]
        if isinstance(value, Struct) and value.__struct_config__.frozen:
            return self._settle(value, self._frozen(value))
        if isinstance(value, tuple):
            return (kind, self._each(value))
        if isinstance(value, Enum | CodeType | type):
            return self._itself(value)
        # Meeting one twice says that it is shared, and ends a closure that names itself.
        if met := self._mutable.get(id(value)):
            return ("again", met[0])
        self._mutable[id(value)] = (len(self._mutable), value)
        parts = _parts(value)
        return self._itself(value) if parts is None else (kind, self._each(parts))

    def _frozen(self, value: Struct) -> Hashable:
        """Nothing inside a frozen value is ever changed, so sharing does not matter there."""
        outside, self._mutable = self._mutable, {}
        fields = self._each(astuple(value))
        self._mutable = outside
        return self._numbers.setdefault((type(value), fields), len(self._numbers))

    def _itself(self, value: object) -> Hashable:
        return self._settle(value, ("itself", id(value)))

    def _settle(self, value: object, key: Hashable) -> Hashable:
        self._settled[id(value)] = (key, value)
        return key


def _parts(value: Any) -> Any:
    kind = type(value)
    if kind is dict:
        return (*value, *value.values())
    if kind is list:
        return value
    if kind is GeneratorType and _FRAMES_CAN_BE_READ and (frame := value.gi_frame):
        return _held(value, frame)
    if kind is FunctionType:
        return (value.__code__, value.__defaults__, value.__kwdefaults__, value.__closure__)
    if kind is CellType:
        return gc.get_referents(value)
    if kind is partial:
        return (value.func, value.args, value.keywords)
    if kind is MethodType:
        return (value.__func__, value.__self__)
    if kind in _ITERATORS:
        return value.__reduce__()[1:]
    return None


def _held(generator: Any, frame: FrameType) -> list[object]:
    code, variables = frame.f_code, frame.f_locals
    held = [each for each in gc.get_referents(generator) if each is not variables]
    plain, needed = _variables(code, frame.f_lasti)
    named: list[object] = []
    for name in plain:
        if name in variables:
            value = variables[name]
            # Variables are listed before the stack, so the stack's own copy of a value stays.
            del held[next(n for n, each in enumerate(held) if each is value)]
            if name in needed:
                named += (name, value)
    # A closure that is still held brings its own cells, so a spent cell can go as well.
    cells = [each for each in held if type(each) is CellType]
    if len(cells) == len(code.co_cellvars) + len(code.co_freevars):
        own = zip(code.co_cellvars, cells, strict=False)
        spent = {id(cell) for name, cell in own if name not in needed}
        held = [each for each in held if id(each) not in spent]
    return [code, frame.f_lasti, *named, *[each for each in held if each is not frame]]


@cache
def _variables(code: CodeType, stopped_at: int) -> tuple[tuple[str, ...], frozenset[str]]:
    """Those that no closure shares, and those that can be mentioned from here on."""
    bytecode: Any = dis.Bytecode(code)
    steps = list(bytecode)
    place = {step.offset: number for number, step in enumerate(steps)}
    ahead = [max(number for offset, number in place.items() if offset <= stopped_at)]
    seen: set[int] = set()
    needed: set[str] = set()
    while ahead:
        number = ahead.pop()
        if number in seen or number == len(steps):
            continue
        seen.add(number)
        step = steps[number]
        if step.opcode in dis.haslocal or step.opcode in dis.hasfree:
            needed.update(step.argval if isinstance(step.argval, tuple) else [step.argval])
        if step.opcode in dis.hasjrel:
            ahead.append(place[step.argval])
        if not step.opname.startswith(_NEVER_FALL_THROUGH):
            ahead.append(number + 1)
        handlers = bytecode.exception_entries
        ahead += [place[each.target] for each in handlers if each.start <= step.offset < each.end]
    plain = tuple(name for name in code.co_varnames if name not in code.co_cellvars)
    return plain, frozenset(needed)
