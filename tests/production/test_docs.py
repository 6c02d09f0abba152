"""The docs' links lead somewhere, and their reference pages leave nothing out."""

import re
from pathlib import Path

from haymaker.referee.commands import COMMANDS
from haymaker.rules import RULESETS
from haymaker_server.api.app import make_api

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"


def prose(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text(encoding="utf-8"))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def first_cells(page):
    """List what is written as code in the first column of the page's tables."""
    return re.findall(r"`([^`]+)`", " ".join(re.findall(r"(?m)^\|([^|]*)\|", prose(page))))


def test_every_link_leads_to_a_file_and_a_heading():
    broken = []
    for page in [ROOT / "README.md", *DOCS.glob("*.md")]:
        for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose(page)):
            name, _, anchor = link.partition("#")
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append((page.name, link))
    assert broken == []


def test_the_protocol_page_lists_every_route():
    def shape(path):
        short = re.sub(r"^/v1/(fights|campaigns)/\{id\}", "…", path)
        return re.sub(r"\{\w+\}", "{}", short)

    written = re.findall(r"`(?:[A-Z]+ )?([/…][^`?]*)", prose(DOCS / "protocol.md"))
    listed = set(map(shape, written))
    assert [path for path in make_api().openapi()["paths"] if shape(path) not in listed] == []


def test_the_protocol_page_lists_every_command():
    assert set(COMMANDS) - set(first_cells(DOCS / "protocol.md")) == set()


def test_the_log_page_lists_every_event_of_the_rule_sets():
    events = {kind.wire_name() for rules in RULESETS for kind in rules.events}
    assert events - set(first_cells(DOCS / "log.md")) == set()
