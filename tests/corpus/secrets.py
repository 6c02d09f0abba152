"""Makes the cases of the corpus about secret rolls and reserves."""

from msgspec.structs import replace

from haymaker.kernel import events
from haymaker.kernel.dice import Draw, commitment
from haymaker.kernel.events.secrets import SecretThrow
from haymaker.kernel.table import GM, SERVER
from tests.audit.forgery import Forgery, Scene, export
from tests.corpus.making import case, witnessed

SHUT = {"unseal_at_end": False}
OWN = "A secret roll spends a commitment of its own, logged before it"
LAID = "A reserve comes in as they were sealed"


def secret_roll(scene):
    return scene.do(GM, "roll", dice="2d6+1d8", secret=True)[0].record.seq


def ambush():
    scene = Scene(options=SHUT, wolf={"reserve": True}, bear={"reserve": True})
    scene.do(GM, "send_in", fighters=["wolf"])
    return scene


def forged_roll(scene, link, following=b"n" * 32, **changes):
    draw = Draw(link)
    call = events.SecretRolled(GM, following, expression="1d1000", link=link)
    roll = replace(call.rolled(lambda due: draw.faces(due.sides, due.dice)), **changes)
    return scene.write(GM, roll)[0].record.seq


def due_link(scene):
    dice = scene.fight.table.secret_dice
    return scene.dice_source.secret_link(dice.nonce, dice.used)


@case("seals", "pass", "A player's copy passes once its secret rolls are unsealed")
def honest_secrets():
    scene = ambush()
    scene.do(GM, "whisper", to="bo", text="Now")
    scene.do(GM, "unseal", roll=secret_roll(scene))
    return export(scene, "ana"), None


@case("seals", "unchecked", "A secret roll cannot be checked while it is sealed", "rules")
def secret_roll_still_sealed():
    scene = Scene(options=SHUT)
    seq = secret_roll(scene)
    return export(scene, "ana"), seq


@case("dice", "fail", OWN, unsealed=True, read_by_the_gm=False)
def secret_roll_from_another_link(unseal):
    scene = Scene(options=SHUT)
    seq = forged_roll(scene, bytes(32))
    if unseal:
        scene.do(GM, "unseal", roll=seq)
    return export(scene, "ana" if unseal else GM), seq


@case("dice", "fail", OWN)
def secret_roll_with_a_changed_face():
    scene = Scene(options=SHUT)
    link = due_link(scene)
    face = Draw(link).faces(1000, 1)[0] % 1000 + 1
    return scene, forged_roll(scene, link, throws=(SecretThrow(1000, (face,)),), total=face)


@case("dice", "fail", "A secret roll is what its dice come to", total="total", outcome="outcome")
def secret_roll_misadded(field):
    scene = Scene(options=SHUT)
    return scene, forged_roll(
        scene, due_link(scene), **{field: {"total": 1001, "outcome": "success"}[field]}
    )


@case("dice", "pass", "A secret roll is what its dice come to")
def secret_rolls_of_every_kind_of_dice():
    scene = Scene()
    for dice in ("(4d6kh3 + 9d2!) / 2 - 4dF", "D% * 2 - 2d20kl", "20d2!kh3"):
        scene.do(GM, "roll", dice=dice, needed=9, under="%" in dice, secret=True)
    return scene, None


@case("dice", "fail", "No secret die is dealt twice", again=False, from_the_chain=True)
def secret_commitment(from_the_chain):
    scene = Scene(options=SHUT)
    link = due_link(scene)
    following = scene.event(2).anchor if from_the_chain else commitment(link)
    return scene, forged_roll(scene, link, following)


@case("dice", "fail", "The host cannot swap the secret dice for others")
def secret_dice_replaced():
    scene = Scene()
    return scene, scene.write(SERVER, events.SecretDiceCommitted(b"c" * 32, b"n"))[0].record.seq


@case("dice", "fail", "No secret roll falls inside a draw")
def secret_roll_inside_a_draw():
    scene = witnessed("ana")
    scene.open_a_draw()
    return scene, forged_roll(scene, due_link(scene))


@case("seals", "fail", LAID, "file")
def reserve_never_laid():
    scene = ambush()
    forgery, seq = Forgery(scene), scene.last(events.ReserveRevealed)
    forgery[seq]["leaf"] = forgery[seq]["leaf"].replace(b"Wolf", b"Ogre")
    forgery[seq + 1]["name"] = "Ogre"
    return forgery, seq


@case("seals", "fail", LAID, "file")
def reserve_with_another_sheet():
    scene = ambush()
    forgery, seq = Forgery(scene), scene.last(events.FighterJoined)
    forgery[seq]["sheet"]["damage_type"] = "fire"
    return forgery, seq
