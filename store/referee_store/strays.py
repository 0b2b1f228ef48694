"""Clears an index of what no append could have put there, which would trip up all who read it."""

from collections.abc import Iterable

from referee_store import keys
from referee_store.redis.routing import Router


async def drop_strays(
    router: Router, shard: int, key: str, members: Iterable[bytes], unfit: Iterable[bytes] = ()
) -> set[bytes]:
    """Removes, and returns, the `unfit` and those of `members` that name no log of the shard."""
    strays = {*unfit, *(one for one in members if not keys.is_log_of(shard, one.decode(errors="replace")))}
    if strays:
        router.damage.note([key])
        await router.send(shard, ("ZREM", key, *strays))
    return strays
