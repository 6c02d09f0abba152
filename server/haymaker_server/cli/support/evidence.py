"""What `verify` and `explain` have in common: the evidence that they take, and how they end."""

import argparse
import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import msgspec

from haymaker import audit
from haymaker.kernel.refusals import Refusal
from haymaker.log import receipts
from haymaker_server.cli import Failure
from haymaker_server.cli.support.files import read_file

_UNREADABLE = 2
_KEY_BYTES = 32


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


@contextmanager
def before_any_verdict() -> Iterator[None]:
    """Give other failures a status of their own, since 1 says that something is false."""
    try:
        yield
    except (Failure, Refusal) as error:
        raise Failure(str(error), _UNREADABLE) from None


def as_json(value: object) -> str:
    """Write JSON in ASCII, so that no user's text can act on a terminal."""
    return json.dumps(msgspec.to_builtins(value), indent=2)


def _read_receipt(name: str) -> receipts.Receipt:
    try:
        return receipts.read(read_file(name))
    except receipts.UnreadableReceipt as error:
        raise Failure(f"cannot read the receipt {name}: {error}") from None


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
