"""Decides whether a `.fight` file may be imported. It is heavy, so it runs as a job."""

import io
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import msgpack
import msgspec

from haymaker.audit import Check, Report
from haymaker.audit.engine import AuditRun
from haymaker.audit.report import Verdict, worst
from haymaker.audit.verification import run_audit
from haymaker.kernel.codec import Logged, encode
from haymaker.kernel.events import ChatPosted, OptionChosen
from haymaker.kernel.fight import Fight
from haymaker.kernel.records import Head
from haymaker.kernel.refusals import Code, Refusal
from haymaker.kernel.signing import signature_holds
from haymaker.kernel.table import GM, SPECTATOR
from haymaker.log import fightfile
from haymaker.referee.limits import Limits
from haymaker_server.stores.log_reader import PAGE, entries

__all__ = ["CheckedImport", "check_import", "is_signed_by"]

# A fighter made with `count` has a number after a name that may itself be at the limit.
_NUMBER_LENGTH = 8
_HEADER_BYTES = 4096


class CheckedImport(NamedTuple):
    header: fightfile.Header
    pages: list[bytes]
    """Packed lists of entries. Each seal that the log itself opens is back on its record."""
    seats: list[str]
    verdict: Verdict
    checks: dict[str, Check]
    warnings: list[str]
    forkable: bool
    size: int


def is_signed_by(key: bytes, start: bytes) -> bool:
    """Return whether these bytes begin with a `.fight` header that this key really signed."""
    try:
        unpacker = msgpack.Unpacker(io.BytesIO(start), max_buffer_size=_HEADER_BYTES)
        header = msgspec.convert(unpacker.unpack(), fightfile.Header, builtin_types=(bytes,))
    except (ValueError, TypeError, msgpack.UnpackException, msgspec.ValidationError):
        return False
    return signature_holds(key, header.signature, header.fight, Head(header.head, header.hash))


def check_import(data: bytes, limits: Limits, own_key: bytes | None = None) -> CheckedImport:
    """Verify a file. What this server signed itself is held to no limit, as limits can change."""
    try:
        file = fightfile.read(data)
    except fightfile.UnreadableFile as error:
        raise Refusal(Code.MALFORMED, f"The file cannot be read: {error}") from None
    is_own = own_key is not None and is_signed_by(own_key, data[:_HEADER_BYTES])
    report, run = run_audit(file, None, None, (), bounded=not is_own)
    fight = _understood(report, run)
    logged = run.logged
    if not is_own:
        _require_no_play_past_the_limit(logged, limits)
        _require_names_that_fit(fight, limits)
    pages = [encode(entries(logged[at : at + PAGE])) for at in range(0, len(logged), PAGE)]
    seats, forkable = [GM, SPECTATOR, *fight.table.seats], not report.sealed.withheld
    findings = report.verdict, report.checks, report.warnings
    return CheckedImport(file.header, pages, seats, *findings, forkable, fight.size)


def _understood(report: Report, run: AuditRun) -> Fight:
    if bad := report.first_bad:
        where = "" if bad.event is None else f" at event {bad.event}"
        raise Refusal(Code.INVALID, f"The file fails its {bad.check} check{where}: {bad.problem}")
    fight = run.fight
    if fight is None or not run.whole or fight.lacks:
        why = worst(report.checks.values()).detail
        raise Refusal(Code.UNSUPPORTED_VERSION, f"This Haymaker cannot verify the file ({why})")
    return fight


def _require_no_play_past_the_limit(logged: Sequence[Logged], limits: Limits) -> None:
    """Refuse a log that plays on when full. Its last command, and closing it, may run over."""
    for each in logged[limits.events :]:
        if each.event.command is not None and isinstance(each.event, (OptionChosen, ChatPosted)):
            raise Refusal(Code.TOO_LARGE, f"A fight holds {limits.events} events at most")


def _require_names_that_fit(fight: Fight, limits: Limits) -> None:
    """Refuse names over the limit, because they go into the archive's index."""
    fighters = fight.state.fighters.values()
    if sum(not fighter.out for fighter in fighters) > limits.fighters:
        raise Refusal(Code.TOO_LARGE, f"A fight holds {limits.fighters} fighters at most")
    limits.name(fight.table.title, "title")
    numbered = replace(limits, name_length=limits.name_length + _NUMBER_LENGTH)
    for fighter in fighters:
        numbered.name(fighter.name, "name")
