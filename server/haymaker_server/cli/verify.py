"""`haymaker verify`: judge a `.fight` file, with no server."""

import argparse
import json
import os
from pathlib import Path
from typing import Any

import msgspec

from haymaker import audit, fightfile, receipts
from haymaker_server.cli import Failure

UNREADABLE = 2
_KEY_BYTES = 32


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE.fight")
    add_evidence_flags(parser)
    parser.epilog = (
        "Exits 0 if all is well, 1 if something is false, 2 if a file cannot be read, "
        "and 3 if nothing failed but something could not be checked."
    )


def run(arguments: argparse.Namespace) -> int:
    report = audit.verify(read_fight(arguments.file), **evidence(arguments))
    print(as_json(report) if arguments.json else audit.report_text(report))
    return report.exit_status


def add_evidence_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--head",
        type=_fingerprint,
        metavar="FINGERPRINT",
        help="a fingerprint that you noted, which the log must hold",
    )
    parser.add_argument("--key", type=_key, help="the server's public key, in hex")
    parser.add_argument(
        "--against",
        action="append",
        default=[],
        metavar="RECEIPT",
        help="a receipt that your client saved; may be given more than once",
    )
    parser.add_argument("--json", action="store_true", help="print JSON instead of text")


def evidence(arguments: argparse.Namespace) -> dict[str, Any]:
    kept = [_read_receipt(name) for name in arguments.against]
    return {"head": arguments.head, "key": arguments.key, "receipts": kept}


def read_fight(name: str) -> fightfile.FightFile:
    try:
        return fightfile.read(_contents(name))
    except fightfile.UnreadableFile as error:
        raise Failure(f"cannot read {name}: {error}", UNREADABLE) from None


def is_link(name: str) -> bool:
    return ("://" in name or ("/fights/" in name and "#" in name)) and not os.path.exists(name)


def as_json(value: object) -> str:
    """In ASCII, so that no user's text can act on a terminal."""
    return json.dumps(msgspec.to_builtins(value), indent=2)


def _read_receipt(name: str) -> receipts.Receipt:
    try:
        return receipts.read(_contents(name))
    except receipts.UnreadableReceipt as error:
        raise Failure(f"cannot read the receipt {name}: {error}", UNREADABLE) from None


def _contents(name: str) -> bytes:
    if is_link(name):
        # The link is not repeated, since it holds a token.
        raise Failure("that is a link; save it first with `haymaker export`", UNREADABLE)
    try:
        return Path(name).read_bytes()
    except OSError as error:
        raise Failure(f"cannot read {name}: {error.strerror}", UNREADABLE) from None


def _fingerprint(text: str) -> audit.Fingerprint:
    try:
        return audit.Fingerprint.read(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _key(text: str) -> bytes:
    try:
        key = bytes.fromhex(text)
    except ValueError:
        key = b""
    if len(key) != _KEY_BYTES:
        raise argparse.ArgumentTypeError(f"a key is {2 * _KEY_BYTES} hex digits")
    return key
