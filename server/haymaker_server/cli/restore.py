"""`haymaker restore`."""

import argparse
import asyncio
from collections import defaultdict
from pathlib import Path
from typing import get_args

from haymaker.kernel.plaintext import printable
from haymaker.projections.transcripts import utc
from haymaker_server.cli import Failure
from haymaker_server.cli.support.flags import add_replicas_flag, add_store_flags, opened_store
from haymaker_server.cli.support.whole_store import counted_logs, show_progress
from haymaker_server.maintenance.backupfile import BadBackup, Contents, Reader
from haymaker_server.maintenance.restore import Outcome, WhoseKeys, restore_fight, restore_settings


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="as `haymaker backup` wrote it")
    parser.add_argument("--check", action="store_true", help="only check the file")
    parser.add_argument(
        "--replace",
        action="store_true",
        help="throw away the store's copy of a fight where it is further on, different or damaged",
    )
    parser.add_argument(
        "--keys",
        choices=get_args(WhoseKeys),
        help="whose signing, host and creator keys serve, if the store is already in use",
    )
    add_store_flags(parser)
    add_replicas_flag(parser)


def run(arguments: argparse.Namespace) -> int:
    try:
        with arguments.file.open("rb") as file:
            backup = Reader(file)
            contents = backup.check()
            size = counted_logs([part.id for part, _ in contents.fights])
            print(f"The backup is whole: {size}, as of {utc(contents.created)} UTC", flush=True)
            return 0 if arguments.check else asyncio.run(_restore(arguments, backup, contents))
    except BadBackup as error:
        raise Failure(f"cannot restore {arguments.file}: {error}") from None
    except BrokenPipeError:
        raise Failure("the output was closed before the end; run this again") from None
    except OSError as error:
        raise Failure(f"cannot read {arguments.file}: {error.strerror or error}") from None


async def _restore(arguments: argparse.Namespace, backup: Reader, contents: Contents) -> int:
    outcomes: dict[Outcome, list[str]] = defaultdict(list)
    failed = False
    async with opened_store(arguments, replicas=arguments.replicas, shared=True) as store:
        for note in await restore_settings(store, contents.settings, arguments.keys):
            print(note)
        for done, (fight, place) in enumerate(contents.fights, 1):
            restored = await restore_fight(store, backup, fight, place, arguments.replace)
            outcomes[restored.outcome].append(fight.id)
            failed |= restored.failed
            if restored.problem or restored.outcome not in (Outcome.ADDED, Outcome.PRESENT):
                but = f", but {restored.problem}" if restored.problem else ""
                print(printable(f"{fight.id}: {restored.outcome.value}{but}"))
            show_progress(done, len(contents.fights))
    written = counted_logs(
        outcomes[Outcome.ADDED] + outcomes[Outcome.EXTENDED] + outcomes[Outcome.REPLACED]
    )
    present = (
        f"; {len(outcomes[Outcome.PRESENT])} already there" if outcomes[Outcome.PRESENT] else ""
    )
    print(printable(f"Restored {written} to {store.description}{present}"))
    return int(failed)
