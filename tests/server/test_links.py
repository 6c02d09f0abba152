"""Links, lobbies, sequels and secrets."""

import itertools

from haymaker.kernel.dice import SecretChain
from haymaker_server.auth.tokens import DICE_KEY
from haymaker_server.stores import open_store
from tests.support.server import DUEL, HOST_KEY, Hosted, ServerProcess, serve

MARKER = "xyzzy-marker"


async def test_a_reissued_link_closes_the_old_ones_sockets_and_no_others(store):
    async with serve(store) as site:
        fight = await site.create()
        async with fight.socket("ana") as ana, fight.socket("bo") as bo:
            issued = (await fight.request("POST", "/links/ana")).json()
            assert await ana.closed() == 1008
            assert ana.frames[-1]["code"] == "unauthorized"
            assert (await bo.receive())["events"][0]["type"] == "link_issued"
        assert (await fight.request("GET", seat="ana")).status_code == 401
        assert issued["link"] == f"{site.url}/fights/{fight.id}#{issued['token']}"
        assert (await fight.do(issued["token"], "chat", text="Back"))["by"] == "ana"

        assert (await fight.request("DELETE", "/links/spectator")).status_code == 204
        assert (await fight.request("GET", seat="spectator")).status_code == 401
        linked = (await fight.request("GET", "/links")).json()
        assert linked == {"seats": ["ana", "bo", "gm"], "base": fight.site.url}


async def test_the_host_key_reissues_a_lost_gm_link_but_cannot_play(site):
    fight = await site.create()
    assert (await fight.command(HOST_KEY, {"type": "pause"}))["code"] == "forbidden"
    token = (await fight.request("POST", "/links/gm", HOST_KEY)).json()["token"]
    assert (await fight.request("GET")).status_code == 401
    await fight.do(token, "pause")
    assert (await fight.events(token))[-2]["by"] == "@host"


async def test_a_fighter_handed_to_a_new_player_gets_a_seat_and_a_link(site):
    fight = await site.create()
    await fight.do("gm", "add_fighters", fighters=[{"name": "Thug", "count": 2}])
    await fight.do("gm", "hand_over", fighters=["thug1", "thug2"], control="player", seat="cy")
    token = (await fight.request("POST", "/links/cy")).json()["token"]
    assert (await fight.do(token, "yield", fighter="thug2"))["changes"]["fighters"]["thug2"]["out"]


async def test_players_join_a_lobby_by_one_invite_and_edit_their_sheets_until_the_start(site):
    lobby = await site.create(start=False, fighters=[{"name": "Ogre", "control": "gm"}])
    joined = []
    for _ in range(2):
        response = await lobby.request("POST", "/join", "invite", json={"name": "Zoë"})
        joined.append(response.json())
    assert [each["seat"] for each in joined] == ["zoë", "zoë-2"]
    token = joined[0]["token"]
    await lobby.do(token, "edit_sheet", sheet={"bod": 7})
    bad = await lobby.request("POST", "/join", "invite", json={"name": "X", "sheet": {"bod": 99}})
    assert bad.json()["field"] == "sheet.bod"
    assert (await lobby.command("invite", {"type": "chat", "text": "Hi"}))["code"] == "forbidden"

    await lobby.do("gm", "start")
    assert (await lobby.read())["state"]["fighters"]["zoë"]["sheet"]["bod"] == 7
    assert (await lobby.command(token, {"type": "edit_sheet"}))["code"] == "forbidden"
    assert (
        await lobby.request("POST", "/join", "invite", json={"name": "Late"})
    ).status_code == 409


