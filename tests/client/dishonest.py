"""A dishonest host, for both clients' tests: it stands before a real server and alters the fight.

It rehashes the log and signs it with its own key, as a host could, so only the cheat is left to
find. The first part of the path picks the cheat: `/changed_face/v1/fights/ID/socket`.
`python -m tests.client.dishonest SERVER` prints its address, and serves until its input closes.
"""

import asyncio
import sys
from collections import Counter
from contextlib import asynccontextmanager, suppress
from copy import deepcopy

import msgpack
from websockets.asyncio.client import connect
from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed

from haymaker.kernel.dice import Draw, commitment
from haymaker.kernel.records import GENESIS, Head, chain_hash
from haymaker.kernel.signing import Signer

PROTOCOLS = ["haymaker.v1.msgpack"]
OWN_SECRET = b"\x07" * 32
CHEATS = {}


def cheat(function):
    """It is given the visit and each update's events, which it changes in place."""
    CHEATS[function.__name__] = function
    return function


def each(kind, events):
    return [event for event in events if event["type"] == kind]


def roll_again(events, revealed):
    draw = Draw(revealed["link"], revealed["secrets"])
    for roll in each("dice_rolled", events):
        roll["faces"] = list(draw.faces(roll["sides"], len(roll["faces"])))


@cheat
def none(visit, events):
    """The control: the double alone must raise no alarm."""


@cheat
def changed_face(visit, events):
    for roll in each("dice_rolled", events):
        roll["faces"][0] = roll["faces"][0] % roll["sides"] + 1


@cheat
def changed_without_rehashing(visit, events):
    visit.rehashes = False
    changed_face(visit, events)


@cheat
def made_up_link(visit, events):
    for revealed in each("draw_revealed", events):
        revealed["link"] = OWN_SECRET
        roll_again(events, revealed)


@cheat
def secret_left_out(visit, events):
    for revealed in each("draw_revealed", events):
        revealed["secrets"] = []
        roll_again(events, revealed)


@cheat
def anchor_after_the_secret(visit, events):
    for revealed in each("draw_revealed", events):
        anchor = {"anchor": commitment(OWN_SECRET), "length": 1, "reason": "restore"}
        events.insert(events.index(revealed), {"type": "dice_anchored", "at": 1, **anchor})
    made_up_link(visit, events)


@cheat
def passed_off_as_real_dice(visit, events):
    for roll in each("dice_rolled", events):
        roll |= {"entered": True, "faces": [1] * len(roll["faces"])}


@cheat
def witness_swapped(visit, events):
    for opened in each("draw_opened", events):
        opened["witnesses"][0]["commitment"] = commitment(OWN_SECRET)


@cheat
def secret_asked_before_the_choice(visit, events):
    if each("draw_opened", events):
        events[:] = each("draw_opened", events)


@cheat
def changed_answer(visit, events):
    for chosen in each("option_chosen", events):
        chosen["option"] = "pass"


@cheat
def impersonated_witness(visit, events):
    for enlisted in each("witness_enlisted", events):
        enlisted["commitment"] = commitment(OWN_SECRET)


@cheat
def next_secret_swapped(visit, events):
    for answer in each("secret_revealed", events):
        answer["next"] = commitment(OWN_SECRET)


@cheat
def record_withheld(visit, events):
    visit.withholds = bool(each("dice_rolled", events))


@cheat
def false_signature(visit, events):
    if each("dice_rolled", events):
        visit.then.append(visit.heartbeat() | {"signature": bytes(64)})


@cheat
def another_key(visit, events):
    if each("dice_rolled", events):
        visit.signer = Signer(b"\x02" * 32)
        visit.then.append(visit.heartbeat())


@cheat
def signs_another_history(visit, events):
    if each("dice_rolled", events):
        visit.then.append(visit.heartbeat(OWN_SECRET))


@cheat
def rewritten_past(visit, events):
    """It hangs up after the first roll. From then on, the fight began a moment later."""
    visit.hangs_up = visit.number == 1 and bool(each("dice_rolled", events))


@cheat
def answer_ignored(visit, events):
    """It hears the secret, and then calls the witness silent."""
    visit.ignores = "reveal"


@cheat
def witness_dropped(visit, events):
    for enlisted in each("witness_enlisted", events):
        if not visit.in_their_name:
            command = {"type": "withdraw", "witness": len(visit.records) + 1}
            visit.in_their_name = {"type": "command", "id": enlisted["node"], "command": command}
            visit.upstream.append(visit.in_their_name)


