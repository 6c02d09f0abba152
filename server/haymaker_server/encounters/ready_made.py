"""Lists the encounters that come with Haymaker. Each file's first line describes it."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from haymaker.referee.encounters import Encounter
from haymaker.rosters import read_encounter

_PACKAGE = Path(__file__).parent


class ReadyMade(NamedTuple):
    id: str
    description: str
    encounter: Encounter


def files() -> dict[str, Path]:
    """Return the files by id. A wheel carries examples/encounters inside this package."""
    folder = _PACKAGE / "files"
    if not folder.is_dir():
        folder = _PACKAGE.parents[2] / "examples" / "encounters"
    return {file.stem: file for file in sorted(folder.glob("*.yaml"))}


@cache
def ready_made() -> Mapping[str, ReadyMade]:
    return {name: _read(file) for name, file in files().items()}


def _read(file: Path) -> ReadyMade:
    data = file.read_bytes()
    description = data.splitlines()[0].decode().removeprefix("#").strip()
    return ReadyMade(file.stem, description, read_encounter(data, file.name))
