"""Decides whether a `.fight` file may be imported. It is heavy, so it runs as a job."""

from typing import NamedTuple

from haymaker.audit import Check, Report
from haymaker.audit.engine import AuditRun
from haymaker.audit.report import Verdict, worst
from haymaker.audit.verification import run_audit
from haymaker.kernel.codec import encode
from haymaker.kernel.fight import Fight
from haymaker.kernel.refusals import Code, Refusal
from haymaker.kernel.table import GM, SPECTATOR
from haymaker.log import fightfile
from haymaker.referee.limits import Limits
from haymaker_server.stores.log_reader import PAGE, entries

__all__ = ["CheckedImport", "check_import"]


class CheckedImport(NamedTuple):
    header: fightfile.Header
    pages: list[bytes]
    """Packed lists of entries. Each seal that the log itself opens is back on its record."""
    seats: list[str]
    verdict: Verdict
    checks: dict[str, Check]
    warnings: list[str]
    forkable: bool


def check_import(data: bytes, limits: Limits) -> CheckedImport:
    try:
        file = fightfile.read(data)
    except fightfile.UnreadableFile as error:
        raise Refusal(Code.MALFORMED, f"The file cannot be read: {error}") from None
    if len(file.records) > limits.events:
        raise Refusal(Code.TOO_LARGE, f"A fight holds {limits.events} events at most")
    report, run = run_audit(file, None, None, ())
    fight = _understood(report, run)
    _require_names_that_fit(fight, limits)
    logged = run.logged
    pages = [encode(entries(logged[at : at + PAGE])) for at in range(0, len(logged), PAGE)]
    seats, forkable = [GM, SPECTATOR, *fight.table.seats], not report.sealed.withheld
    return CheckedImport(
        file.header, pages, seats, report.verdict, report.checks, report.warnings, forkable
    )


def _understood(report: Report, run: AuditRun) -> Fight:
    if bad := report.first_bad:
        where = "" if bad.event is None else f" at event {bad.event}"
        raise Refusal(Code.INVALID, f"The file fails its {bad.check} check{where}: {bad.problem}")
    fight = run.fight
    if fight is None or not run.whole or fight.lacks:
        why = worst(report.checks.values()).detail
        raise Refusal(Code.UNSUPPORTED_VERSION, f"This Haymaker cannot verify the file ({why})")
    return fight


def _require_names_that_fit(fight: Fight, limits: Limits) -> None:
    """Refuse names over the limit, because they go into the archive's index."""
    fighters = fight.state.fighters.values()
    if sum(not fighter.out for fighter in fighters) > limits.fighters:
        raise Refusal(Code.TOO_LARGE, f"A fight holds {limits.fighters} fighters at most")
    limits.name(fight.table.title, "title")
    for fighter in fighters:
        limits.name(fighter.name, "name")
