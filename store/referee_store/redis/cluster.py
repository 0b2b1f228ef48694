"""Several primaries, among which Redis Cluster shares out the shards."""

import random
from typing import NamedTuple

from redis.asyncio.connection import AbstractConnection
from redis.crc import key_slot
from redis.exceptions import RedisError

from referee_store.keys import SHARDS, shard_key
from referee_store.redis.addresses import Address, node_at
from referee_store.redis.discovery import Discovery, ask, info_fields

SLOTS = [key_slot(shard_key(shard, "").encode()) for shard in range(SHARDS)]
_NODES_ASKED = 6


class _Map(NamedTuple):
    """One node's idea of the cluster."""

    is_up: bool
    epoch: int
    primaries: list[str]
    members: list[str]


class Cluster:
    def __init__(self, address: Address) -> None:
        self.address = address
        self.name = address.name
        self._discovery = Discovery(address.options)
        self._members: list[str] = []

    async def locate(self) -> list[str]:
        """The URL's nodes are only a way in: any member will do once they have gone."""
        known = sorted({*self.address.nodes, *self._members})
        maps = await self._discovery.answers(random.sample(known, min(len(known), _NODES_ASKED)), _map_of)
        # Among equals the quickest stands; if it is wrong, a redirection brings us back here.
        best = max(maps, key=lambda one: (one.is_up, one.epoch))
        self._members = best.members
        return best.primaries

    async def close(self) -> None:
        await self._discovery.close()


async def _map_of(connection: AbstractConnection, asked: str) -> _Map:
    info = info_fields(await ask(connection, "CLUSTER", "INFO"))
    primaries, members = [""] * SHARDS, []
    for first, last, *nodes in await ask(connection, "CLUSTER", "SLOTS"):
        # No host means the one by which we came.
        own_host = asked.rpartition(":")[0].strip("[]").encode()
        names = [node_at(host or own_host, port) for host, port, *_ in nodes]
        members += names
        for shard, slot in enumerate(SLOTS):
            if first <= slot <= last:
                primaries[shard] = names[0]
    if "" in primaries:
        raise RedisError(f"no node serves slot {SLOTS[primaries.index('')]}")
    return _Map(info["cluster_state"] == "ok", int(info["cluster_current_epoch"]), primaries, members)