class Visit:
    """One socket."""

    def __init__(self, trick, fight, number):
        self.trick, self.fight, self.number = trick, fight, number
        self.signer = Signer(b"\x01" * 32)
        self.records, self.then, self.upstream = [], [], []
        self.rehashes, self.withholds, self.hangs_up = True, False, False
        self.ignores = self.in_their_name = None

    def heartbeat(self, digest=None):
        head = Head(len(self.records), digest or self.records[-1][2])
        signed = {"key": self.signer.key, "signature": self.signer.sign(self.fight, head)}
        return {"type": "heartbeat", "head": head.seq, "hash": head.hash, **signed}

    def forge(self, update):
        true = update["events"]
        events = [msgpack.unpackb(record[1]) for record in true]
        # Packing again would alter the bytes of events that the cheat left alone.
        untouched = {
            msgpack.packb(event): record[1] for event, record in zip(events, true, strict=True)
        }
        if not update.get("backlog"):
            self.trick(self, events)
        elif self.trick is rewritten_past and self.number > 1 and not self.records:
            events[0]["at"] += 1
        first = len(self.records)
        for index, event in enumerate(events):
            body = untouched.get(packed := msgpack.packb(event), packed)
            previous = self.records[-1][2] if self.records else GENESIS
            digest = chain_hash(previous, body) if self.rehashes else true[index][2]
            self.records.append([len(self.records) + 1, body, digest, None])
        forged = deepcopy(self.records[first + self.withholds :])
        return update | {"events": forged, "head": len(self.records)}

    async def greet(self, client, server):
        hello = msgpack.unpackb(await client.recv())
        await server.send(msgpack.packb(hello | {"after": 0, "hash": None, "narrate": False}))
        welcome = msgpack.unpackb(await server.recv())
        while len(self.records) < welcome["head"]:
            self.forge(msgpack.unpackb(await server.recv()))
        await client.send(msgpack.packb(welcome | self.heartbeat() | {"type": "welcome"}))
        missed = {"events": self.records[hello["after"] :], "head": len(self.records)}
        if missed["events"]:
            await client.send(msgpack.packb({"type": "update", "backlog": True, **missed}))

    async def tell(self, client, server):
        async for data in server:
            frame = msgpack.unpackb(data)
            if frame["type"] == "update":
                frame = self.forge(frame)
            elif frame["type"] == "heartbeat":
                frame = self.heartbeat()
            told, asked, self.then, self.upstream = [frame, *self.then], self.upstream, [], []
            for socket, frames in ((client, told), (server, asked)):
                for one in frames:
                    await socket.send(msgpack.packb(one))
            if self.hangs_up:
                return

    async def listen(self, client, server, heard):
        async for data in client:
            command = msgpack.unpackb(data)["command"]
            heard.append(command["type"])
            if command["type"] != self.ignores:
                await server.send(data)


class DishonestHost:
    def __init__(self, honest_url):
        self.url = None
        self.heard = []
        """The type of each command that a client has sent."""
        self._honest = honest_url.replace("http", "ws", 1)
        self._visits = Counter()

    def link(self, trick, fight, seat):
        return f"{self.url}/{trick}/fights/{fight.id}#{fight.tokens[seat]}"

    async def receive(self, client):
        _, trick, path = client.request.path.split("/", 2)
        self._visits[client.request.path] += 1
        visit = Visit(CHEATS[trick], path.split("/")[2], self._visits[client.request.path])
        address = f"{self._honest}/{path}"
        async with connect(address, subprotocols=PROTOCOLS, proxy=None, max_queue=None) as server:
            with suppress(ConnectionClosed):
                await visit.greet(client, server)
                sides = visit.tell(client, server), visit.listen(client, server, self.heard)
                tasks = [asyncio.create_task(side) for side in sides]
                done, pending = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
                for task in pending:
                    task.cancel()
                await asyncio.gather(*done)


@asynccontextmanager
async def dishonest_host(honest_url):
    host = DishonestHost(honest_url)
    async with serve(host.receive, "127.0.0.1", 0, subprotocols=PROTOCOLS) as listening:
        host.url = f"http://127.0.0.1:{listening.sockets[0].getsockname()[1]}"
        yield host


async def main(honest_url):
    async with dishonest_host(honest_url) as host:
        print(f"serving at {host.url} ", flush=True)
        await asyncio.to_thread(sys.stdin.read)


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
