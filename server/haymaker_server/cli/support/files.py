"""Reads the files that subcommands are given. It loads no client, so `verify` starts quickly."""

import os
from pathlib import Path

from haymaker.log import fightfile, receipts
from haymaker_server.cli import Failure

_BEFORE_JSON = b" \t\r\n\0\xef\xbb\xbf\xfe\xff"
"""White space, and the bytes of a byte order mark in any Unicode encoding."""


def is_link(name: str) -> bool:
    page = "#" in name and ("/fights/" in name or "/campaigns/" in name)
    return ("://" in name or page) and not os.path.exists(name)


def read_file(name: str) -> bytes:
    if is_link(name):
        # The link is not repeated, since it holds a token.
        raise Failure("that is a link, not a file; `haymaker export` saves a fight from one")
    try:
        return Path(name).read_bytes()
    except OSError as error:
        raise Failure(f"cannot read {name}: {error.strerror}") from None


def split_proof(data: bytes, name: str) -> tuple[bytes, list[receipts.Receipt]]:
    """Take a proof file apart into its `.fight` file and its receipt. Leave any other as it is."""
    if not data.lstrip(_BEFORE_JSON).startswith(b"{") or data.startswith(b'{"seq":'):
        return data, []
    try:
        receipt, fight_file = receipts.read_proof(data)
    except receipts.UnreadableReceipt as error:
        raise Failure(f"cannot read {name}: {error}") from None
    return (data, []) if fight_file is None else (fight_file, [receipt])


def unpack_fight(data: bytes, name: str) -> fightfile.FightFile:
    try:
        return fightfile.read(data)
    except fightfile.UnreadableFile as error:
        raise Failure(f"cannot read {name}: {error}") from None
