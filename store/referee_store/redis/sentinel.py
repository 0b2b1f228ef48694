"""One primary, which Redis Sentinel names."""

from redis.asyncio.connection import AbstractConnection
from redis.exceptions import AuthenticationError, RedisError

from referee_store.keys import SHARDS
from referee_store.redis.addresses import Address, node_at
from referee_store.redis.discovery import Discovery, as_fields, ask


class Sentinel:
    def __init__(self, address: Address) -> None:
        self.address = address
        self.name = address.name
        self._sentinels = Discovery(address.sentinel_options)

    async def locate(self) -> list[str]:
        """A Sentinel that missed a failover still names the old primary, so the latest epoch wins."""
        _, primary = max(await self._sentinels.answers(self.address.nodes, self._primary))
        return [primary] * SHARDS

    async def close(self) -> None:
        await self._sentinels.close()

    async def _primary(self, sentinel: AbstractConnection, _: str) -> tuple[int, str]:
        service = self.address.service
        try:
            if as_fields(await ask(sentinel, "HELLO", 2))["mode"] != "sentinel":
                raise RedisError("it is no Sentinel")
        except AuthenticationError:
            raise RedisError("it needs the right ?sentinel_password= at the end of the URL") from None
        # The epoch comes first, so that the address is never the older of the two.
        epoch = as_fields(await ask(sentinel, "SENTINEL", "MASTER", service))["config-epoch"]
        return int(epoch), node_at(*await ask(sentinel, "SENTINEL", "GET-MASTER-ADDR-BY-NAME", service))
