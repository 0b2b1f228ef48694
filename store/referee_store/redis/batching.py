"""One connection to one Redis server, on which concurrent commands travel together.

While a batch is being synced to disk the next one gathers, so many appends share a sync.
"""

import asyncio
from collections.abc import Callable
from typing import Any, NamedTuple

import hiredis
from redis import exceptions
from redis.exceptions import RedisError, ResponseError

from referee_store import scripts
from referee_store.errors import Damaged, NotRun, Unavailable
from referee_store.keys import CHANGES_CHANNEL, shard_key
from referee_store.redis.addresses import Address, connection_to
from referee_store.redis.causes import trouble
from referee_store.redis.greeting import greet

Command = tuple[str | bytes | int, ...]

# Its stub says one word, where it takes any number.
_pack: Callable[[Any], bytes] = hiredis.pack_command

TIMEOUT_SECONDS = 5
_REPLICA_WAIT_MS = 2_000
_LARGEST_BATCH = 512
# The shard has moved or is moving. MovedError is an AskError.
_REDIRECTIONS = (exceptions.AskError, exceptions.TryAgainError)
# A new connection cures these: it loads the scripts, and perhaps reaches another server.
_STALE = (exceptions.NoScriptError, exceptions.ReadOnlyError)


class _Request(NamedTuple):
    packed: bytes
    reply: "asyncio.Future[Any]"
    changed_log: str | None
    shard: int | None


class BatchingConnection:
    def __init__(
        self, address: Address, node: str, origin: str, replicas: int, on_fault: Callable[[], None]
    ) -> None:
        self._connection = connection_to(node, address.options)
        self._kind = address.kind
        self._name = node
        self._origin = origin
        self._replicas = replicas
        self._on_fault = on_fault
        self._waiting: list[_Request] = []
        self._sender: asyncio.Task[None] | None = None
        self._is_stale = False
        self._has_replicas = False

    def send(
        self, command: Command, changed_log: str | None = None, shard: int | None = None
    ) -> "asyncio.Future[Any]":
        """Commands run in the order sent. Other processes are told of `changed_log`.

        A command that names its `shard` is about data, and its reply waits for the replicas.
        """
        reply = asyncio.get_running_loop().create_future()
        self._waiting.append(_Request(_pack(command), reply, changed_log, shard))
        if self._sender is None:
            self._sender = asyncio.create_task(self._send_all())
        return reply

    async def rest(self) -> None:
        """Lets go of an idle connection. The next command opens another."""
        if self._sender is None:
            await self._connection.disconnect(nowait=True)

    async def close(self) -> None:
        if self._sender is not None:
            await asyncio.wait([self._sender])
        await self._connection.disconnect(nowait=True)

    async def _send_all(self) -> None:
        try:
            while self._waiting:
                batch, self._waiting = self._waiting[:_LARGEST_BATCH], self._waiting[_LARGEST_BATCH:]
                try:
                    async with asyncio.timeout(TIMEOUT_SECONDS):
                        replies = await self._exchange(batch)
                except (RedisError, OSError, Unavailable) as error:
                    # Those behind the batch would only wait to fail in their turn.
                    batch, self._waiting = batch + self._waiting, []
                    replies = [self._failure(error) for _ in batch]
                    self._is_stale = True
                    self._on_fault()
                _deliver(batch, replies)
                if self._is_stale:
                    await self._connection.disconnect(nowait=True)
        finally:
            self._sender = None

    async def _exchange(self, batch: list[_Request]) -> list[Any]:
        if not self._connection.is_connected:
            self._is_stale = self._has_replicas = False
            await greet(self._connection, self._kind)
        if self._replicas and not self._has_replicas:
            # Nothing is written that couldn't be answered: a pulse would hide the outage from the clocks.
            await self._wait_for_replicas({request.shard for request in batch})
        commands = [request.packed for request in batch]
        if changed := [request.changed_log for request in batch if request.changed_log]:
            commands.append(_pack(("PUBLISH", CHANGES_CHANNEL, " ".join([self._origin, *changed]))))
        replies = (await self._round_trip(commands))[: len(batch)]
        if self._replicas:
            answered = zip(batch, replies, strict=True)
            await self._wait_for_replicas(
                {request.shard for request, reply in answered if not isinstance(reply, Exception)}
            )
        return replies

    async def _wait_for_replicas(self, shards: set[int | None]) -> None:
        """Returns once they have all that the primary held a moment ago, whoever wrote it.

        WAIT covers only a connection's own writes (on Redis 7.0, its reads too), so a fence is written first.
        """
        refusal = None
        for shard in shards:
            if shard is None:
                continue
            fence = ("EVAL", scripts.FENCE.source, 1, shard_key(shard, "fence"))
            wait = ("WAIT", self._replicas, _REPLICA_WAIT_MS)
            fenced, reached = await self._round_trip([_pack(fence), _pack(wait)])
            if isinstance(fenced, Exception):
                refusal = fenced  # That shard may be moving, and any other will do.
                continue
            if isinstance(reached, Exception):
                raise reached
            if reached < self._replicas:
                raise Unavailable(
                    f"Redis at {self._name} has {reached} of the {self._replicas} replicas "
                    "that must confirm each answer."
                )
            self._has_replicas = True
            return
        if refusal is not None:
            # Only before a batch has been sent is it safe to send it again.
            raise Unavailable(str(refusal)) if self._has_replicas else refusal

    async def _round_trip(self, commands: list[bytes]) -> list[Any]:
        await self._connection.send_packed_command(b"".join(commands), check_health=False)
        return [await self._read() for _ in commands]

    async def _read(self) -> Any:
        try:
            return await self._connection.read_response()
        except ResponseError as error:
            if "WRONGTYPE" in str(error) or "XADD is equal or smaller" in str(error):
                return Damaged(str(error))
            self._on_fault()
            self._is_stale |= isinstance(error, _STALE)
            if isinstance(error, _REDIRECTIONS):
                return NotRun(f"Redis at {self._name} is handing this data to another node.")
            kind = NotRun if isinstance(error, _STALE) else Unavailable
            return kind(trouble(self._name, error, TIMEOUT_SECONDS))

    def _failure(self, error: Exception) -> Unavailable:
        if isinstance(error, Unavailable):
            return type(error)(str(error))
        return Unavailable(trouble(self._name, error, TIMEOUT_SECONDS))


def _deliver(batch: list[_Request], replies: list[Any]) -> None:
    for request, reply in zip(batch, replies, strict=True):
        if request.reply.done():
            continue
        if isinstance(reply, Exception):
            request.reply.set_exception(reply)
        else:
            request.reply.set_result(reply)
