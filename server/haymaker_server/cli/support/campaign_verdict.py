"""Verifies a `.campaign` file: its own log, and then each of its fights."""

import argparse

from haymaker import audit
from haymaker.audit.report import counted
from haymaker.campaigns import events, log
from haymaker.kernel.plaintext import printable
from haymaker.kernel.records import Head
from haymaker.kernel.refusals import Code, Refusal
from haymaker.log.fightfile import FightFile
from haymaker_server.cli import Failure
from haymaker_server.cli.support.evidence import as_json, before_any_verdict
from haymaker_server.cli.support.files import unpack_fight
from haymaker_server.jobs.campaign_file import CheckedCampaign, fight_name, read_campaign

_LARGEST_UNPACKED = 1 << 31
_FALSE, _UNREADABLE, _UNCHECKED = 1, 2, 3


def verify_campaign(data: bytes, arguments: argparse.Namespace) -> int:
    if arguments.head or arguments.against:
        problem = "--head and --against are for one fight; unzip the file to get its fights"
        raise Failure(problem, _UNREADABLE)
    try:
        file = read_campaign(data, _LARGEST_UNPACKED)
    except Refusal as refusal:
        status = _FALSE if refusal.code == Code.INVALID else _UNREADABLE
        raise Failure(refusal.message, status) from None
    if arguments.key not in (None, file.key):
        raise Failure(f"the campaign is signed by another key, {file.key.hex()}", _FALSE)
    with before_any_verdict():
        fights = {key: unpack_fight(each, fight_name(key)) for key, each in file.fights.items()}
    # An imported fight keeps the signature that it came with.
    reports = {key: audit.verify(each) for key, each in fights.items()}
    warnings, campaign = _warnings(file, fights), file.campaign
    if arguments.json:
        head, key = campaign.head.fingerprint, file.key.hex()
        whole = {"campaign": campaign.id, "head": head, "key": key, "warnings": warnings}
        print(as_json(whole | {"fights": reports}))
    else:
        size = counted(campaign.head.seq, "event")
        lines = [f"{campaign.title}: its {size} are whole, and signed by {file.key.hex()}"]
        for key, report in reports.items():
            bad = f": {report.first_bad.problem}" if report.first_bad else ""
            lines.append(f"  {report.verdict:<9}  {fight_name(key)}  {report.title}{bad}")
        print("\n".join(map(printable, [*lines, *(f"Warning: {each}" for each in warnings)])))
    statuses = {report.exit_status for report in reports.values()}
    return next((status for status in (_FALSE, _UNCHECKED) if status in statuses), 0)


def _warnings(file: CheckedCampaign, fights: dict[str, FightFile]) -> list[str]:
    """Say what the fights do not bear out. A restore or a failover can honestly cause that."""
    told = [log.read(record) for record in file.records]
    # An import may change a fight's id, but never its place in the order.
    begun = [each.fight for each in told if isinstance(each, events.FightBegun)]
    settled = {e.fight: Head(e.head, e.hash) for e in told if isinstance(e, events.FightSettled)}
    found = []
    for original, outing in zip(begun, file.campaign.fights.values(), strict=False):
        fight, head = fights.get(outing.id), settled.get(original)
        if fight is None:
            found += [] if outing.deleted else [f"The file lacks the fight {outing.title}."]
        elif head and head not in ((each.seq, each.hash) for each in fight.records):
            found.append(f"The results of {outing.title} came from a moment that its log lacks.")
        elif fight.header.key != file.key:
            found.append(f"{outing.title} is signed by another key, {fight.header.key.hex()}.")
    return found
