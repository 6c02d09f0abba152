"""Finds the fight that a subcommand names: by a file, a link, or an id on the host's server."""

import argparse
import asyncio
import re
from pathlib import Path
from typing import NamedTuple

from haymaker.audit.checks.integrity import check_log, check_signature
from haymaker.kernel.records import BrokenLog, Unsupported
from haymaker.log.fightfile import FightFile
from haymaker.log.receipts import Receipt
from haymaker_client import Link, Server
from haymaker_client.links import server_url
from haymaker_server.cli import Failure
from haymaker_server.cli.support.files import is_link, read_file, split_proof, unpack_fight
from haymaker_server.cli.support.flags import add_server_flags


class Fetched(NamedTuple):
    name: str
    data: bytes
    file: FightFile
    receipts: tuple[Receipt, ...] = ()
    """The receipt that came with it, if it was in a proof file."""


def add_source(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "fight",
        metavar="FILE-or-LINK",
        help="a .fight file, a link, or with the host key an id (seen as by a spectator)",
    )
    add_server_flags(parser)


def as_host(arguments: argparse.Namespace) -> Server:
    if not arguments.host_key:
        raise Failure("this takes the host key or a creator key; set HAYMAKER_HOST_KEY")
    return Server(arguments.server, arguments.host_key)


def fetch(arguments: argparse.Namespace) -> Fetched:
    """Fetch a fight's `.fight` file, without checking it."""
    named = arguments.fight
    if is_link(named):
        return _download(Link.parse(named))
    if not _may_be_an_id(named):
        data, enclosed = split_proof(read_file(named), named)
        return Fetched(named, data, unpack_fight(data, named), tuple(enclosed))
    if not arguments.host_key:
        hint = "to name a fight by its id, set HAYMAKER_HOST_KEY"
        raise Failure(f"cannot read {named}: there is no such file; {hint}")
    return _download(Link(server_url(arguments.server), named, arguments.host_key))


def fetch_intact(arguments: argparse.Namespace) -> Fetched:
    """Fetch a fight's `.fight` file, and check its chain and its signature."""
    found = fetch(arguments)
    for check in (check_log(found.file).check, check_signature(found.file.header, None)):
        if check.verdict == "fail":
            where = f" at event {check.event}" if check.event else ""
            raise Failure(f"{found.name} is damaged{where}: {check.detail}")
    return found


def unreadable(error: BrokenLog) -> Failure:
    newer = isinstance(error, Unsupported)
    return Failure(f"this fight {'needs a newer Haymaker' if newer else 'is damaged'} ({error})")


def _download(link: Link) -> Fetched:
    name, data = f"what {link.server} sent", asyncio.run(Server.of(link).export(link.fight))
    return Fetched(name, data, unpack_fight(data, name))


def _may_be_an_id(text: str) -> bool:
    return bool(re.fullmatch(r"[\w-]{1,64}", text, re.ASCII)) and not Path(text).exists()
