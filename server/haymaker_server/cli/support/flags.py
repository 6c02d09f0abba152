"""Flags that several subcommands share. Each can also be set by a `HAYMAKER_` variable."""

import argparse
import os
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from haymaker_server.cli import Failure
from haymaker_server.config import DEFAULT_PORT, default_data_folder

if TYPE_CHECKING:
    from haymaker_server.stores.contract import Store


def variable(name: str) -> str | None:
    return os.environ.get("HAYMAKER_" + name.lstrip("-").replace("-", "_").upper()) or None


def whole_number(least: int, most: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not text.isdecimal() or len(text) > 20 or not least <= int(text) <= most:
            problem = f"{text[:40]!r} is not a whole number from {least} to {most}"
            raise argparse.ArgumentTypeError(problem)
        return int(text)

    return read


def one_of(choices: Sequence[str]) -> Callable[[str], str]:
    """Check a value against a list. argparse's `choices` would not check a variable's."""

    def read(text: str) -> str:
        if text not in choices:
            raise argparse.ArgumentTypeError(f"{text!r} is not one of {', '.join(choices)}")
        return text

    return read


def flag(
    parser: argparse._ActionsContainer,
    name: str,
    kind: Callable[[str], Any] = str,
    default: object = None,
    **more: Any,
) -> None:
    parser.add_argument(name, type=kind, default=variable(name) or default, **more)


def switch(parser: argparse.ArgumentParser, name: str, **more: Any) -> None:
    on = (variable(name) or "no").lower() not in ("0", "no", "false", "off")
    parser.add_argument(name, action="store_true", default=on, **more)


def add_store_flags(parser: argparse.ArgumentParser) -> None:
    flag(
        parser,
        "--data",
        Path,
        default_data_folder(),
        metavar="DIR",
        help="the SQLite store's folder",
    )
    flag(parser, "--store", metavar="URL", help="use Redis, such as redis://localhost:6379")


def add_replicas_flag(parser: argparse.ArgumentParser) -> None:
    wanted = whole_number(0, 100)
    flag(parser, "--replicas", wanted, 0, metavar="N", help="Redis replicas to wait for")


def add_server_flags(parser: argparse.ArgumentParser) -> None:
    """Add the flags of subcommands that speak to a running server as its host."""
    here = f"http://127.0.0.1:{variable('port') or DEFAULT_PORT}"
    flag(parser, "--server", default=here, metavar="URL", help="default %(default)s")
    flag(
        parser,
        "--host-key",
        metavar="KEY",
        help="or a creator key; better set as HAYMAKER_HOST_KEY",
    )


@asynccontextmanager
async def opened_store(
    arguments: argparse.Namespace, *, replicas: int = 0, shared: bool = False
) -> AsyncIterator["Store"]:
    # Imported late, since most subcommands open no store.
    from haymaker_server.stores import open_store
    from haymaker_server.stores.contract import StoreUnavailable, StoreUnusable

    try:
        store = await open_store(arguments.store, arguments.data, replicas=replicas, shared=shared)
    except StoreUnusable as error:
        raise Failure(str(error)) from None
    try:
        yield store
    except StoreUnavailable as error:
        raise Failure(f"the store failed: {error}") from None
    finally:
        await store.close()
