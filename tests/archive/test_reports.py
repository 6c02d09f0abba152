"""Summaries, timelines and transcripts: true figures, one viewer's share, and text left as text."""

import csv
import io
import json

import pytest
from markdown_it import MarkdownIt

from haymaker import audit
from haymaker.kernel.events import DiceRolled
from haymaker.kernel.records import Record
from haymaker.log import fightfile
from haymaker.log.memory import MemoryLog
from haymaker.projections import transcripts
from haymaker.projections.summary import summarise
from haymaker.projections.timeline import timeline
from haymaker_server.jobs.reports import transcript
from tests.archive.past import AMBUSH, FAIR_PLAY, brawl, export, file_of, tamper
from tests.support.random_play import random_fight
from tests.support.ring import Ring, encounter, fair_fight
from tests.support.server import DUEL

ANA_FIRST = [10, 10, 1, 1]
AWKWARD = [
    '=HYPERLINK("http://example.org")',
    "+1;-2,@SUM(A1)",
    "<script>alert(1)</script> &amp;",
    "[a](http://example.org) ![b](c) <http://example.org>",
    "**a** _b_ `c` ~~d~~ | e \\",
    "# Zoë 龍 \u202e",
]


def duel():
    return Ring(encounter("flurry", ana={"bod": 5}, bo={"armour": 1, "health": 20}), ANA_FIRST)


def test_a_summary_counts_damage_hits_and_conditions_but_nothing_rewound():
    ring = duel()
    first = ring.prompt.id
    ring.gm("damage", fighter="ana", amount=9)
    ring.gm("rewind", prompt=first)
    ring.now += 60_000
    ring.ana.chooses("flurry:bo", dice=[10, 10, 6, 2, 3, 5])
    ring.gm("heal", fighter="bo", amount=1)
    ring.gm("apply_condition", fighter="bo", condition="prone")
    ring.gm("end", winner="red")
    ring.now += 60_000
    ring.command("ana", "chat", text="Good game")
    summary = summarise(MemoryLog(ring.records))
    assert (summary.winner, summary.rounds, summary.duration) == ("red", 1, 60_000)
    assert (summary.decisions, summary.rolls, summary.rewinds) == (1, 5, 1)
    ana, bo = summary.fighters
    assert (ana.damage_dealt, ana.damage_taken, ana.attacks, ana.hit_rate) == (5, 0, 1, 1)
    assert ana.outcomes == {"complete_success": 1}
    assert (bo.damage_taken, bo.healed, bo.health, bo.hit_rate) == (5, 1, 16, None)
    assert bo.conditions == {"prone": 1}


@pytest.mark.parametrize("ruleset", ["flurry", "aftermath"])
def test_hit_rates_count_attacks_and_not_escapes_or_saves(ruleset):
    landed = {"complete_success", "success", "partial_success", "critical", "hit"}
    for seed in range(6):
        table = random_fight(ruleset, seed, fighters=3, options={"round_limit": 5})
        rolls = [each.event for each in table.logged if isinstance(each.event, DiceRolled)]
        attacks = [r for r in rolls if r.target and r.outcome and r.purpose != "escape"]
        for tally in summarise(MemoryLog(table.records)).fighters:
            own = [roll.outcome in landed for roll in attacks if roll.fighter == tally.id]
            assert (tally.attacks, tally.hits) == (len(own), sum(own))


def test_a_timeline_marks_turns_prompts_and_health_through_a_rewind():
    ring = duel()
    first = ring.prompt.id
    ring.gm("damage", fighter="bo", amount=12)
    ring.gm("rewind", prompt=first)
    seqs = {each.event.wire_name(): each.record.seq for each in ring.logged}
    found = timeline(MemoryLog(ring.records))
    assert [(turn.seq, turn.round, turn.fighter) for turn in found.turns] == [
        (seqs["fight_started"], 0, None),
        (seqs["turn_began"], 1, "ana"),
    ]
    assert (found.prompts[0], found.prompts[-1], found.head) == (first, *[ring.prompt.id] * 2)
    assert found.health["bo"] == [
        (seqs["fighter_joined"], 20, "unhurt"),
        (seqs["damage_taken"], 8, "badly_hurt"),
        (seqs["rewound"], 20, "unhurt"),
    ]


