"""Sends each command to the server that holds its shard."""

import asyncio
import secrets
from contextlib import suppress
from typing import Any

from redis.exceptions import RedisError

from referee_store.damage import Damage
from referee_store.errors import NotRun, Unavailable
from referee_store.redis.batching import TIMEOUT_SECONDS, BatchingConnection, Command
from referee_store.redis.topology import Topology

_RESEND_PAUSES = (0, 0.02, 0.1, 0.2, 0.4, 0.8)
_USUAL_LOOK_SECONDS = 1
_QUICKEST_LOOK_SECONDS = 0.1


class Router:
    def __init__(self, topology: Topology, replicas: int = 0) -> None:
        self.topology = topology
        self.replicas = replicas
        # Lets a process tell its own announcements from others'.
        self.origin = secrets.token_hex(8)
        self.damage = Damage()
        # While it is set, every command fails with it.
        self.refusal = ""
        self._connections: dict[str, BatchingConnection] = {}
        self._nodes: list[str] = []
        self._first_look = asyncio.Lock()
        self._in_doubt = asyncio.Event()
        self._follower: asyncio.Task[None] | None = None

    async def send(self, shard: int, command: Command, changed_log: str | None = None) -> Any:
        """A command is sent again only if Redis said that it didn't run."""
        if self.refusal:
            raise Unavailable(self.refusal)
        resends = 0
        while True:
            nodes = self._nodes or await self.nodes()
            try:
                return await self.connection(nodes[shard]).send(command, changed_log, shard)
            except NotRun:
                if resends == len(_RESEND_PAUSES):
                    raise
            await asyncio.sleep(_RESEND_PAUSES[resends])
            resends += 1

    async def nodes(self) -> list[str]:
        """Each shard's primary."""
        if self._nodes:
            return self._nodes
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS), self._first_look:
                if not self._nodes:
                    self._nodes = await self.topology.locate()
                    if self.topology.address.kind:
                        self._follower = asyncio.create_task(self._follow_failovers())
                return self._nodes
        except (RedisError, OSError) as error:
            why = str(error) or f"no answer in {TIMEOUT_SECONDS} s"
            raise Unavailable(f"Redis at {self.topology.name} can't be reached: {why}") from None

    def connection(self, node: str) -> BatchingConnection:
        if node not in self._connections:
            address = self.topology.address
            self._connections[node] = BatchingConnection(
                address, node, self.origin, self.replicas, self._in_doubt.set
            )
        return self._connections[node]

    async def close(self) -> None:
        if self._follower is not None:
            self._follower.cancel()
            await asyncio.wait([self._follower])
        await asyncio.gather(
            self.topology.close(), *(connection.close() for connection in self._connections.values())
        )

    async def _follow_failovers(self) -> None:
        """Looks without a fault too: a primary that has been cut off and replaced goes on answering.

        The last map stays in use meanwhile, so one node's trouble holds up no other's shards.
        """
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(_USUAL_LOOK_SECONDS):
                    await self._in_doubt.wait()
            self._in_doubt.clear()
            with suppress(RedisError, OSError):
                self._nodes = await self.topology.locate()
            for node in self._connections.keys() - self._nodes:
                await self._connections[node].rest()
            await asyncio.sleep(_QUICKEST_LOOK_SECONDS)
