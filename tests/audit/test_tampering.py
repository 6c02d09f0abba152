"""Each field of each event type is altered, in fights of every rule set."""

from functools import cache
from typing import NamedTuple

import msgpack
import msgspec
import msgspec.inspect
import pytest

from haymaker import audit, rules
from haymaker.audit.checks.integrity import check_log
from haymaker.kernel import events
from haymaker.kernel.records import Head
from haymaker.log import fightfile, receipts
from tests.audit.forgery import SIGNER, Forgery, chained, signed, verify
from tests.audit.scenes import SCENES, keeping_secrets, planning
from tests.support.random_play import RandomPlay

# What someone was free to say or choose. Any other value would have made an equally lawful log,
# unless something later happens to depend on it. Only a fingerprint or a receipt pins these.
FREE = {
    "people's words": """
        chat_posted.text roll_disputed.reason dispute_ruled.reason rewound.reason
        fight_forked.reason fight_forked.title fight_created.title seat_opened.name
        whispered.text secret_rolled.label
    """,
    "how the fight and its fighters were set up": """
        fight_created.options fighter_joined.name fighter_joined.side fighter_joined.facing
        fighter_joined.sheet fighter_joined.hex sheet_edited.name sheet_edited.side
        sheet_edited.sheet
    """,
    "the GM's discretion": """
        fight_published.public dispute_ruled.verdict healing_ruled.amount healing_ruled.kind
        damage_ruled.as_blow damage_ruled.location modifier_granted.modifier
        door_ruled.state effect_prepared.effect effect_applied.modifier effect_applied.favour
        effect_applied.kind dice_ruled.kind dice_ruled.as_blow dice_ruled.location dice_ruled.dice
        hidden_modifier_granted.modifier webhook_changed.active
    """,
    "a player's discretion": """
        free_roll_called.roll orders_set.option option_chosen.keep_movement secret_rolled.needed
        plan_set.until plan_set.answers
    """,
    "facts from outside this log": """
        fight_created.previous fight_continued.next witness_enlisted.node witness_returned.node
        witness_left.reason fight_forked.omitted
    """,
    "the server's own bookkeeping, which is in no seed": """
        secret_dice_committed.nonce dice_anchored.nonce dice_anchored.length fighter_joined.more
    """,
    "a commitment, until a secret roll spends it": """
        dice_anchored.secret_commitment
    """,
    "a newer version might know it, so the verdict is `unchecked`": """
        fight_created.ruleset fight_created.rules_version
    """,
}
UNPINNED = {name for names in FREE.values() for name in names.split()}


def is_free(event, field):
    if field in ("at", "command"):
        # A command's id is random, and its time is the server's word. Its later events repeat it.
        return event.command is not None or field == "command"
    if field == "reason" and isinstance(event, events.Ruling):
        return True
    return f"{event.wire_name()}.{field}" in UNPINNED


class Target(NamedTuple):
    table: object
    seq: int
    upto: int
    """As much of the log as the forger needs to remake."""


@cache
def targets(ruleset):
    """One event of each type, and a sealed one of each type that can be, where it comes soonest."""
    found = {}
    for stage in SCENES:
        scene = stage(ruleset)
        assert verify(scene).verdict == "pass"
        for record, event, _ in scene.logged:
            key = (type(event), record.sealed is not None)
            if (record.sealed is None or stage in (keeping_secrets, planning)) and key not in found:
                found[key] = Target(scene, record.seq, scene.fight.seq)
    wanted = set(rules.named(ruleset).codec.kinds.values())
    played = {}
    for seed in range(150):
        if seed >= 6 and wanted <= {kind for kind, _ in found | played}:
            break
        play = RandomPlay(ruleset, seed, {"rulings"}, fighters=2, meddles=4, hidden=seed % 2 == 0)
        while not play.done and play.table.fight.seq < 150:
            play.step()
        for record, event, _ in play.table.logged:
            key = (type(event), record.sealed is not None)
            if key not in found and (key not in played or record.seq < played[key].seq):
                later = [r.seq for r, e, _ in play.table.logged[record.seq :] if e.command]
                played[key] = Target(
                    play.table, record.seq, [*later, len(play.table.logged) + 1][0] - 1
                )
    assert {kind for kind, _ in found | played} == wanted
    return list((found | played).values())


def altered(value):
    """The same, but for one small change: for a map, one such for each of its first few keys."""
    match value:
        case bool():
            return [not value]
        case int():
            return [value + 1]
        case str():
            return [value + "x"]
        case bytes():
            return [bytes([value[0] ^ 1]) + value[1:]]
        case [first, *rest]:
            return [[changed, *rest] for changed in altered(first)[:2]] + [rest]
        case dict():
            return [
                value | {k: changed} for k in list(value)[:2] for changed in altered(value[k])[:1]
            ]
    return []


def invented(kind):
    """A well-formed value of a type, for a field that is absent or has few values."""
    match type(kind).__name__:
        case "UnionType":
            return invented(kind.types[0])
        case "LiteralType":
            return kind.values[0]
        case "VarTupleType" | "ListType":
            return [invented(kind.item_type)]
        case "TupleType":
            return [invented(each) for each in kind.item_types]
        case "DictType":
            return {"x": 1}
        case "StructType":
            return {f.encode_name: invented(f.type) for f in kind.fields if f.required}
        case name:
            return {"BoolType": True, "IntType": 1, "StrType": "ana", "BytesType": bytes(32)}[name]


