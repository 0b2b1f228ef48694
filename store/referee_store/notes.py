"""Small facts about a whole store. They are in no log, and so in no backup."""

from referee_store import keys
from referee_store.logs import Store

_SHARD = 0

# KEYS: the note. ARGV: as it was seen, and as it is to be.
_REPLACE = """#!lua flags=allow-oom
if (redis.call('GET', KEYS[1]) or '') ~= ARGV[1] then return 0 end
redis.call('SET', KEYS[1], ARGV[2])
return 1
"""


async def read(store: Store, name: str) -> bytes:
    """Empty if there is none."""
    return await store.router.send(_SHARD, ("GET", keys.shard_key(_SHARD, name))) or b""


async def replace(store: Store, name: str, seen: bytes, note: bytes) -> bool:
    """False if it is no longer as seen."""
    return bool(
        await store.router.send(_SHARD, ("EVAL", _REPLACE, 1, keys.shard_key(_SHARD, name), seen, note))
    )


async def overwrite(store: Store, name: str, note: bytes) -> None:
    await store.router.send(_SHARD, ("SET", keys.shard_key(_SHARD, name), note))
