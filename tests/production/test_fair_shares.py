"""No table's audits, odds or forks can keep another's waiting."""

import asyncio
import os
import time
from contextlib import AsyncExitStack

import pytest

from haymaker.kernel.refusals import Refusal
from haymaker_server.api.http import waiting
from haymaker_server.config import ServerLimits
from haymaker_server.jobs import sharing
from haymaker_server.jobs.lane import Lane
from haymaker_server.jobs.pool import JobPool
from tests.archive.past import AMBUSH
from tests.production.probes import until
from tests.support.server import LONG_DUEL


class Jobs:
    """Runs a server's jobs in this process, lists them, and holds them back while `go` is clear."""

    def __init__(self, site):
        self.pool, self.begun, self.go = site.service.jobs, [], asyncio.Event()
        self.pool.in_process = self._run
        self.go.set()

    async def _run(self, work, *arguments):
        self.begun.append(getattr(work, "func", work).__name__)
        await self.go.wait()
        return work(*arguments)

    async def have_waiters(self, count):
        jobs = self.pool._shared._jobs
        await until(lambda: sum(job.waiters for job in jobs.values()) == count)


def ask(fight, path, seat="gm", method="GET", **more):
    return asyncio.create_task(fight.request(method, path, seat, **more))


async def queue_up(lane, owners, served):
    """Queue a turn for each letter. A refusal is listed in capitals."""

    async def take_a_turn(owner):
        try:
            async with lane.turn(owner):
                served.append(owner)
                await asyncio.sleep(0)
        except Refusal:
            served.append(owner.upper())

    async with lane.turn("first"):
        tasks = [asyncio.create_task(take_a_turn(owner)) for owner in owners]
        await asyncio.sleep(0)
    await asyncio.gather(*tasks)
    assert len(lane) == 0
    return "".join(served)


async def test_owners_are_served_in_rotation():
    assert await queue_up(Lane(1, 64, 30), "aaaabbc", []) == "abcabaa"


async def test_in_a_full_lane_the_longest_queue_makes_way():
    served = await queue_up(Lane(1, 5, 30), "aaaaabc", [])
    assert sorted(served) == sorted("AAAaabc")


async def test_a_turn_that_does_not_come_in_time_is_refused():
    lane = Lane(2, 64, 0.01)
    async with lane.turn("a"), lane.turn("b"):
        with pytest.raises(Refusal, match="too much"):
            await lane.turn("c").__aenter__()
    assert len(lane) == 0


async def test_short_work_waits_for_no_long_work_and_work_is_stopped_past_its_time():
    pool = JobPool(ServerLimits())
    async with pool.long.turn("a"), pool.long.turn("b"):
        assert await pool.run(pool.short, "a", os.getpid) != os.getpid()
    hurried = JobPool(ServerLimits(work_seconds=0.2))
    with pytest.raises(Refusal, match="needs over"):
        await hurried.run(hurried.long, "a", time.sleep, 60)
    assert hurried.queued == 0


async def test_a_fight_that_floods_the_queue_is_refused_alone_and_before_its_log_is_read(node):
    site = await node(limits={"work_queue": 4})
    greedy, other, jobs = await site.create(), await site.create(), Jobs(site)
    fork = {"prompt": (await other.read())["prompt"]["id"]}
    read, fights_read = site.service.store.logs.read, set()
    site.service.store.logs.read = lambda fight, *rest: fights_read.add(fight) or read(fight, *rest)
    async with jobs.pool.long.turn(greedy.id), jobs.pool.short.turn(greedy.id):
        flood = [ask(greedy, path) for path in ("/audit", "/luck", "/summary")]
        await jobs.have_waiters(3)
        for path in ("/rolls/1", "/timeline", "/export?format=csv"):
            assert (await greedy.request("GET", path)).json()["code"] == "rate_limited", path
        assert (await greedy.request("POST", "/fork", json=fork)).status_code == 429
        for path in ("/summary", "/audit", "/odds"):
            assert (await other.request("GET", path)).is_success, path
        assert (await other.request("POST", "/fork", json=fork)).is_success
        assert greedy.id not in fights_read
        assert (await greedy.request("GET", "/export")).is_success
    assert sorted(each.status_code for each in await asyncio.gather(*flood)) == [200, 200, 429]
    assert jobs.pool.queued == 0


