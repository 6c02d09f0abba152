"""Writes a file whole or not at all, readable only by its owner."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from haymaker_server.cli import Failure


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
        descriptor, unfinished = tempfile.mkstemp(".unfinished", ".haymaker-", path.parent)
        try:
            with open(descriptor, "wb") as file:
                draft = Draft(file, path)
                yield draft
                file.flush()
                os.fsync(descriptor)
            os.replace(unfinished, draft.path)
        finally:
            Path(unfinished).unlink(missing_ok=True)
    except OSError as error:
        raise Failure(f"cannot write {path}: {error.strerror}") from None
    with suppress(OSError):  # Windows cannot open a folder.
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
