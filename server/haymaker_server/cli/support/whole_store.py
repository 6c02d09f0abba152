"""What the subcommands that go through a whole store have in common."""

import argparse
import sys
from collections.abc import Collection

from haymaker.audit.report import counted
from haymaker_server.cli import Failure
from haymaker_server.stores.contract import is_campaign
from haymaker_server.stores.sqlite.store import FILE_NAME


def require_a_store(arguments: argparse.Namespace) -> None:
    """Refuse a folder with no store, since opening it would make an empty one."""
    if not arguments.store and not (arguments.data / FILE_NAME).is_file():
        raise Failure(f"there is no store in {arguments.data}; name it with --data or --store")


def show_progress(done: int, total: int) -> None:
    """Show progress as one line in a terminal, and at most ten in a log."""
    if sys.stderr.isatty():
        print(
            f"\r{done} of {total} fights", end="\n" * (done == total), file=sys.stderr, flush=True
        )
    elif done * 10 // total > (done - 1) * 10 // total:
        print(f"{done} of {total} fights", file=sys.stderr, flush=True)


def counted_logs(logs: Collection[str]) -> str:
    """Count fights, and any campaigns, from their ids."""
    campaigns = sum(map(is_campaign, logs))
    fights = counted(len(logs) - campaigns, "fight")
    return f"{fights} and {counted(campaigns, 'campaign')}" if campaigns else fights
