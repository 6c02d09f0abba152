"""Installs wheels into a new virtual environment, with no network."""

import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parents[2]


def install(home, *projects):
    """Build each project, install it under `home`, and give the `haymaker` program there."""
    venv.create(home, symlinks=True)
    builders = [WheelBuilder(str(project)) for project in projects]
    wheels = [w for b in builders for w in b.build(directory=home / "dist", versions=["standard"])]
    flags = ("--no-deps", "--offline", "--no-cache", "--quiet", "--python", home / "bin/python")
    subprocess.run([sys.executable, "-m", "uv", "pip", "install", *flags, *wheels], check=True)
    # It borrows the dependencies. A folder named so has its own .pth files ignored, and with them
    # the editable install.
    (packages,) = home.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return home / "bin/haymaker"
