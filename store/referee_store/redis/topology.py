"""Which Redis server holds a shard."""

from typing import Protocol

from referee_store.keys import SHARDS
from referee_store.redis.addresses import Address, read_address
from referee_store.redis.cluster import Cluster
from referee_store.redis.sentinel import Sentinel


class Topology(Protocol):
    address: Address

    @property
    def name(self) -> str:
        """Without any password, for messages."""

    async def locate(self) -> list[str]:
        """The primary that holds each shard, now. Raises RedisError."""

    async def close(self) -> None: ...


class Single:
    def __init__(self, address: Address) -> None:
        self.address = address
        self.name = address.name

    async def locate(self) -> list[str]:
        return self.address.nodes * SHARDS

    async def close(self) -> None:
        pass


def topology_of(url: str) -> Topology:
    """Raises BadAddress."""
    address = read_address(url)
    match address.kind:
        case "sentinel":
            return Sentinel(address)
        case "cluster":
            return Cluster(address)
    return Single(address)
