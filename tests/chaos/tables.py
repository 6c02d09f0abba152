"""Tables that play one fight after another, through whatever happens to the servers."""

import asyncio
import itertools
from contextlib import AsyncExitStack, suppress
from uuid import uuid4

import httpx

from haymaker_client import Code, Refusal, connect
from haymaker_server.stores.contract import StoreUnavailable
from tests.chaos.checker import History, Sent
from tests.chaos.encounters import KINDS, PLANNED, RESERVES
from tests.support.server import HOST_KEY, Hosted

_marks = itertools.count()
_MOST_EFFECTS = 6


async def insist(site, method, path, token=HOST_KEY, **more):
    """Ask until the site gives an answer that is not "try again"."""
    while True:
        with suppress(httpx.TransportError):
            response = await site.request(method, path, token, **more)
            if response.status_code != 503 or not response.json()["retry"]:
                assert response.is_success, response.text
                return response
        await asyncio.sleep(0.1)


async def insist_once(site, method, path, token=HOST_KEY, /, **body):
    """Insist under one key, so that however often the request is sent it should act once."""
    headers = {"Idempotency-Key": str(uuid4())}
    return (await insist(site, method, path, token, json=body, headers=headers)).json()


class Tables:
    def __init__(self, site, store, random):
        self._site, self._store, self._random = site, store, random
        self.histories = {}
        self.acknowledged = 0
        self.closing = False

    async def keep_playing(self, table):
        for turn in itertools.count(table):
            if self.closing:
                return
            encounter, seats = KINDS[turn % len(KINDS)]
            created = await insist_once(self._site, "POST", "/v1/fights", **encounter)
            await self.play(Hosted(self._site, created), seats)

    async def play(self, fight, seats):
        history = self.histories[fight.id] = History(fight.id, gm_token=fight.tokens["gm"])
        async with asyncio.TaskGroup() as clients:
            for seat in [*seats, "spectator"] if seats else ():
                clients.create_task(self._attend(fight.link(seat), history))
        await self.filed_as_finished(fight.id)

    async def filed_as_finished(self, fight):
        """Asks the store and no node, since asking a node would wake a fight that was forgotten."""
        while True:
            await asyncio.sleep(0.25)
            with suppress(StoreUnavailable):
                if (row := await self._store.archive.get(fight)) and row.status == "finished":
                    return

    async def _attend(self, link, history):
        async with AsyncExitStack() as stack:
            client = await self._arrive(stack, link)
            try:
                async with asyncio.TaskGroup() as errands:
                    if client.plays:
                        errands.create_task(self._answer(client, history))
                        errands.create_task(self._chatter(client, history))
                await client.until(lambda: client.finished)
            finally:
                history.seen.append([event.record for event in client.events])
        history.receipts.append(client.receipt)

    async def _arrive(self, stack, link):
        while True:
            try:
                return await stack.enter_async_context(connect(link, patience=4))
            except Refusal as refusal:
                if refusal.code != Code.UNAVAILABLE:
                    raise
            await asyncio.sleep(0.1)

    async def _answer(self, client, history):
        async for prompt in client.prompts():
            await asyncio.sleep(self._random.uniform(0, 0.05))
            if client.seat != "gm" and self._random.random() < 0.15:
                step = {"action": PLANNED[client.events[0]["ruleset"]], "target": "@nearest"}
                planning = client.send("set_plan", steps=[step], until={"rounds": 2})
                await self._note(client, history, "plan", planning)
            plain = [option for option in prompt.options if option.needs is None]
            option = self._random.choice([o for o in plain if o.target] or plain or prompt.options)
            extras = {}
            if option.needs is not None:
                hexes = option.needs.hex
                extras = {"hex": self._random.choice(hexes)} if hexes else {"text": "So be it"}
            answering = client.answer(prompt, option, **extras)
            await self._note(client, history, f"answer {prompt.id}", answering)

    async def _chatter(self, client, history):
        """No prompt guards these, so only the command's id keeps a retry from landing twice."""
        waiting = list(RESERVES) if client.seat == "gm" else []
        effects = itertools.count()
        while not client.finished:
            mark, chance = f"mark {next(_marks)}", self._random.random()
            if chance < 0.3:
                sending = client.send("roll", dice="2d6", label=mark, secret=chance < 0.15)
            elif chance < 0.5 and waiting:
                mark = f"reserve {waiting[-1]}"
                sending = client.send("send_in", fighters=[waiting.pop()])
            elif chance < 0.7 and client.seat == "gm" and next(effects) < _MOST_EFFECTS:
                harm = {"damage": "1d2", "modifier": -1, "rounds": 1}
                sending = client.send("apply_effect", fighters=["f1"], name=mark, **harm)
            else:
                sending = client.send("chat", text=mark)
            await self._note(client, history, mark, sending)
            await asyncio.sleep(self._random.uniform(0, 0.4))

    async def _note(self, client, history, mark, sending):
        try:
            await sending
        except Refusal as refusal:
            if refusal.code not in (Code.STALE_PROMPT, Code.NOT_NOW):
                raise
            history.sent.append(Sent(client.seat, mark, False))
        else:
            history.sent.append(Sent(client.seat, mark, True))
            self.acknowledged += 1
