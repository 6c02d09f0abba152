"""Reads what a command-line argument names."""

import os
import re
import sys

from haymaker.kernel.parsing import nearest
from haymaker.kernel.plaintext import printable
from haymaker.kernel.refusals import Code, Refusal
from haymaker.referee.encounters import Encounter
from haymaker.referee.limits import Limits
from haymaker.rosters import LARGEST_FILE, read_encounter
from haymaker_server.encounters.ready_made import files

ENCOUNTER_HELP = (
    "a YAML, JSON, CSV, TSV, .xlsx or .ods file (FILE#SHEET picks a sheet), "
    "- for standard input, or a ready-made encounter"
)
_SHEET = re.compile(r"(.+\.(?:xlsx|xlsm|ods))#(.+)", re.IGNORECASE)


def load_encounter(
    argument: str, ruleset: str | None = None, limits: Limits | None = None
) -> Encounter:
    """Read a path, `-` or a ready-made id, and print any warnings on standard error.

    A file goes before an id of the same name.
    """
    source, sheet, known = argument, None, files()
    if argument in known and not os.path.isfile(argument):
        source = str(known[argument])
    elif not os.path.exists(argument) and (picked := _SHEET.fullmatch(argument)):
        source, sheet = picked.groups()
    elif argument != "-" and not os.path.exists(argument):
        hint = nearest(argument, known) or f"; those are {', '.join(known)}"
        raise Refusal(Code.NOT_FOUND, f"{argument} is not a file or a ready-made encounter{hint}")
    data = read_source(source)
    name = "standard input" if argument == "-" else argument
    try:
        encounter = read_encounter(data, source, ruleset, limits, sheet)
    except Refusal as refusal:
        raise Refusal(refusal.code, f"{name}: {refusal.message}", refusal.field) from None
    for warning in encounter.warnings:
        print(printable(f"Warning: {name}: {warning}"), file=sys.stderr)
    return encounter


def read_source(path: str) -> bytes:
    """Read a file, or standard input for `-`, stopping just past the largest roster's size."""
    try:
        if path == "-":
            return sys.stdin.buffer.read(LARGEST_FILE + 1)
        with open(path, "rb") as file:
            return file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise Refusal(Code.NOT_FOUND, f"{path} cannot be read: {error.strerror}") from None
