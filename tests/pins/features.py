"""Says what a fight reaches. The recorder picks fights by this, and a test holds it to that."""

_TELLING = (
    "kind", "how", "cause", "row", "sweep", "location", "verdict", "entered", "as_blow", "early",
    "shape",
)  # fmt: skip


def features(events, default_options):
    """Return a set of tuples, each led by the kind of thing that was reached."""
    found, attack = set(), None
    for event in events:
        kind = event["type"]
        found.add(("event", kind))
        found.update((kind, key, event[key]) for key in _TELLING if key in event)
        if "seal" in event:
            found.add(("sealed", kind))
        match event:
            case {"type": "fight_created" | "options_edited", "options": options}:
                changed = [name for name in options if options[name] != default_options[name]]
                found.update(("option", name) for name in changed)
            case {"type": "option_chosen", "kind": prompt, "option": option}:
                action = option.partition(":")[0]
                found |= {("action", action), ("answer", prompt, action)}
                found.add(("extras", prompt, action, "hex" in event, "keep_movement" in event))
            case {"type": "dice_rolled"}:
                found.update(_of_roll(event))
                attack = event["purpose"] if "outcome" in event else attack
            case {"type": "hit_located", "location": location} if attack in ("grapple", "throw"):
                found.add(("located", attack, location))
            case {"type": "throw_resolved", "effect": effect}:
                found.add(("effect", min(effect, 11)))
            case {"type": "condition_began" | "condition_ended" | "condition_imposed"}:
                found.add((kind, event["condition"]))
                found.add((kind, event["condition"], event.get("cause")))
            case {"type": "witness_left" | "dice_anchored", "reason": reason}:
                found.add((kind, reason))
    return found


def _of_roll(roll):
    yield "rule", roll["rule"]
    yield "outcome", roll["purpose"], roll.get("outcome")
    for term in roll.get("modifiers", ()):
        yield "rule", term.get("rule")
        yield "modifier", term.get("rule"), term["kind"], term["value"] > 0
    if roll["sides"] == 20 and roll["faces"] in ([1], [2], [19], [20]):
        yield "d20", *roll["faces"], roll.get("outcome")
