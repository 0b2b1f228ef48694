"""Whether every shard stayed on one running server, without which a scan can miss keys and not know it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from redis.exceptions import RedisError

from referee_store.errors import Unavailable
from referee_store.logs import Store
from referee_store.redis.cluster import SLOTS
from referee_store.redis.discovery import info_fields


@asynccontextmanager
async def steady(store: Store) -> AsyncIterator[list[str]]:
    """Yields the primaries. Raises Unavailable if data moved, or may have been lost, before its end."""
    before = await _look(store)
    yield sorted(set(before[0]))
    if await _look(store) != before:
        raise Unavailable(
            f"Redis at {store.router.topology.name} restarted, failed over or moved a slot meanwhile, so "
            "something may have been missed. Run this again."
        )


async def _look(store: Store) -> tuple[list[str], list[Any]]:
    topology = store.router.topology
    await store.router.nodes()
    try:
        primaries = await topology.locate()
    except (RedisError, OSError) as error:
        raise Unavailable(f"Redis at {topology.name} can't be reached: {error}") from None
    facts: list[Any] = []
    for node in sorted(set(primaries)):
        facts.append(await _history_of(store, node))
        if topology.address.kind == "cluster":
            slots = {slot for slot, primary in zip(SLOTS, primaries, strict=True) if primary == node}
            facts.append(await _epoch_of(store, node, slots))
    return primaries, facts


async def _history_of(store: Store, node: str) -> Any:
    """What a restart or a failover changes."""
    send = store.router.connection(node).send
    try:
        info = info_fields(await send(("INFO", "server", "replication")))
    except Unavailable:
        # An ACL may deny INFO. Both end this connection, and the next has another id.
        return await send(("CLIENT", "ID"))
    return info.get("run_id"), info.get("role"), info.get("second_repl_offset")


async def _epoch_of(store: Store, node: str, slots: set[int]) -> str:
    """It rises when the node is given a slot. The node itself must say that it holds all of these."""
    lines = (await store.router.connection(node).send(("CLUSTER", "NODES"))).decode().splitlines()
    own = next(words for words in map(str.split, lines) if "myself" in words[2])
    held: set[int] = set()
    for word in own[8:]:
        if word.startswith("["):  # [SLOT->-NODE] or [SLOT-<-NODE], after the ranges.
            held.discard(int(word[1:].partition("-")[0]))
        else:
            first, _, last = word.partition("-")
            held.update(slot for slot in slots if int(first) <= slot <= int(last or first))
    if moving := slots - held:
        raise Unavailable(
            f"Redis at {node} is handing slot {min(moving)} to another node. Run this again when it has."
        )
    return str(own[6])
