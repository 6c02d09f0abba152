"""`haymaker campaign`: make a campaign, and run it between fights."""

import argparse
import asyncio
import json
import re
import sys
from collections.abc import Callable, Coroutine
from typing import Any

from haymaker.audit.report import some
from haymaker.campaigns.characters import rules_of
from haymaker.kernel.plaintext import printable
from haymaker.projections.transcripts import utc
from haymaker.rosters.reading import read_form
from haymaker_client import Campaign, Link
from haymaker_server.cli import Failure
from haymaker_server.cli.support.campaigns import (
    Json,
    character_called,
    named_campaign,
    print_campaign,
    print_links,
    print_table,
)
from haymaker_server.cli.support.files import is_link
from haymaker_server.cli.support.flags import add_server_flags
from haymaker_server.cli.support.sources import as_host
from haymaker_server.encounters import ENCOUNTER_HELP, load_encounter, read_source

Action = Callable[[argparse.Namespace], Coroutine[Any, Any, None]]

_TIME = re.compile(r"([0-9]+(?:\.[0-9]+)?) *(|m|mins?|minutes?|h|hours?|d|days?)", re.IGNORECASE)
_HOURS = {"m": 1 / 60, "": 1, "h": 1, "d": 24}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "`haymaker play`, `export`, `import` and `delete` also take campaigns."
    actions = parser.add_subparsers(metavar="ACTION", required=True)

    def action(
        name: str, summary: str, act: Action, linked: bool = True
    ) -> argparse.ArgumentParser:
        subparser = actions.add_parser(name, help=summary, description=summary)
        if linked:
            subparser.add_argument("link", metavar="LINK", help="or with the host key, its id")
        add_server_flags(subparser)
        subparser.set_defaults(action=act)
        return subparser

    new = action("new", "make a campaign, and print its links", _new, linked=False)
    new.add_argument(
        "source", metavar="ROSTER-or-LINK", help="a file, or a finished fight's GM link"
    )
    new.add_argument("--title")
    new.add_argument("--ruleset", help="for a spreadsheet")
    new.add_argument("--side", help="take only those on this side")
    listing = action("list", "list a server's campaigns", _list, linked=False)
    listing.add_argument("words", nargs="?", default="", help="the starts of words in a name")
    show = action("show", "show the party, and whose move it is in each fight", _show)
    action("history", "tell what has happened to the party", _history)
    fight = action("fight", "start a fight", _fight)
    fight.add_argument("encounter", metavar="ENCOUNTER", help=ENCOUNTER_HELP)
    fight.add_argument("--title")
    fight.add_argument("--lobby", action="store_true", help="do not start it yet")
    fight.add_argument("--party", nargs="+", metavar="NAME", help="default all who are free")
    join = action("join", "send characters into a fight that is under way", _join)
    join.add_argument("names", nargs="+", metavar="NAME")
    join.add_argument("--fight", metavar="ID", help="needed if several are under way")
    rest = action("rest", "let the party heal", _rest)
    rest.add_argument("time", type=_hours, help="such as 8, 8h, 30m or 2d")
    rest.add_argument("names", nargs="*", metavar="NAME", help="default all who are free")
    add = action("add", "add the characters in a roster", _add)
    add.add_argument("roster", metavar="ROSTER")
    edit = action("edit", "edit, retire or bring back a character", _edit)
    _add_edit_flags(edit)
    link = action("link", "replace a link, in every fight", _link)
    link.add_argument("seat", help="a player's seat, gm or spectator")
    link.add_argument("--revoke", action="store_true", help="make no new one")
    action("carry-on", "go on in a new campaign, with the same characters and links", _carry_on)
    for subparser in (new, listing, show, fight):
        subparser.add_argument("--json", action="store_true", help="print JSON")


def _add_edit_flags(edit: argparse.ArgumentParser) -> None:
    edit.add_argument("character", metavar="NAME")
    edit.add_argument("--name")
    edit.add_argument("--sheet", help="the fields that change, as JSON text or a JSON or YAML file")
    edit.add_argument("--damage", type=int, metavar="N", help="all that they now carry")
    edit.add_argument("--kind", help="the kind of wound that --damage is")
    edit.add_argument("--conditions", nargs="*", metavar="NAME", help="all that they now have")
    edit.add_argument("--lift", action="append", metavar="EFFECT", help="end a lasting effect")
    edit.add_argument("--seat", help="give them to this player's seat")
    edit.add_argument("--retired", action=argparse.BooleanOptionalAction)
    edit.add_argument("--reason", help="for the record")


