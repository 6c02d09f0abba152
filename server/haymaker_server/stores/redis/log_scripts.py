"""Holds the Lua that writes fights. Redis cannot roll back, so each script checks first.

Each takes one msgpack argument, which is far cheaper to send than an argument for every field.
"""

from haymaker_server.stores.redis.pipeline import Script
from haymaker_server.stores.redis.pubsub import PUBLISH

__all__ = ["APPEND", "DELETE", "PUBLISH_COPY", "REMOVE_SECRETS", "SET_SECRETS", "STAGE"]

_WRITERS = """
local function add(stream, entries)
  for i = 1, #entries do
    local kind, record = entries[i][1], entries[i][2]
    local id = string.format('%d-0', record[1])
    if record[4] then
      redis.call('XADD', stream, id, 'type', kind, 'body', record[2], 'hash', record[3],
        'sealed', record[4])
    else
      redis.call('XADD', stream, id, 'type', kind, 'body', record[2], 'hash', record[3])
    end
  end
end

local function keep(key, secrets)
  for _, secret in ipairs(secrets) do
    if secret[2] then
      redis.call('HSET', key, secret[1], secret[2])
    else
      redis.call('HDEL', key, secret[1])
    end
  end
end
"""

# Answers with the head if it stored, so that the usual reply is the cheapest to read.
APPEND = Script(
    PUBLISH
    + _WRITERS
    + """
local events, commands, secrets = KEYS[1], KEYS[2], KEYS[3]
local after, entries, command, changes, route, expects = unpack(cmsgpack.unpack(ARGV[1]), 1, 6)

local seq, hash, indexed = 0, after[2], 0
local last = redis.call('XREVRANGE', events, '+', '-', 'COUNT', 1)[1]
if last then
  seq, hash = tonumber(string.match(last[1], '^%d+')), last[2][6]
  local known = redis.call('HMGET', commands, 'indexed', command or 'indexed')
  if command and known[2] then return {'repeat', tonumber(known[2]) or seq} end
  indexed = tonumber(known[1]) or 0
end
if seq ~= after[1] or hash ~= after[2] then return {'conflict', seq} end
if expects and redis.call('HGET', secrets, expects[1]) ~= (expects[2] or false) then
  return {'conflict', seq}
end
if changes then redis.call('HLEN', secrets) end  -- fails now if the key is of another type

if not last then
  if redis.call('EXISTS', events) == 1 then return redis.error_reply('ERR the stream is empty') end
  redis.call('DEL', commands, secrets)
end
add(events, entries)
local head = seq + #entries
local digits = string.format('%d', head)
if command then redis.call('HSET', commands, command, digits) end
if indexed == seq then redis.call('HSET', commands, 'indexed', digits) end
if changes then keep(secrets, changes) end
publish(route, '@' .. digits)
return head
"""
)

SET_SECRETS = Script(
    _WRITERS
    + "if redis.call('EXISTS', KEYS[1]) == 1 then keep(KEYS[2], cmsgpack.unpack(ARGV[1])) end"
)

REMOVE_SECRETS = Script(_WRITERS + "keep(KEYS[2], cmsgpack.unpack(ARGV[1]))", "allow-oom")

STAGE = Script(
    _WRITERS
    + """
local entries, lifetime = unpack(cmsgpack.unpack(ARGV[1]))
if redis.call('XLEN', KEYS[1]) ~= entries[1][2][1] - 1 then
  return redis.error_reply('ERR the copy was interrupted; try again')
end
add(KEYS[1], entries)
redis.call('EXPIRE', KEYS[1], lifetime)
"""
)

PUBLISH_COPY = Script(
    _WRITERS
    + """
local staged, events, secrets = KEYS[1], KEYS[2], KEYS[3]
local head, values = unpack(cmsgpack.unpack(ARGV[1]))
if redis.call('EXISTS', events) == 1 then return 0 end
if redis.call('XLEN', staged) ~= head then
  return redis.error_reply('ERR the copy was interrupted; try again')
end
redis.call('UNLINK', unpack(KEYS, 3))
keep(secrets, values)
redis.call('RENAME', staged, events)
redis.call('PERSIST', events)
return 1
"""
)

DELETE = Script(
    PUBLISH
    + """
local route = cmsgpack.unpack(ARGV[1])
local existed = redis.call('EXISTS', KEYS[1])
redis.call('UNLINK', unpack(KEYS))
if existed == 1 then publish(route, '@0') end
return existed
""",
    "allow-oom",
)
