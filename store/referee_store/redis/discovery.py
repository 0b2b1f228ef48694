"""Puts one question to several servers at once, since any of them may be down, frozen or out of date."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from typing import Any, TypeVar

from redis.asyncio.connection import AbstractConnection
from redis.exceptions import RedisError

from referee_store.redis.addresses import connection_to
from referee_store.redis.causes import known_refusal

Answer = TypeVar("Answer")

_PATIENCE_SECONDS = 4
# How long the rest may take once one has answered.
_GRACE_SECONDS = 0.3


class Discovery:
    def __init__(self, options: dict[str, Any]) -> None:
        self._options = options
        self._connections: dict[str, AbstractConnection] = {}

    async def answers(
        self, nodes: Iterable[str], question: Callable[[AbstractConnection, str], Awaitable[Answer]]
    ) -> list[Answer]:
        """At least one, or RedisError with every node's reason. One call at a time."""
        answers: list[Answer] = []
        reasons = dict.fromkeys(nodes, "no answer")

        async def ask_one(node: str) -> None:
            if node not in self._connections:
                self._connections[node] = connection_to(node, self._options)
            try:
                answers.append(await question(self._connections[node], node))
            except (RedisError, OSError) as error:
                reasons[node] = known_refusal(error) or str(error).rstrip(".")

        tasks = pending = {asyncio.create_task(ask_one(node)) for node in reasons}
        try:
            while pending and not answers:
                done, pending = await asyncio.wait(
                    pending, timeout=_PATIENCE_SECONDS, return_when=asyncio.FIRST_COMPLETED
                )
                if not done:
                    break
            if pending and answers:
                await asyncio.wait(pending, timeout=_GRACE_SECONDS)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
        if not answers:
            raise RedisError("; ".join(f"{node}: {reason}" for node, reason in reasons.items()))
        return answers

    async def close(self) -> None:
        for connection in self._connections.values():
            await connection.disconnect(nowait=True)


async def ask(connection: AbstractConnection, *command: str | int) -> Any:
    await connection.send_command(*command)
    return await connection.read_response()


def as_fields(flat: list[Any]) -> dict[str, Any]:
    """Names and values by turns, as Redis lists them."""
    return {
        name.decode(): value.decode() if isinstance(value, bytes) else value
        for name, value in zip(flat[::2], flat[1::2], strict=True)
    }


def info_fields(text: bytes) -> dict[str, str]:
    """The NAME:VALUE lines of INFO and CLUSTER INFO."""
    return dict(line.split(":", 1) for line in text.decode(errors="replace").splitlines() if ":" in line)
