"""Copies a Redis database to a list of plain commands, which any Redis or Valkey can load."""

from itertools import chain

import redis

FILE = "stores.msgpack.xz"


def dump_redis(url):
    with redis.Redis.from_url(url, protocol=2) as client:
        return [command for key in sorted(client.scan_iter()) for command in _writes(client, key)]


def _writes(client, key):
    match client.type(key):
        case b"string":
            yield ["SET", key, client.get(key)]
        case b"hash":
            yield ["HSET", key, *chain(*client.hgetall(key).items())]
        case b"zset":
            for member, score in client.zrange(key, 0, -1, withscores=True):
                yield ["ZADD", key, score, member]
        case b"stream":
            for entry, fields in client.xrange(key):
                yield ["XADD", key, entry, *chain(*fields.items())]
        case kind:
            raise NotImplementedError(f"{key} is a {kind}")


def load_redis(url, commands):
    with redis.Redis.from_url(url, protocol=2) as client, client.pipeline() as pipeline:
        for command in commands:
            pipeline.execute_command(*command)
        pipeline.execute()
