"""Writes a file whole or not at all, readable only by its owner."""

import os
import signal
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from haymaker_server.cli import Failure

if sys.platform != "win32":
    import fcntl

_PREFIX, _SUFFIX = ".haymaker-", ".unfinished"
_STOPS = [getattr(signal, n) for n in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, n)]


@dataclass
class Draft:
    file: BinaryIO
    path: Path
    """Where it goes once it is whole. It may be changed, within the same folder."""


@contextmanager
def saving(path: Path) -> Iterator[Draft]:
    try:
        # Renaming onto a device or a pipe would put a file in its place.
        if path.exists() and not path.is_file():
            raise Failure(f"cannot write {path}: it is not a plain file")
        path = Path(os.path.realpath(path))
        _remove_abandoned(path.parent)
        with _unfinished_file(path.parent) as (descriptor, unfinished):
            with open(descriptor, "wb") as file:
                draft = Draft(file, path)
                yield draft
                file.flush()
                os.fsync(descriptor)
            os.replace(unfinished, draft.path)
    except OSError as error:
        raise Failure(f"cannot write {path}: {error.strerror}") from None
    with suppress(OSError):  # Windows cannot open a folder.
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


@contextmanager
def _unfinished_file(folder: Path) -> Iterator[tuple[int, str]]:
    """Make a locked temporary file, which is removed even if a signal stops the program."""
    descriptor, name = tempfile.mkstemp(_SUFFIX, _PREFIX, folder)

    def stop(number: int, _: object) -> None:
        with suppress(OSError):
            os.unlink(name)
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    with ExitStack() as cleanup:
        cleanup.callback(Path(name).unlink, missing_ok=True)
        if threading.current_thread() is threading.main_thread():
            for number in _STOPS:
                # `nohup` has asked for its signal to be ignored.
                if signal.getsignal(number) == signal.SIG_DFL:
                    cleanup.callback(signal.signal, number, signal.signal(number, stop))
        if sys.platform != "win32":
            # A second descriptor keeps the lock until the file has been renamed.
            cleanup.callback(os.close, holder := os.dup(descriptor))
            with suppress(OSError):  # Some network folders have no locks.
                fcntl.flock(holder, fcntl.LOCK_EX)
        yield descriptor, name


def _remove_abandoned(folder: Path) -> None:
    """Remove what a killed run left. A file in use is locked, or on Windows cannot be removed."""
    for file in folder.glob(f"{_PREFIX}*{_SUFFIX}"):
        with suppress(OSError):
            if sys.platform != "win32":
                with file.open("r+b") as opened:
                    fcntl.flock(opened, fcntl.LOCK_EX | fcntl.LOCK_NB)
            file.unlink()
