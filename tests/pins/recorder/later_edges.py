"""Scripted fights for what came after release 0.1.0, and that random play seldom reaches."""

from tests.audit import scenes
from tests.pins.recorder.edges import EDGES, EXPERT, Script


def later_edges(rules):
    tables = {script.__name__: script() for script in EDGES.get(rules.name, ())}
    for scene in (scenes.ruling, scenes.arming, scenes.improvising, scenes.keeping_secrets):
        tables[scene.__name__] = scene(rules.name)
    for kind in rules.conditions:
        tables[f"{kind.id}_comes_and_goes"] = imposed_and_lifted(rules.name, kind)
    if rules.name == "aftermath":
        tables["a_pin_is_tightened"] = a_pin_is_tightened()
    if rules.name == "freeform":
        tables["out_through_a_door"] = out_through_a_door()
    return tables


def imposed_and_lifted(ruleset, kind):
    script = Script(ruleset, {}, {}, {})
    source = "a" if kind.needs_source else None
    script.rule("apply_condition", fighter="b", condition=kind.id, source=source)
    if script.table.fight.state.fighters["b"].has(kind.id):
        script.rule("lift_condition", fighter="b", condition=kind.id)
    return script.table


def a_pin_is_tightened():
    script = Script("aftermath", EXPERT | {"str": 30}, {"str": 8})
    script.rule("apply_condition", fighter="b", condition="pinned", source="a")
    return script.finish("tighten", "tighten:b", "escape", "escape:a")


def out_through_a_door():
    terrain = [{"kind": "door", "hexes": [[-1, 0]]}, {"kind": "exit", "hexes": [[0, 0]]}]
    script = Script("freeform", {"initiative": 99}, {}, terrain=terrain)
    offered = [option.id for option in script.table.fight.prompt.whole.options]
    script.answer(next(each for each in offered if each.startswith("open_door")))
    return script.finish("flee")
