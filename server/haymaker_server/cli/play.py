"""`haymaker play`: a seat at a fight, in this terminal."""

import argparse
from pathlib import Path

from haymaker_server.cli import INTERRUPTED, Failure
from haymaker_server.cli.support.flags import flag
from haymaker_server.config import default_data_folder


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("link", metavar="LINK", help="the whole link, with what follows the #")
    flag(parser, "--receipt", Path, metavar="FILE", help="where to keep your evidence of the fight")
    parser.add_argument("--no-witness", action="store_true", help="take no part in the dice")
    parser.add_argument("--stay", action="store_true", help="do not follow the party's next fight")
    joining = parser.add_argument_group("with an invite link")
    joining.add_argument("--name", help="your fighter's name")
    joining.add_argument("--side", help="default party")
    joining.add_argument("--sheet", help="as JSON text, or a JSON or YAML file")


def run(arguments: argparse.Namespace) -> int:
    # Imported late, so that the help and a mistyped flag do not wait for the client and the rules.
    import asyncio

    from haymaker_client import Campaign, Diverged, Link, Tampered
    from haymaker_client.campaigns import is_campaign_link
    from haymaker_client.terminal.app import TerminalOptions, run_terminal

    if is_campaign_link(arguments.link):
        link = asyncio.run(Campaign(arguments.link).current_fight())
    else:
        link = Link.parse(arguments.link)
    options = TerminalOptions(
        receipt=arguments.receipt or _receipts_folder(),
        witness=not arguments.no_witness,
        follow=not arguments.stay,
        name=arguments.name,
        side=arguments.side,
        sheet=_sheet(arguments.sheet),
    )
    try:
        asyncio.run(run_terminal(link, options))
    except Tampered as error:
        raise Failure(f"{error}. Keep your receipt, in {options.receipt}") from None
    except Diverged as error:
        onward = "To play on from what the server has now, name a new file with --receipt"
        raise Failure(f"{error}, in {options.receipt}. {onward}") from None
    except asyncio.CancelledError:
        return INTERRUPTED
    return 0


def _receipts_folder() -> Path:
    folder = default_data_folder() / "receipts"
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Failure(f"cannot make {folder}: {error.strerror}; use --receipt FILE") from None
    return folder


def _sheet(given: str | None) -> bytes | None:
    if given is None:
        return None
    from haymaker_server.encounters import read_source

    return given.encode(errors="replace") if given.lstrip().startswith("{") else read_source(given)
