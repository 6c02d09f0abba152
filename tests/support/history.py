"""Runs the code of an earlier commit, taken from git history."""

import io
import os
import subprocess
import tarfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PACKAGES = ("domain", "server", "clients/python")


def unpack(commit, folder, *paths):
    """Write a commit's files, or only those under `paths`, to a folder, and return the folder."""
    archive = subprocess.run(["git", "archive", commit, *paths], cwd=ROOT, capture_output=True)
    assert archive.returncode == 0, f"the tests need a full clone: {archive.stderr.decode()}"
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as tar:
        tar.extractall(folder, filter="data")
    return folder


def environment_for(source, *more):
    """Return an environment in which Python imports Haymaker from `source`."""
    paths = [*(source / package for package in PACKAGES), source, *more]
    kept = {name: value for name, value in os.environ.items() if not name.startswith("HAYMAKER_")}
    return kept | {"PYTHONPATH": os.pathsep.join(map(str, paths))}
