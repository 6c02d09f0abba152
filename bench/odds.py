"""Measures the CPU that the odds of a whole prompt take, each time in a new process."""

import json
import subprocess
import sys
from functools import partial
from typing import Any

from bench.figures import Report, interleaved
from bench.rig import PEERS, released

_CENTRE = "Flurry 3v3, a centre fighter, whose approach provokes two foes"
_THEN = "The same in 0.1.0"
_EXPLODING = {"attacks": [{"name": "Axe", "roll": "1d20", "defence": "10", "damage": "3d6!"}]}


def prompts(report: Report, rounds: int) -> None:
    centre = _three_a_side("flurry", {"initiative": -10}, red0={"initiative": 10})
    with released() as environment:
        contenders = {
            _CENTRE: partial(_weigh, centre),
            _THEN: partial(_weigh, centre, environment),
            "Aftermath 3v3, trained": partial(
                _weigh, _three_a_side("aftermath", {"unarmed_combat": 50})
            ),
            "Freeform 3v3, with `3d6!` for damage": partial(
                _weigh, _three_a_side("freeform", _EXPLODING)
            ),
        }
        runs = interleaved(rounds, **contenders)
    report.table("The odds of a turn prompt", runs, ["cpu_ms", "given_up"])
    report.headline("odds_vs_release", runs[_CENTRE]["cpu_ms"] / runs[_THEN]["cpu_ms"])


def _three_a_side(ruleset: str, sheet: dict[str, Any], **own: dict[str, Any]) -> dict[str, Any]:
    fighters = [
        {"id": f"{side}{number}", "side": side, "sheet": own.get(f"{side}{number}", sheet)}
        for side in ("red", "blue")
        for number in range(3)
    ]
    return {"ruleset": ruleset, "fighters": fighters}


def _weigh(encounter: object, environment: dict[str, str] | None = None) -> dict[str, float]:
    command = [sys.executable, str(PEERS / "weigh_prompt.py"), json.dumps(encounter)]
    figures: dict[str, float] = json.loads(subprocess.check_output(command, env=environment))
    return figures
