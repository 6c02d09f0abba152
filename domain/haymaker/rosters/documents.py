"""YAML and JSON, read into nodes."""

import json
import re
from collections.abc import Iterator
from typing import Any

import yaml

from haymaker.kernel.parsing import DEEPEST_NESTING
from haymaker.kernel.refusals import Code, Refusal
from haymaker.rosters.nodes import Entry, List, Map, Node, Null, Text, quoted

MOST_VALUES = 50_000
"""Counted with every alias expanded."""

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_PLAIN_TAGS = re.compile(r"!|tag:yaml\.org,2002:(str|int|float|bool|null|seq|map)")
_JSON_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"|[\[\]{}\n]|[^\s,:\[\]{}"]+')
_JSON_COMMENT = re.compile(r"^[ \t]*//.*", re.MULTILINE)
_DRAWING = re.compile(
    r"^(?P<key>(?P<indent> *+)(?:map|rows) *+:) *+(?P<style>[|>][-+]?)? *+(?:#.*+)?"
    r"(?P<rows>(?:\n(?:(?P=indent) .*+| *+$))++)",
    re.IGNORECASE | re.MULTILINE,
)
_LEGEND = re.compile(
    r"^(?P<indent> *+)(?:legend|key) *+: *+(?:#.*+)?(?:\n(?:(?P=indent) .*+| *+$))++",
    re.IGNORECASE | re.MULTILINE,
)
_WALL_AS_KEY = re.compile(r"^( ++)# ?:(?= )", re.MULTILINE)
_SIGN_AS_KEY = re.compile(r" *+([^\w\s]) *+:")
_STRUCTURE = re.compile(r"""^ *+(- |[\[{"']|\w++ *+:( |$))""", re.MULTILINE)
_JSON_MARKS = {
    "{": yaml.MappingStartEvent(None, None, True),
    "}": yaml.MappingEndEvent(),
    "[": yaml.SequenceStartEvent(None, None, True),
    "]": yaml.SequenceEndEvent(),
}

_Events = Iterator[tuple[Any, str]]


def read_document(text: str, where: str | None = None) -> Node:
    """Read YAML or JSON. For a document inside one cell, `where` replaces line numbers."""
    uncommented = _JSON_COMMENT.sub("", text)
    if not uncommented.lstrip().startswith(("{", "[")):
        return _yaml(_LEGEND.sub(_with_wall_quoted, _DRAWING.sub(_as_block, text)), where)
    text = uncommented
    try:
        json.loads(text, parse_int=str)
    except RecursionError:
        raise Refusal(Code.TOO_LARGE, f"{where or 'line 1'}: is nested too deeply") from None
    except json.JSONDecodeError as error:
        # YAML's flow style takes what people add to JSON: trailing commas, bare or 'quoted' keys.
        try:
            return _yaml(text, where)
        except Refusal as refusal:
            if refusal.code == Code.TOO_LARGE:
                raise
            place = where or f"line {error.lineno}"
            raise Refusal(Code.MALFORMED, f"{place}: is not valid JSON: {error.msg}") from None
    return _Builder(_json_events(text, where)).document()


def _as_block(drawing: re.Match[str]) -> str:
    """Keep a drawn map's rows as they are typed.

    YAML takes a block's margin from its first row. It would refuse a later row that is indented
    less, or drop it as a comment if it begins with a wall.
    """
    if not drawing["rows"].strip() or (not drawing["style"] and _STRUCTURE.search(drawing["rows"])):
        return drawing[0]
    return f"{drawing['key']} |1{drawing['rows']}"


def _with_wall_quoted(legend: re.Match[str]) -> str:
    """Keep an entry such as `#: pillar (obstacle)`, which YAML would drop as a comment."""
    return _WALL_AS_KEY.sub(r'\1"#":', legend[0])


