"""Runs the console on the current event loop."""

import asyncio
import ipaddress
import socket
import ssl
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

import uvicorn

from referee.addresses import is_loopback
from referee.errors import BadInput
from referee_client import Connection
from referee_web.app import build_app
from referee_web.middleware import Middleware

_OPENING_MESSAGE_BYTES = 16 * 1024


@asynccontextmanager
async def serving_console(
    connection: Connection,
    host: str,
    port: int,
    *,
    tls_files: tuple[Path, Path] | None = None,
    insecure: bool = False,
) -> AsyncIterator[str]:
    """Yields the console's URL once it listens. `tls_files` is (certificate, key); port 0 picks one."""
    host = host.strip("[]")
    middleware = Middleware(build_app(connection))
    config = _config(middleware, tls_files)
    with _listener(host, port, may_be_public=bool(tls_files) or insecure) as listener:
        server = _Server(config)
        running = asyncio.create_task(server.serve([listener]))
        try:
            yield _url(host, listener, is_tls=bool(tls_files))
        finally:
            middleware.close()
            server.should_exit = True
            await running


class _Server(uvicorn.Server):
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
        ws="websockets-sansio",
        ws_max_size=_OPENING_MESSAGE_BYTES,
        lifespan="off",
        log_config=None,
        access_log=False,
        server_header=False,
        proxy_headers=False,
        timeout_graceful_shutdown=2,
    )
    try:
        config.load()
    except (OSError, ssl.SSLError) as error:
        raise BadInput(f"The console can't use {certificate} and {key} for TLS: {error}") from None
    return config


def _listener(host: str, port: int, may_be_public: bool) -> socket.socket:
    try:
        found = socket.getaddrinfo(host or None, port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE)
        family, _, _, _, address = min(found)
        if not (may_be_public or is_loopback(str(address[0]))):
            raise BadInput(
                f"Other machines can reach {host or 'that address'}, and tokens would cross the network "
                "in the clear. Give the console a TLS certificate and key, or say --insecure."
            )
        return socket.create_server(address[:2], family=family, backlog=1024)
    except (OSError, UnicodeError) as error:
        why = getattr(error, "strerror", None) or str(error)
        raise BadInput(f"The console can't listen on {host}:{port}: {why.partition(' (')[0]}.") from None


def _url(host: str, listener: socket.socket, is_tls: bool) -> str:
    address, port = listener.getsockname()[:2]
    if ipaddress.ip_address(address).is_unspecified:
        host = socket.gethostname()
    return f"{'https' if is_tls else 'http'}://{f'[{host}]' if ':' in host else host}:{port}/"
