import asyncio
import re

from haymaker_server.cli import main
from tests.support.server import DUEL, HOST_KEY, Hosted


async def issue(site, name):
    response = await site.request("POST", "/v1/keys", json={"name": name})
    assert response.status_code == 201
    return response.json()


async def make(site, key):
    return Hosted(site, (await site.request("POST", "/v1/fights", key, json=DUEL)).json())


async def listed(site, key):
    return {row["id"] for row in (await site.request("GET", "/v1/fights", key)).json()["fights"]}


async def test_a_creator_makes_and_lists_their_own_fights_alone(node, store_url):
    site = await node(store_url)
    mine, theirs = [await issue(site, name) for name in ("Tuesday's table", "The chat bot")]
    own, other = await make(site, mine["key"]), await make(site, theirs["key"])
    assert await listed(site, mine["key"]) == {own.id}
    assert await listed(site, HOST_KEY) == {own.id, other.id}
    keys = await site.request("GET", "/v1/keys")
    assert {key["name"] for key in keys.json()["keys"]} == {"Tuesday's table", "The chat bot"}
    assert mine["key"] not in keys.text + str(await site.service.store.settings.all())


async def test_a_revoked_key_is_dead_on_every_node_but_its_fights_go_on(node, redis_url):
    one, two = await node(redis_url), await node(redis_url)
    issued = await issue(one, "A guest")
    fight = await make(two, issued["key"])
    async with fight.socket(issued["key"]) as watching, fight.socket(HOST_KEY) as host:
        assert (await one.request("DELETE", f"/v1/keys/{issued['id']}")).status_code == 204
        assert (await two.request("GET", "/v1/fights", issued["key"])).status_code == 401
        await two.service.disconnect_revoked_keys()
        assert await watching.closed() == 1008
        await host.reach((await fight.do("ana", "chat", text="still here"))["head"])
    assert (await one.request("DELETE", f"/v1/keys/{issued['id']}")).status_code == 404


async def test_the_command_line_manages_keys_and_replaces_a_lost_host_key(
    node, store_url, tmp_path, capsys
):
    async def keys(*words, status=0):
        assert await asyncio.to_thread(main, ["keys", *words]) == status
        return "".join(capsys.readouterr())

    site = await node(store_url)
    place = ["--store", store_url] if store_url else ["--data", str(tmp_path / "data")]
    lost, key = [re.search(r"\w{48}", await keys("replace-host-key", *place))[0] for _ in "12"]
    server = ["--server", site.url, "--host-key"]
    assert "host key" in await keys("list", *server, lost, status=1)
    said = await keys("issue", "Mara\u202e", *server, key)
    key_id, creator_key = re.search(r"key (\w+) .*: (\w+)", said).groups()
    assert re.fullmatch(rf"{key_id}  \S+  Mara\\u202e\n", await keys("list", *server, key))
    assert "not a creator key" in await keys("list", *server, creator_key, status=1)
    await keys("revoke", key_id, *server, key)
    assert "no creator keys" in await keys("list", *server, key)
    assert "no store" in await keys("replace-host-key", "--data", str(tmp_path / "x"), status=1)
