"""Moves recorded fights on and off a server, and plays them on, through released routes alone."""

from tests.support.server import Hosted


async def _created(site, response):
    assert response.status_code == 201, response.text
    return Hosted(site, response.json())


async def imported(site, data):
    return await _created(site, await site.request("POST", "/v1/fights/import", content=data))


async def forked(fight, prompt):
    return await _created(fight.site, await fight.request("POST", "/fork", json={"prompt": prompt}))


async def fetched(fight, path, **params):
    response = await fight.request("GET", path, params=params)
    assert response.status_code == 200, response.text
    return response


async def exported(fight):
    return (await fetched(fight, "/export", format="fight")).content


async def play_on(fight, answers):
    """Have the GM take the first plain option so many times, or until the fight ends."""
    while answers and not (moment := await fight.read())["finished"]:
        if moment["state"]["paused_at"] is not None:
            await fight.do("gm", "resume")
        elif prompt := moment["prompt"]:
            option = next(each["id"] for each in prompt["options"] if not each.get("needs"))
            command = {"type": "answer", "prompt": prompt["id"], "option": option}
            settled = await fight.command("gm", command)
            # A bot or a standing order may have answered first.
            assert settled["type"] == "update" or settled["code"] == "stale_prompt", settled
            answers -= 1


async def assert_goes_on(fight):
    head = (await fight.read())["head"]
    await play_on(fight, 3)
    assert (await fight.read())["head"] > head
    report = (await fetched(fight, "/audit")).json()
    assert report["verdict"] == "pass", report["first_bad"]
