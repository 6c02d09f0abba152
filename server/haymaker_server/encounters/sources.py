"""Reads what a command-line argument names."""

import os
import sys

from haymaker.kernel.parsing import nearest
from haymaker.kernel.refusals import Code, Refusal
from haymaker.referee.encounters import Encounter
from haymaker.referee.limits import Limits
from haymaker.rosters import LARGEST_FILE, read_encounter
from haymaker_server.encounters.ready_made import files

ENCOUNTER_HELP = "a YAML, JSON, CSV or TSV file, - for standard input, or a ready-made encounter"


def load_encounter(
    argument: str, ruleset: str | None = None, limits: Limits | None = None
) -> Encounter:
    """Load an encounter from a path, from `-`, or else by the id of a ready-made one."""
    source, known = argument, files()
    if argument in known and not os.path.isfile(argument):
        source = str(known[argument])
    elif argument != "-" and not os.path.exists(argument):
        hint = nearest(argument, known) or f"; those are {', '.join(known)}"
        raise Refusal(Code.NOT_FOUND, f"{argument} is not a file or a ready-made encounter{hint}")
    data = read_source(source)
    try:
        return read_encounter(data, source, ruleset, limits)
    except Refusal as refusal:
        name = "standard input" if argument == "-" else argument
        raise Refusal(refusal.code, f"{name}: {refusal.message}", refusal.field) from None


def read_source(path: str) -> bytes:
    """Read a file, or standard input for `-`, stopping just past the largest roster's size."""
    try:
        if path == "-":
            return sys.stdin.buffer.read(LARGEST_FILE + 1)
        with open(path, "rb") as file:
            return file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise Refusal(Code.NOT_FOUND, f"{path} cannot be read: {error.strerror}") from None
