"""Runs the console on the current event loop."""

import asyncio
import errno
import ipaddress
import socket
import ssl
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

import uvicorn

from referee import capacity
from referee.addresses import is_loopback
from referee.errors import BadInput
from referee.files import cause_of
from referee.locales.wording import say
from referee_client import Connection
from referee_web.addresses import Sites, reachable_host, url_of
from referee_web.app import build_app
from referee_web.door import Door
from referee_web.middleware import Middleware
from referee_web.pages import Pages
from referee_web.relay import Relay
from referee_web.sockets import Sockets

_OPENING_MESSAGE_BYTES = 16 * 1024


@asynccontextmanager
async def serving_console(
    connection: Connection,
    host: str,
    port: int,
    *,
    tls_files: tuple[Path, Path] | None = None,
    insecure: bool = False,
    sites: Sites | None = None,
    max_connections: int = capacity.CONNECTIONS,
) -> AsyncIterator[str]:
    """Yields the console's URL once it listens. `tls_files` is (certificate, key); port 0 picks one."""
    host, sites = host.strip("[]"), sites or Sites()
    with _listener(host, port, may_be_public=bool(tls_files) or insecure) as listener:
        address, port = listener.getsockname()[:2]
        if is_everywhere := ipaddress.ip_address(address).is_unspecified:
            host = reachable_host(tls_files[0] if tls_files else None)
        url = url_of("https" if tls_files else "http", host, port)
        pages = Pages(sites.public_url, url if is_everywhere else "")
        middleware = Middleware(build_app(connection, pages), Relay(connection), sites)
        server = _Server(_config(middleware, tls_files), listener, max_connections)
        running = asyncio.create_task(server.serve(sockets=[]))
        try:
            yield url
        finally:
            middleware.close()
            server.should_exit = True
            await running


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, listener: socket.socket, max_connections: int) -> None:
        super().__init__(config)
        self._listener = listener
        self._door = Door(self._protocol, self.server_state.connections, config.ssl, max_connections)

    def _protocol(self) -> asyncio.Protocol:
        make: Callable[..., asyncio.Protocol] = self.config.http_protocol_class
        return make(config=self.config, server_state=self.server_state, app_state={})

    async def main_loop(self) -> None:
        keeping = asyncio.create_task(self._door.keep(self._listener))
        try:
            await super().main_loop()
        finally:
            keeping.cancel()
            await asyncio.wait([keeping])
            self._listener.close()

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals are the caller's."""
        yield

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # Browsers hold idle connections open, and pages retry whatever is cut short.
        for connection in list(self.server_state.connections):
            connection.transport.abort()
        await super().shutdown(sockets)


def _config(middleware: Middleware, tls_files: tuple[Path, Path] | None) -> uvicorn.Config:
    certificate, key = tls_files or (None, None)
    config = uvicorn.Config(
        middleware,
        ssl_certfile=certificate,
        ssl_keyfile=key,
        ws=Sockets,
        ws_max_size=_OPENING_MESSAGE_BYTES,
        lifespan="off",
        log_config=None,
        # Its warnings are of callers' slips, as when a phone tries HTTPS first.
        log_level="error",
        access_log=False,
        server_header=False,
        proxy_headers=False,
        timeout_graceful_shutdown=2,
    )
    try:
        config.load()
    except (OSError, ssl.SSLError) as error:
        raise BadInput(
            say(
                "The console can't use {certificate} and {key} for TLS: {why}",
                certificate=certificate,
                key=key,
                why=error,
            )
        ) from None
    return config


def _listener(host: str, port: int, may_be_public: bool) -> socket.socket:
    try:
        found = socket.getaddrinfo(host or None, port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE)
        family, _, _, _, address = min(found)
        if not (may_be_public or is_loopback(str(address[0]))):
            raise BadInput(
                say(
                    "Other machines can reach {host}, and tokens would cross the network "
                    "in the clear. Give the console a TLS certificate and key, or say --insecure.",
                    host=host or address[0],
                )
            )
        # The address that it gives out is IPv4's.
        both = address[0] == "::" and socket.has_dualstack_ipv6()
        return socket.create_server(address[:2], family=family, backlog=1024, dualstack_ipv6=both)
    except (OSError, UnicodeError) as error:
        is_taken = isinstance(error, OSError) and error.errno == errno.EADDRINUSE
        why = say("Address already in use") if is_taken else cause_of(error)
        raise BadInput(
            say(
                "The console can't listen on {host}:{port}: {why}.",
                host=host,
                port=port,
                why=why.partition(" (")[0],
            )
        ) from None
