"""`haymaker backup`."""

import argparse
import asyncio
import sys
from pathlib import Path

from haymaker.audit.report import counted
from haymaker.kernel.plaintext import printable
from haymaker_server.cli import Failure
from haymaker_server.cli.support.flags import add_store_flags, opened_store
from haymaker_server.cli.support.saving import saving
from haymaker_server.cli.support.whole_store import counted_logs, require_a_store, show_progress
from haymaker_server.maintenance.backup import back_up
from haymaker_server.maintenance.backupfile import looks_like_backup


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Safe while a server runs. The file holds every secret, so keep it private."
    parser.add_argument("file", type=Path, help="where to write it; an older backup is replaced")
    add_store_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    if str(arguments.file) == "-":
        raise Failure("a backup cannot go to standard output; name a file")
    require_a_store(arguments)
    return asyncio.run(_back_up(arguments))


async def _back_up(arguments: argparse.Namespace) -> int:
    async with opened_store(arguments, shared=True) as store:
        with saving(arguments.file) as draft:
            replacing = _holds_a_backup(draft.path)
            copied = await back_up(store, draft.file, show_progress)
            if copied.damaged and replacing:
                # The older backup may hold the last good copy of those fights.
                draft.path = draft.path.with_name(f"{draft.path.name}.partial")
    for fight, damage in copied.damaged.items():
        print(printable(f"Left out {fight}, which is damaged at {damage}"), file=sys.stderr)
    size = f"{counted_logs(copied.heads)} ({counted(sum(copied.heads.values()), 'event')})"
    print(printable(f"Backed up {size} from {store.description} to {draft.path}"))
    return 1 if copied.damaged else 0


def _holds_a_backup(path: Path) -> bool:
    if not path.exists():
        return False
    with path.open("rb") as file:
        start = file.read(256)
    if start and not looks_like_backup(start):
        raise Failure(f"{path} is not a backup, so it is left alone; choose another name")
    return bool(start)
