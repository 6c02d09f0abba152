"""The dice are uniform, and nothing but the link and the secrets goes into them."""

from collections import Counter
from hashlib import sha256
from itertools import pairwise
from math import sqrt

import pytest

from haymaker import audit
from haymaker.kernel import events
from haymaker.kernel.dice import Draw, SecretChain
from haymaker.kernel.table import GM, SPECTATOR
from haymaker.log import fightfile
from haymaker.referee.transaction import DiceSource
from tests.audit.forgery import Scene, attack_roll, export, verify


def links(count, name):
    return (sha256(f"{name} {number}".encode()).digest() for number in range(count))


def deviation(observed, cells):
    """Chi-squared as a standard score, by Wilson and Hilferty's cube root."""
    counts = Counter(observed)
    assert len(counts) == cells
    expected, freedom = counts.total() / cells, cells - 1
    chi = sum((count - expected) ** 2 / expected for count in counts.values())
    return ((chi / freedom) ** (1 / 3) - 1 + 2 / (9 * freedom)) / sqrt(2 / (9 * freedom))


@pytest.mark.parametrize("sides", [2, 3, 6, 10, 20, 30, 100])
def test_faces_are_uniform_across_draws_and_along_one(sides):
    firsts = [Draw(link).faces(sides, 1)[0] for link in links(4000, sides)]
    along = Draw(next(links(1, sides))).faces(sides, 20_000)
    assert set(firsts) == set(along) == set(range(1, sides + 1))
    assert abs(deviation(firsts, sides)) < 3.5
    assert abs(deviation(along, sides)) < 3.5


def test_one_face_says_nothing_of_the_next_nor_of_the_next_links():
    faces = Draw(bytes(32)).faces(6, 20_000)
    assert abs(deviation(zip(faces[::2], faces[1::2], strict=True), 36)) < 3.5
    chain = SecretChain(bytes(32), b"nonce", 4000)
    firsts = [Draw(chain.link(number)).faces(6, 1) for number in range(1, 4001)]
    assert abs(deviation(list(pairwise(firsts))[::2], 36)) < 3.5


def test_skipping_high_words_removes_the_bias_of_a_plain_remainder():
    # With this many sides a plain remainder would put half of all faces in the lowest third.
    thirds = [(face - 1) >> 30 for face in Draw(bytes(32)).faces(3 << 30, 6000)]
    assert abs(deviation(thirds, 3)) < 3.5


def test_no_export_report_or_explanation_holds_an_unrevealed_link_or_the_key():
    scene = Scene()
    scene.enlist("ana")
    roll = attack_roll(scene)
    scene.open_a_draw()
    file = export(scene)
    shown = repr((audit.verify(file), audit.explain(file, roll))) + fightfile.pack(*file).hex()
    assert scene.event(scene.last(events.DrawRevealed)).link.hex() in shown
    assert scene.dice_source.next_link(scene.fight.table).hex() not in shown
    assert scene.dice_source._key.hex() not in shown


def test_identical_fights_and_a_fork_have_three_different_anchors_even_under_one_key():
    scene = Scene()
    twin = DiceSource(scene.dice_source._key, scene.dice_source.entropy, 64).anchor("start")
    scene.fork(scene.fight.prompt.id)
    assert len({twin.anchor.hex(), *(each.anchor for each in verify(scene).anchors)}) == 3


def test_the_same_secrets_give_the_same_dice_whatever_the_time_command_id_or_chat():
    def faces(chatter, another_secret=False):
        scene = Scene()
        for _ in range(chatter):
            scene.now += 12_345
            scene.do("bo", "chat", text="Get on with it")
        if another_secret:
            scene.commit()
        scene.enlist("ana")
        scene.do("ana", "roll", dice="20d100")
        scene.witness_all()
        return scene.event(scene.last(events.DiceRolled)).faces

    assert faces(0) == faces(3) != faces(0, another_secret=True)


def test_a_witness_who_enlists_after_seeing_a_secret_counts_from_the_next_draw():
    scene = Scene()
    scene.enlist("ana")
    scene.enlist(GM)
    scene.open_a_draw()
    scene.witness(scene.fight.table.witnesses[0])
    scene.enlist("bo")
    scene.witness_all()
    assert verify(scene).rolls[-1].witnesses == ("ana", GM)
    attack_roll(scene)
    report = verify(scene)
    assert (report.verdict, report.rolls[-1].witnesses) == ("pass", ("ana", GM, "bo"))


def test_two_players_who_visit_in_turn_and_leave_degrade_nothing():
    scene = Scene()
    for seat in ("ana", "bo", "ana"):
        witness = scene.enlist(seat)
        attack_roll(scene)
        scene.do(seat, "withdraw", witness=witness)
        attack_roll(scene)
    report = verify(scene, SPECTATOR)
    assert {roll.level for roll in report.rolls} == {"witnessed", "committed"}
    assert (report.verdict, report.warnings) == ("pass", [])
