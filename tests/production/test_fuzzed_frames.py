"""Whatever comes down a socket gets an answer, and never spoils the fight."""

import json
from copy import deepcopy

import msgpack
from hypothesis import given
from hypothesis import strategies as st
from websockets.sync.client import connect

from haymaker import audit
from haymaker.log import fightfile
from haymaker.referee.commands import COMMANDS
from tests.production.fuzzing import REFUSALS, RULESETS, SCALARS, nested, places, seeded, spliced
from tests.support.server import PATIENCE, frame

ONLY_IN_MSGPACK = [b"", bytes(32), msgpack.ExtType(5, b"x"), msgpack.Timestamp(1), float("nan")]
VALUES = {
    False: nested(SCALARS | st.sampled_from(["\ud800", 10**400, float("inf")])),
    True: nested(SCALARS | st.sampled_from(ONLY_IN_MSGPACK), st.sampled_from(["a", b"a", 1, None])),
}

# With a likely value in every other field, the one odd value gets as far as the rules.
LIKELY = {
    "amount": 3, "as_blow": True, "commitment": "ab" * 32, "condition": "prone", "control": "gm",
    "dice": "2d6+1", "dispute": 1, "facing": 1, "fighter": "ana", "hex": [2, 1], "label": "Climb",
    "name": "Cy", "needed": 7, "next": "cd" * 32, "option": "end_turn", "public": True,
    "reason": "Why not", "roll": 6, "seat": None, "secret": "ef" * 32, "side": "green",
    "text": "Hello", "value": 1, "verdict": "stands", "winner": "red", "witness": 1,
    "options": {"round_limit": 9, "board_radius": 7, "blocked": [[3, 3]]},
}  # fmt: skip
SHEETS = {"flurry": {"bod": 2, "health": 9}, "aftermath": {"str": 12, "armour": {"4": 2}}}


def likely(kind, ruleset, prompt):
    sheet = SHEETS[ruleset]
    entrant = {"name": "Cy", "count": 2, "at": [3, 0], "sheet": sheet, "conditions": ["prone"]}
    known = LIKELY | {"type": kind, "prompt": prompt["id"], "sheet": sheet}
    known |= {
        "answer": {"option": prompt["default"], "hex": None, "text": None},
        "add_fighters": {"fighters": [entrant | {"damage": 1, "wounds": {}}]},
        "set_order": {"order": ["bo", "ana"]},
        "set_door": {"state": "open"},
        "send_in": {"fighters": ["bo"]},
        "hand_over": {"fighters": ["bo"]},
        "set_orders": {"kind": "turn", "option": None},
        "set_plan": {"steps": [{"action": "escape", "target": "bo"}], "until": {"rounds": 2}},
        "grant": {"kind": "modifier"},
        "unseal": {"roll": None, "fighter": "bo"},
    }.get(kind, {})
    fields = COMMANDS[kind].model_fields
    return deepcopy(
        {
            name: known[name]
            if field.is_required()
            else known.get(name, field.get_default(call_default_factory=True))
            for name, field in fields.items()
        }
    )


def mangled(data, value, binary):
    """The frame with one odd value in it, or one field gone, or some of its bytes changed."""
    how = data.draw(st.sampled_from(["a value"] * 5 + ["a field", "bytes", "nothing"]))
    holder, key = data.draw(st.sampled_from(list(places(value))[::-1]))
    if how == "a value":
        holder[key] = data.draw(VALUES[binary])
    elif how == "a field":
        del holder[key]
    encoded = msgpack.packb(value) if binary else json.dumps(value).encode()
    if how == "bytes":
        return data.draw(spliced(encoded))
    return encoded if binary else encoded.decode()


def dial(target, fight, binary):
    url = f"{target.url.replace('http', 'ws', 1)}/v1/fights/{fight['id']}/socket"
    protocols = ["haymaker.v1.msgpack" if binary else "haymaker.v1.json"]
    return connect(url, subprotocols=protocols, proxy=None, max_queue=None)


def reply(socket, binary):
    while True:
        received = (msgpack.unpackb if binary else json.loads)(socket.recv(PATIENCE))
        if received["type"] != "heartbeat" and not str(received.get("by")).startswith("@"):
            assert received["type"] != "refused" or received["code"] in REFUSALS, received
            return received


@seeded(60)
@given(st.data(), st.booleans())
def test_any_first_frame_is_welcomed_or_refused(target, data, binary):
    fight = target.create()
    hello = {"type": "hello", "token": fight["tokens"]["gm"], "after": 1, "hash": None}
    hello |= {"raw": True, "narrate": True, "presence": False}
    with dial(target, fight, binary) as socket:
        socket.send(mangled(data, hello, binary))
        assert reply(socket, binary)["type"] in ("welcome", "refused")


@seeded(60)
@given(st.data(), st.booleans(), st.sampled_from(RULESETS))
def test_any_later_frames_are_settled_and_the_fight_still_verifies(target, data, binary, ruleset):
    fight = target.create(ruleset)
    gm, path = fight["tokens"]["gm"], f"/v1/fights/{fight['id']}"
    hello = {"type": "hello", "token": gm, "after": None, "narrate": True}
    with dial(target, fight, binary) as socket:
        socket.send((msgpack.packb if binary else json.dumps)(hello))
        prompt = reply(socket, binary)["prompt"]
        for number in range(12):
            command = likely(data.draw(st.sampled_from(list(COMMANDS))), ruleset, prompt)
            socket.send(mangled(data, frame(command, str(number)), binary))
            prompt = reply(socket, binary).get("prompt") or prompt
        exported = target.request("GET", f"{path}/export", gm).content
    report = audit.verify(fightfile.read(exported))
    assert report.verdict == "pass", report.first_bad
