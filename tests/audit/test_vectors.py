import json
import re
from pathlib import Path

import msgpack

from haymaker.kernel import codec, dice, events, records, signing
from haymaker.log import receipts

ROOT = Path(__file__).parents[2]
raw = bytes.fromhex


def vector(name):
    return json.loads((ROOT / f"tests/vectors/{name}.json").read_text())


def test_the_docs_print_exactly_the_vector_files():
    page = (ROOT / "docs/test-vectors.md").read_text(encoding="utf-8")
    printed = dict(re.findall(r"`tests/vectors/([\w-]+)\.json`:\n\n```json\n(.*?)```", page, re.S))
    files = {path.stem: path.read_text() for path in (ROOT / "tests/vectors").glob("*.json")}
    assert printed == files
    assert len(files) == 6


def test_the_chain_vector_follows():
    chain = vector("chain")
    listed = [records.Record(r["seq"], raw(r["body"]), raw(r["hash"])) for r in chain["records"]]
    assert records.follow(records.EMPTY, listed).fingerprint == chain["fingerprint"]


def test_the_seed_vectors_follow_from_the_anchor_and_the_secrets():
    before = raw(vector("seed")["anchor"])
    for draw in vector("seed")["draws"]:
        link, secrets = raw(draw["link"]), [raw(each) for each in draw["secrets"]]
        assert dice.commitment(link) == before
        assert [dice.commitment(each).hex() for each in secrets] == draw["commitments"]
        assert dice.seed(link, secrets).hex() == draw["seed"]
        before = link


def test_the_face_vectors_follow_and_one_skips_a_word():
    draws = vector("faces")["draws"]
    for given in draws:
        draw = dice.Draw(raw(given["link"]), map(raw, given["secrets"]))
        assert draw.seed.hex() == given["seed"]
        for roll in given["rolls"]:
            assert list(draw.faces(roll["sides"], len(roll["faces"]))) == roll["faces"]
        faces = sum(len(roll["faces"]) for roll in given["rolls"])
        assert draw.words_read == len(given["words"]) == faces + len(given["skipped"])
    assert [len(given["skipped"]) for given in draws] == [0, 1]


def test_the_signed_head_vector_is_what_the_signer_gives():
    given = vector("signed-head")
    signer, head = signing.Signer(raw(given["private_key"])), (given["seq"], raw(given["hash"]))
    assert signer.key.hex() == given["key"]
    assert signing.statement(given["fight"], records.Head(*head)).hex() == given["statement"]
    assert signer.sign(given["fight"], records.Head(*head)).hex() == given["signature"]


def test_the_seal_vector_is_what_sealing_gives():
    given = vector("seal")
    hurt = events.DamageTaken(fighter="bo", amount=3, cause="blow", shape="hurt", **given["fields"])
    _, public, sealed = codec.seal(hurt, ("bo",), raw(given["salt"]))
    assert (sealed.hex(), public.seal.hex()) == (given["sealed"], given["seal"])
    assert msgpack.unpackb(sealed) == given["fields"] | {"salt": raw(given["salt"])}


def test_the_receipt_vector_is_read_and_written_unchanged():
    receipt = receipts.read((ROOT / "tests/vectors/receipt.json").read_bytes())
    assert receipt.heads[0].signature.hex() == vector("signed-head")["signature"]
    assert json.loads(receipts.write(receipt)) == vector("receipt")
