"""`haymaker odds`: the exact chances of one action between two sheets."""

import argparse
import json
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any, Literal

from haymaker import rules
from haymaker.kernel.events.base import title
from haymaker.kernel.refusals import Refusal
from haymaker.kernel.ruleset import RuleSet
from haymaker.odds import Chances, action_odds
from haymaker.rosters import read_form
from haymaker_server.cli import Failure
from haymaker_server.encounters import read_source

_BAR_WIDTH = 30
_LONGEST_FRACTION = 21


def configure(parser: argparse.ArgumentParser) -> None:
    sheet = "as JSON text, or a JSON or YAML file; {} is the default sheet"
    parser.add_argument("--ruleset", required=True, help=" or ".join(rules.current()))
    parser.add_argument(
        "--action", required=True, help="such as flurry, trip, kick, strike or shoot"
    )
    parser.add_argument("--attacker", default="{}", metavar="SHEET", help=sheet)
    parser.add_argument("--defender", default="{}", metavar="SHEET", help="the same")
    parser.add_argument("--options", default="{}", help="the fight's options, given likewise")
    parser.add_argument(
        "--distance",
        type=int,
        metavar="METRES",
        help="how far apart they stand; by default, as near as the action wants",
    )
    parser.add_argument("--json", action="store_true", help="print JSON, with exact fractions")


def run(arguments: argparse.Namespace) -> None:
    ruleset = rules.named(arguments.ruleset.lower())
    if arguments.distance is not None and arguments.distance < 1:
        raise Failure("--distance should be 1 metre or more")
    action = "_".join(arguments.action.lower().replace("-", " ").split())
    chances = action_odds(
        ruleset,
        action,
        _form(arguments.attacker, "--attacker", ruleset, "sheet"),
        _form(arguments.defender, "--defender", ruleset, "sheet"),
        _form(arguments.options, "--options", ruleset, "options"),
        apart=arguments.distance,
    )
    if arguments.json:
        print(json.dumps({"ruleset": ruleset.name, "action": action} | chances.written(), indent=2))
    else:
        print(f"{title(action)}, under {ruleset.title}", *_report(chances), sep="\n")


def _form(
    given: str, flag: str, ruleset: RuleSet, form: Literal["sheet", "options"]
) -> dict[str, Any]:
    try:
        inline = given.lstrip().startswith(("{", "["))
        data = given.encode(errors="replace") if inline else read_source(given)
        return read_form(data, ruleset, form)
    except Refusal as refusal:
        raise Failure(f"{flag}: {refusal.message}") from None


def _report(chances: Chances) -> Iterator[str]:
    outcomes = {title(outcome): chance for outcome, chance in (chances.outcomes or {}).items()}
    yield from _section("The attack roll", outcomes)
    yield from _section("Effect number, over the whole attempt", chances.rows or {})
    for whom, spread in (("defender", chances.damage), ("attacker", chances.damage_taken)):
        if spread and spread.mean:
            heading = f"Damage to the {whom}: {float(spread.mean):.2f} on average"
            yield from _section(heading, {str(n): chance for n, chance in spread.chances.items()})
    conditions = {
        f"{title(fighter)} {title(condition)}": chance
        for fighter, gained in (chances.conditions or {}).items()
        for condition, chance in gained.items()
    }
    yield from _section("Afterwards", conditions)
    yield "\nEvery choice on the way is taken to be its default."


def _section(heading: str, chances: Mapping[str, Fraction]) -> Iterator[str]:
    if chances:
        yield f"\n{heading}"
    for name, chance in chances.items():
        exact = str(chance) if len(str(chance)) <= _LONGEST_FRACTION else ""
        bar = "#" * round(chance * _BAR_WIDTH)
        yield f"  {name:<22}{_percent(chance):>7}  {exact:<{_LONGEST_FRACTION}}  {bar}".rstrip()


def _percent(chance: Fraction) -> str:
    """Write a chance as a percentage, never rounding it to 0 or to 100."""
    shown = f"{float(chance):.1%}"
    if 0 < chance < 1:
        return {"0.0%": "<0.1%", "100.0%": ">99.9%"}.get(shown, shown)
    return shown
