"""Writes a run's figures into the tables of a Markdown page, so that nobody types one in."""

import platform
import sysconfig
from itertools import groupby

from bench.figures import Report, row
from bench.labels import HEADLINES

_HEADLINE_TABLE = "Ratio"


def interpreter() -> str:
    optimised = "--enable-optimizations" in (sysconfig.get_config_var("CONFIG_ARGS") or "")
    name = f"{platform.python_implementation()} {platform.python_version()}"
    return f"{name}, {'optimised' if optimised else 'not optimised'}"


def with_figures(page: str, report: Report, python: str) -> str:
    """Fill this interpreter's column of ratios. The other tables are the first column's alone."""
    blocks = [list(lines) for _, lines in groupby(page.split("\n"), lambda text: text[:1] == "|")]
    tables = {_cells(block[0])[0]: block for block in blocks if block[0].startswith("|")}
    ratios = tables[_HEADLINE_TABLE]
    interpreters = _cells(ratios[0])[1:]
    if python not in interpreters:
        raise LookupError(f"the table of ratios has no column headed {python!r}")
    column = interpreters.index(python)
    figures = {HEADLINES.get(name): figure for name, figure in report.headlines.items()}
    for number, (label, *cells) in enumerate(map(_cells, ratios)):
        if label in figures:
            cells[column] = str(figures[label])
            ratios[number] = row(label, *cells)
    if column == 0:
        for title in tables.keys() & report.tables.keys():
            tables[title][:] = report.tables[title]
    return "\n".join(line for block in blocks for line in block)


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in line.strip().split("|")[1:-1]]
