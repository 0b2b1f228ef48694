"""Reaches the referee that a command names."""

import os
import re
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

import platformdirs
import uvloop

from referee.errors import BadInput
from referee.files import read_bytes
from referee.text.typed import quoted
from referee_client import Connection, Referee

T = TypeVar("T")

ORGANISER_VARIABLE = "REFEREE_ORGANISER_TOKEN"
_ADDRESS = re.compile(r"(?:tls://)?([^\s/]+):([0-9]{1,5})")
_THIS_MACHINE = ("127.0.0.1", "localhost", "[::1]")


def call(server: str, token: str, work: Callable[[Referee], Awaitable[T]], *, organiser: bool = False) -> T:
    """With `organiser`, and no token given, it looks for the organiser's."""

    async def connected() -> T:
        connection = connect(server)
        try:
            return await work(
                Referee(connection, token.strip() or (_organiser_token(server) if organiser else ""))
            )
        finally:
            await connection.close()

    return uvloop.run(connected())


def connect(server: str) -> Connection:
    if not _ADDRESS.fullmatch(server):
        raise BadInput(f"A server is HOST:PORT or tls://HOST:PORT, not {quoted(server)}.")
    ca_file = os.environ.get("REFEREE_CA_FILE")
    return Connection(server, ca=read_bytes(Path(ca_file)) if ca_file else None)


@contextmanager
def offering_organiser_token(address: str, token: str) -> Iterator[None]:
    """Leaves the token where this user's commands on this machine find it, while the server runs."""
    path = _token_path(address.rpartition(":")[2])
    with suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.touch(mode=0o600)
        path.write_text(token)
    try:
        yield
    finally:
        with suppress(OSError):
            if path.read_text() == token:
                path.unlink()


def _organiser_token(server: str) -> str:
    found = _ADDRESS.fullmatch(server)
    if found is not None and found[1] in _THIS_MACHINE:
        with suppress(OSError):
            return os.environ.get(ORGANISER_VARIABLE) or _token_path(found[2]).read_text()
    return os.environ.get(ORGANISER_VARIABLE, "")


def _token_path(port: str) -> Path:
    return platformdirs.user_state_path("referee") / "organiser-tokens" / port
