"""Witnessed draws over real sockets."""

import os
from hashlib import sha256

from haymaker.kernel.dice import Draw
from tests.support.server import LONG_DUEL, ServerProcess, answer, serve


class Witness:
    def __init__(self):
        self.secret = os.urandom(32)

    async def enlist(self, socket):
        commitment = sha256(self.secret).hexdigest()
        settled = await socket.command({"type": "enlist", "commitment": commitment})
        self.id = settled.get("head")
        return settled

    async def reveal(self, socket):
        spent, self.secret = self.secret, os.urandom(32)
        proof = {"secret": spent.hex(), "next": sha256(self.secret).hexdigest()}
        return await socket.command({"type": "reveal", "witness": self.id, **proof})


def of_type(events, kind):
    return [event for event in events if event["type"] == kind]


async def attack(fight):
    return await fight.command("gm", answer((await fight.read())["prompt"]))


async def test_the_dice_wait_for_every_witness_and_follow_from_their_secrets(store):
    async with serve(store) as site:
        fight = await site.create(options={"witness_wait": None})
        async with fight.socket("ana") as ana, fight.socket("bo") as bo:
            first, second = Witness(), Witness()
            await first.enlist(ana)
            await second.enlist(bo)
            secrets = [first.secret, second.secret]
            opened = await attack(fight)
            assert opened["prompt"] is None
            assert opened["draw"]["waiting_for"] == [first.id, second.id]
            meddling = await fight.command("gm", {"type": "heal", "fighter": "bo", "amount": 1})
            assert (meddling["code"], meddling["retry"]) == ("draw_open", True)
            assert (await second.reveal(bo))["draw"]["waiting_for"] == [first.id]
            rolled = await first.reveal(ana)
    (revealed,), roll = of_type(rolled["events"], "draw_revealed"), rolled["events"][2]
    assert revealed["secrets"] == [secret.hex() for secret in secrets]
    assert tuple(roll["faces"]) == Draw(bytes.fromhex(revealed["link"]), secrets).faces(10, 2)


async def test_a_silent_witness_degrades_the_draw_and_two_such_bar_the_seat(site):
    fight = await site.create(LONG_DUEL, options={"witness_wait": 1})
    async with fight.socket("ana") as ana:
        for _ in range(2):
            await Witness().enlist(ana)
            await fight.do("bo", "roll", dice="1d6")
            degraded = await ana.until(lambda f: of_type(f.get("events", ()), "draw_degraded"))
            assert of_type(degraded["events"], "draw_revealed")[0]["secrets"] == []
            assert of_type(degraded["events"], "witness_left")[0]["reason"] == "silent"
        assert (await Witness().enlist(ana))["code"] == "forbidden"
        await fight.do("gm", "readmit", seat="ana")
        assert (await Witness().enlist(ana))["type"] == "update"


async def test_closing_a_socket_ends_its_witness_so_that_no_roll_is_degraded(site):
    fight = await site.create(LONG_DUEL)
    async with fight.socket("spectator") as watcher:
        for seat in ("ana", "bo"):
            async with fight.socket(seat) as visitor:
                await Witness().enlist(visitor)
            left = await watcher.until(lambda f: of_type(f.get("events", ()), "witness_left"))
            assert (left["events"][0]["seat"], left["events"][0]["reason"]) == (seat, "closed")
    assert of_type((await attack(fight))["events"], "dice_rolled")


async def test_a_witness_cannot_enlist_without_a_socket(site):
    fight = await site.create()
    assert (await fight.command("ana", {"type": "enlist", "commitment": "00" * 32}))[
        "code"
    ] == "not_now"


async def test_an_open_draw_survives_a_restart_and_only_who_carries_on_stays(tmp_path, store_url):
    async with ServerProcess(tmp_path, store_url) as server:
        fight = await server.create(LONG_DUEL, options={"witness_wait": 60})
        stays, goes = Witness(), Witness()
        async with fight.socket("ana") as ana, fight.socket("bo") as bo:
            await stays.enlist(ana)
            await goes.enlist(bo)
            await attack(fight)
            waiting = await goes.reveal(bo)
            server.kill()
        await server.start()
        async with fight.socket("ana") as ana:
            assert ana.draw == waiting["draw"]
            await ana.command({"type": "carry_on", "witness": stays.id})
            rolled = await stays.reveal(ana)
            assert len(of_type(rolled["events"], "draw_revealed")[0]["secrets"]) == 2
            next_draw = await fight.do("gm", "roll", dice="1d6")
    (left,) = of_type(next_draw["events"], "witness_left")
    assert (left["witness"], left["reason"]) == (goes.id, "lost")
    assert next_draw["draw"]["waiting_for"] == [stays.id]
