"""Hears of other processes' appends, on one connection however many logs are followed."""

import asyncio
from collections.abc import AsyncIterator

from redis.asyncio.connection import AbstractConnection
from redis.exceptions import RedisError

from referee_store.errors import Unavailable
from referee_store.keys import CHANGES_CHANNEL
from referee_store.redis.addresses import connection_to
from referee_store.redis.batching import TIMEOUT_SECONDS
from referee_store.redis.discovery import ask
from referee_store.redis.routing import Router

_QUIET_SECONDS = 2
_RETRY_SECONDS = 0.2


async def changes(router: Router) -> AsyncIterator[list[str] | None]:
    """Yields the names of changed logs, or None after connecting, when any change may have been missed.

    These are hints: a writer can die between its append and its announcement.
    """
    while True:
        try:
            node = (await router.nodes())[0]
            connection = connection_to(node, router.topology.address.options)
            try:
                await _ask(connection, "SUBSCRIBE", CHANGES_CHANNEL)
                yield None
                while (await router.nodes())[0] == node:
                    message = await connection.read_response(timeout=_QUIET_SECONDS) or await _ask(
                        connection, "PING"
                    )
                    if message[0] == b"message":
                        origin, _, logs = message[2].decode(errors="replace").partition(" ")
                        if origin != router.origin:
                            yield logs.split()
            finally:
                await connection.disconnect(nowait=True)
        except (RedisError, OSError, Unavailable):
            await asyncio.sleep(_RETRY_SECONDS)


async def _ask(connection: AbstractConnection, *command: str) -> list[bytes]:
    async with asyncio.timeout(TIMEOUT_SECONDS):
        reply: list[bytes] = await ask(connection, *command)
        return reply
