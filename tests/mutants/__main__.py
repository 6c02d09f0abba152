"""Changes each number in the rules by one, and reports the changes that the corpus lets through.

python -m tests.mutants --commit da229f7     every number of that commit
python -m tests.mutants flurry/checks.py     those of the working tree whose names hold this text
"""

import argparse
import gc
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from haymaker.rules import RULESETS
from tests.mutants.numbers import all_mutants
from tests.mutants.trial import fights_for, is_caught, trace_lines
from tests.pins.corpus import recorded_rule_sets
from tests.support.history import ROOT, environment_for, unpack

SURVIVORS = Path(__file__).with_name("survivors.toml")
WORTH_TRACING = 50


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("texts", nargs="*", default=[""], metavar="TEXT")
    parser.add_argument("--commit", help="whose code to change; by default the working tree's")
    arguments = parser.parse_args()
    texts = arguments.texts
    if arguments.commit:
        return _run_on(arguments.commit, texts)
    mutants = [each for each in all_mutants() if any(text in each.name for text in texts)]
    if unmatched := [text for text in texts if not any(text in each.name for each in mutants)]:
        parser.error(f"no mutant's name holds {unmatched}")
    groups = tomllib.loads(SURVIVORS.read_text())["survivors"]
    listed = {name for group in groups for name in group["mutants"]}

    survivors = set()
    for mutant in _surviving(mutants):
        survivors.add(mutant.name)
        print("listed    " if mutant.name in listed else "UNCAUGHT  ", mutant.name, flush=True)
    stale = (listed - survivors) & {mutant.name for mutant in mutants}
    for name in sorted(stale):
        print("STALE     ", name)
    print(f"{len(mutants)} mutants; {len(survivors)} survive, {len(survivors - listed)} unlisted")
    return bool(stale or survivors - listed)


def _run_on(commit, texts):
    with tempfile.TemporaryDirectory() as folder:
        source = unpack(commit, Path(folder), "domain")
        command = [sys.executable, "-m", "tests.mutants", "--", *texts]
        return subprocess.run(command, env=environment_for(source, ROOT)).returncode


def _surviving(mutants):
    known = {(rules.name, rules.version) for rules in RULESETS}
    recorded = [each for each in recorded_rule_sets() if (each["name"], each["version"]) in known]
    files = {mutant.file for mutant in mutants}
    lines_run = trace_lines(recorded, files) if len(mutants) > WORTH_TRACING else None
    gc.freeze()
    # Were the harness itself broken, every mutant would seem to be caught.
    for mutant in {mutant.file.parent: mutant for mutant in mutants}.values():
        fights = fights_for(mutant, recorded)[:3]
        if is_caught(mutant.file, mutant.file.read_text(), recorded, fights):
            sys.exit(f"The corpus fails with no change to {mutant.file.name}; see tests/pins")
    for mutant in mutants:
        fights = fights_for(mutant, recorded, lines_run)
        if not is_caught(mutant.file, mutant.source(), recorded, fights):
            yield mutant


if __name__ == "__main__":
    sys.exit(main())