async def test_a_party_carries_its_sheets_wounds_options_and_links_to_the_next_fight(site):
    fighters = [DUEL["fighters"][0], DUEL["fighters"][1] | {"control": "gm"}]
    fight = await site.create(fighters=fighters, options={"board_radius": 4})
    await fight.do("gm", "damage", fighter="ana", amount=6)
    await fight.do("gm", "end")
    plan = {"fighters": [{"name": "Wolf", "control": "gm"}], "start": True}
    made = (await fight.request("POST", "/next", json=plan)).json()

    assert (await fight.read("ana"))["state"]["next"] == made["id"]
    sequel = Hosted(site, fight.created | {"id": made["id"]})
    state = (await sequel.read("ana"))["state"]
    assert list(state["fighters"]) == ["ana", "wolf"]
    ana = state["fighters"]["ana"]
    assert (ana["health"], ana["sheet"]["bod"], state["options"]["board_radius"]) == (14, 5, 4)
    await sequel.do("gm", "pause")
    assert (await fight.request("POST", "/next", json=plan)).status_code == 409


async def test_a_public_fight_needs_no_token_until_the_gm_takes_that_back(site):
    fight = await site.create()
    await fight.do("gm", "publish")
    async with fight.socket(None) as stranger:
        assert (await stranger.command({"type": "chat", "text": "Hi"}))["code"] == "forbidden"
        await fight.do("gm", "publish", public=False)
        assert await stranger.closed() == 1008
    assert (await fight.request("GET", seat=None)).status_code == 401


async def test_a_hidden_sheet_reaches_its_owner_and_the_gm_alone_until_it_is_unsealed(site):
    hidden = DUEL["fighters"][1] | {"hidden": True, "sheet": {"damage_type": MARKER, "bod": 15}}
    fight = await site.create(fighters=[DUEL["fighters"][0], hidden])
    first_prompt = (await fight.read())["prompt"]["id"]

    async def all_sent_to(seat):
        async with (
            fight.socket(seat, narrate=True, raw=True) as text,
            fight.socket(seat, binary=True, narrate=True) as binary,
        ):
            await fight.play()
            head = (await fight.do("gm", "rewind", prompt=first_prompt))["head"]
            await text.reach(head)
            await binary.reach(head)
        pages = [await fight.request("GET", path, seat) for path in ("", "?at=12", "/export")]
        return "".join(text.raw).encode() + b"".join([*binary.raw, *[p.content for p in pages]])

    for seat, sees in [("ana", False), ("spectator", False), (HOST_KEY, False), ("bo", True)]:
        sent = await all_sent_to(seat)
        assert (MARKER.encode() in sent or MARKER.encode().hex().encode() in sent) == sees
    unsealed = await fight.do("gm", "unseal", fighter="bo")
    assert unsealed["changes"]["hidden"] == []
    assert (await fight.read("ana"))["state"] == (await fight.read("gm"))["state"]


async def test_no_token_key_or_unrevealed_link_is_stored_sent_or_printed(tmp_path):
    async with ServerProcess(tmp_path) as server:
        fight, twin = await server.create(), await server.create()
        async with fight.socket("gm", raw=True) as gm:
            await gm.command({"type": "nonsense"})
            await fight.play(3)
            await gm.reach((await fight.read())["head"])
        sent = "".join(gm.raw).encode() + (await fight.request("GET", "/export")).content
        assert gm.events[1]["anchor"] != (await twin.events())[1]["anchor"]
        store = await open_store(None, tmp_path / "data", shared=True)
        dice_key = (await store.logs.secrets(fight.id))[DICE_KEY]
        signing_key = await store.settings.get("signing_key")
        await store.close()
    told = sent + server.output.encode()
    stored = b"".join(file.read_bytes() for file in (tmp_path / "data").iterdir())
    for token in (HOST_KEY, *fight.tokens.values()):
        assert token.encode() not in told + stored

    anchored = gm.events[1]
    chain = SecretChain(dice_key, bytes.fromhex(anchored["nonce"]), anchored["length"])
    used = sum(event["type"] == "draw_revealed" for event in gm.events)
    assert chain.link(used) in told
    unrevealed = map(chain.link, range(used + 1, anchored["length"] + 1))
    for secret in itertools.chain([dice_key, signing_key], unrevealed):
        assert secret not in told
        assert secret.hex().encode() not in told
