"""Records pins with the code of one commit, or of the working tree.

    python -m tests.pins.recorder 0.1.0 --commit da229f7
    python -m tests.pins.recorder rules-2 --only corpus

The keys and tokens in a recording are made for it, and open nothing else.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.pins.recordings import DATA
from tests.support.history import ROOT, environment_for, unpack

PARTS = {"corpus": "corpus.msgpack.xz", "stores": "stores.msgpack.xz", "surface": "surface.txt.xz"}
_RECORD = """
import asyncio, importlib, pathlib, sys
part, folder, scratch = sys.argv[1:]
record = importlib.import_module(f"tests.pins.recorder.{part}").record
asyncio.run(record(pathlib.Path(folder), pathlib.Path(scratch)))
"""


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", help="the folder to fill, under tests/pins/data")
    parser.add_argument("--commit", help="whose code to run; by default the working tree's")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--again", action="store_true", help="replace an unreleased recording")
    arguments = parser.parse_args()
    folder = DATA / arguments.folder
    for part in arguments.only:
        if (folder / PARTS[part]).exists() and not arguments.again:
            parser.error(f"{folder / PARTS[part]} exists; if it is unreleased, pass --again")
    folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        source = unpack(arguments.commit, scratch / "source") if arguments.commit else ROOT
        # `tests` is a namespace package, so the source's own test support is found before ours.
        environment = environment_for(source, ROOT)
        for part in arguments.only:
            command = [sys.executable, "-c", _RECORD, part, folder, scratch / part]
            subprocess.run(command, cwd=source, env=environment, check=True)


if __name__ == "__main__":
    main()
