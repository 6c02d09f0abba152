"""Chains a campaign's events into records, as a fight's are, and folds them back."""

from collections.abc import Iterable
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from haymaker.campaigns.events import AnyEvent, CampaignCreated, CampaignEvent
from haymaker.campaigns.state import Campaign
from haymaker.kernel.codec import encode
from haymaker.kernel.records import BrokenLog, Head, Record, Unsupported, chain_hash

_decode = msgspec.msgpack.Decoder(AnyEvent).decode


class Decision(NamedTuple):
    records: list[Record]
    campaign: Campaign
    """As it will be once those records are stored."""


def read(record: Record) -> CampaignEvent:
    try:
        event: CampaignEvent = _decode(record.body)
    except (msgspec.MsgspecError, ValueError, RecursionError) as error:
        raise Unsupported(record.seq, f"it is not an event of a campaign: {error}") from None
    if isinstance(event, CampaignCreated) != (record.seq == 1):
        raise BrokenLog(record.seq, "a campaign is created once, by its first event")
    return event


def apply(campaign: Campaign, record: Record) -> None:
    event = read(record)
    try:
        event.apply(campaign)
    except LookupError as error:
        raise BrokenLog(record.seq, f"it does not fit the campaign so far ({error})") from None
    campaign.head, campaign.updated = Head(record.seq, record.hash), event.at
    campaign.size += len(record.body)
    if event.command is not None:
        campaign.commands.add(event.command)


def extend(
    campaign: Campaign, events: Iterable[CampaignEvent], by: str, command: str, at: int
) -> Decision:
    """Make the records of one command. The campaign that is given stays as it is."""
    after = campaign.copy()
    records: list[Record] = []
    for event in events:
        body = encode(replace(event, at=at, by=by, command=None if records else command))
        records.append(Record(after.head.seq + 1, body, chain_hash(after.head.hash, body)))
        apply(after, records[-1])
    return Decision(records, after)
