"""Plays many seeded fights, and keeps the few that between them reach the most."""

import io
import random
from contextlib import suppress

import msgpack

from haymaker.kernel.refusals import Refusal
from haymaker.kernel.signing import Signer
from haymaker.kernel.table import GM
from tests.pins.corpus import RecordedFight
from tests.pins.features import features
from tests.pins.recorder.edges import EDGES
from tests.support.random_play import EVERYTHING, RandomPlay, random_encounter

CANDIDATES = 700
MOST_EVENTS = 350
SIGNER = Signer(bytes(range(32)))

_MEDDLING = [(), (), (), {"rulings"}, {"rulings", "orders", "yields"}, EVERYTHING]
_ATTRIBUTES = ("wt", "wl", "str", "dft", "spd", "hlh")


def play(ruleset, seed):
    """Play one seeded fight to its end, or until it is long enough to be left unfinished."""
    rng = random.Random(f"{ruleset} {seed}")
    encounter = random_encounter(ruleset, rng, fighters=rng.choice([2, 2, 2, 3, 4]))
    if ruleset == "aftermath":
        _vary_aftermath(encounter, rng)
    encounter["start"] = rng.random() < 0.9
    game = RandomPlay(ruleset, seed, _MEDDLING[seed % len(_MEDDLING)], encounter=encounter)
    if not encounter["start"]:
        for blow in ({"amount": 2, "as_blow": True}, {"amount": 1}):
            with suppress(Refusal):
                game.table.send(GM, {"type": "damage", "fighter": "f0", **blow})
        game.table.send(GM, {"type": "start"})
    while not game.done and (game.table.fight.seq < MOST_EVENTS or game.table.fight.table.draw):
        game.step()
    return saved(f"{ruleset}-{seed}", game.table.fight, game.table.records)


def _vary_aftermath(encounter, rng):
    """Reach the ends of the tables, which the usual random sheets stay clear of."""
    for entrant in encounter["fighters"]:
        sheet = entrant["sheet"]
        if rng.random() < 0.6:
            for printed in ("bap", "mna", "pca", "cda", "holding", "shock_factor"):
                sheet.pop(printed, None)
            sheet["unarmed_combat"] = rng.choice([1, 100, rng.randint(50, 100)])
            sheet |= {name: rng.randint(1, 74) for name in rng.sample(_ATTRIBUTES, 2)}
    if rng.random() < 0.1:
        encounter["options"]["pin_locations"] = [4, 9]
    if rng.random() < 0.15:
        places = rng.sample(range(1, 31), 2)
        encounter["options"]["hit_locations"] = [[1, 50, places[0]], [51, 100, places[1]]]


def saved(name, fight, records):
    header = {
        "format": "haymaker-fight",
        "version": 1,
        "fight": fight.id,
        "head": fight.seq,
        "hash": fight.hash,
        "key": SIGNER.key,
        "signature": SIGNER.sign(fight.id, fight.head),
    }
    return {"name": name, "header": header, "parts": [[r.body, r.sealed] for r in records]}


def saved_from_file(name, data):
    header, *rows = msgpack.Unpacker(io.BytesIO(data))
    return {"name": name, "header": header, "parts": [[row[1], row[3]] for row in rows]}


def candidates(ruleset, seeds):
    played = {}
    for seed in seeds:
        # Some random encounters cannot start, as when one side begins the fight already out.
        with suppress(Refusal):
            played[seed] = play(ruleset, seed)
    return played


def chosen_fights(rules):
    """Keep taking the fight that reaches the most new things for its length."""
    defaults = rules.state_type.options_type.read({}, "").written()
    played = candidates(rules.name, range(CANDIDATES))
    reach = {seed: features(RecordedFight(each).events, defaults) for seed, each in played.items()}
    kept, unreached = [], set().union(*reach.values())
    while unreached:
        best = max(reach, key=lambda s: len(reach[s] & unreached) / (len(played[s]["parts"]) + 50))
        kept.append(best)
        unreached -= reach[best]
    return [played[seed] for seed in kept] + scripted_fights(rules)


def scripted_fights(rules):
    if rules.version == 1 and rules.name in EDGES:
        tables = {script.__name__: script() for script in EDGES[rules.name]}
    else:
        # Release 0.1.0 runs this file too, and has none of what these need.
        from tests.pins.recorder.later_edges import later_edges

        tables = later_edges(rules)
    return [saved(name, table.fight, table.records) for name, table in tables.items()]
