"""Shows the GM what a rewind would undo, and sends it only once they have confirmed that."""

from collections.abc import Sequence
from typing import Any

from haymaker.kernel.refusals import Code, Refusal, invalid
from haymaker_client.events import Event
from haymaker_client.live import LiveFight
from haymaker_client.terminal import event_log
from haymaker_client.terminal.lines import BOLD, DIM, WARNING, Line, said

_MOST_LISTED = 30


class Rewinding:
    def __init__(self, fight: LiveFight, asks_first: bool) -> None:
        """A script is not asked, since nobody is there to read the list."""
        self._fight, self._asks_first = fight, asks_first
        self._proposed: tuple[int, str, dict[str, Any]] | None = None
        """The prompt to go back to, and the command that would do it, with its fields."""
        self._listed: list[int] = []

    async def propose(self, prompt: int, command: str, fields: dict[str, Any]) -> list[Line]:
        fight = self._fight
        if not 1 <= prompt <= len(fight.events) or fight.events[prompt - 1].type != "prompt_opened":
            raise invalid("prompt", f"event {prompt} is not a prompt; /prompts lists them")
        undone, restored = _changes(fight.events, prompt)
        self._proposed, self._listed = (prompt, command, fields), [each.seq for each in undone]
        lines = [said(f"Back to: {fight.narrate(fight.events[prompt - 1])}", BOLD)]
        lines += self._list("This will be undone:", undone) or [said("Nothing will be undone.")]
        lines += self._list("This was rewound, and will count again:", restored)
        if rulings := sum(map(event_log.is_ruling, undone)):
            lines.append(said(f"That includes {rulings} of your rulings.", WARNING))
        if any(each.type == "fight_ended" for each in undone):
            lines.append(said("The fight's result is cancelled, and play goes on.", WARNING))
            lines += await _in_the_campaign(fight)
        if not self._asks_first:
            return [*lines, *await self.confirm()]
        return [*lines, said("Type /confirm to rewind. Any other command cancels it.", BOLD)]

    def cancel(self) -> None:
        self._proposed = None

    async def confirm(self) -> list[Line]:
        proposed, self._proposed = self._proposed, None
        if proposed is None:
            raise Refusal(Code.NOT_NOW, "There is nothing to confirm; use /undo or /rewind first")
        prompt, command, fields = proposed
        if [each.seq for each in _changes(self._fight.events, prompt)[0]] != self._listed:
            moved_on = said("Not rewound: more has happened since that list.", WARNING)
            return [moved_on, *await self.propose(*proposed)]
        await self._fight.send(command, **fields)
        return []

    def _list(self, heading: str, events: list[Event]) -> list[Line]:
        """List the events, leaving out the middle of a long list, but never a ruling."""
        ends = {*range(_MOST_LISTED // 2), *range(len(events) - _MOST_LISTED // 2, len(events))}
        shown = [
            each for nth, each in enumerate(events) if nth in ends or event_log.is_ruling(each)
        ]
        lines = [said(f"  - {self._fight.narrate(each)}") for each in shown]
        if len(shown) < len(events):
            lines.append(said(f"  and {len(events) - len(shown)} more events of play", DIM))
        return [said(heading), *lines] if lines else []


async def _in_the_campaign(fight: LiveFight) -> list[Line]:
    """Say what reopening the fight will do to its campaign, if it has one."""
    if fight.campaign is None:
        return []
    seen = await fight.campaign.read()
    outing = next((each for each in seen["fights"] if each["id"] == fight.link.fight), None)
    names = {key: seen["characters"][key]["name"] for key in (outing["party"] if outing else ())}
    reached = [names.pop(key) for key in (outing["reaches"] if outing else ())]
    lines = []
    if reached:
        lines.append(f"The campaign takes back the results for {', '.join(reached)}.")
    if names:
        moved_on = ", ".join(names.values())
        lines.append(f"Nothing more here will reach {moved_on}, who moved on in the campaign.")
    return [said(line, WARNING) for line in lines]


def moments(fight: LiveFight) -> list[tuple[int, Event]]:
    """List each choice and ruling in force, with the prompt that goes back to just before it."""
    found: list[tuple[int, Event]] = []
    prompt = None
    for event in in_force(fight.events, len(fight.events)):
        if event.type == "prompt_opened":
            prompt = event.seq
        elif prompt and (event.get("prompt") == prompt or event_log.is_ruling(event)):
            found.append((prompt, event))
            prompt = None
    return found


def last_by_a_person(fight: LiveFight) -> int:
    """Find the last prompt that a person settled, and not a bot, a plan or a standing order."""
    for prompt, event in reversed(moments(fight)):
        by_bot = fight.state["control"].get(event.get("fighter"), {}).get("by") == "bot"
        if event_log.is_ruling(event) or not (
            by_bot or event.get("how") in ("standing_order", "plan")
        ):
            return prompt
    raise Refusal(Code.NOT_NOW, "Nobody has chosen anything yet")


def before_disputed_roll(fight: LiveFight, dispute: int) -> int | None:
    roll = next((each["roll"] for each in fight.state["disputes"] if each["id"] == dispute), 0)
    prompts = [each.seq for each in in_force(fight.events, roll) if each.type == "prompt_opened"]
    return prompts[-1] if prompts else None


def in_force(events: Sequence[Event], seq: int) -> list[Event]:
    """Return the play events that were in force just after this one."""
    found = []
    while seq > 0:
        event = events[seq - 1]
        if event_log.is_play(event):
            found.append(event)
        seq = event["prompt"] if event.type in ("rewound", "fight_forked") else seq - 1
    return found[::-1]


def _changes(events: Sequence[Event], prompt: int) -> tuple[list[Event], list[Event]]:
    """Return what going back to a prompt would undo, and what it would put back in force."""
    now, then = (
        {each.seq: each for each in in_force(events, seq) if event_log.is_shown(each)}
        for seq in (len(events), prompt)
    )
    return [now[seq] for seq in now if seq not in then], [then[s] for s in then if s not in now]
