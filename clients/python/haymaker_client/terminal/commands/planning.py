"""Reads and shows plans: `/plan attack weakest until 3 rounds`."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from haymaker.kernel.plans.terms import ANY_KIND, DEFAULT, NEAREST, WEAKEST, Plan, PlanStep
from haymaker.kernel.plans.wording import in_words, why_stopped
from haymaker.kernel.refusals import Code, Refusal, invalid
from haymaker.kernel.table import GM
from haymaker.referee.plan_forms import as_id
from haymaker_client.live import LiveFight
from haymaker_client.terminal.commands.groups import Groups
from haymaker_client.terminal.commands.improvising import sides_of
from haymaker_client.terminal.lines import BOLD, DIM, WARNING, Line, said

_USAGE = {
    "/plan attack [weakest|WHO]": "keep attacking and closing in; by default the nearest foe",
    "/plan NUMBER": "the same, with that choice from the menu",
    "/plan ACTION [WHO] [with WEAPON]": "the same, with that action",
    "/plan exactly STEP, STEP": "just these steps; the first on offer is taken",
    "... until [only] 3 rounds, prone": "ask me then, besides when badly hurt or new foes come",
    "... KIND=CHOICE, or reactions=ask": "answer a reaction so, and not with its default",
    "/plan for WHO ...": "plan for several fighters, or a side",
    "/plan again, /plan off": "carry on with a plan that has stopped, or drop it",
}
_UNTIL = re.compile(r"(?:^|[\s,;]+)until\b\s*(only\b)?", re.IGNORECASE)
_WITH = re.compile(r"(?:^|\s+)with\s+", re.IGNORECASE)
_NEXT = re.compile(r"\s*[,;]\s*(?:(?:or\s+)?else\s+|or\s+)?|\s+(?:or\s+else|else|or)\s+", re.I)
_ANSWER = re.compile(r"(?:^|\s+)([\w*-]+)=([\w@,-]+)")
_FOE = re.compile(r"(?:the\s+)?@?(nearest|weakest)(?:\s+foe)?", re.IGNORECASE)


async def run(fight: LiveFight, text: str) -> list[Line]:
    if not text:
        return list(_listing(fight))
    fighters, text = _whom(fight, text)
    if text.casefold() == "again":
        await _carry_on(fight, fighters)
    elif text.casefold() in ("off", "drop", "cancel"):
        await fight.plan([], fighters=fighters or _own(fight, list(fight.plans)))
    else:
        await fight.plan(**read(fight, text, fighters), fighters=fighters or _asked(fight))
    return []


def read(fight: LiveFight, text: str, fighters: Sequence[str] = ()) -> dict[str, Any]:
    answers = {ANY_KIND: [DEFAULT]}
    for kind, choices in _ANSWER.findall(text):
        actions = [DEFAULT if each == "default" else each for each in choices.split(",") if each]
        answers[ANY_KIND if kind == "reactions" else kind] = [] if choices == "ask" else actions
    text, *ending = _UNTIL.split(_ANSWER.sub("", text).strip(), maxsplit=1)
    steps = _steps(fight, text, fighters)
    only, causes = ending or (None, "")
    until = [each for each in _NEXT.split(causes.strip()) if each]
    if ending and not (until or only):
        raise invalid("until", "needs a number of rounds or a condition after it")
    if not only:
        named = any(step.target not in (None, NEAREST, WEAKEST) for step in steps)
        until += ["badly_hurt", "new_foes", *(["target_down"] if named else [])]
    return {"steps": steps, "until": until, "answers": answers}


def _steps(fight: LiveFight, text: str, fighters: Sequence[str]) -> list[PlanStep]:
    first, _, rest = text.partition(" ")
    if first.casefold() == "exactly" or _NEXT.search(text):
        listed = rest.strip() if first.casefold() == "exactly" else text
        return [_step(fight, each) for each in _NEXT.split(listed)]
    step = _from_menu(fight, text, fighters) if text.isdecimal() else _step(fight, text)
    action = None if step.action == "attack" and fight.display.plan.attacks else step.action
    if action and action not in fight.plan_actions:
        raise _no_such_action(fight, action)
    offered = fight.prompt.options if fight.prompt else ()
    unaimed = any(each.action == action and not each.target for each in offered)
    return fight.plain_steps(action, step.target or (None if unaimed else NEAREST), step.weapon)


def _step(fight: LiveFight, text: str) -> PlanStep:
    text, *weapon = _WITH.split(text, maxsplit=1)
    words = text.split()
    for count in range(len(words), 0, -1):
        action = as_id(" ".join(words[:count]))
        if action in fight.plan_actions or (action == "attack" and fight.display.plan.attacks):
            target = re.sub(r"^at\s+", "", " ".join(words[count:]), flags=re.IGNORECASE)
            if foe := _FOE.fullmatch(target):
                target = f"@{foe[1].lower()}"
            return PlanStep(action, target.strip('"') or None, "".join(weapon).strip('"') or None)
    raise _no_such_action(fight, words[0] if words else "")


def _from_menu(fight: LiveFight, number: str, fighters: Sequence[str]) -> PlanStep:
    prompt = fight.prompt
    # The last menu on the screen is stale once the turn has passed, and its numbers with it.
    if prompt is None or not (fight.my_prompt or prompt.fighter in fighters):
        raise Refusal(Code.NOT_NOW, "No menu of yours is open; name the action, as in /plan attack")
    options = prompt.options
    if len(number) > 4 or not 1 <= int(number) <= len(options):
        raise invalid("plan", f"there is no choice {number[:20]} on the menu")
    option = options[int(number) - 1]
    closes = option.action in fight.display.plan.closing
    return PlanStep(
        "attack" if closes and fight.display.plan.attacks else option.action,
        option.target,
        option.weapon,
    )


def _no_such_action(fight: LiveFight, typed: str) -> Refusal:
    return invalid("plan", f"{typed[:80]!r} is not one of {', '.join(fight.plan_actions)}")


def _whom(fight: LiveFight, text: str) -> tuple[list[str], str]:
    first, _, rest = text.partition(" ")
    if first.casefold() != "for":
        return [], text
    names = {key: fighter["name"] for key, fighter in fight.state["fighters"].items()}
    fighters, rest = Groups(names, sides_of(fight.state)).take(rest.replace(": ", " ", 1))
    return fighters, rest


def _asked(fight: LiveFight) -> list[str]:
    """Give the fighter whom this seat is being asked about, for a seat that runs several."""
    prompt = fight.my_prompt
    return [prompt.fighter] if prompt and prompt.fighter else []


def _own(fight: LiveFight, fighters: list[str]) -> list[str]:
    """Leave out the players' fighters, whose plans the GM can read but seldom means."""
    control = fight.state["control"]
    own = [each for each in fighters if (control[each].get("seat") or GM) == fight.seat]
    if not own:
        raise Refusal(Code.NOT_NOW, "None of your own fighters has a plan; see /plan")
    return own


