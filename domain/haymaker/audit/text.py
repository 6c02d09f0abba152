"""Writes reports and explanations as plain text, in which no user's text can act on a terminal."""

import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from haymaker.audit.explain.explanation import Explanation, Term, Told
from haymaker.audit.explain.workings import Workings
from haymaker.audit.luck import Luck
from haymaker.audit.report import (
    Change,
    DegradedEntry,
    DisputeEntry,
    Report,
    RewindEntry,
    RollEntry,
    counted,
    some,
)
from haymaker.kernel.events import OptionChosen
from haymaker.kernel.events.base import title, words
from haymaker.kernel.plaintext import printable
from haymaker.kernel.rolls import FREE_PURPOSES
from haymaker.kernel.ruleset import Rule

_WIDTH = 100
_LATEST = 12
_UNDER = " " * 8


def report_text(report: Report) -> str:
    rules = f", {title(report.ruleset)} version {report.rules_version}" if report.ruleset else ""
    lines = [f"{report.title or 'A fight'} ({report.fight}{rules})", f"Head {report.head}"]
    lines += _section("Rolls", map(_roll, report.rolls))
    lines += _section(
        "Anchors", (_at(a.seq, f"{words(a.reason)}: {a.anchor}") for a in report.anchors)
    )
    lines += _section("Rulings and other GM changes", map(_change, report.changes))
    rolls = {roll.seq: roll for roll in report.rolls}
    lines += _section(
        "Rewinds and forks", (line for each in report.rewinds for line in _rewind(each, rolls))
    )
    lines += _section(
        "Degraded draws", (line for each in report.degraded for line in _degraded(each, rolls))
    )
    lines += _section("Disputes", map(_dispute, report.disputes))
    lines += _section("Luck", (line for each in report.luck for line in _luck(each)))
    lines += _section("Levels", _levels(report))
    lines += _section("Still hidden", [some(report.sealed.hidden)] if report.sealed.hidden else [])
    lines += _section("Take note", report.warnings)
    lines += _section("Verdicts", _checks(report))
    return _page([*lines, "", _summary(report)])


def explanation_text(told: Explanation) -> str:
    lines = [f"Roll {told.seq}. {told.text}"]
    if told.voided:
        lines.append("A rewind has since voided it.")
    lines += _section("Declared", map(_told, told.declared))
    lines += _section("Dice", _dice(told))
    lines += _section("Rule", [_rule(told.rule)] if told.rule else [])
    lines += _section("What followed", map(_told, told.followed))
    level = "witnessed, and seen through by you" if told.seen_by_you else told.level
    lines += _section(f"Level: {level}{', a re-roll' if told.reroll else ''}", [told.level_means])
    lines += _section(
        "Check it by hand", _workings(told.workings, told.seq) if told.workings else []
    )
    record = {"fight": told.fight, "fingerprint": told.fingerprint, "server key": told.key}
    lines += _section("Record", (f"{name:<11} {value}" for name, value in record.items()))
    # A GM who answers for an absent player must not push their rulings off the list.
    answers = [change for change in told.changes if change.type == OptionChosen.wire_name()]
    rulings = [change for change in told.changes if change.type != OptionChosen.wire_name()]
    lines += _section("Voided attempts before it", _latest(map(_told, told.voided_attempts)))
    lines += _section("GM changes before it", _latest(map(_change, rulings)))
    lines += _section("Prompts that the GM answered for others", _latest(map(_change, answers), 3))
    lines += _section("Disputes", map(_dispute, told.disputes))
    lines += _section("Take note", told.warnings)
    return _page([*lines, "", f"Verdict: {told.conclusion}"])


def _page(lines: list[str]) -> str:
    """Wrap and join lines, indenting what runs on so that no user's text passes for a verdict."""
    wrapper = textwrap.TextWrapper(_WIDTH, subsequent_indent=" " * 10, break_on_hyphens=False)
    shown = map(printable, lines)
    return "\n".join(line if len(line) <= _WIDTH else wrapper.fill(line) for line in shown)


def _section(heading: str, lines: Iterable[str]) -> list[str]:
    body = [f"  {line}" for line in lines]
    return ["", heading, *body] if body else []


def _latest(lines: Iterable[str], most: int = _LATEST) -> list[str]:
    listed = list(lines)
    more = len(listed) - most
    return listed if more <= 0 else [f"({more} earlier; --json lists all)", *listed[-most:]]


def _at(seq: int, text: str) -> str:
    return f"{seq:>6}  {text}"


def _told(told: Told) -> str:
    return _at(told.seq, told.text + (f" [by {told.by}]" if told.by else ""))


def _change(change: Change) -> str:
    return _at(change.seq, f"{change.text} [by {change.by}{', voided' if change.voided else ''}]")


def _roll(roll: RollEntry) -> str:
    flags = {
        f"witnessed by {', '.join(roll.witnesses)}": bool(roll.witnesses),
        "seen through by you": roll.seen_by_you,
        "drawn after a plan's answer": roll.planned,
        "re-roll": roll.reroll,
        f"voided at {roll.voided_by}": roll.voided,
        "sealed": roll.sealed,
    }
    notes = "; ".join(flag for flag, raised in flags.items() if raised)
    return _at(roll.seq, f"{roll.level:<10} {_faces(roll)}{f' ({notes})' if notes else ''}")


def _faces(roll: RollEntry) -> str:
    if roll.secret:
        dice = f", {f'd{roll.sides}' if roll.sides else 'mixed dice'} {list(roll.faces)}"
        whose = f" for {roll.fighter}" if roll.fighter else ""
        return f"a secret roll{whose}{dice if roll.faces else ''}"
    purpose = "free roll" if roll.purpose in FREE_PURPOSES else words(roll.purpose)
    return f"{roll.fighter or 'the table'}, {purpose}, d{roll.sides} {list(roll.faces)}"


