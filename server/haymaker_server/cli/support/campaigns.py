"""Finds the campaign that a subcommand names, and prints one."""

import argparse
from collections.abc import Mapping, Sequence
from typing import Any

from haymaker.kernel.parsing import nearest
from haymaker.kernel.plaintext import printable
from haymaker_client import Campaign
from haymaker_client.campaigns import is_campaign_link
from haymaker_server.cli import Failure
from haymaker_server.cli.support.sources import as_host
from haymaker_server.stores.contract import is_campaign

Json = dict[str, Any]


def names_a_campaign(text: str) -> bool:
    return is_campaign(text) or is_campaign_link(text)


def named_campaign(arguments: argparse.Namespace, text: str) -> Campaign:
    """Open a link, or with the host key an id on `--server`."""
    if not is_campaign(text):
        return Campaign(text)
    return Campaign(f"{as_host(arguments).url}/campaigns/{text}#{arguments.host_key}")


def character_called(seen: Json, word: str) -> str:
    """Return the id of the character with this id or name. One who is active goes first."""
    characters = sorted(seen["characters"].values(), key=lambda each: not each["retired"])
    names: dict[str, str] = {each["name"].casefold(): each["id"] for each in characters}
    folded = word.strip().casefold()
    found = word if word in seen["characters"] else names.get(folded)
    if found is None:
        raise Failure(f"no character is called {word}{nearest(folded, names)}")
    return found


def print_table(rows: Sequence[Sequence[str]], indent: str = "") -> None:
    table = [list(map(printable, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for cells in table:
        print(indent + "  ".join(map(str.ljust, cells, widths)).rstrip())


def print_links(links: Mapping[str, str]) -> None:
    print_table(list(links.items()), "  ")


def print_campaign(seen: Json) -> None:
    print(printable(f"{seen['title']} ({seen['ruleset']})"), end="\n\n")
    fights = {each["id"]: each for each in seen["fights"]}
    print_table([_character(each, fights) for each in seen["characters"].values()], "  ")
    if fights:
        print()
        print_table([(key, each["title"], _standing(each)) for key, each in fights.items()], "  ")
    if seen["next"]:
        print("\nThe party has carried on in", printable(seen["next"]))


def _character(character: Json, fights: Json) -> tuple[str, str, str]:
    fight = fights.get(character["fight"], {})
    now = fight.get("standing", {}).get(character["id"], character)
    known = now["health"] is not None
    health = f"{now['health']}/{now['max_health']}" if known else now["shape"].replace("_", " ")
    notes = [now["out"], *character["conditions"], *(e["name"] for e in character["effects"])]
    notes += [fight and f"in {fight['title']}", character["retired"] and "retired"]
    return character["name"], health, ", ".join(dict.fromkeys(filter(None, notes)))


def _standing(fight: Json) -> str:
    awaited = fight["awaiting"]
    if fight["status"] == "finished":
        said = f"won by {fight['winner']}" if fight["winner"] else "a draw"
    elif fight["status"] != "live":
        said = {"lobby": "in the lobby"}.get(fight["status"], "never finished")
    elif fight["paused"] or not awaited:
        said = "paused" if fight["paused"] else "under way"
    else:
        mover = {"gm": "the GM", None: "a bot"}.get(awaited["seat"], awaited["name"])
        said = f"round {fight['round']}, waiting for {mover}"
    return f"{said} (deleted)" if fight["deleted"] else said
