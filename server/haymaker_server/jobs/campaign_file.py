"""Writes and checks a `.campaign` file: a ZIP of a campaign's signed log and its `.fight` files."""

import io
import zipfile
import zlib
from typing import NamedTuple

import msgspec
from msgspec import Struct

from haymaker.campaigns import log
from haymaker.campaigns.characters import appraised, rules_of
from haymaker.campaigns.events import FightJoined
from haymaker.campaigns.party import require_room
from haymaker.campaigns.state import Campaign, Character
from haymaker.kernel.codec import encode
from haymaker.kernel.parsing import parse
from haymaker.kernel.records import EMPTY, BrokenLog, Head, Record, follow
from haymaker.kernel.refusals import Code, Refusal
from haymaker.kernel.signing import Signer, signature_holds
from haymaker.kernel.table import RESERVED_SEATS
from haymaker.referee.encounters import Entrant
from haymaker.referee.handlers.control import control_for
from haymaker_server.config import ServerLimits
from haymaker_server.live.registry import FIGHT_ID

__all__ = [
    "LOG_NAME",
    "MEDIA_TYPE",
    "CheckedCampaign",
    "check_campaign",
    "fight_name",
    "pack_log",
    "read_campaign",
]

FORMAT = "haymaker-campaign"
VERSION = 1
LOG_NAME = "campaign.log"
MEDIA_TYPE = "application/zip"

# Results and changes of links are recorded even in a campaign that is full.
_OVERRUN = 4
_NUMBER_LENGTH = 8
_COMPRESSIONS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_BAD_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)


class _Version(Struct):
    format: str
    version: int


class _SignedLog(_Version):
    campaign: str
    head: int
    hash: bytes
    key: bytes
    signature: bytes
    records: list[Record]


class CheckedCampaign(NamedTuple):
    campaign: Campaign
    records: list[Record]
    key: bytes
    fights: dict[str, bytes]
    """The files of its fights, which are yet to be checked."""
    seats: dict[str, list[str]]
    """By fight, the seats that the campaign had when it began."""


def fight_name(fight: str) -> str:
    return f"fights/{fight}.fight"


def pack_log(campaign: Campaign, records: list[Record], signer: Signer) -> bytes:
    signature = signer.sign(campaign.id, campaign.head)
    return encode(
        _SignedLog(FORMAT, VERSION, campaign.id, *campaign.head, signer.key, signature, records)
    )


def read_campaign(data: bytes, most_bytes: int) -> CheckedCampaign:
    """Verify the campaign's own log, and take out its fights' files."""
    files = _unzipped(data, most_bytes)
    signed = _signed_log(files[LOG_NAME])
    campaign, seats = _folded(signed)
    fights = {key: files[name] for key in campaign.fights if (name := fight_name(key)) in files}
    return CheckedCampaign(campaign, signed.records, signed.key, fights, seats)


def check_campaign(data: bytes, limits: ServerLimits, own_key: bytes) -> CheckedCampaign:
    """Verify a file for import. What this server signed itself is held to no limit but size."""
    file = read_campaign(data, limits.upload_bytes)
    if file.key != own_key:
        _require_sound(file.campaign, limits)
    return file


def _unreadable(problem: str) -> Refusal:
    return Refusal(Code.MALFORMED, f"The file cannot be read: {problem}")


def _unzipped(data: bytes, most: int) -> dict[str, bytes]:
    if not data.startswith(b"PK"):
        hint = "; it is one fight" if b"haymaker-fight" in data[:256] else ""
        raise _unreadable(f"it is not a Haymaker .campaign file{hint}" if data else "it is empty")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            logs = [name for name in archive.namelist() if name.rpartition("/")[2] == LOG_NAME]
            if len(logs) != 1:
                raise _unreadable(f"it should hold one {LOG_NAME}, as a .campaign file does")
            members = archive.infolist()
            if any(member.compress_type not in _COMPRESSIONS for member in members):
                raise _unreadable("it should be packed with Deflate, or with no compression")
            if sum(member.file_size for member in members) > most:
                raise Refusal(Code.TOO_LARGE, f"Unpacked, the file may hold {most} bytes at most")
            # Whoever unpacks it and packs it again may well put it all inside a folder.
            folder = logs[0].removesuffix(LOG_NAME)
            return {
                member.filename.removeprefix(folder): archive.open(member).read(member.file_size)
                for member in members
            }
    except _BAD_ZIP:
        raise _unreadable("it is damaged or cut off") from None


def _signed_log(data: bytes) -> _SignedLog:
    try:
        stated = msgspec.msgpack.decode(data, type=_Version)
        if stated.format == FORMAT and stated.version > VERSION:
            message = f"The file is in format version {stated.version}; upgrade Haymaker"
            raise Refusal(Code.UNSUPPORTED_VERSION, message)
        return msgspec.msgpack.decode(data, type=_SignedLog)
    except (msgspec.MsgspecError, ValueError, RecursionError):
        raise _unreadable(f"its {LOG_NAME} is damaged") from None


def _folded(signed: _SignedLog) -> tuple[Campaign, dict[str, list[str]]]:
    campaign = Campaign()
    seats: list[list[str]] = []
    try:
        head = follow(EMPTY, signed.records)
        for record in signed.records:
            event = log.read(record)
            try:
                event.narrate(campaign, ())
            except LookupError:
                raise BrokenLog(record.seq, "it does not fit the campaign so far") from None
            log.apply(campaign, record)
            if isinstance(event, FightJoined):
                late = [campaign.characters[key].control.seat for key in event.party]
                known = seats[list(campaign.fights).index(event.fight)]
                known += [seat for seat in late if seat and seat not in known]
            elif len(campaign.fights) > len(seats):
                seats.append([seat for each in campaign.active if (seat := each.control.seat)])
    except BrokenLog as error:
        raise Refusal(Code.INVALID, f"The campaign's log fails its check at {error}") from None
    stated = (signed.campaign, Head(signed.head, signed.hash))
    if head == EMPTY or (campaign.id, head) != stated:
        raise Refusal(Code.INVALID, "The campaign's log does not end where its header says")
    if not signature_holds(signed.key, signed.signature, *stated):
        raise Refusal(Code.INVALID, "The campaign's signature does not hold")
    # An earlier import may have changed the fights' ids, but never their order.
    return campaign, dict(zip(campaign.fights, seats, strict=False))


def _require_sound(campaign: Campaign, limits: ServerLimits) -> None:
    """Hold a stranger's campaign to what could have been made here."""
    if campaign.head.seq > _OVERRUN * limits.campaign_events:
        raise Refusal(Code.TOO_LARGE, f"A campaign holds {limits.campaign_events} events at most")
    require_room(len(campaign.active), limits)
    limits.name(campaign.title, "title")
    if not all(map(FIGHT_ID.fullmatch, campaign.fights)):
        raise Refusal(Code.INVALID, "The campaign's log misnames one of its fights")
    if any(seat in RESERVED_SEATS for seat in campaign.seats):
        raise Refusal(Code.INVALID, "The campaign's log misnames one of its seats")
    ruleset = rules_of(campaign.ruleset)
    for character in campaign.characters.values():
        try:
            _require_names(character, limits)
            appraised(ruleset, character)
        except Refusal as refusal:
            named = refusal.wording.subjects
            raise refusal if named else refusal.about(character.name) from None


def _require_names(character: Character, limits: ServerLimits) -> None:
    control = character.control
    parse(Entrant, {"id": character.id, "seat": control.seat})
    control_for(character.id, control.by, control.seat, control.policy, control.morale)
    limits.name(character.name[:-_NUMBER_LENGTH].strip() or character.name, "name")
