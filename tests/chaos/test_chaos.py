from dataclasses import replace

import msgpack
import pytest
from msgspec.structs import replace as amended

from haymaker.log import fightfile
from haymaker_server.stores.redis.log_scripts import APPEND
from tests.chaos import campaigns
from tests.chaos.checker import History, Sent, events_of, problems
from tests.chaos.harness import run, summary
from tests.chaos.nodes import sabotaged
from tests.support.internals import serving


async def test_no_fault_loses_or_repeats_an_acknowledged_command(tmp_path):
    outcome = await run(tmp_path, faults=12, seed=1, tables=6)
    assert outcome.problems == []
    assert len(outcome.faults) == 12
    done = summary(outcome)
    for kind in ("acknowledged commands", "bots' answers", "timeouts", "draws with witnesses"):
        assert done[kind] > 0, kind

    honest = outcome.chronicles[0]
    told, log = honest.told, honest.stream
    doctored = {
        "lacks [('party_rested', 1)]": {"told": [*told, ("party_rested", 1)]},
        "adds [('fight_begun'": {"told": told[1:]},
        "out of order": {"told": told[::-1]},
        "log is broken": {"stream": log[:1] + log[2:]},
        "GM was shown": {"heads": [(1, "00")]},
        "going into": {"carried": [("into f", {"f0": 1}, {"f0": 2})]},
    }
    for complaint, changes in doctored.items():
        assert complaint in "\n".join(campaigns.problems(replace(honest, **changes)))


async def history_of(fight):
    exported = fightfile.read((await fight.request("GET", "/export")).content)
    records = exported.records
    return History(fight.id, [Sent("ana", "hello", True)], [records[:5]], [], records, exported)


@pytest.mark.parametrize(
    ("sabotage", "found"),
    [
        (None, []),
        ("fencing", ["ana's hello was acknowledged, and is in the log 0 times"]),
        ("ids", ["bo's late was acknowledged, and is in the log 2 times"]),
    ],
)
async def test_the_checker_catches_a_store_that_is_broken_on_purpose(
    redis_url, monkeypatch, sabotage, found
):
    if sabotage:
        for name, value in vars(sabotaged(sabotage)).items():
            monkeypatch.setattr(APPEND, name, value)
    async with serving(redis_url, None) as one, serving(redis_url, None) as behind:
        monkeypatch.setattr(behind.service.registry, "appended", lambda *_: None)
        fight = await one.create()
        async with fight.on(behind).socket("bo") as bo:
            await fight.do("ana", "chat", text="hello")
            for _ in range(2):
                await bo.command({"type": "chat", "text": "late"}, "one id")
        await fight.on(behind).do("gm", "end")
        history = await history_of(fight.on(behind))
    history.sent.append(Sent("bo", "late", True))
    assert [each for each in problems(history) if "acknowledged" in each] == found


async def test_the_checker_finds_each_way_in_which_a_history_can_be_wrong(site):
    fight = await site.create(options={"round_limit": 1})
    await fight.do("ana", "chat", text="hello")
    unfinished = await history_of(fight)
    await fight.play()
    honest = await history_of(fight)
    assert list(problems(honest)) == []

    log = honest.stream
    last = {event["type"]: record for record, event in zip(log, events_of(honest), strict=True)}
    chat, roll = last["chat_posted"], last["dice_rolled"]
    loaded = amended(roll, body=msgpack.packb(msgpack.unpackb(roll.body) | {"faces": [0]}))
    forged = [loaded if record is roll else record for record in log]
    doctored = {
        "acknowledged, and is in the log 0 times": {"sent": [Sent("ana", "goodbye", True)]},
        "acknowledged, and is in the log 2 times": {"stream": [*log, chat]},
        "refused, and is in the log 1 times": {"sent": [Sent("ana", "hello", False)]},
        "command ('ana'": {"stream": [*log, chat], "sent": []},
        "answer to prompt": {"stream": [*log, last["option_chosen"]]},
        "link ": {"stream": [*log, last["draw_revealed"]]},
        "saw 4 events that are not a prefix": {"seen": [log[:2] + log[3:5]]},
        "saw 3 events that are not a prefix": {"seen": [log[:2] + log[1:2]]},
        f"saw {len(log) + 1} events": {"seen": [[*log, chat]]},
        "did not end": vars(unfinished),
        "export is not the log": {"stream": forged},
        "does not verify": {"stream": forged, "exported": honest.exported._replace(records=forged)},
    }
    for complaint, changes in doctored.items():
        if not any(complaint in found for found in problems(replace(honest, **changes))):
            pytest.fail(f"The checker did not say: {complaint}")
