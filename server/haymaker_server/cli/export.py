"""`haymaker export`."""

import argparse
import asyncio
import re
import sys
from pathlib import Path

from haymaker.kernel.plaintext import printable
from haymaker.kernel.records import BrokenLog, Head
from haymaker_server.cli import Failure
from haymaker_server.cli.support.campaigns import named_campaign, names_a_campaign
from haymaker_server.cli.support.files import read_file, unpack_fight
from haymaker_server.cli.support.saving import saving
from haymaker_server.cli.support.sources import add_source, fetch_intact, unreadable
from haymaker_server.jobs.reports import FORMATS, Format, transcript
from haymaker_server.stores.contract import is_campaign


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "An export holds what the link's seat may see, and no more."
    add_source(parser)
    parser.add_argument(
        "-f", "--format", choices=FORMATS, help="by default as --output ends, or else fight"
    )
    parser.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        help="or - for standard output, which is the default for text; a .fight names itself",
    )

    parser.add_argument(
        "--no-fights", action="store_true", help="for a campaign: leave out its fights' logs"
    )


def run(arguments: argparse.Namespace) -> None:
    if names_a_campaign(arguments.fight):
        _export_campaign(arguments)
        return
    if arguments.no_fights:
        raise Failure("--no-fights is for a campaign")
    output = arguments.output
    kind: Format = arguments.format or _implied_format(output)
    _, data, file, _ = fetch_intact(arguments)
    try:
        written = transcript(kind, [data])
    except BrokenLog as error:
        raise unreadable(error) from None
    # A page is no use on a terminal, so there it is saved as a .fight file is.
    names_itself = kind == "fight" or (kind == "html" and sys.stdout.isatty())
    if output == "-" or (output is None and not names_itself):
        if kind == "fight" and sys.stdout.isatty():
            raise Failure("a .fight file is not text; redirect it, or name a file with --output")
        sys.stdout.buffer.write(written)
        return
    path = (
        Path(output) if output else _unused_name(file.header.fight, FORMATS[kind].suffix, written)
    )
    if kind != "fight" and path.is_file() and _is_a_signed_log(path):
        raise Failure(f"{path} is a signed log, so it is left alone; choose another name")
    with saving(path) as draft:
        draft.file.write(written)
    fingerprint = Head(file.header.head, file.header.hash).fingerprint
    print(printable(f"Saved {path} (fingerprint {fingerprint})"), file=sys.stderr)


def _export_campaign(arguments: argparse.Namespace) -> None:
    output, campaign = arguments.output, named_campaign(arguments, arguments.fight)
    if arguments.format or _implied_format(output) != "fight":
        raise Failure("a campaign is saved only as a .campaign file; its fights have other formats")
    data = asyncio.run(campaign.export(fights=not arguments.no_fights))
    if output == "-":
        if sys.stdout.isatty():
            raise Failure("a .campaign file is not text; redirect it, or name a file with --output")
        sys.stdout.buffer.write(data)
        return
    path = Path(output) if output else _unused_name(campaign.id, ".campaign", data)
    if path.is_file() and _is_a_signed_log(path):
        raise Failure(f"{path} is a signed log, so it is left alone; choose another name")
    with saving(path) as draft:
        draft.file.write(data)
    print(printable(f"Saved {path}"), file=sys.stderr)


def _implied_format(output: str | None) -> Format:
    suffix = Path(output or "").suffix.lower()
    suffix = ".html" if suffix == ".htm" else suffix
    return next((kind for kind, medium in FORMATS.items() if medium.suffix == suffix), "fight")


def _is_a_signed_log(path: Path) -> bool:
    """Say whether a file is a `.fight`, which may be the only evidence of its fight."""
    try:
        unpack_fight(read_file(str(path)), str(path))
    except Failure:
        return False
    return True


def _unused_name(key: str, suffix: str, data: bytes) -> Path:
    """Name a file after its fight, without replacing an earlier export, which is evidence."""
    stem = re.sub(r"[^A-Za-z0-9_]", "_", key[:64]) or "fight"
    stem = key if is_campaign(key) else stem
    path, number = Path(f"{stem}{suffix}"), 1
    while path.exists() and read_file(str(path)) != data:
        number += 1
        path = Path(f"{stem}-{number}{suffix}")
    return path