@cache
def fields_of(kind):
    return msgspec.inspect.type_info(kind).fields


def alterations(ruleset):
    """Each as the event, the field, the honest target, and the forged bodies and sealed parts."""
    for target in targets(ruleset):
        record, event, _ = target.table.logged[target.seq - 1]
        body = msgpack.unpackb(record.body)
        private = msgpack.unpackb(record.sealed) if record.sealed else {}
        for field in fields_of(type(event)):
            name = field.encode_name
            if record.sealed and name not in (*private, "seal", "sealed_for"):
                continue
            value = (body | private).get(name)
            others = [v for v in getattr(field.type, "values", ()) if v != value]
            values = others or altered(value) or [invented(field.type)]
            for changed in values[: 1 if is_free(event, name) else None]:
                if name == "by" and value is None:
                    changed = "someone-else"
                yield event, name, target, changed


def forge(target, field, value):
    records = target.table.records[: target.upto]
    bodies, sealed = [r.body for r in records], [r.sealed for r in records]
    one = Forgery(target.table, 0)
    one.bodies, one.sealed = [msgpack.unpackb(bodies[target.seq - 1])], [sealed[target.seq - 1]]
    if one.sealed[0] and field in msgpack.unpackb(one.sealed[0]):
        one.reseal(1, **{field: value})
    else:
        one[1][field] = value
    bodies[target.seq - 1], sealed[target.seq - 1] = msgpack.packb(one[1]), one.sealed[0]
    return signed(target.table.fight.id, records), chained(bodies, sealed)


WORDING = {
    "expression_rolled": {"working": None},
    "prompt_opened": {"question": None, "options": "label"},
    "dice_rolled": {"detail": None, "modifiers": "source"},
    "hit_located": {"name": None},
    "worked_out": {"detail": None, "adjustments": "source"},
    **{moved: {"place": None} for moved in ("fighter_moved", "fighter_stepped", "option_chosen")},
    **{door: {"door": None} for door in ("door_moved", "door_ruled")},
    **{
        hands: {"derived": None, "place": None}
        for hands in ("weapon_readied", "item_dropped", "weapon_picked_up")
    },
}
"""By event and field: None where the whole field is wording, else the key that is in each item."""


def only_rewords(target, field, value):
    record, event, _ = target.table.logged[target.seq - 1]
    worded = WORDING.get(event.wire_name(), {})
    if field not in worded or worded[field] is None:
        return field in worded
    honest = msgpack.unpackb(record.body) | msgpack.unpackb(record.sealed or b"\x80")

    def unworded(items):
        return [each | {worded[field]: ""} for each in items or ()]

    return unworded(honest.get(field)) == unworded(value)


every_rule_set = pytest.mark.parametrize("ruleset", rules.current())


@every_rule_set
def test_any_change_breaks_the_chain_or_once_rehashed_the_signed_head(ruleset):
    for event, field, target, value in alterations(ruleset):
        (header, honest), forged = forge(target, field, value)
        seq, what = target.seq, f"{event.wire_name()}.{field}"
        lazy = [
            *honest[: seq - 1],
            msgspec.structs.replace(forged[seq - 1], hash=honest[seq - 1].hash),
        ]
        check = check_log(fightfile.FightFile(header, lazy + honest[seq:])).check
        assert (check.verdict, check.event) == ("fail", seq), what
        if field == "at":
            assert check_log(fightfile.FightFile(header, forged)).check.verdict == "fail", what
            rehashed = msgspec.structs.replace(header, hash=forged[-1].hash)
            report = audit.verify(fightfile.FightFile(rehashed, forged))
            assert report.checks["signature"].verdict == "fail", what


@every_rule_set
def test_a_forger_with_the_key_is_caught_on_every_field_that_was_not_free(ruleset):
    missed, tried = [], 0
    for event, field, target, value in alterations(ruleset):
        if not is_free(event, field) and not only_rewords(target, field, value):
            honest, forged = forge(target, field, value)
            report = audit.verify(signed(honest.header.fight, forged))
            tried += 1
            if report.verdict != "fail":
                missed.append(f"{event.wire_name()}.{field} = {value!r}")
    assert not missed, "\n".join(missed)
    assert tried > 5 * len(rules.named(ruleset).codec.kinds)


@every_rule_set
def test_a_fingerprint_or_a_receipt_catches_a_change_to_any_free_field(ruleset):
    tried = set()
    for event, field, target, value in alterations(ruleset):
        if is_free(event, field):
            (header, _), forged = forge(target, field, value)
            head = Head(header.head, header.hash)
            kept = (receipts.SignedHead(*head, header.signature),)
            report = audit.verify(
                signed(header.fight, forged),
                head=audit.Fingerprint.read(head.fingerprint),
                receipts=[receipts.Receipt(header.fight, "ana", SIGNER.key, kept, (), ())],
            )
            caught = {report.checks["head"].verdict, report.checks["receipt"].verdict}
            assert caught == {"fail"}, f"{event.wire_name()}.{field}"
            tried.add(f"{event.wire_name()}.{field}")
    assert tried >= UNPINNED
