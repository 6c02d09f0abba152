"""`haymaker rebuild`."""

import argparse
import asyncio
import sys

from haymaker.kernel.plaintext import printable
from haymaker_server.cli.support.flags import add_store_flags, opened_store
from haymaker_server.cli.support.whole_store import counted_logs, require_a_store, show_progress
from haymaker_server.maintenance.rebuild import rebuild


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Safe while a server runs, unless --offline is given."
    parser.add_argument(
        "--offline",
        action="store_true",
        help="every server is stopped, so drop each projection before making it again",
    )
    add_store_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    require_a_store(arguments)
    return asyncio.run(_rebuild(arguments))


async def _rebuild(arguments: argparse.Namespace) -> int:
    async with opened_store(arguments, shared=not arguments.offline) as store:
        fights = await rebuild(store, arguments.offline, show_progress)
    problems = {fight: problem for fight, problem in fights.items() if problem}
    for fight, problem in problems.items():
        print(printable(f"{fight}: {problem}"), file=sys.stderr)
    rebuilt = counted_logs(fights.keys() - problems.keys())
    print(printable(f"Rebuilt {rebuilt} in {store.description}"))
    return 1 if problems else 0