@pytest.mark.parametrize("ruleset", ["flurry", "aftermath"])
@pytest.mark.parametrize("seat", ["gm", "spectator"])
def test_each_export_carries_the_log_faithfully(ruleset, seat):
    table = random_fight(ruleset, 5, FAIR_PLAY, hidden=True, fighters=3)
    data = file_of(table, seat)
    header = fightfile.read(data).header
    events = [json.loads(line) for line in transcript("jsonl", [data]).decode().splitlines()]
    records = [
        Record(
            e["seq"], *(e[part] and bytes.fromhex(e[part]) for part in ("body", "hash", "sealed"))
        )
        for e in events
    ]
    report = audit.verify(fightfile.FightFile(header, records))
    assert report == audit.verify(fightfile.read(data))
    assert report.first_bad is None

    rows = csv.DictReader(io.StringIO(transcript("csv", [data]).decode()))
    assert [(int(r["seq"]), r["faces"].split(), r["voided"], r["sealed"]) for r in rows] == [
        (roll.seq, [str(face) for face in roll.faces], *map(json.dumps, (roll.voided, roll.sealed)))
        for roll in report.rolls
    ]
    text = transcript("markdown", [data]).decode()
    for roll in report.rolls:
        assert f"\n- `{roll.seq}` " in text
        assert (f"\n- `{roll.seq}` ~~" in text) == roll.voided


@pytest.mark.parametrize("words", AWKWARD)
def test_names_and_chat_stay_text(words):
    fighters = [fighter | {"name": words, "side": words} for fighter in DUEL["fighters"]]
    fighters[1]["side"] = "blue"
    table = fair_fight(DUEL | {"title": words, "fighters": fighters})
    table.send("ana", {"type": "chat", "text": f"Hi\n\n{words}\x1b[2J\x85\u2028"})
    table.send("ana", {"type": "roll", "dice": "1d6-9", "label": words})
    log, shown = MemoryLog(table.records), words.replace("\u202e", "\\u202e")

    blocks = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    blocks = blocks.parse(text := transcripts.markdown(log))
    spans = [span for block in blocks for span in block.children or ()]
    assert {span.type for span in spans} == {"text", "code_inline", "strong_open", "strong_close"}
    assert spans[0].content == shown
    assert any(span.content.startswith(f" {shown} says: Hi  {shown}\\x1b") for span in spans)
    assert sum(block.type == "heading_open" for block in blocks) == 3
    namesake = f"{shown} 2"
    assert [span.content for span in spans if span.content in (shown, namesake)] == [
        *[shown] * 3,
        namesake,
    ]
    assert "http://" not in text

    written = transcripts.rolls_csv(log)
    assert written.startswith("\ufeff") != shown.isascii()
    *_, free = rows = list(csv.DictReader(io.StringIO(written.removeprefix("\ufeff"))))
    assert {row["name"].replace("'", "") for row in rows if row["name"]} == {shown, namesake}
    assert int(free["total"]) == int(free["faces"]) - 9
    for separator in ",;":
        for row in csv.reader(io.StringIO(written), delimiter=separator):
            assert not [c for c in row if c.startswith(tuple("=+-@")) and c != free["total"]]

    lines = transcript("jsonl", [file_of(table)]).decode().splitlines()
    assert all(line.isprintable() for line in lines)
    assert json.loads(lines[0])["title"] == words


async def test_every_reading_shows_only_what_that_viewer_may_see(site):
    fight = await site.create(AMBUSH)
    await brawl(fight, 6)

    async def readings(seat):
        found = {}
        for name in ("summary", "timeline"):
            found[name] = (await fight.request("GET", f"/{name}", seat)).json()
        found["markdown"] = (await export(fight, seat, "markdown")).decode()
        found["events"] = [json.loads(e) for e in (await export(fight, seat, "jsonl")).splitlines()]
        rolls = csv.DictReader(io.StringIO((await export(fight, seat, "csv")).decode()))
        joined = next(e for e in found["events"] if e.get("name") == "Bo" and "hex" in e)
        return {
            found["summary"]["fighters"][1]["max_health"] == 777,
            found["timeline"]["health"]["bo"][0][1] == 777,
            "of 777" in found["markdown"],
            joined.get("max_health") == 777,
            next(roll["total"] for roll in rolls if roll["fighter"] == "bo") != "",
        }

    assert await readings("gm") == await readings("bo") == {True}
    assert await readings("ana") == await readings("spectator") == {False}
    await fight.do("gm", "unseal", fighter="bo")
    assert await readings("spectator") == {True}
    assert (await fight.request("GET", "/export", params={"format": "pdf"})).status_code == 422


@pytest.mark.parametrize(
    "harm",
    [
        "UPDATE events SET body = x'80' WHERE seq = 9",
        "UPDATE events SET sealed = x'80' WHERE sealed IS NOT NULL",
        "DELETE FROM events WHERE seq = 9",
    ],
)
async def test_a_damaged_log_gives_a_refusal_and_no_download(site, tmp_path, harm):
    fight = await site.create(AMBUSH)
    whole = await fight.request("GET", "/export")
    assert int(whole.headers["content-length"]) == len(whole.content)
    tamper(tmp_path / "site", harm)
    for path in ("/export", "/export?format=csv", "/summary", "/events"):
        refused = await fight.request("GET", path)
        assert (refused.status_code, refused.json()["code"]) == (503, "damaged")
