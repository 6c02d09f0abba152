"""Describes what the TypeScript client exports, as the compiler sees it."""

import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent
WEB = HERE.parents[2] / "clients" / "web"


def facts(web=WEB):
    command = ["node", HERE / "typescript.mjs", WEB, web / "src" / "client" / "index.ts"]
    return subprocess.run(
        command, stdout=subprocess.PIPE, text=True, check=True
    ).stdout.splitlines()