def run(arguments: argparse.Namespace) -> None:
    asyncio.run(arguments.action(arguments))


def _hours(text: str) -> float:
    if not (found := _TIME.fullmatch(text.strip())):
        raise argparse.ArgumentTypeError("should be hours, or a time such as 30m, 8h or 2d")
    return float(found[1]) * _HOURS[found[2][:1].lower()]


def _read(source: str, ruleset: str | None) -> Json:
    encounter = load_encounter(source, ruleset and ruleset.lower())
    return encounter.model_dump(mode="json", exclude_defaults=True, exclude={"warnings"})


async def _new(arguments: argparse.Namespace) -> None:
    if is_link(arguments.source):
        if arguments.side or arguments.ruleset:
            raise Failure(
                "--side and --ruleset are for a roster; a fight gives its players' fighters"
            )
        campaign = await Campaign.from_fight(Link.parse(arguments.source), title=arguments.title)
        campaign.links["gm"] = campaign.link
        advice = "Each player's link to that fight now opens the campaign too."
    else:
        roster, side = _read(arguments.source, arguments.ruleset), arguments.side
        characters = roster.get("fighters", [])
        if side:
            characters = [c for c in characters if c.get("side", "").casefold() == side.casefold()]
            if not characters:
                raise Failure(f"nobody in {arguments.source} is on the side {side}")
        body: Json = {key: roster[key] for key in ("ruleset", "title", "webhook") if key in roster}
        body |= {"characters": characters} | ({"title": arguments.title} if arguments.title else {})
        campaign = await Campaign.create(as_host(arguments), body)
        advice = "Give each their own. It opens the campaign, and every fight in it."
    if arguments.json:
        print(json.dumps({"id": campaign.id, "links": campaign.links}, indent=2))
    else:
        print(printable(f"Created the campaign {campaign.id}"), end="\n\n")
        print_links(campaign.links)
        print(f"\n{advice}")


async def _list(arguments: argparse.Namespace) -> None:
    server, rows, query = as_host(arguments), [], {"words": arguments.words, "limit": 200}
    while True:
        page = await server.json("GET", "/v1/campaigns", params=query)
        rows += page["campaigns"]
        if not page["next"]:
            break
        query["cursor"] = page["next"]
    if arguments.json:
        print(json.dumps({"campaigns": rows}, indent=2))
    elif rows:
        cells = [
            (r["id"], utc(r["created"])[:16], r["ruleset"], r["title"], some(r["characters"], 4))
            for r in rows
        ]
        print_table([("ID", "CREATED (UTC)", "RULES", "CAMPAIGN", "CHARACTERS"), *cells])
    else:
        print("No campaigns found.")


async def _show(arguments: argparse.Namespace) -> None:
    seen = await named_campaign(arguments, arguments.link).read()
    if arguments.json:
        print(json.dumps(seen, indent=2))
    else:
        print_campaign(seen)


async def _history(arguments: argparse.Namespace) -> None:
    events = await named_campaign(arguments, arguments.link).history()
    print_table([(utc(each["at"])[:16], each["narration"]) for each in events])


async def _fight(arguments: argparse.Namespace) -> None:
    campaign = named_campaign(arguments, arguments.link)
    seen = await campaign.read()
    body = _read(arguments.encounter, seen["ruleset"])
    listed = _take_out_the_party(body, seen)
    if party := [character_called(seen, name) for name in arguments.party or ()] or list(listed):
        body |= {"party": party, **_as_listed(party, listed)}
    body |= {"title": arguments.title} if arguments.title else {}
    made = await campaign.start_fight(body | ({"start": False} if arguments.lobby else {}))
    for warning in made["warnings"]:
        print(f"Warning: {printable(warning)}", file=sys.stderr)
    if arguments.json:
        print(json.dumps(made, indent=2))
        return
    print(
        printable(f"Created the fight {made['id']}. Everyone's campaign link opens it."), end="\n\n"
    )
    guests = {s: link for s, link in made["links"]["seats"].items() if s not in seen["seats"]}
    invite = {"invite": made["links"]["invite"]} if "invite" in made["links"] else {}
    print_links({"gm": str(campaign.fight(made["id"]))} | guests | invite)


def _as_listed(party: list[str], listed: Json) -> Json:
    """Give the party a file's places and sides. Anyone whom it leaves out sides with the first."""
    usual = next((each.get("side") for each in listed.values()), None)
    places = {key: listed.get(key, {}).get("at") for key in party}
    sides = {key: listed.get(key, {}).get("side", usual) for key in party}
    given = {"places": places, "sides": sides}
    return {field: {k: v for k, v in each.items() if v} for field, each in given.items()}


