"""`haymaker explain`: one roll, judged on this machine so that it rests on nobody's word."""

import argparse
import asyncio

from haymaker import audit, fightfile
from haymaker.kernel.refusals import Refusal
from haymaker_server.cli import Failure
from haymaker_server.cli.verify import (
    UNREADABLE,
    add_evidence_flags,
    as_json,
    evidence,
    is_link,
    read_fight,
)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="LINK-or-FILE", help="your link, or a .fight file")
    parser.add_argument("seq", metavar="SEQ", type=_roll_number, help="the roll's number")
    add_evidence_flags(parser)
    parser.epilog = (
        "Exits 0 if the roll holds, 1 if it does not, 2 if it cannot be read or found, "
        "and 3 if it cannot be checked."
    )


def run(arguments: argparse.Namespace) -> int:
    # Receipts come first: a live client may add to one, and get ahead of the download.
    kept, source = evidence(arguments), arguments.source
    try:
        file = _download(source) if is_link(source) else read_fight(source)
        told = audit.explain(file, arguments.seq, **kept)
    except Refusal as refusal:
        raise Failure(refusal.message, UNREADABLE) from None
    print(as_json(told) if arguments.json else audit.explanation_text(told))
    return audit.exit_status(told.verdict)


def _download(address: str) -> fightfile.FightFile:
    from haymaker_client import Link, Server

    link = Link.parse(address)
    try:
        return fightfile.read(asyncio.run(Server.of(link).export(link.fight)))
    except fightfile.UnreadableFile as error:
        raise Failure(f"cannot read what {link.server} sent: {error}", UNREADABLE) from None


def _roll_number(text: str) -> int:
    try:
        return int(text.removeprefix("#"))
    except ValueError:
        raise argparse.ArgumentTypeError("give the number of the roll's event") from None