async def test_work_that_nobody_waits_for_is_dropped(site, monkeypatch):
    monkeypatch.setattr(sharing, "_GRACE_SECONDS", 0)
    fight, jobs = await site.create(), Jobs(site)
    fork = {"prompt": (await fight.read())["prompt"]["id"]}
    jobs.go.clear()
    begun, stays = ask(fight, "/audit"), ask(fight, "/audit")
    await until(lambda: jobs.begun)
    waits = [ask(fight, "/summary"), ask(fight, "/fork", method="POST", json=fork)]
    await until(lambda: jobs.pool.queued == 3)
    for request in (begun, *waits):
        request.cancel()
    await until(lambda: jobs.pool.queued == 1)
    await jobs.have_waiters(1)
    stays.cancel()
    await until(lambda: jobs.pool.queued == 0)
    assert jobs.begun == ["audit_json"]
    assert len((await site.request("GET", "/v1/fights")).json()["fights"]) == 1


async def test_only_a_change_to_play_makes_the_odds_stale(site):
    fight, jobs = await site.create(), Jobs(site)
    first = (await fight.request("GET", "/odds", "ana")).json()
    for command in (
        {"type": "chat", "text": "Well?"},
        {"type": "whisper", "text": "Well?"},
        {"type": "roll", "dice": "1d6"},
    ):
        assert (await fight.command("ana", command))["type"] == "update"
        for seat in ("ana", "gm"):
            assert (await fight.request("GET", "/odds", seat)).json() == first
    assert len(jobs.begun) == 1
    await fight.do("gm", "grant", fighter=first["fighter"], name="High ground", value=3)
    assert (await fight.request("GET", "/odds", "ana")).json()["options"] != first["options"]


async def test_one_audit_serves_a_crowd_and_one_more_all_who_come_as_play_goes_on(
    site, monkeypatch
):
    monkeypatch.setattr(waiting, "_SLICE_BYTES", 100)
    fight, jobs = await site.create(LONG_DUEL), Jobs(site)
    head = (await fight.do("gm", "publish"))["head"]
    jobs.go.clear()
    crowd = [ask(fight, "/audit", None) for _ in range(8)]
    await jobs.have_waiters(8)
    for more in range(1, 5):
        await fight.do("ana", "chat", text="More")
        crowd.append(ask(fight, "/audit", None))
        await jobs.have_waiters(8 + more)
    jobs.go.set()
    reports = [response.json() for response in await asyncio.gather(*crowd)]
    assert [int(each["head"].split(":")[0]) for each in reports] == [head] * 8 + [head + 4] * 4
    assert {each["verdict"] for each in reports} == {"pass"}
    assert len(jobs.begun) == 2


async def test_a_shared_job_gives_each_only_what_they_may_see_when_it_is_done(site):
    fight, doomed, jobs = await site.create(AMBUSH), await site.create(), Jobs(site)
    async with AsyncExitStack() as held:
        for each in (fight, doomed):
            await held.enter_async_context(jobs.pool.long.turn(each.id))
        asked = [ask(fight, "/export?format=jsonl", seat) for seat in ("gm", "ana", "spectator")]
        asked.append(ask(doomed, "/summary"))
        await jobs.have_waiters(4)
        await fight.request("DELETE", "/links/spectator")
        await site.request("DELETE", f"/v1/fights/{doomed.id}")
    gm, ana, revoked, deleted = await asyncio.gather(*asked)
    assert ['"max_health":777' in each.text for each in (gm, ana)] == [True, False]
    assert (ana.status_code, revoked.status_code, deleted.status_code) == (200, 401, 404)
