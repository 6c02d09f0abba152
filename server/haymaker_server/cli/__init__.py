"""The `haymaker` command.

Each subcommand is a module here with `configure(parser)` and `run(arguments)`. Only the one that
is asked for is imported, so that each starts quickly.
"""

import argparse
import io
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from keyword import iskeyword

from haymaker.kernel.plaintext import printable
from haymaker.kernel.refusals import Refusal

SUBCOMMANDS = {
    "serve": "run a server",
    "demo": "watch two bots fight on a temporary server",
    "new": "create a fight from an encounter file, and print its links",
    "campaign": "make a campaign, and run its party between fights",
    "play": "join a fight in this terminal",
    "explain": "show how one roll came about, and what proves it",
    "verify": "check a .fight file, with no server",
    "odds": "work out the exact chances of an action",
    "simulate": "have bots play an encounter many times",
    "list": "search a server's archive",
    "replay": "play a past fight back in this terminal",
    "export": "save a fight as a signed file, JSON Lines, Markdown, CSV or HTML; or a campaign",
    "import": "store a .fight or .campaign file on a server",
    "delete": "remove a whole fight or campaign from a server",
    "backup": "copy a whole store to a file",
    "restore": "load a backup into a store",
    "rebuild": "make every projection again from the logs",
    "keys": "issue, list and revoke creator keys, or replace the host key",
}

INTERRUPTED = 130


class Failure(Exception):
    """Ends a subcommand with one line on standard error."""

    def __init__(self, message: str, status: int = 1) -> None:
        super().__init__(message)
        self.status = status


def main(argv: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if argv is None else [*argv]  # Here `list` names a subcommand.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A name in another script must not crash a terminal that cannot show it.
            stream.reconfigure(errors="backslashreplace")
    arguments = _parser(words[0] if words else None).parse_args(words)
    try:
        status: int | None = arguments.run(arguments)
        sys.stdout.flush()
    except (Failure, Refusal) as error:
        print(f"haymaker: {printable(str(error))}", file=sys.stderr)
        return error.status if isinstance(error, Failure) else 1
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        with suppress(BrokenPipeError):
            sys.stdout.close()
        return 0
    return status or 0


def _parser(chosen: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="haymaker", description="Tabletop combat with dice that can be proved."
    )
    if chosen == "--version":
        from importlib.metadata import version

        parser.add_argument("--version", action="version", version=version("haymaker"))
    subparsers = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in SUBCOMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary, description=summary)
        if name == chosen:
            module = import_module(f"{__name__}.{name}{'_' if iskeyword(name) else ''}")
            module.configure(subparser)
            subparser.set_defaults(run=module.run)
    return parser
