"""`haymaker new`: create a fight, and print its links."""

import argparse
import asyncio
import json
import sys

from haymaker import rules
from haymaker.kernel.plaintext import printable
from haymaker.kernel.refusals import Code, Refusal
from haymaker_client import Created, Server
from haymaker_server.cli import Failure
from haymaker_server.cli.support.flags import add_server_flags
from haymaker_server.encounters import ENCOUNTER_HELP, load_encounter

_WHERE_FROM = (
    "`haymaker serve` prints it when it first starts, unless HAYMAKER_HOST_KEY was set there. "
    "Give it as HAYMAKER_HOST_KEY or --host-key"
)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("encounter", metavar="ENCOUNTER", help=ENCOUNTER_HELP)
    parser.add_argument("--ruleset", help=f"for a spreadsheet: {' or '.join(rules.current())}")
    parser.add_argument(
        "--lobby", action="store_true", help="wait for players, with an invite link"
    )
    parser.add_argument(
        "--json", action="store_true", help="print the id, tokens and links as JSON"
    )
    add_server_flags(parser)


def run(arguments: argparse.Namespace) -> None:
    encounter = load_encounter(arguments.encounter, arguments.ruleset and arguments.ruleset.lower())
    if not arguments.host_key:
        raise Failure(f"creating a fight takes the server's host key. {_WHERE_FROM}")
    body = encounter.model_dump(mode="json", exclude_defaults=True, exclude={"warnings"})
    body |= {"start": False} if arguments.lobby else {}
    try:
        created = asyncio.run(Server(arguments.server, arguments.host_key).create(body))
    except Refusal as refusal:
        if refusal.code == Code.UNAUTHORIZED:
            raise Failure(f"that is not the server's host key. {_WHERE_FROM}") from None
        raise
    for warning in created.warnings:
        print(f"Warning: {printable(warning)}", file=sys.stderr)
    print(json.dumps(created.reply, indent=2) if arguments.json else _listing(created))


def _listing(created: Created) -> str:
    others = dict(created.reply["links"])
    links = others.pop("seats") | others
    width = max(map(len, links))
    rows = [printable(f"  {seat:<{width}}  {link}") for seat, link in links.items()]
    advice = "Give each their own. A link opens in a browser, or with: haymaker play LINK"
    return "\n".join([printable(f"Created the fight {created.id}"), "", *rows, "", advice])
