"""Short honest fights that between them hold the events which random play seldom writes."""

import msgspec
import msgspec.inspect

from haymaker import bots
from haymaker.kernel import events
from haymaker.kernel.events.effects import EffectPrepared
from haymaker.kernel.state import Effect
from haymaker.kernel.table import BOT, GM, SERVER
from haymaker.referee.handlers import player
from haymaker.referee.handlers.secret_rolls import commit_to_secret_dice
from haymaker.referee.scheduled import next_scheduled
from tests.audit.forgery import Scene


def witnessing(ruleset):
    scene = Scene(ruleset, links=2)
    first = scene.enlist("ana")
    scene.enlist("bo")
    scene.do("ana", "carry_on", witness=first)
    for _ in range(2):
        scene.do("ana", "roll", dice="2d6+1", label="Notice", needed=8)
        scene.witness_all()
    scene.do("bo", "roll", dice="d20")
    scene.time_out_draw()
    scene.do(GM, "readmit", seat="bo")
    scene.do("bo", "roll", dice="1d8+1d6")
    scene.witness_all()
    return scene


def ruling(ruleset):
    scene = Scene(ruleset, {"gm_ends": True}, start=False)
    scene.do(GM, "edit_sheet", fighter="ana", name="Anna")
    scene.do(GM, "edit_options", options={"friendly_fire": True})
    scene.do(GM, "damage", fighter="bo", amount=2)
    scene.do(GM, "heal", fighter="bo", amount=1)
    scene.do(GM, "apply_condition", fighter="bo", condition="prone")
    scene.do(GM, "lift_condition", fighter="bo", condition="prone")
    scene.do(GM, "move_fighter", fighter="bo", hex=[0, 1])
    scene.do(GM, "grant", fighter="ana", name="luck", value=1)
    scene.do(GM, "grant", fighter="bo", name="cover", value=1)
    scene.do(GM, "take_back", fighter="bo", name="cover")
    scene.do(GM, "start")
    scene.do("ana", "yield")
    scene.do(GM, "remove_fighter", fighter="bo")
    scene.do(GM, "end")
    return scene


def keeping(ruleset):
    scene = Scene(ruleset, {"time_limit": 60})
    prompt = scene.fight.prompt.id
    scene.do("ana", "chat", text="Hello")
    scene.do(GM, "pause")
    scene.do(GM, "resume")
    scene.do(GM, "publish")
    scene.write(GM, events.WebhookChanged(True))
    scene.write(GM, events.LinkIssued("ana"))
    scene.write(GM, events.LinkRevoked("ana"))
    scene.write(GM, events.FightContinued("the-sequel"))
    scene.do("bo", "set_orders", kind="dice", option="roll")
    duty = next_scheduled(scene.fight)
    scene.now = duty.due
    scene.act(SERVER, lambda tx: player.choose(tx, duty.answer, "timeout"))
    scene.do("ana", "roll", dice="d6")
    dispute = scene.do("bo", "dispute", roll=scene.last(events.DiceRolled), reason="Cocked")
    scene.do(GM, "rule_on_dispute", dispute=dispute[0].record.seq, verdict="stands", reason="Flat")
    scene.do(GM, "rewind", prompt=prompt)
    scene.fork(prompt)
    return scene


def hiding(ruleset):
    scene = Scene(ruleset, {"unseal_at_end": True}, bo={"hidden": True})
    scene.do(GM, "grant", fighter="bo", name="luck", value=1)
    scene.do(GM, "end")
    return scene


def opening_doors(ruleset):
    door = {"terrain": [{"kind": "door", "hexes": [[1, -1]]}]}
    first = {"at": [0, 0], "initiative": 99, "attacks": "Axe: 1d20+1d4 vs 1, 1d4"}
    scene = Scene(ruleset, door, ana=first, bo={"at": [0, 1]})
    scene.do(GM, "set_door", hex=[1, -1], state="open")
    for wanted in ("door", "attack"):
        prompt = scene.fight.prompt
        option = next(each.id for each in prompt.whole.options if wanted in each.id)
        scene.do(GM, "answer", prompt=prompt.id, option=option)
    return scene


