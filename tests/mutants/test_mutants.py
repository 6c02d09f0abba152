"""The pinned corpus catches a change to the rules. `make mutants` tries every number."""

import subprocess
import sys

from tests.support.history import ROOT

A_HANDFUL = [
    'Modifier("Dazed", -2,',
    "USUAL_BANDS = (24, 20, 14, 9)",
    'term("from the rear", +11,',
    "2: EffectDie(1, 7)",
    '"7-9": 8,',
    "BELOW_THE_BELT = range(11, 21)",
]


def test_a_handful_of_changed_numbers_are_caught():
    command = [sys.executable, "-m", "tests.mutants", *A_HANDFUL]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    assert " 0 survive" in run.stdout
