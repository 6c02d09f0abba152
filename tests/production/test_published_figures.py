"""`python -m bench --write`, on the real page."""

from pathlib import Path

import pytest

from bench.figures import Figure, Report
from bench.labels import HEADLINES
from bench.publishing import with_figures

PAGE = (Path(__file__).parents[2] / "docs" / "performance.md").read_text("utf-8")
HEADER = next(line for line in PAGE.splitlines() if line.startswith("| Ratio |"))
FIRST, SECOND = HEADER.strip("| ").split(" | ")[1:]


@pytest.fixture
def report():
    report = Report()
    for name in HEADLINES:
        report.headline(name, Figure((7.25, 7.5, 7.125)))
    report.table("Start-up", {"Nothing": {"start_ms": Figure((1234.4,))}}, ["start_ms"])
    return report


def test_a_run_with_no_figures_changes_nothing():
    assert with_figures(PAGE, Report(), FIRST) == PAGE


def test_the_first_interpreter_fills_its_ratios_and_the_tables(report):
    written = with_figures(PAGE, report, FIRST)
    for label in HEADLINES.values():
        assert f"| {label} | 7.25 (7.12 to 7.5) |" in written
    assert "| Start-up | Milliseconds |\n| --- | --- |\n| Nothing | 1,234 |\n\n" in written


def test_another_interpreter_fills_only_its_own_ratios(report):
    written = with_figures(PAGE, report, SECOND).splitlines()
    changed = [pair for pair in zip(PAGE.splitlines(), written, strict=True) if len({*pair}) == 2]
    assert len(changed) == len(HEADLINES)
    for old, new in changed:
        assert new.split("|") == [*old.split("|")[:3], " 7.25 (7.12 to 7.5) ", ""]


def test_an_interpreter_with_no_column_is_refused(report):
    with pytest.raises(LookupError, match="no column headed 'PyPy 8'"):
        with_figures(PAGE, report, "PyPy 8")
