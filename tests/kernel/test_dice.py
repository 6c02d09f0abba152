"""The dice, against a second reading of the scheme that shares no code with the first."""

from hashlib import sha256

import msgpack
import pytest

from haymaker.kernel.dice import Draw, SecretChain
from haymaker.kernel.rolls import Modifier, Roll, as_total
from tests.support.random_play import EVERYTHING, random_fight


def words(link, secrets):
    seed = sha256(b"".join([b"haymaker/draw/1", link, *secrets])).digest()
    for j in range(1000):
        block = sha256(seed + j.to_bytes(4, "big")).digest()
        for start in range(0, 32, 4):
            yield int.from_bytes(block[start : start + 4], "big")


def die(stream, n):
    return next(w % n + 1 for w in stream if w < 2**32 - 2**32 % n)


@pytest.mark.parametrize("secrets", [(), (b"a" * 32,), (b"a" * 32, b"b" * 32)])
def test_faces_are_read_in_order_from_the_seed(secrets):
    draw, stream = Draw(b"l" * 32, secrets), words(b"l" * 32, secrets)
    for sides in (10, 6, 2, 100, 20, 1000):
        assert draw.faces(sides, 5) == tuple(die(stream, sides) for _ in range(5))


def test_a_word_that_would_bias_the_die_is_skipped():
    sides = 2**31 + 1  # Nearly half of all words are.
    draw, stream = Draw(bytes(32)), words(bytes(32), ())
    assert draw.faces(sides, 50) == tuple(die(stream, sides) for _ in range(50))
    assert draw.words_read > 70


@pytest.mark.parametrize("length", [1, 31, 32, 33, 100])
def test_each_link_hashes_to_the_one_before_until_the_chain_is_used_up(length):
    chain = SecretChain(b"key", b"nonce", length)
    for number in range(1, length + 1):
        assert sha256(chain.link(number)).digest() == chain.link(number - 1)
    with pytest.raises(IndexError):
        chain.link(length + 1)


def test_a_chain_follows_from_its_key_and_its_nonce():
    pairs = [(b"k", b"n"), (b"k", b"n"), (b"k", b"m"), (b"j", b"n")]
    assert len({SecretChain(key, nonce, 8).link(0) for key, nonce in pairs}) == 3


@pytest.mark.parametrize(
    ("favour", "faces", "kept"),
    [(1, (5, 5, 5), (0, 1)), (-1, (5, 5, 5), (0, 1)), (2, (3, 9, 3, 1), (0, 1))],
)
def test_ties_for_a_kept_die_go_to_the_earliest(favour, faces, kept):
    terms = (Modifier("luck", favour, "favour"),)
    roll = Roll(
        fighter=None, purpose="", rule="", sides=10, count=2, read=as_total, modifiers=terms
    )
    assert roll.kept(faces) == kept


@pytest.mark.parametrize("seed", range(20))
def test_every_die_of_a_fight_follows_from_its_log(seed):
    commitments, listed, checked = {}, [], 0
    for record in random_fight("flurry", seed, EVERYTHING, table_dice=False).records:
        match msgpack.unpackb(record.body):
            case {"type": "dice_anchored", "anchor": last}:
                stream = None
            case {"type": "witness_enlisted", "commitment": commitment}:
                commitments[record.seq] = commitment
            case {"type": "witness_left", "witness": witness}:
                del commitments[witness]
            case {"type": "draw_opened", "witnesses": witnesses}:
                assert [(w["id"], w["commitment"]) for w in witnesses] == sorted(
                    commitments.items()
                )
                listed = [each["commitment"] for each in witnesses]
            case {"type": "secret_revealed", "witness": witness} as body if witness in commitments:
                commitments[witness] = body["next"]
            case {"type": "draw_degraded"}:
                listed = []
            case {"type": "draw_revealed", "link": link, "secrets": secrets}:
                assert sha256(link).digest() == last
                assert [sha256(secret).digest() for secret in secrets] == listed
                last, stream, listed = link, words(link, secrets), []
            case {"type": "dice_rolled", "sides": sides, "faces": faces}:
                assert faces == [die(stream, sides) for _ in faces]
                checked += 1
            case {"type": "prompt_opened" | "fight_ended"}:
                stream = None
    assert checked >= 2