def _rewind(rewind: RewindEntry, rolls: Mapping[int, RollEntry]) -> Iterator[str]:
    fork = f", as {rewind.fork}" if rewind.fork else ""
    yield _at(rewind.seq, f"{rewind.text} [by {rewind.by}{fork}]")
    if not rewind.voided:
        yield f"{_UNDER}voids no roll"
    for verb, listed in (("voids", rewind.voided), ("restores", rewind.restored)):
        yield from (f"{_UNDER}{verb} roll {seq}: {_faces(rolls[seq])}" for seq in listed)
    if rewind.omitted:
        yield f"{_UNDER}leaves out the parent's last {counted(rewind.omitted, 'event')}"


def _degraded(draw: DegradedEntry, rolls: Mapping[int, RollEntry]) -> Iterator[str]:
    yield _at(draw.seq, f"{draw.text} [by {draw.by}]")
    yield from (f"{_UNDER}gives roll {seq}: {_faces(rolls[seq])}" for seq in draw.rolls)


def _dispute(dispute: DisputeEntry) -> str:
    ruled = f"{dispute.verdict} at {dispute.ruled_at}: {dispute.ruling}"
    said = f"{dispute.by} disputes roll {dispute.roll}: {dispute.reason}"
    return _at(dispute.seq, f"{said} [{ruled if dispute.verdict else 'awaits a ruling'}]")


def _luck(luck: Luck) -> Iterator[str]:
    yield f"{luck.name}{', real dice' if luck.entered else ''}: {luck.text}."
    for die in luck.dice:
        average = f"average {die.mean:.1f} against {die.expected_mean:.1f}"
        faces = ", ".join(f"{face} (x{n})" if n > 1 else str(face) for face, n in die.faces.items())
        yield f"  d{die.sides}: {die.dice} rolled, {average}; faces {faces}"


def _levels(report: Report) -> Iterator[str]:
    tally = Counter[str](roll.level for roll in report.rolls)
    tally["seen through by you"] = sum(roll.seen_by_you for roll in report.rolls)
    tally["re-rolled"] = sum(roll.reroll for roll in report.rolls)
    if report.rolls:
        yield ", ".join(f"{count} {level}" for level, count in tally.items() if count)


def _checks(report: Report) -> Iterator[str]:
    for name, check in report.checks.items():
        where = f"event {check.event}: " if check.verdict == "fail" and check.event else ""
        yield f"{name:<9} {check.verdict:<9} {where}{check.detail}"


def _summary(report: Report) -> str:
    """Give the verdict in exactly one line, for scripts that read only the last."""
    if bad := report.first_bad:
        where = f" The first bad event is {bad.event}." if bad.event else ""
        return f"FAIL ({bad.check}).{where}"
    if report.verdict == "unchecked":
        names = [name for name, check in report.checks.items() if check.verdict == "unchecked"]
        return f"UNCHECKED. Nothing is proved wrong, but it cannot tell about: {some(names)}."
    if report.checks.keys().isdisjoint({"head", "receipt"}):
        return "PASS. To show that the host has not remade the fight, add --head or --against."
    return "PASS."


def _dice(told: Explanation) -> Iterator[str]:
    kept = set(told.kept)
    faces = [f"{face}{'' if nth in kept else ' (dropped)'}" for nth, face in enumerate(told.faces)]
    if not faces:
        yield "The dice are sealed."
        return
    yield f"{len(faces)}{f'd{told.sides}' if told.sides else ' dice'}: {', '.join(faces)}"
    yield from map(_term, told.modifiers or ())
    if told.sealed:
        yield "The modifiers, the total and the number needed are sealed."
    results = {
        "total": told.total,
        "needed": told.needed,
        "outcome": words(told.outcome or "") or None,
    }
    if shown := [f"{name} {value}" for name, value in results.items() if value is not None]:
        yield ", ".join(shown).capitalize()


def _term(term: Term) -> str:
    kinds = {"bonus": "to the total", "chance": "to the number needed"}
    size = f"{term.value:+} {kinds.get(term.kind) or ('favour' if term.value > 0 else 'slight')}"
    return f"{size}: {term.source}" + (f". {_rule(term.rule)}" if term.rule else "")


def _rule(rule: Rule) -> str:
    return f"[{rule.id}, {rule.standing}] {rule.text}"


def _workings(shown: Workings, seq: int) -> Iterator[str]:
    yield f"link        {shown.link} (event {shown.revealed})"
    yield f"  SHA-256   {shown.previous}"
    before = "the anchor" if shown.previous == shown.anchor else "the link before, from the anchor"
    if shown.revealed == seq:
        before = "the commitment"
    yield f"            which is {before} at event {shown.anchored}"
    for each in shown.witnesses:
        yield f"secret      {each.secret or 'never given'} ({each.seat})"
        yield f"  SHA-256   {each.commitment}"
        yield f"            which witness {each.witness} pledged at event {shown.opened}"
    yield f"seed        {shown.seed}"
    secrets = " + each secret" if shown.secrets else ", with no secret"
    yield f'            which is the SHA-256 of "haymaker/draw/1" + link{secrets}'
    yield "Block j is the SHA-256 of seed + j in four bytes. It holds eight big-endian words."
    for word in shown.words:
        shows = f"mod {word.sides}, plus 1 = {word.face}"
        face = shows if word.face else "is too high, and is skipped"
        yield f"block {word.block}, word {word.place}: {word.word:08x} = {word.word} {face}"
