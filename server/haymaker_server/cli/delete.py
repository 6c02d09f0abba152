"""`haymaker delete`."""

import argparse
import asyncio
import sys

from haymaker.audit.report import counted
from haymaker.kernel.plaintext import printable
from haymaker.kernel.refusals import Code, Refusal
from haymaker_client import Campaign, Link, Server
from haymaker_client.links import fight_path
from haymaker_server.cli import Failure
from haymaker_server.cli.support.campaigns import named_campaign, names_a_campaign
from haymaker_server.cli.support.files import is_link
from haymaker_server.cli.support.flags import add_server_flags
from haymaker_server.cli.support.sources import as_host


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "It cannot be undone, except from a backup. Forks of the fight stay."
    parser.add_argument("fight", help="or campaign: its id, or any link to it; on --server")
    parser.add_argument("--with-fights", action="store_true", help="for a campaign: its fights too")
    parser.add_argument("--yes", action="store_true", help="do not ask first")
    add_server_flags(parser)


def run(arguments: argparse.Namespace) -> None:
    # The host key goes only to --server, never to wherever someone's link points.
    server = as_host(arguments)
    if names_a_campaign(arguments.fight):
        key = Campaign(arguments.fight).id if is_link(arguments.fight) else arguments.fight
        _delete_campaign(named_campaign(arguments, key), arguments)
        return
    if arguments.with_fights:
        raise Failure("--with-fights is for a campaign")
    fight = Link.parse(arguments.fight).fight if is_link(arguments.fight) else arguments.fight
    if not arguments.yes:
        _confirm(asyncio.run(_describe(server, fight)))
    asyncio.run(server.request("DELETE", fight_path(fight)))
    print(printable(f"Deleted {fight}"))


def _delete_campaign(campaign: Campaign, arguments: argparse.Namespace) -> None:
    if not arguments.yes:
        _confirm(asyncio.run(_describe_campaign(campaign, arguments.with_fights)))
    asyncio.run(campaign.delete(fights=arguments.with_fights))
    print(printable(f"Deleted {campaign.id}"))


async def _describe_campaign(campaign: Campaign, with_fights: bool) -> str:
    try:
        seen = await campaign.read()
    except Refusal as refusal:
        if refusal.code not in (Code.DAMAGED, Code.UNSUPPORTED_VERSION):
            raise
        return f"{campaign.id}, which cannot be opened,"
    fights = counted(sum(not each["deleted"] for each in seen["fights"]), "fight")
    return f'the campaign "{seen["title"]}", {"with" if with_fights else "but not"} its {fights},'


async def _describe(server: Server, fight: str) -> str:
    try:
        moment = await server.json("GET", fight_path(fight))
    except Refusal as refusal:
        if refusal.code not in (Code.DAMAGED, Code.UNSUPPORTED_VERSION):
            raise
        return f"{fight}, which cannot be opened,"
    state = moment["state"]
    return f'"{state["title"]}" ({state["status"]}, {moment["head"]} events)'


def _confirm(fight: str) -> None:
    print(printable(f"Delete {fight} for good? [y/N] "), end="", flush=True)
    answer = sys.stdin.readline()
    if not answer:
        print()
    if answer.strip().lower() not in ("y", "yes"):
        raise Failure("nothing was deleted; answer y, or pass --yes")
