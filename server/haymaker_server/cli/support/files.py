"""Reads the files that subcommands are given. It loads no client, so `verify` starts quickly."""

import os
from pathlib import Path

from haymaker.log import fightfile
from haymaker_server.cli import Failure


def is_link(name: str) -> bool:
    return ("://" in name or ("/fights/" in name and "#" in name)) and not os.path.exists(name)


def read_file(name: str) -> bytes:
    if is_link(name):
        # The link is not repeated, since it holds a token.
        raise Failure("that is a link, not a file; `haymaker export` saves a fight from one")
    try:
        return Path(name).read_bytes()
    except OSError as error:
        raise Failure(f"cannot read {name}: {error.strerror}") from None


def unpack_fight(data: bytes, name: str) -> fightfile.FightFile:
    try:
        return fightfile.read(data)
    except fightfile.UnreadableFile as error:
        raise Failure(f"cannot read {name}: {error}") from None