def arming(ruleset):
    if ruleset == "freeform":
        return opening_doors(ruleset)
    archer = {"weapons": "Crossbow 1d2 range 9 shots 1"}
    scene = Scene(ruleset, ana=archer | {"at": [-3, 0]}, bo=archer | {"at": [3, 0]})
    while not any(each.event.wire_name() == "weapon_reloaded" for each in scene.logged):
        answer = bots.choose("sensible", scene.fight, int)
        scene.do(GM, "answer", prompt=scene.fight.prompt.id, option=answer.option, hex=answer.hex)
    return scene


def grappling(ruleset):
    if ruleset != "aftermath":
        return Scene(ruleset)
    scene = Scene(ruleset, ana={"at": [0, 0], "unarmed_combat": 90}, bo={"at": [1, 0]})
    while not any(each.event.wire_name() == "force_applied" for each in scene.logged):
        offered = [option.id for option in scene.fight.prompt.whole.options]
        scene.answer(next(each for each in ("grapple:bo", "pass", offered[0]) if each in offered))
    return scene


def improvising(ruleset):
    own = {"bad_things": [{"label": "Stitch"}], "bands": [99, 98, 97, 96]}
    written = {"control": "bot", "morale": "yield", "damage": 15}
    scene = Scene(ruleset, own if ruleset == "flurry" else {}, bo=written, start=False)
    scene.write(GM, EffectPrepared(Effect("Dark")))
    scene.do(GM, "apply_effect", fighters=["ana", "bo"], name="Poison", damage=1, rounds=2)
    scene.do(GM, "lift_effect", fighters=["bo"], name="Poison")
    scene.do(GM, "start")
    scene.do(GM, "heal", fighter="ana", amount="1d4")
    if ruleset == "flurry":
        scene.do(GM, "edit_sheet", fighter="ana", sheet={"initiative": 3})
        scene.do(GM, "set_order", order=["ana", "bo"])
    while scene.fight.state.round < 2 or scene.fight.prompt.whole.fighter != "bo":
        offered = [option.id for option in scene.fight.prompt.whole.options]
        option = next(each for each in ("own:1", "pass", offered[0]) if each in offered)
        scene.do(GM, "answer", prompt=scene.fight.prompt.id, option=option)
    scene.act(BOT, lambda tx: tx.rule(events.MoraleBroke("bo", reason="badly hurt")))
    return scene


def keeping_secrets(ruleset):
    scene = Scene(ruleset, {"unseal_at_end": False}, cy={"reserve": True})
    scene.do(GM, "whisper", to="ana", text="Duck")
    scene.do("ana", "roll", dice="2d6+1", label="Notice", needed=8, secret=True)
    scene.do(GM, "send_in", fighters=["cy"])
    # An anchor as release 0.1.0 wrote them, with no commitment for secret rolls.
    old = msgspec.structs.replace(scene.dice_source.anchor("restore"), secret_commitment=None)
    scene.write(SERVER, old)
    scene.act(SERVER, commit_to_secret_dice)
    scene.do("ana", "roll", dice="d6", secret=True)
    return scene


def planning(ruleset):
    scene = Scene(ruleset, cy={"hidden": True})
    scene.do("cy", "set_orders", kind="dice", option="roll")
    planner, idle = scene.asked, scene.fight.rules.display.plan.last[-1]
    scene.do(planner, "set_plan", steps=[{"action": idle}], answers={"*": "@default"})
    scene.act(SERVER, lambda tx: player.choose(tx, next_scheduled(tx.fight).answer, "plan"))
    scene.do(planner, "set_plan", steps=[])
    return scene


SCENES = (
    witnessing, ruling, keeping, hiding, arming, grappling, improvising, keeping_secrets, planning,
)  # fmt: skip