def _yaml(text: str, where: str | None) -> Node:
    try:
        return _Builder(_yaml_events(text, where)).document()
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line if error.problem_mark else 0
        problem = str(error.problem)
        if "\t" in "".join(text.split("\n")[line : line + 1]):
            problem += "; indent with spaces, not tabs"
        elif sign := _SIGN_AS_KEY.match("".join(text.split("\n")[line : line + 1])):
            problem += f"; put {sign[1]} in quotes"
        place = where or f"line {line + 1}"
        raise Refusal(Code.MALFORMED, f"{place}: is not valid YAML: {problem}") from None
    except (yaml.YAMLError, ValueError, OverflowError):
        problem = "holds a character that YAML does not allow"
        raise Refusal(Code.MALFORMED, f"{where or 'The file'}: {problem}") from None


def _yaml_events(text: str, where: str | None) -> _Events:
    for event in yaml.parse(text, _LOADER):
        if isinstance(event, yaml.NodeEvent | yaml.CollectionEndEvent):
            yield event, where or f"line {event.start_mark.line + 1 if event.start_mark else 1}"


def _json_events(text: str, where: str | None) -> _Events:
    """Yield the events of text that is known to be valid JSON, each with its line."""
    line = 1
    for found in _JSON_TOKEN.finditer(text):
        token, place = found[0], where or f"line {line}"
        if token == "\n":
            line += 1
        elif token in _JSON_MARKS:
            yield _JSON_MARKS[token], place
        elif token.startswith('"'):
            yield yaml.ScalarEvent(None, None, (False, True), json.loads(token)), place
        else:
            yield yaml.ScalarEvent(None, None, (True, False), token), place


class _Builder:
    def __init__(self, events: _Events) -> None:
        self._events = events
        self._anchors: dict[str, tuple[Node, int]] = {}
        self._values = 0

    def document(self) -> Node:
        documents = (self._node(event, where, 0) for event, where in self._events)
        filled = (each for each in documents if not isinstance(each, Null))
        first = next(filled, None)
        if first is None:
            raise Refusal(Code.MALFORMED, "The file is empty")
        if second := next(filled, None):
            raise second.refusal("", "a second document begins; keep one encounter to a file")
        return first

    def _node(self, event: Any, where: str, depth: int) -> Node:
        before = self._values
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise Node(where).refusal("", f"no anchor {quoted(event.anchor or '')} is above it")
            node, size = self._anchors[event.anchor]
            self._count(size, where, depth)
            return node
        self._count(1, where, depth)
        if event.tag and not _PLAIN_TAGS.fullmatch(event.tag):
            raise Node(where).refusal("", f"{quoted(event.tag)} is a YAML tag; put it in quotes")
        if isinstance(event, yaml.ScalarEvent):
            null = event.implicit[0] and event.value in ("", "~", "null")
            node = Null(where) if null else Text(where, event.value)
        elif isinstance(event, yaml.SequenceStartEvent):
            node = List(where, tuple(self._children(depth + 1)))
        else:
            node = _map(where, list(self._children(depth + 1)))
        if event.anchor:
            self._anchors[event.anchor] = (node, self._values - before)
        return node

    def _children(self, depth: int) -> Iterator[Node]:
        for event, where in self._events:
            if isinstance(event, yaml.CollectionEndEvent):
                return
            yield self._node(event, where, depth)

    def _count(self, values: int, where: str, depth: int) -> None:
        self._values += values
        if depth > DEEPEST_NESTING:
            raise Refusal(Code.TOO_LARGE, f"{where}: is nested too deeply")
        if self._values > MOST_VALUES:
            raise Refusal(Code.TOO_LARGE, f"{where}: the file passes {MOST_VALUES} values here")


def _map(where: str, children: list[Node]) -> Map:
    entries: list[Entry] = []
    inherited: list[Entry] = []
    for key, value in zip(children[0::2], children[1::2], strict=True):
        if isinstance(key, Null):
            key = Text(key.where, "~")  # It is rough ground, in a map's legend.
        if not isinstance(key, Text):
            raise key.refusal("", "a key should be a word")
        if key.text != "<<":
            entries.append((key, value))
            continue
        for base in value.items if isinstance(value, List) else (value,):
            if not isinstance(base, Map):
                raise key.refusal("", "<< takes a map, or a list of maps")
            inherited += (*base.entries, *base.inherited)
    return Map(where, tuple(entries), tuple(inherited))
