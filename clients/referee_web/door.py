"""Lets connections into the console: so many and no more, and none that stays without asking for anything."""

import asyncio
import json
import logging
import re
import socket
import ssl
import time
from collections.abc import Callable, Collection, Coroutine
from contextlib import suppress
from typing import Any

from referee import capacity
from referee.locales.languages import accepted
from referee.locales.wording import say, speaking
from referee_web.methods import PATH_PREFIX

logger = logging.getLogger(__name__)

# Telling someone that there is no room takes a file too. Any more are just hung up on.
_MOST_REFUSALS = 64
_SECONDS_TO_REFUSE = 2
_SECONDS_BETWEEN_WARNINGS = 60
_ACCEPTS_AT_ONCE = 32

_UnderWay = dict[asyncio.Task[None], asyncio.Protocol]


class Door:
    """uvicorn's own limit accepts every connection first, and counts none that is still in its handshake."""

    def __init__(
        self,
        protocol: Callable[[], asyncio.Protocol],
        inside: Collection[Any],
        tls: ssl.SSLContext | None,
        most: int,
    ) -> None:
        self._protocol = protocol
        self._inside = inside
        self._tls = tls
        self._most = most
        self._entering: _UnderWay = {}
        self._refused: _UnderWay = {}
        self._next_warning = 0.0

    async def keep(self, listener: socket.socket) -> None:
        """Until it is cancelled."""
        listener.setblocking(False)
        sweeping = asyncio.create_task(self._drop_the_silent())
        try:
            while True:
                try:
                    self._meet((await asyncio.get_running_loop().sock_accept(listener))[0])
                    # A turn of a busy loop for each would keep a crowd waiting.
                    for _ in range(_ACCEPTS_AT_ONCE):
                        self._meet(listener.accept()[0])
                except (BlockingIOError, ConnectionError):
                    pass
                except OSError as error:
                    if self._is_time_to_warn():
                        logger.warning("The console can't take a connection: %s", error)
                    await asyncio.sleep(0.1)
                await asyncio.sleep(0)
        finally:
            for task in (tasks := [sweeping, *self._entering, *self._refused]):
                task.cancel()
            await asyncio.wait(tasks)

    def _meet(self, caller: socket.socket) -> None:
        if self._has_room():
            return _start(self._connect, caller, self._protocol(), self._entering)
        if self._is_time_to_warn():
            logger.warning(
                "The console is refusing connections: it has %d. See --max-connections.", self._most
            )
        if len(self._refused) < _MOST_REFUSALS:
            return _start(self._refuse, caller, _Refusal(self._most), self._refused)
        return caller.close()

    def _has_room(self) -> bool:
        """For a moment, a connection is both entering and inside."""
        room = self._most - len(self._inside)
        return room > len(self._entering) or room > sum(
            one not in self._inside for one in self._entering.values()
        )

    async def _connect(self, caller: socket.socket, protocol: asyncio.Protocol) -> None:
        seconds = capacity.SECONDS_TO_SPEAK if self._tls else None
        try:
            caller.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            await asyncio.get_running_loop().connect_accepted_socket(
                lambda: protocol, caller, ssl=self._tls, ssl_handshake_timeout=seconds
            )
        except OSError:
            caller.close()

    async def _refuse(self, caller: socket.socket, refusal: "_Refusal") -> None:
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(_SECONDS_TO_REFUSE):
                    await self._connect(caller, refusal)
                    if refusal.transport is not None:
                        await refusal.has_left.wait()
        finally:
            if refusal.transport is not None:
                refusal.transport.abort()

    async def _drop_the_silent(self) -> None:
        """uvicorn waits for ever for a first request, and for one that has been begun."""
        before: dict[Any, object] = {}
        while True:
            await asyncio.sleep(capacity.SECONDS_TO_SPEAK)
            idle = {one: one.cycle for one in self._inside if _is_between_requests(one)}
            for one, last_request in idle.items():
                if one in before and before[one] is last_request:
                    one.transport.abort()
            before = idle

    def _is_time_to_warn(self) -> bool:
        if is_time := time.monotonic() >= self._next_warning:
            self._next_warning = time.monotonic() + _SECONDS_BETWEEN_WARNINGS
        return is_time


def _start(
    work: Callable[..., Coroutine[None, None, None]],
    caller: socket.socket,
    protocol: asyncio.Protocol,
    among: _UnderWay,
) -> None:
    task = asyncio.create_task(work(caller, protocol))
    among[task] = protocol
    task.add_done_callback(among.pop)


def _is_between_requests(connection: Any) -> bool:
    """A WebSocket has no cycle of requests, and its own limits."""
    if not hasattr(connection, "cycle") or connection.transport.get_write_buffer_size():
        return False
    return connection.cycle is None or bool(connection.cycle.response_complete)


class _Refusal(asyncio.Protocol):
    """Answers the first bytes with 503. The caller closes, since a reset could overtake the answer."""

    def __init__(self, most: int) -> None:
        self.transport: Any = None
        self.has_left = asyncio.Event()
        self._most = most
        self._has_answered = False

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = transport

    def connection_lost(self, error: Exception | None) -> None:
        self.has_left.set()

    def data_received(self, data: bytes) -> None:
        if self._has_answered:
            return
        self._has_answered, head = True, data[:8192].decode("latin-1")
        wish = re.search(r"^accept-language:(.*)", head, re.I | re.M)
        with speaking(accepted(wish[1].strip() if wish else "")):
            text = say(
                "The console is full: it takes {most:,} connections (--max-connections). Try again soon.",
                most=self._most,
            )
        kind = "text/plain; charset=utf-8"
        if head.startswith(f"POST {PATH_PREFIX}"):
            kind, text = "application/json", json.dumps({"code": "unavailable", "message": text})
        body = text.encode()
        self.transport.write(
            f"HTTP/1.1 503 Service Unavailable\r\ncontent-type: {kind}\r\ncontent-length: {len(body)}\r\n"
            "retry-after: 5\r\ncache-control: no-store\r\nconnection: close\r\n\r\n".encode()
            + body
        )
