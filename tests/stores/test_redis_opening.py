import asyncio

import pytest
import trustme

from haymaker_server.stores.contract import StoreUnusable
from haymaker_server.stores.redis import connector
from haymaker_server.stores.redis.address import parse_address
from tests.stores.chains import write
from tests.support.redis_server import DURABLE, free_port


async def refusal(node, url):
    with pytest.raises(StoreUnusable) as refused:
        await node(url)
    message = str(refused.value)
    assert "\n" not in message
    assert "hunter2" not in message
    return message


@pytest.mark.parametrize(
    "url",
    [
        "hunter2",
        "http://:hunter2@127.0.0.1",
        "redis://",
        "redis://:hunter2@127.0.0.1:port",
        "redis://127.0.0.1:70000",
        "redis://127.0.0.1/hunter2",
        "redis://127.0.0.1/1/2",
        "redis://127.0.0.1:1,127.0.0.1:2",
        "redis://:hunter2/x@127.0.0.1",
        "redis://me:12?hunter2@127.0.0.1",
        "redis://me:12#hunter2@127.0.0.1",
        "redis://[::1",
        "redis://a..b",
        "redis://127.0.0.1?ssl_ca_certs=ca.pem",
        "rediss://127.0.0.1?ssl_ca_certs=hunter2",
        "redis+sentinel://127.0.0.1:1",
        "redis+cluster://",
        "redis+cluster://:hunter2@127.0.0.1:1/2",
        "redis+cluster://127.0.0.1:1?sentinel_password=hunter2",
        "redis+sentinel://me:12/hunter2@127.0.0.1:1",
    ],
)
def test_a_bad_url_is_explained_without_being_repeated(url):
    with pytest.raises(StoreUnusable, match="URL") as refused:
        parse_address(url)
    assert "hunter2" not in str(refused.value)


def test_a_sentinel_url_names_hosts_service_and_database():
    address = parse_address("rediss+sentinel://me:p%2F@w@a:1,[::1]/main/3?sentinel_password=s+t")
    assert str(address) == "rediss+sentinel://a:1,[::1]:26379/main/3"
    assert (address.login.username, address.login.password) == ("me", "p/@w")
    assert address.sentinel_login.password == "s+t"


async def test_a_redis_that_is_down_gets_one_line(node, own_redis):
    server = own_redis()
    server.kill()
    place = f"127.0.0.1:{server.port}"
    assert f"Redis at redis://{place}/0" in await refusal(node, f"redis://:hunter2@{place}")
    assert "No Sentinel" in await refusal(node, f"redis+sentinel://{place}/main")


@pytest.mark.parametrize(
    ("reply", "problem"),
    [
        (b"$19\r\nredis_version:6.2.9\r\n", "version is 6.2.9, and Haymaker needs Redis 7.0"),
        (b"HTTP/1.1 400 Bad Request\r\n\r\n", "Protocol"),
        (b"", "no answer in time"),
    ],
)
async def test_an_old_silent_or_foreign_server_gets_one_line(node, monkeypatch, reply, problem):
    async def imitate(reader, writer):
        while request := await reader.read(4096):
            writer.write(reply * request.count(b"*"))
        writer.close()

    if not reply:
        monkeypatch.setattr(connector, "CONNECT_SECONDS", 0.05)
    async with await asyncio.start_server(imitate, "127.0.0.1", 0) as server:
        port = server.sockets[0].getsockname()[1]
        assert problem in await refusal(node, f"redis://127.0.0.1:{port}")


async def test_a_cluster_or_a_replica_is_refused(node, own_redis):
    cluster = own_redis({"cluster-enabled": "yes", "cluster-port": free_port()})
    assert "Cluster mode" in await refusal(node, cluster.url)
    replica = own_redis({"replicaof": f"127.0.0.1 {own_redis().port}"})
    assert "it is a replica" in await refusal(node, replica.url)


async def test_a_store_from_a_newer_version_is_left_untouched(node, own_redis):
    server = own_redis()
    server.call("SET", "haymaker:format", 2)
    assert "format 2" in await refusal(node, server.url)
    with server.client() as client:
        assert client.info()["rdb_changes_since_last_save"] == 1


async def test_passwords_and_acl_users_work_and_are_never_shown(node, own_redis):
    server = own_redis(
        {
            "requirepass": "hunter2/@",
            "user gm": "on >hunter2 ~haymaker:* &haymaker:* +@all -@dangerous +info",
            "user mute": "on >hunter2 ~haymaker:* +@all",
            "user half": "on >hunter2 ~haymaker:* &haymaker:* +@all -hset",
        }
    )
    place = f"127.0.0.1:{server.port}"
    for login in ["", ":hunter2x@", "gm:hunter2x@"]:
        assert "password is wrong or missing" in await refusal(node, f"redis://{login}{place}")
    assert "may not PUBLISH" in await refusal(node, f"redis://mute:hunter2@{place}")
    assert "may not HSET" in await refusal(node, f"redis://half:hunter2@{place}")
    for fight, login in enumerate([":hunter2%2F%40", "gm:hunter2"]):
        store = await node(f"redis://{login}@{place}")
        await write(store, str(fight))
        assert store.description == f"Redis at redis://{place}/0"
    assert "forbids CONFIG GET" in (await store.warnings())[-1]
    assert await store.epoch() == await store.epoch()


async def test_tls_checks_the_certificate_and_the_name(node, own_redis, tmp_path):
    authority = trustme.CA()
    ca, own, client = (tmp_path / f"{name}.pem" for name in ["ca", "own", "client"])
    authority.cert_pem.write_to_path(ca)
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(own)
    authority.issue_cert("node.example").private_key_and_cert_chain_pem.write_to_path(client)

    def tls(pem):
        return {"tls-cert-file": pem, "tls-key-file": pem, "tls-ca-cert-file": ca}

    server, impostor = own_redis(tls(own), tls=True), own_redis(tls(client), tls=True)
    watch = {"sentinel monitor": f"main 127.0.0.1 {server.port} 1", "tls-replication": "yes"}
    sentinel = own_redis(tls(own) | watch | {"requirepass": "hunter2"}, sentinel=True, tls=True)
    files = f"ssl_ca_certs={ca}&ssl_certfile={client}"
    head = await write(await node(f"{server.url}?{files}"), "f")
    url = f"rediss+sentinel://127.0.0.1:{sentinel.port}/main?{files}&sentinel_password=hunter2"
    assert await (await node(url)).logs.heads(["f"]) == [head]
    assert "service is unknown" in await refusal(node, url.replace("/main?", "/other?"))
    assert "certificate verify failed" in await refusal(node, server.url)
    assert "mismatch" in await refusal(node, f"{impostor.url}?{files}")


async def test_each_risky_setting_is_named(node, own_redis):
    server = own_redis(DURABLE)
    store = await node(server.url)
    assert await store.warnings() == []
    for name, risky, safe in [
        ("appendfsync", "everysec", "always"),
        ("no-appendfsync-on-rewrite", "yes", "no"),
        ("maxmemory-policy", "allkeys-lru", "volatile-lru"),
        ("appendonly", "no", "no"),
    ]:
        server.call("CONFIG", "SET", name, risky)
        [warning] = await store.warnings()
        assert f"{name} {risky}" in warning
        server.call("CONFIG", "SET", name, safe)
