"""What the subcommands that go through a whole store have in common."""

import argparse
import sys

from haymaker_server.cli import Failure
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
