"""`haymaker import`."""

import argparse
import asyncio
import json

from haymaker.kernel.plaintext import printable
from haymaker_client import Campaign
from haymaker_server.cli.support.campaigns import print_links
from haymaker_server.cli.support.files import read_file
from haymaker_server.cli.support.flags import add_server_flags
from haymaker_server.cli.support.sources import as_host
from haymaker_server.jobs.reports import FORMATS


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "The server verifies the file, and stores a fight read-only. A campaign can go on."
    )
    parser.add_argument("file", help="a .fight or .campaign file")
    parser.add_argument("--json", action="store_true", help="print the server's answer as JSON")
    add_server_flags(parser)


def run(arguments: argparse.Namespace) -> None:
    server, data = as_host(arguments), read_file(arguments.file)
    if data.startswith(b"PK") or arguments.file.lower().endswith(".campaign"):
        _tell_of(asyncio.run(Campaign.import_file(server, data)), arguments.json)
        return
    headers = {"Content-Type": FORMATS["fight"].media_type}
    made = asyncio.run(server.json("POST", "/v1/fights/import", content=data, headers=headers))
    if arguments.json:
        print(json.dumps(made, indent=2))
        return
    renamed = "" if made["id"] == made["original"] else f" (it was {made['original']})"
    lines = [f"Imported read-only as {made['id']}{renamed}", ""]
    lines += [f"{n:<10} {c['verdict']:<9}  {c['detail']}" for n, c in made["checks"].items()]
    lines += [f"Warning: {warning}" for warning in made["warnings"]]
    if not made["forkable"]:
        lines.append("This copy lacks hidden sheets, so it can be read but not forked.")
    links = {seat: made["links"][seat] for seat in ("gm", "spectator")} | made["links"]["seats"]
    lines += ["", "Links, shown this once:", *(f"{s:<10} {link}" for s, link in links.items())]
    print("\n".join(map(printable, lines)))


def _tell_of(campaign: Campaign, as_json: bool) -> None:
    if as_json:
        print(json.dumps({"id": campaign.id, "links": campaign.links}, indent=2))
    else:
        print(printable(f"Imported as the campaign {campaign.id}"), end="\n\n")
        print("Links, shown this once:")
        print_links(campaign.links)