def _take_out_the_party(encounter: Json, seen: Json) -> Json:
    """Remove the campaign's own characters from an encounter file, and return them by id."""
    active = [each for each in seen["characters"].values() if not each["retired"]]
    names = {each["name"].casefold(): each["id"] for each in active}
    listed, others = {}, []
    for entrant in encounter.get("fighters", []):
        played = entrant.get("control", "player") == "player"
        named = names.get(entrant.get("name", "").casefold()) if played else None
        key = entrant["id"] if entrant.get("id") in seen["characters"] else named
        if key and "count" not in entrant:
            listed[key] = entrant
        else:
            others.append(entrant)
    if listed:
        own = some(seen["characters"][key]["name"] for key in listed)
        print(printable(f"Taken from the campaign, and not the file: {own}"), file=sys.stderr)
    encounter["fighters"] = others
    return listed


async def _join(arguments: argparse.Namespace) -> None:
    campaign = named_campaign(arguments, arguments.link)
    seen = await campaign.read()
    going = [each["id"] for each in seen["fights"] if each["status"] in ("lobby", "live")]
    if not arguments.fight and len(going) != 1:
        several = f"several fights are under way; give --fight with one of {', '.join(going)}"
        raise Failure(several if going else "no fight is under way")
    party = [character_called(seen, name) for name in arguments.names]
    await campaign.send_in(arguments.fight or going[0], party)
    await _tell(campaign, seen)


async def _rest(arguments: argparse.Namespace) -> None:
    campaign = named_campaign(arguments, arguments.link)
    seen = await campaign.read()
    await campaign.rest(
        arguments.time, [character_called(seen, n) for n in arguments.names] or None
    )
    await _tell(campaign, seen)


async def _add(arguments: argparse.Namespace) -> None:
    campaign = named_campaign(arguments, arguments.link)
    seen = await campaign.read()
    await campaign.add(_read(arguments.roster, seen["ruleset"]).get("fighters", []))
    await _tell(campaign, seen)


async def _edit(arguments: argparse.Namespace) -> None:
    campaign = named_campaign(arguments, arguments.link)
    seen = await campaign.read()
    key = character_called(seen, arguments.character)
    given = {n: getattr(arguments, n) for n in ("name", "conditions", "seat", "retired", "reason")}
    changes = {name: value for name, value in given.items() if value is not None}
    if arguments.damage is not None:
        kind, damage = arguments.kind, arguments.damage
        changes |= {"wounds": {kind.lower(): damage}} if kind else {"damage": damage}
    elif arguments.kind:
        raise Failure("--kind goes with --damage")
    if sheet := arguments.sheet:
        data = (
            sheet.encode(errors="replace") if sheet.lstrip().startswith("{") else read_source(sheet)
        )
        changes["sheet"] = read_form(data, rules_of(seen["ruleset"]), "sheet", whole=False)
    if arguments.lift:
        effects = {each["name"].casefold(): each for each in seen["characters"][key]["effects"]}
        for name in arguments.lift:
            if effects.pop(name.casefold(), None) is None:
                raise Failure(f"{arguments.character} has no effect called {name}")
        changes["effects"] = list(effects.values())
    await campaign.edit(key, **changes)
    await _tell(campaign, seen)


async def _tell(campaign: Campaign, before: Json) -> None:
    """Print what has just gone on the record, and any new links."""
    told = [each["narration"] for each in await campaign.history(before["head"])]
    print("\n".join(map(printable, told)) or "Nothing has changed.")
    print_links(campaign.links)


async def _link(arguments: argparse.Namespace) -> None:
    campaign = named_campaign(arguments, arguments.link)
    seats = {name.casefold(): seat for seat, name in (await campaign.read())["seats"].items()}
    written = arguments.seat
    seat = written if written in seats.values() else seats.get(written.casefold(), written.lower())
    if arguments.revoke:
        await campaign.revoke_link(seat)
        print(printable(f"Revoked the link for {seat}"))
    else:
        print(printable(await campaign.issue_link(seat)))


async def _carry_on(arguments: argparse.Namespace) -> None:
    successor = await named_campaign(arguments, arguments.link).carry_on()
    print(
        printable(f"The party carries on in {successor.id}. Their old links lead on to it."),
        end="\n\n",
    )
    print_links({"gm": successor.link})
