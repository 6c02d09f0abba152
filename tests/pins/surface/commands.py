"""Describes the subcommands and flags that `haymaker --help` shows."""

import io
import os
import re
import runpy
import sys
from contextlib import redirect_stdout, suppress
from unittest.mock import patch


def facts(*words):
    subject = " ".join(["command haymaker", *words])
    usage, _, listing = _help(words).partition("\n\n")
    yield subject
    for line in re.findall(r"^  (-\S.*?)(?:  |$)", listing, re.MULTILINE):
        flags = re.findall(r"(?:^|, )(--?[\w-]+)", line)
        choices = [each for group in re.findall(r"\{(.*?)\}", line) for each in group.split(",")]
        yield from (f"{subject} {flag}" for flag in flags)
        yield from (f"{subject} {flags[-1]} {choice}" for choice in choices)
    while (shorter := re.sub(r"\[[^][]*\]", "", usage)) != usage:
        usage = shorter
    yield from (f"{subject} requires {flag}" for flag in re.findall(r" (--[\w-]+)", usage))
    if usage.rstrip().endswith("..."):
        for subcommand in re.findall(r"^    ([a-z][\w-]*)\b", listing, re.MULTILINE):
            yield from facts(*words, subcommand)


def _help(words):
    output = io.StringIO()
    with (
        patch.object(sys, "argv", ["haymaker", *words, "--help"]),
        patch.dict(os.environ, COLUMNS="500", NO_COLOR="1"),
        redirect_stdout(output),
        suppress(SystemExit),
    ):
        runpy.run_module("haymaker_server", run_name="__main__")
    return output.getvalue()
