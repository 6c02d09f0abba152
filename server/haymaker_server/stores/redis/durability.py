"""Works out what a Redis's settings could lose, and whether it may have lost anything."""

from secrets import token_hex

from haymaker_server.stores.contract import StoreUnavailable
from haymaker_server.stores.redis.connector import history, parse_info
from haymaker_server.stores.redis.keys import EPOCH
from haymaker_server.stores.redis.pipeline import Pipeline, Refused, Script, named_values

__all__ = ["current_epoch", "durability_warnings"]

_SYNCED = {"appendonly": "yes", "appendfsync": "always", "no-appendfsync-on-rewrite": "no"}

# `history` changes at each start, promotion or resynchronisation. The epoch outlives that only
# if the same lone server, syncing every write, stands on both sides of the change.
_EPOCH = Script(
    """
local history, lone, fresh = ARGV[1], ARGV[2], ARGV[3]
local last = redis.call('HMGET', KEYS[1], 'epoch', 'history', 'lone')
local epoch, last_history, last_lone = unpack(last)
if epoch and history == last_history and lone == last_lone then return epoch end
local intact = history == last_history or (lone ~= '' and lone == last_lone)
if not (epoch and intact) then epoch = fresh end
redis.call('HSET', KEYS[1], 'epoch', epoch, 'history', history, 'lone', lone)
return epoch
""",
    "allow-oom",
)


async def durability_warnings(pipeline: Pipeline) -> list[str]:
    settings = await _settings(pipeline)
    info = parse_info(await pipeline.call("INFO"))
    warnings = []
    if info.get("aof_enabled") == "0":
        warnings.append(
            "Redis has appendonly no: a crash loses every fight since its last snapshot."
            " Set appendonly yes and appendfsync always."
        )
    elif settings is not None:
        if settings["appendfsync"] != "always":
            warnings.append(
                f"Redis has appendfsync {settings['appendfsync']}: a crash can lose the latest"
                " rolls. Set appendfsync always."
            )
        if settings["no-appendfsync-on-rewrite"] != "no":
            warnings.append(
                "Redis has no-appendfsync-on-rewrite yes: a crash during a save can lose the"
                " latest rolls. Set it to no."
            )
    # The volatile policies evict only keys that expire, and no fight does.
    if (policy := info.get("maxmemory_policy", "")).startswith("allkeys"):
        warnings.append(
            f"Redis has maxmemory-policy {policy}: when full it will evict whole fights."
            " Set maxmemory-policy noeviction."
        )
    if settings is None:
        warnings.append(
            "Redis forbids CONFIG GET, so Haymaker cannot tell whether each write is synced."
            " Check for appendfsync always and no-appendfsync-on-rewrite no."
        )
    return warnings


async def current_epoch(pipeline: Pipeline, *, sentinel: bool) -> str:
    before = parse_info(await pipeline.call("INFO", "server", "replication"))
    settings = await _settings(pipeline)
    lone = ""
    if (
        settings is not None
        and _SYNCED.items() <= settings.items()
        and not sentinel
        and before.get("repl_backlog_active") == "0"
        and before.get("second_repl_offset") == "-1"
    ):
        lone = f"{before.get('tcp_port')} {settings.get('dir')}"
    epoch: bytes = await pipeline.run(_EPOCH, [EPOCH], history(before), lone, token_hex(8))
    if history(parse_info(await pipeline.call("INFO", "server", "replication"))) != history(before):
        raise StoreUnavailable("Redis has just restarted or failed over.")
    return epoch.decode()


async def _settings(pipeline: Pipeline) -> dict[str, str] | None:
    """Return Redis's durability settings, or None if it will not say, as hosted ones may not."""
    try:
        reply = await pipeline.call("CONFIG", "GET", *_SYNCED, "dir")
    except Refused:
        return None
    settings = {name: value.decode(errors="replace") for name, value in named_values(reply).items()}
    return settings if _SYNCED.keys() <= settings.keys() else None
