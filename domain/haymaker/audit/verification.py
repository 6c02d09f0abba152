"""Gathers the separate verdicts into one report."""

from collections.abc import Iterator, Sequence

from haymaker.audit.checks.evidence import Comparison, Fingerprint, check_head
from haymaker.audit.checks.integrity import check_log, check_signature, claimed_head
from haymaker.audit.engine import CHECK_NAMES, AuditRun
from haymaker.audit.luck import luck
from haymaker.audit.report import Check, Fault, Report, counted, some, worst
from haymaker.kernel import events
from haymaker.log.fightfile import FightFile
from haymaker.log.receipts import Receipt


def verify(
    file: FightFile,
    *,
    head: Fingerprint | None = None,
    key: bytes | None = None,
    receipts: Sequence[Receipt] = (),
) -> Report:
    """Audit a fight. This never raises, whatever the file holds."""
    return run_audit(file, head, key, receipts)[0]


def run_audit(
    file: FightFile,
    head: Fingerprint | None,
    key: bytes | None,
    receipts: Sequence[Receipt],
    bounded: bool = True,
) -> tuple[Report, AuditRun]:
    """Audit a fight, and return the run too, for callers that need more than the report."""
    header, log = file.header, check_log(file)
    whole = len(log.records) >= max(header.head, len(file.records))
    run = AuditRun(log.records, whole, bounded)
    checks = {
        "log": worst(filter(None, [log.check, run.check("log")])),
        "signature": check_signature(header, key),
        **{name: check for name in CHECK_NAMES if (check := run.check(name))},
    }
    index, warnings = run.index, list(_warnings(run))
    if head is not None:
        checks["head"] = check_head(log, head)
    if receipts:
        comparison = Comparison(log, header.key, run, receipts)
        checks["receipt"] = comparison.check
        warnings += comparison.warnings
        for roll in index.rolls.values():
            roll.seen_by_you = roll.draw in comparison.seen
    rolled = [run.logged[seq - 1].public for seq in index.rolls]
    fight = run.fight
    report = Report(
        verdict=worst(checks.values()).verdict,
        first_bad=_first_bad(checks),
        fight=header.fight,
        title=fight.table.title if fight else None,
        ruleset=fight.rules.name if fight else None,
        rules_version=fight.rules_version if fight else None,
        head=claimed_head(header).fingerprint,
        key=header.key.hex(),
        checks=checks,
        warnings=warnings,
        sealed=run.seals.sealed,
        rolls=list(index.rolls.values()),
        anchors=index.anchors,
        changes=index.changes,
        rewinds=index.rewinds,
        degraded=index.degraded,
        disputes=list(index.disputes.values()),
        luck=luck([r for r in rolled if isinstance(r, events.DiceRolled)], index.fighters),
    )
    return report, run


def _first_bad(checks: dict[str, Check]) -> Fault | None:
    bad = worst(checks.values())
    if bad.verdict != "fail":
        return None
    return Fault(next(name for name in checks if checks[name] is bad), bad.event, bad.detail)


def _warnings(run: AuditRun) -> Iterator[str]:
    draws = run.draws.draws
    if degraded := [drawn.opened for drawn in draws if drawn.degraded]:
        yield (
            f"{counted(len(degraded), 'draw')} went unanswered (event {some(degraded)}). The host "
            "knew those dice and could have preferred them. That casts doubt on this fight's "
            "witnessed rolls too, since the host could have chosen which of them to let stand."
        )
    if lost := [drawn.cause for drawn in draws if drawn.lost]:
        yield (
            f"The server struck off a witness as lost after the choice at event {some(lost)}, "
            "before its dice. Only that witness can say whether they were really gone."
        )
    if restored := [each.seq for each in run.index.anchors if each.reason == "restore"]:
        yield (
            f"The server changed its dice at event {some(restored)}, citing a restore. "
            "Nothing in the log can prove that there was one."
        )
    if late := run.secret_rolls.late:
        yield (
            f"The commitment for secret roll {some(late)} was logged only just before it, as in a "
            "fight that began without one. The host may already have known what was to be rolled."
        )
    yield from run.index.fork_caveats
    if run.fight and run.fight.table.draw:
        yield f"Draw {run.fight.table.draw.id} is still waiting for its witnesses."
