"""Old fights outlive changes to the rules, and newer ones are left alone."""

from typing import ClassVar

import pytest
from msgspec.structs import replace

from haymaker import audit, rules
from haymaker.kernel.codec import encode
from haymaker.kernel.records import Record, chain_hash
from haymaker.kernel.refusals import Refusal
from haymaker.log import fightfile
from haymaker.log.memory import MemoryLog
from haymaker.referee.limits import Limits
from haymaker.rules.flurry import FlurryV2
from haymaker_server.jobs.import_check import check_import
from haymaker_server.maintenance.rebuild import rebuild
from haymaker_server.stores.contract import Append
from haymaker_server.stores.log_reader import typed
from tests.archive.past import ELSEWHERE, brawl, export, fork, install, verified
from tests.support.ring import fair_fight
from tests.support.server import LONG_DUEL, Hosted


class Harsher(FlurryV2):
    """The GM's damage is doubled."""

    version = FlurryV2.version + 1

    def inflict(self, damage):
        return super().inflict(replace(damage, amount=damage.amount * 2))


class Unnumbered(Harsher):
    """The same change, by someone who forgot to raise the version."""

    version = FlurryV2.version


async def hurt(fight):
    update = await fight.do("gm", "damage", fighter="ana", amount=3)
    return next(event["amount"] for event in update["events"] if event["type"] == "damage_taken")


async def put_away(site):
    for live in list(site.service.registry.fights.values()):
        await site.service.registry.evict(live)


def following(head, **body):
    packed = encode({"at": 5, **body})
    return Record(head.seq + 1, packed, chain_hash(head.hash, packed))


async def test_old_fights_replay_play_on_and_audit_under_their_own_version(site, monkeypatch):
    old = await site.create(LONG_DUEL)
    assert await hurt(old) == 3
    await brawl(old, 3)
    now = await old.read()
    past = [await old.read(at=at) for at in range(1, now["head"] + 1, 3)]

    monkeypatch.setattr(rules, "RULESETS", [*rules.RULESETS, Harsher()])
    await put_away(site)
    assert [await old.read(at=moment["head"]) for moment in past] == past
    new, child = await site.create(LONG_DUEL), await fork(old, now["prompt"]["id"])
    assert [await hurt(fight) for fight in (old, child, new)] == [3, 3, 6]
    reports = [await verified(fight) for fight in (old, child, new)]
    assert [(report.verdict, report.rules_version - FlurryV2.version) for report in reports] == [
        ("pass", 0),
        ("pass", 0),
        ("pass", 1),
    ]

    monkeypatch.setattr(rules, "RULESETS", [Unnumbered()])
    await put_away(site)
    assert [await old.read(at=moment["head"]) for moment in past] == past
    assert (await verified(old)).first_bad.check == "rules"


async def test_a_fight_under_newer_rules_is_read_but_not_played_or_imported(site, monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(rules, "RULESETS", [*rules.RULESETS, Harsher()])
        fight = await site.create(LONG_DUEL)
        await hurt(fight)
        moment, data = await fight.read(), await export(fight)
    await put_away(site)
    assert await fight.read() == moment
    refusals = [
        await fight.command("gm", {"type": "damage", "fighter": "bo", "amount": 1}),
        (await fight.request("POST", "/fork", json={"prompt": moment["prompt"]["id"]})).json(),
    ]
    assert {refusal["code"] for refusal in refusals} == {"unsupported_version"}
    assert await export(fight) == data
    assert audit.verify(fightfile.read(data)).checks["rules"].verdict == "unchecked"
    with pytest.raises(Refusal, match=f"lacks version {Harsher.version} of Flurry"):
        check_import(data, Limits())


@pytest.mark.parametrize(
    ("newer_rules", "body"),
    [(False, {"type": "weather_changed"}), (True, {"type": "turn_began", "fighter": ["ana"]})],
)
async def test_a_fight_with_newer_events_is_refused_untouched(site, monkeypatch, newer_rules, body):
    with monkeypatch.context() as later:
        later.setattr(rules, "RULESETS", [Harsher() if newer_rules else FlurryV2()])
        table, store = fair_fight(LONG_DUEL), site.service.store
    fight = Hosted(site, await install(store, table))
    novelty = following(table.fight.head, **body)
    await store.logs.append(Append(fight.id, table.fight.head, typed([novelty])))

    refused = await fight.command("gm", {"type": "chat", "text": "Hello"})
    assert (refused["code"], "newer Haymaker" in refused["message"]) == (
        "unsupported_version",
        True,
    )
    assert "cannot be read" in (await rebuild(store, False, lambda *_: None))[fight.id]
    records = await store.logs.read(fight.id, 0, 100)
    assert records == [*table.records, novelty]
    head = table.fight.head._replace(seq=novelty.seq, hash=novelty.hash)
    with pytest.raises(Refusal, match="This Haymaker cannot verify"):
        check_import(
            fightfile.pack(fightfile.signed_header(fight.id, head, ELSEWHERE), records), Limits()
        )


def test_an_event_in_an_old_shape_is_upcast_on_reading_and_keeps_its_hash(monkeypatch):
    class Renamed(FlurryV2):
        upcasts: ClassVar = {
            "chat_posted": lambda old: old | {"text": old["said"]} if "said" in old else old
        }

    table = fair_fight(LONG_DUEL)
    table.send("bo", {"type": "chat", "text": "New"})
    old = following(table.fight.head, type="chat_posted", by="ana", command="c", said="Old")
    records = [*table.records, old]
    monkeypatch.setattr(rules, "RULESETS", [Renamed()])
    assert [each.event.text for each in MemoryLog(records).logged[-2:]] == ["New", "Old"]
    head = table.fight.head._replace(seq=old.seq, hash=old.hash)
    header = fightfile.signed_header(table.fight.id, head, ELSEWHERE)
    assert audit.verify(fightfile.FightFile(header, records)).verdict == "pass"
