"""The wires between the processes: TCP relays on loopback, which can be cut or made to lose replies."""

import asyncio
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from typing import cast

from chaos.child import LOOPBACK

Choice = Callable[["Link"], bool]


class _End(asyncio.Protocol):
    def __init__(self, link: "Link") -> None:
        self.link = link
        self.transport: asyncio.Transport | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast("asyncio.Transport", transport)
        self.link.connected(self)

    def data_received(self, data: bytes) -> None:
        self.link.carry(self, data)

    def connection_lost(self, error: Exception | None) -> None:
        self.link.carry(self, b"")


class Link:
    """One connection through a relay."""

    def __init__(self, network: "Network", ports: Sequence[int]) -> None:
        self.source_host = ""
        self.source_port = 0
        self.opened_at = time.monotonic()
        # The server's own port, once it has accepted.
        self.target_port = 0
        self.cuts = 0
        self.loses_replies = False
        self.has_lost_replies = False
        self.client = _End(self)
        self._server = _End(self)
        self._network = network
        self._ports = ports
        self._held: list[tuple[_End, bytes]] = []
        self._dialling: asyncio.Task[None] | None = None

    def connected(self, end: _End) -> None:
        if end is self.client and end.transport is not None:
            self.source_host, self.source_port = end.transport.get_extra_info("peername") or ("", 0)
            self._network.links.add(self)
            self._dialling = asyncio.create_task(self._dial())

    def carry(self, sender: _End, data: bytes) -> None:
        """No data is the end of the connection."""
        receiver = self._server if sender is self.client else self.client
        if self.cuts or not self.target_port:
            self._held.append((sender, data))
        elif not data:
            self.close()
        elif self.loses_replies and sender is self._server:
            self.has_lost_replies = True
        elif receiver.transport is not None and not receiver.transport.is_closing():
            receiver.transport.write(data)

    def release(self) -> None:
        held, self._held = self._held, []
        for sender, data in held:
            self.carry(sender, data)

    def close(self) -> None:
        self._network.links.discard(self)
        for end in (self.client, self._server):
            if end.transport is not None:
                end.transport.close()

    async def _dial(self) -> None:
        for port in self._ports:
            with suppress(OSError):
                await asyncio.get_running_loop().create_connection(lambda: self._server, LOOPBACK, port)
                self.target_port = port
                break
        if not self.target_port or self not in self._network.links:
            self.close()
            return
        self._network.catch(self)
        self.release()


class Network:
    def __init__(self) -> None:
        self.links: set[Link] = set()
        self._servers: list[asyncio.Server] = []
        self._cuts: list[tuple[Choice, set[Link]]] = []

    async def relay(self, *ports: int) -> int:
        """Returns its port. Given several, it balances: each in turn, passing over any that refuses."""
        turns = count()

        def accept() -> _End:
            first = next(turns) % len(ports)
            return Link(self, [*ports[first:], *ports[:first]]).client

        self._servers.append(await asyncio.get_running_loop().create_server(accept, LOOPBACK, 0))
        return int(self._servers[-1].sockets[0].getsockname()[1])

    @contextmanager
    def cut(self, chosen: Choice) -> Iterator[None]:
        """Silence both ways, on new links too. As with TCP, what was sent meanwhile arrives at the end."""
        caught: set[Link] = set()
        self._cuts.append((chosen, caught))
        for link in self.links:
            if link.target_port:
                self.catch(link)
        try:
            yield
        finally:
            self._cuts.remove((chosen, caught))
            for link in caught:
                link.cuts -= 1
                link.release()

    @contextmanager
    def losing_replies(self, chosen: Choice) -> Iterator[list[Link]]:
        """Requests arrive and replies don't. At the end, each link that lost one breaks."""
        links = [link for link in self.links if link.target_port and chosen(link)]
        for link in links:
            link.loses_replies = True
        try:
            yield links
        finally:
            for link in links:
                link.loses_replies = False
                if link.has_lost_replies:
                    link.close()

    def catch(self, link: Link) -> None:
        for chosen, caught in self._cuts:
            if link not in caught and chosen(link):
                caught.add(link)
                link.cuts += 1

    def close(self) -> None:
        for server in self._servers:
            server.close()
        for link in list(self.links):
            link.close()
