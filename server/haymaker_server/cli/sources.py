"""Finds the fight that a subcommand names: by a file, a link, or an id on the host's server."""

import argparse
import asyncio
import re
from pathlib import Path

from haymaker import fightfile
from haymaker.audit.integrity import check_log, check_signature
from haymaker.chronicle import UnknownRules
from haymaker.fightfile import FightFile
from haymaker.kernel.codec import UnknownEvent
from haymaker.kernel.records import BrokenLog
from haymaker_client import Link, Server
from haymaker_client.links import server_url
from haymaker_server.cli import Failure
from haymaker_server.cli.flags import add_server_flags


def add_source(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "fight", help="a .fight file, a link, or with the host key an id (seen as by a spectator)"
    )
    add_server_flags(parser)


def as_host(arguments: argparse.Namespace) -> Server:
    if not arguments.host_key:
        raise Failure("this takes the host key or a creator key; set HAYMAKER_HOST_KEY")
    return Server(arguments.server, arguments.host_key)


def is_link(text: str) -> bool:
    return "://" in text or ("/fights/" in text and "#" in text)


def read_file(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise Failure(f"cannot read {path}: {error.strerror}") from None


def fetch(arguments: argparse.Namespace) -> tuple[bytes, FightFile]:
    """Its `.fight` file, with the chain and the signature checked."""
    named = arguments.fight
    if is_link(named):
        link = Link.parse(named)
    elif arguments.host_key and _may_be_an_id(named):
        link = Link(server_url(arguments.server), named, arguments.host_key)
    else:
        hint = "; to name a fight by its id, set HAYMAKER_HOST_KEY" if _may_be_an_id(named) else ""
        try:
            return _intact(read_file(Path(named)), named)
        except Failure as failure:
            raise Failure(f"{failure}{hint}") from None
    return _intact(asyncio.run(Server.of(link).export(link.fight)), "the server's copy")


def _may_be_an_id(text: str) -> bool:
    return bool(re.fullmatch(r"[\w-]{1,64}", text, re.ASCII)) and not Path(text).exists()


def _intact(data: bytes, name: str) -> tuple[bytes, FightFile]:
    try:
        file = fightfile.read(data)
    except fightfile.UnreadableFile as error:
        raise Failure(f"cannot read {name}: {error}") from None
    for check in (check_log(file).check, check_signature(file.header, None)):
        if check.verdict == "fail":
            where = f" at event {check.event}" if check.event else ""
            raise Failure(f"{name} is damaged{where}: {check.detail}")
    return data, file


def unreadable(error: BrokenLog) -> Failure:
    newer = isinstance(error, UnknownEvent | UnknownRules)
    return Failure(f"this fight {'needs a newer Haymaker' if newer else 'is damaged'} ({error})")
