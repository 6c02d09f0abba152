"""Finds each number in the rules code, and makes the mutants that change it by one."""

import ast
from pathlib import Path
from typing import NamedTuple

import haymaker

PACKAGE = Path(haymaker.__file__).parent
KERNEL_RULES = ("adjudication", "board", "effects", "forms", "legality", "rolls", "state")
NOT_RULES = {"aliases", "bot", "display", "odds", "old_workings", "wording"}
WORDING_FUNCTIONS = {"narrate", "show", "warnings"}

# A range may grow, so only the change that narrows it is a fault.
NARROWING = {"ge": +1, "min_length": +1, "le": -1, "max_length": -1}


class Mutant(NamedTuple):
    file: Path
    function: str | None
    """None for a number that is read once, as its module is imported."""
    lines: range
    """The lines of the statement that holds it."""
    line: int
    text: str
    """Its line, as changed."""

    @property
    def name(self):
        """Name it by its file, function and text, which outlast edits elsewhere in the file."""
        place = self.file.relative_to(PACKAGE).as_posix().removeprefix("rules/")
        return f"{' '.join(filter(None, [place, self.function]))}: {self.text.strip()}"

    def source(self):
        lines = self.file.read_text().splitlines()
        lines[self.line - 1] = self.text
        return "\n".join(lines)


def all_mutants():
    files = [file for file in PACKAGE.glob("rules/*/**/*.py") if file.stem not in NOT_RULES]
    files += [PACKAGE / "kernel" / f"{name}.py" for name in KERNEL_RULES]
    return [mutant for file in sorted(files) for mutant in _mutants_of(file)]


def _mutants_of(file):
    source = file.read_text()
    lines = source.encode().splitlines()
    for node, parents in _numbers(ast.parse(source), ()):
        functions = [each for each in parents if isinstance(each, ast.FunctionDef)]
        if any(each.name in WORDING_FUNCTIONS for each in functions):
            continue
        statement = next(each for each in reversed(parents) if isinstance(each, ast.stmt))
        in_a_body = [each.name for each in functions if each is not statement]
        line = lines[node.lineno - 1]
        for step in _steps(parents):
            changed = line[: node.col_offset] + b"%r" % (node.value + step)
            yield Mutant(
                file,
                in_a_body[0] if in_a_body else None,
                range(statement.lineno, statement.end_lineno + 1),
                node.lineno,
                (changed + line[node.end_col_offset :]).decode(),
            )


def _numbers(node, parents):
    """Yield each number with the nodes above it, but for those in messages and cache sizes."""
    if isinstance(node, ast.Constant) and type(node.value) in (int, float):
        yield node, parents
    elif not isinstance(node, ast.JoinedStr) and getattr(node, "arg", None) != "maxsize":
        for child in ast.iter_child_nodes(node):
            yield from _numbers(child, (*parents, node))


def _steps(parents):
    negative = isinstance(parents[-1], ast.UnaryOp) and isinstance(parents[-1].op, ast.USub)
    keyword = parents[-2 if negative else -1]
    if isinstance(keyword, ast.keyword) and keyword.arg in NARROWING:
        return [-NARROWING[keyword.arg] if negative else NARROWING[keyword.arg]]
    return [+1, -1]
