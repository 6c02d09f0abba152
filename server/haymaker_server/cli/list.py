"""`haymaker list`."""

import argparse
import asyncio
import json
import sys
from typing import Any

from haymaker.audit.report import counted, some
from haymaker.kernel.plaintext import printable
from haymaker.projections.transcripts import utc
from haymaker.referee.limits import in_units
from haymaker_server.cli.support.flags import add_server_flags
from haymaker_server.cli.support.sources import as_host

_FILTERS = ("status", "ruleset", "fighter", "since", "until", "disputed", "limit", "cursor")
_COLUMNS = ("ID", "CREATED (UTC)", "RULES", "STATUS", "FIGHT")
_LARGE_BYTES = 2**20


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--status", choices=("lobby", "live", "finished"))
    parser.add_argument("--ruleset", metavar="NAME")
    parser.add_argument(
        "--fighter", metavar="NAME", help="the starts of words in a name or the title"
    )
    parser.add_argument("--since", metavar="DATE", help="such as 2026-03-01 or 2026-03-01T19:30Z")
    parser.add_argument("--until", metavar="DATE", help="a bare day is included")
    parser.add_argument("--disputed", action="store_true", help="only those with open disputes")
    parser.add_argument("--limit", type=int, default=50, metavar="N", help="default 50, up to 200")
    parser.add_argument("--cursor", help="carry on from an earlier page")
    parser.add_argument("--all", action="store_true", help="fetch every page")
    parser.add_argument("--json", action="store_true", help="print the rows as JSON")
    add_server_flags(parser)


def run(arguments: argparse.Namespace) -> None:
    found = asyncio.run(_search(arguments))
    if arguments.json:
        print(json.dumps(found, indent=2))
    elif found["fights"]:
        table = [_COLUMNS, *(tuple(map(printable, _cells(row))) for row in found["fights"])]
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        for cells in table:
            print("  ".join(map(str.ljust, cells, widths)).rstrip())
        if found["next"]:
            more = f"There are more: add --all, or --cursor {found['next']}"
            print(printable(more), file=sys.stderr)
    else:
        print("No fights found.")


async def _search(arguments: argparse.Namespace) -> dict[str, Any]:
    server, rows = as_host(arguments), []
    given = {name: getattr(arguments, name) for name in _FILTERS}
    query = {name: value for name, value in given.items() if value is not None}
    while True:
        page = await server.json("GET", "/v1/fights", params=query)
        rows += page["fights"]
        if not (arguments.all and page["next"]):
            return {"fights": rows, "next": page["next"]}
        query["cursor"] = page["next"]


def _cells(row: dict[str, Any]) -> tuple[str, ...]:
    notes = [flag for flag in ("public", "imported") if row[flag]]
    if row["open_disputes"]:
        notes.insert(0, counted(row["open_disputes"], "open dispute"))
    if row["status"] == "finished":
        notes.insert(0, f"won by {row['winner']}" if row["winner"] else "a draw")
    if not all(name in row["title"] for name in row["fighters"]):
        notes.insert(0, some(row["fighters"], 4))
    if row.get("size", 0) >= _LARGE_BYTES:
        notes.append(in_units(row["size"]))
    fight = row["title"] + (f" ({'; '.join(notes)})" if notes else "")
    return row["id"], utc(row["created"])[:16], row["ruleset"], row["status"], fight
