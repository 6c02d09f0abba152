"""Registers the recipes of the corpus. Each states its own verdict; no checker supplies it."""

from haymaker.kernel import events
from haymaker.kernel.dice import Draw
from haymaker.kernel.prompts import Answer
from tests.audit.forgery import Scene

RECIPES = {}


def case(check, verdict, rule, needs="stream", **variants):
    """Register a recipe, once for each variant. It returns a log, an event and perhaps a receipt.

    `needs` is `stream` if a live client can judge it, `file` if that takes the whole file, and
    `rules` if it takes the audit.
    """

    def register(recipe):
        stem = recipe.__name__
        for name, given in variants.items() or [("", None)]:
            arguments = (given,) if variants else ()
            entry = {"rule": rule, "check": check, "verdict": verdict, "needs": needs}
            RECIPES[f"{stem}_{name}".strip("_").replace("_", "-")] = (recipe, arguments, entry)

    return register


def witnessed(*seats, **shape):
    scene = Scene(**shape)
    for seat in seats:
        scene.enlist(seat)
    return scene


def free_roll(scene, dice="2d6", **more):
    scene.do("ana", "roll", dice=dice, **more)
    scene.witness_all()
    return scene


def declare(scene, then):
    """Declare the default attack, let the host do as it likes, and return the choice's number."""

    def act(tx):
        tx.runner.choose(Answer(tx.fight.prompt.whole.default))
        then(tx)

    return scene.act(scene.asked, act)[0].record.seq


def roll_with(tx, link, secrets=()):
    tx.write(events.DrawRevealed(link, secrets))
    draw = Draw(link, secrets)
    while roll := tx.runner.awaited_roll:
        tx.runner.roll(draw.faces(roll.sides, roll.dice))