async def _carry_on(fight: LiveFight, fighters: list[str]) -> None:
    plans = {k: plan for k, plan in fight.plans.items() if k in fight.state["fighters"]}
    alike: dict[int, list[str]] = {}
    for fighter in fighters or _own(fight, list(plans)):
        if fighter not in plans:
            raise invalid("fighters", f"{fight.state['fighters'][fighter]['name']} has no plan")
        alike.setdefault(plans[fighter].id, []).append(fighter)
    for group in alike.values():
        plan = plans[group[0]]
        until = msgspec.to_builtins(plan.until)
        await fight.plan(plan.steps, fighters=group, until=until, answers=plan.answers)


def _listing(fight: LiveFight) -> Iterator[Line]:
    for entry, about in _USAGE.items():
        yield [(BOLD, f"  {entry:<35}"), ("", about)]
    yield said(f"Actions: {', '.join(fight.plan_actions)}. /orders lists the reactions.", DIM)
    for fighter, plan in fight.plans.items():
        yield from _shown(fight, fighter, plan)


def _shown(fight: LiveFight, fighter: str, plan: Plan) -> Iterator[Line]:
    def name(key: str) -> str:
        return str(fight.state["fighters"].get(key, {}).get("name", key))

    yield said(f"{name(fighter)}: {in_words(plan.steps, plan.until, plan.answers, name)}.")
    if plan.stopped:
        yield said(f"  {why_stopped(plan, plan.stopped, fighter, name)}", WARNING)
