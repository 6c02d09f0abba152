"""Explains how one roll came about, and judges it."""

from collections.abc import Sequence

from msgspec import Struct

from haymaker.audit.checks.evidence import Fingerprint
from haymaker.audit.context import is_withheld
from haymaker.audit.engine import AuditRun
from haymaker.audit.explain.related_events import consequences, declared, voided_attempts
from haymaker.audit.explain.secret_roll import HOLDS, doubt_about, secret_workings
from haymaker.audit.explain.workings import Workings, workings
from haymaker.audit.report import Change, DisputeEntry, Level, Report, RollEntry, Verdict, some
from haymaker.audit.verification import run_audit
from haymaker.kernel import events
from haymaker.kernel.records import Head
from haymaker.kernel.refusals import Code, Refusal
from haymaker.kernel.rolls import FREE_PART
from haymaker.kernel.ruleset import Rule
from haymaker.log.fightfile import FightFile
from haymaker.log.receipts import Receipt

_SEEN = "Your own client saw this draw through, so nobody chose or foresaw these dice."
_MEANINGS: dict[Level, str] = {
    "witnessed": (
        "To a witness whose own client saw it through, nobody chose or foresaw these dice. "
        "Anyone else needs that witness's receipt."
    ),
    "committed": (
        "These dice were fixed before the action was declared. The host could have looked "
        "ahead, and could have tried many chains."
    ),
    "degraded": "A witness did not answer. The host knew these dice and could have preferred them.",
    "entered": "These are real dice, typed in. Only the record of them is protected.",
    "unproved": "Nothing is proved of these dice.",
    "sealed": "The server was committed to these dice. They can be checked once they are unsealed.",
}


class Told(Struct, frozen=True):
    seq: int
    type: str
    by: str | None
    text: str


class Term(Struct, frozen=True):
    source: str
    value: int
    kind: str
    rule: Rule | None


class Explanation(Struct, frozen=True, kw_only=True):
    verdict: Verdict
    """`unchecked` reads as "cannot be checked"."""
    conclusion: str
    fight: str
    seq: int
    fingerprint: str
    key: str
    text: str
    fighter: str | None
    purpose: str
    target: str | None
    declared: list[Told]
    sides: int
    faces: tuple[int, ...]
    kept: tuple[int, ...]
    sealed: bool
    """Its modifiers, total and number needed are withheld from this viewer."""
    modifiers: list[Term] | None
    total: int | None
    needed: int | None
    outcome: str | None
    rule: Rule | None
    followed: list[Told]
    level: Level
    level_means: str
    seen_by_you: bool
    workings: Workings | None
    reroll: bool
    voided: bool
    voided_attempts: list[Told]
    changes: list[Change]
    """Every GM change before it."""
    disputes: list[DisputeEntry]
    warnings: list[str]


def explain(
    file: FightFile,
    seq: int,
    *,
    head: Fingerprint | None = None,
    key: bytes | None = None,
    receipts: Sequence[Receipt] = (),
) -> Explanation:
    """Audit the whole log, and explain one roll. A number that is not a roll's is refused."""
    report, run = run_audit(file, head, key, receipts)
    entry = run.index.rolls.get(seq)
    if entry is None or run.fight is None:
        raise Refusal(Code.NOT_FOUND, _why_not(report, run, seq), "seq")
    record, roll, _ = run.logged[seq - 1]
    if isinstance(roll, events.SecretRolled):
        return _explain_secret(report, run, entry, roll)
    assert isinstance(roll, events.DiceRolled)
    rulebook = run.fight.rules.rulebook if run.rules else {}
    followed = list(consequences(run, seq))
    verdict, conclusion = _judge(report, run, entry, followed)
    terms = [
        Term(m.source, m.value, m.kind, rulebook.get(m.rule or "")) for m in roll.modifiers or ()
    ]
    return Explanation(
        verdict=verdict,
        conclusion=conclusion,
        fight=report.fight,
        seq=seq,
        fingerprint=Head(seq, record.hash).fingerprint,
        key=report.key,
        text=_told(run, seq).text,
        fighter=roll.fighter,
        purpose=roll.purpose,
        target=roll.target,
        declared=[_told(run, each) for each in sorted(declared(run, seq, roll))],
        sides=roll.sides,
        faces=roll.faces,
        kept=roll.kept,
        sealed=entry.sealed,
        modifiers=None if entry.sealed else terms,
        total=roll.total,
        needed=roll.needed,
        outcome=roll.outcome,
        rule=rulebook.get(roll.rule),
        followed=[_told(run, each) for each in followed],
        level=entry.level,
        level_means=_meaning(entry),
        seen_by_you=entry.seen_by_you,
        workings=workings(run, seq, roll.sides),
        reroll=entry.reroll,
        voided=entry.voided,
        voided_attempts=[_told(run, each) for each in voided_attempts(run, seq)],
        changes=[change for change in report.changes if change.seq < seq],
        disputes=[dispute for dispute in report.disputes if dispute.roll == seq],
        warnings=report.warnings,
    )


