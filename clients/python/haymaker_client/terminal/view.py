"""Keeps the console up to date with one fight, and holds the question that is on show."""

import math
from collections.abc import Sequence

from haymaker.kernel.views import Prompt
from haymaker_client.events import Event
from haymaker_client.live import LiveFight
from haymaker_client.terminal import event_log, scene
from haymaker_client.terminal.console import Console
from haymaker_client.terminal.lines import BAD, DIM, GOOD, WARNING, Line, said
from haymaker_client.terminal.question import Question

_LINES_ON_ARRIVAL = 12
_CLOSING = ("option_chosen", "prompt_withdrawn", "rewound")


class View:
    def __init__(self, fight: LiveFight, console: Console) -> None:
        self.question: Question | None = None
        self.answering: int | None = None
        """The prompt whose answer is on its way."""
        self.borrowed: int | None = None
        """Someone else's prompt, which the GM has asked to answer."""
        self._fight, self._console = fight, console
        self._events, self._notices = len(fight.events), 0
        self.responsive = True
        """What the user was last told of whether the server answers."""
        self._connected, self._over = True, False
        self._awaited: int | None = None
        self._drawn = (0, 0)
        """The head and the round at which the scene was last shown."""

    def start(self, recap: Sequence[Line] = ()) -> None:
        told = event_log.event_lines(self._fight, self._fight.events)
        if len(told) > _LINES_ON_ARRIVAL:
            told = [said("(/log shows what came before)", DIM), *told[-_LINES_ON_ARRIVAL:]]
        self._events = len(self._fight.events)
        self._console.show([[], *told, *self._scene(), *recap])
        self.refresh()

    def refresh(self) -> None:
        fight = self._fight
        lines = self._connection() + event_log.event_lines(fight, fight.events[self._events :])
        lines += map(event_log.notice_line, fight.notices[self._notices :])
        self._events, self._notices = len(fight.events), len(fight.notices)
        lines += self._ask(self._to_answer()) + self._wait()
        if fight.finished and not self._over:
            lines += [*self._scene_if_changed(), [], event_log.ending_line(fight)]
            if self._console.attended:
                lines.append(said("You can still talk and dispute. /quit leaves.", DIM))
        self._over = fight.finished
        self._console.show(lines)

    def look(self) -> None:
        self._console.show(self._scene())
        self.repeat()

    def repeat(self) -> None:
        if self.question is not None:
            self._console.show(self.question.lines(self._fight.state))

    def status(self) -> Line:
        fight = self._fight
        if not fight.connected:
            return said("-- not connected; trying again --", BAD)
        if not fight.responsive:
            return said("-- the server is not answering --", BAD)
        parts = ["connected", self._situation()]
        if fight.plays and not fight.finished:
            parts.insert(1, "witnessing" if fight.witnessing else "not witnessing")
        if (left := fight.seconds_left) is not None:
            parts.append(f"{_duration(left)} left")
        return said(f"-- {' | '.join(parts)} | /help --", GOOD if self.question else DIM)

    def _situation(self) -> str:
        fight, state = self._fight, self._fight.state
        if state["status"] != "live":
            return "in the lobby" if state["status"] == "lobby" else "over"
        if state.get("paused_at") is not None:
            return "paused"
        if fight.prompt is None:
            return "the dice wait; /witness says for whom"
        return "your choice" if self.question else f"waiting for {self._asked(fight.prompt)}"

    def _asked(self, prompt: Prompt) -> str:
        fighters = self._fight.state["fighters"]
        return str(fighters[prompt.fighter]["name"]) if prompt.fighter else "the GM"

    def _connection(self) -> list[Line]:
        was, self._connected = self._connected, self._fight.connected
        answered, self.responsive = self.responsive, self._fight.responsive
        if was == self._connected:
            if answered == self.responsive:
                return []
            if self.responsive:
                return [said("The server is answering again.", GOOD)]
            return [said("The server is not answering. What you send will wait.", WARNING)]
        if self._connected:
            return [said("Connected again.", GOOD)]
        return [said("The connection is lost; trying again. What you send will wait.", WARNING)]

    def _to_answer(self) -> Prompt | None:
        fight = self._fight
        borrowed = fight.prompt and fight.prompt.id == self.borrowed
        prompt = fight.prompt if borrowed else fight.my_prompt
        if fight.prompt is None and self.question:
            # A free roll's draw hides the prompt for a moment, and leaves it as it was.
            since = fight.events[self.question.prompt.id :]
            if not any(event.type in _CLOSING for event in since):
                prompt = self.question.prompt
        return prompt if prompt and prompt.id != self.answering else None

    def _ask(self, prompt: Prompt | None) -> list[Line]:
        old, new = self.question.prompt.id if self.question else None, prompt.id if prompt else None
        if old == new:
            return []
        since = self._fight.events[old:] if old else ()
        unanswered = old is not None and old != self.answering and not self._planned_in(since)
        self.question = Question(prompt) if prompt else None
        self._console.ask(new, unanswered)
        lines = [said("That question is no longer open.", DIM)] if unanswered else []
        if self.question is not None:
            lines += self._scene_if_changed() if self.question.prompt.kind == "turn" else []
            lines += self.question.lines(self._fight.state)
        return lines

    def _planned_in(self, events: Sequence[Event]) -> bool:
        return any(each.type == "plan_set" and each["by"] == self._fight.seat for each in events)

    def _wait(self) -> list[Line]:
        fight, prompt = self._fight, self._fight.prompt
        if prompt is None or self.question or prompt.id in (self._awaited, self.answering):
            return []
        self._awaited = prompt.id
        control = fight.state["control"]
        fights = any(each.get("seat") == fight.seat for each in control.values())
        # A player sees the scene on each of their turns; anyone else, once a round.
        lines = self._scene() if not fights and fight.state["round"] != self._drawn[1] else []
        unasked = prompt.planned or control.get(prompt.fighter, {}).get("by") == "bot"
        if not unasked and not self._console.has_status:
            lines.append(said(f"Waiting for {self._asked(prompt)}: {prompt.question}", DIM))
        return lines

    def _scene_if_changed(self) -> list[Line]:
        return [] if self._drawn[0] == self._fight.head.seq else self._scene()

    def _scene(self) -> list[Line]:
        fight = self._fight
        self._drawn = (fight.head.seq, fight.state["round"])
        acting = fight.prompt.fighter if fight.prompt else None
        return scene.scene(fight.state, acting, fight.display)


def _duration(seconds: float) -> str:
    for unit, length in (("days", 86400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * length:
            return f"{int(seconds // length)} {unit}"
    return f"{math.ceil(seconds)} s"
