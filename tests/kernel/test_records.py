"""The hash chain, the codec, seals, signed heads and the `.fight` file."""

import io
from hashlib import sha256

import msgpack
import msgspec
import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from haymaker import rules
from haymaker.kernel import events
from haymaker.kernel.codec import Codec, UnknownEvent
from haymaker.kernel.records import EMPTY, BrokenLog, Head, Record, follow
from haymaker.kernel.signing import Signer, signature_holds
from haymaker.log import fightfile, snapshots
from haymaker.log.memory import first_moment
from tests.flurry.bouts import duel

CODEC = rules.named("flurry").codec


def record(body, sealed=None):
    return Record(5, msgpack.packb(body), bytes(32), sealed)


def test_a_hash_covers_the_last_hash_and_the_stored_body():
    fight, digest = duel(), bytes(32)
    for number, each in enumerate(fight.records, 1):
        digest = sha256(digest + each.body).digest()
        assert (each.seq, each.hash) == (number, digest)
    assert fight.fight.head.fingerprint == f"{number}:{digest.hex()[:32]}"


def test_the_first_event_names_the_rules_and_every_option():
    body = msgpack.unpackb(duel().records[0].body)
    assert (body["type"], body["ruleset"], body["rules_version"]) == ("fight_created", "flurry", 2)
    assert body["options"]["bands"] == [24, 20, 13, 9]
    assert body["options"].keys() >= {"board_radius", "blocked", "time_limit", "witness_wait"}


def test_only_the_first_event_of_a_command_carries_its_id():
    first, *rest = duel().ana.chooses("end_turn")
    assert (first.by, bool(first.command)) == ("ana", True)
    assert {event.command for event in rest} == {None}


def test_a_changed_or_missing_record_is_named():
    records = duel().records
    changed = [*records[:3], msgspec.structs.replace(records[3], body=b"\x80"), *records[4:]]
    with pytest.raises(BrokenLog, match="event 4: its hash"):
        follow(EMPTY, changed)
    with pytest.raises(BrokenLog, match="event 4: it is missing"):
        follow(EMPTY, records[:3] + records[4:])


def test_an_unknown_field_is_ignored_and_an_unknown_type_is_named():
    chat = CODEC.read(record({"type": "chat_posted", "text": "hi", "mood": "sour"}))
    assert chat.event == events.ChatPosted("hi")
    with pytest.raises(UnknownEvent, match="'confetti'"):
        CODEC.read(record({"type": "confetti"}))


@pytest.mark.parametrize(
    "body", [b"", b"\xc1", b"\x01", b"\x91" * 5000, msgpack.packb({"type": "chat_posted"})]
)
def test_a_body_that_is_no_event_is_a_broken_log(body):
    with pytest.raises(BrokenLog, match="event 5"):
        CODEC.read(Record(5, body, bytes(32)))


def test_an_older_shape_is_upcast_on_reading():
    codec = Codec(events.KERNEL_EVENTS, {"chat_posted": lambda old: old | {"text": old["line"]}})
    assert codec.read(record({"type": "chat_posted", "line": "hi"})).event.text == "hi"


def test_a_sealed_part_must_match_its_seal_and_may_not_override_what_is_public():
    sealed = msgpack.packb({"kind": "other", "salt": bytes(16)})
    body = {"type": "prompt_opened", "fighter": "ana", "kind": "turn", "question": "?"}
    with pytest.raises(BrokenLog, match="does not match its seal"):
        CODEC.read(record(body | {"seal": bytes(32)}, sealed))
    with pytest.raises(BrokenLog, match="overrides a public field"):
        CODEC.read(record(body | {"seal": sha256(sealed).digest()}, sealed))


@pytest.mark.parametrize("ruleset", rules.current().values(), ids=rules.current())
def test_every_event_is_play_or_table_and_its_private_fields_can_be_left_out(ruleset):
    for kind in ruleset.codec.kinds.values():
        assert issubclass(kind, events.PlayEvent) != issubclass(kind, events.TableEvent)
        defaults = dict(
            zip(kind.__struct_fields__[::-1], kind.__struct_defaults__[::-1], strict=False)
        )
        assert all(defaults[name] is None for name in kind.private)


def test_a_signature_covers_the_number_the_hash_and_the_fight():
    signer, head = Signer(bytes(32)), Head(258, b"h" * 32)
    signature = signer.sign("é", head)
    statement = b"haymaker/fight/1" + b"\0\0\0\0\0\0\1\2" + b"h" * 32 + b"\xc3\xa9"
    Ed25519PublicKey.from_public_bytes(signer.key).verify(signature, statement)
    assert signature_holds(signer.key, signature, "é", head)
    assert not signature_holds(signer.key, signature, "e", head)
    assert not signature_holds(signer.key, signature, "é", head._replace(seq=-1))
    assert not signature_holds(b"short", signature, "é", head)


def test_a_fight_file_is_a_header_and_then_the_records():
    fight = duel()
    signed = fightfile.signed_header(fight.fight.id, fight.fight.head, Signer(bytes(32)))
    header, *records = msgpack.Unpacker(io.BytesIO(fightfile.pack(signed, fight.records)))
    assert header.keys() >= {"format", "version", "fight", "head", "hash", "key", "signature"}
    assert (header["format"], header["version"]) == ("haymaker-fight", 1)
    assert (header["head"], header["hash"]) == fight.fight.head
    assert records == [[r.seq, r.body, r.hash, r.sealed] for r in fight.records]


def test_a_damaged_snapshot_is_not_used():
    fight = duel()
    packed, first = snapshots.pack(fight.fight), first_moment(fight.records[0])
    assert snapshots.unpack(first, packed.replace(b"Ana", b"Eve")) is None
    assert snapshots.unpack(first, b"") is None