def _meaning(roll: RollEntry) -> str:
    if roll.seen_by_you:
        return _SEEN
    meaning = _MEANINGS[roll.level]
    if not roll.planned or roll.level not in ("committed", "witnessed"):
        return meaning
    who = f"only {some(roll.witnesses)}" if roll.witnesses else "nobody"
    return f"{meaning} A plan called for them, and {who} was there to witness them."


def _explain_secret(
    report: Report, run: AuditRun, entry: RollEntry, roll: events.SecretRolled
) -> Explanation:
    seq = entry.seq
    verdict, conclusion = _judge(report, run, entry, [])
    return Explanation(
        verdict=verdict, conclusion=conclusion, fight=report.fight, seq=seq, key=report.key,
        fingerprint=Head(seq, run.logged[seq - 1].record.hash).fingerprint,
        text=_told(run, seq).text, fighter=roll.fighter, purpose=entry.purpose, target=None,
        declared=[], sides=entry.sides, faces=entry.faces, kept=tuple(range(len(entry.faces))),
        sealed=entry.sealed, modifiers=None if entry.sealed else [], total=roll.total,
        needed=roll.needed, outcome=roll.outcome, rule=None, followed=[], level=entry.level,
        level_means=_MEANINGS[entry.level], seen_by_you=False,
        workings=secret_workings(run, seq, roll), reroll=False, voided=False, voided_attempts=[],
        changes=[change for change in report.changes if change.seq < seq],
        disputes=[dispute for dispute in report.disputes if dispute.roll == seq],
        warnings=report.warnings,
    )  # fmt: skip


def _why_not(report: Report, run: AuditRun, seq: int) -> str:
    followed = run.fight.seq if run.fight else 0
    if seq > followed and not run.whole:
        stop = report.first_bad.problem if report.first_bad else report.checks["dice"].detail
        return f"The log cannot be followed past event {followed} ({stop})"
    if not 1 <= seq <= followed:
        return f"There is no event {seq}; the log ends at {followed}"
    nearest = sorted(sorted(run.index.rolls, key=lambda roll: abs(roll - seq))[:4])
    hint = f"the nearest rolls are {some(nearest)}" if nearest else "nothing has been rolled"
    return f"Event {seq} is {run.logged[seq - 1].event.wire_name()}, not a roll; {hint}"


def _judge(
    report: Report, run: AuditRun, roll: RollEntry, followed: list[int]
) -> tuple[Verdict, str]:
    if bad := report.first_bad:
        if bad.event is not None and bad.event <= max([roll.seq, *followed]):
            return "fail", f"It does not hold. Event {bad.event} is false: {bad.problem}."
        where = "" if bad.event is None else f" at event {bad.event}"
        return "unchecked", f"It cannot be checked: the record fails{where} ({bad.problem})."
    if roll.secret:
        doubt = doubt_about(roll)
        return ("unchecked", doubt) if doubt else ("pass", HOLDS)
    if doubt := _doubt(report, run, roll, followed):
        return "unchecked", doubt
    return "pass", (
        "It holds. The dice follow from their draw, and the rules give these modifiers, "
        "this result and what followed."
    )


def _doubt(report: Report, run: AuditRun, roll: RollEntry, followed: list[int]) -> str | None:
    dice = (
        "The dice are as typed in" if roll.level == "entered" else "The dice follow from their draw"
    )
    if run.rules is None:
        return f"It cannot be checked in full. {dice}, but {report.checks['rules'].detail}."
    sums = (run.logged[s - 1] for s in followed if roll.purpose == FREE_PART)
    if roll.sealed or any(map(is_withheld, sums)):
        return (
            f"It cannot be checked in full. {dice}, but its modifiers and total are sealed. "
            "The GM can unseal this roll."
        )
    if roll.seq not in run.rules.confirmed:
        return (
            f"It cannot be checked in full. {dice} and its arithmetic is right, but whether the "
            "rules give these modifiers and this outcome turns on a hidden sheet."
        )
    effects = [s for s in followed if not isinstance(run.logged[s - 1].event, events.PromptOpened)]
    if not run.rules.confirmed.issuperset(effects):
        return (
            f"It cannot be checked in full. {dice} and the rules give this result, but some of "
            "what followed turns on a hidden sheet."
        )
    if roll.level in ("entered", "degraded"):
        return f"Its fairness cannot be checked. {dice}, and the rules give this result."
    receipt = report.checks.get("receipt")
    if receipt and receipt.verdict == "unchecked" and not roll.seen_by_you:
        return f"It cannot be checked against your receipt: {receipt.detail}."
    return None


def _told(run: AuditRun, seq: int) -> Told:
    event = run.logged[seq - 1].event
    return Told(seq, event.wire_name(), event.by, run.index.narrate(event))
