"""Reaches the referee that a command names."""

import os
import re
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TypeVar

from referee import system
from referee.errors import BadInput
from referee.files import read_bytes
from referee.locales.wording import say
from referee.text.typed import quoted
from referee_admin.organiser_token import find_organiser_token
from referee_cli.commands.children import HAS_ANSWERED
from referee_client import Connection, PlayerKey, Referee

T = TypeVar("T")

_ADDRESS = re.compile(r"(?:tls://)?[^\s/]+:[0-9]{1,5}")


def call(server: str, token: str, work: Callable[[Referee], Awaitable[T]], key: PlayerKey | None = None) -> T:
    async def connected() -> T:
        connection = _connect(server)
        try:
            return await work(Referee(connection, token.strip(), key=key))
        finally:
            await connection.close()

    return system.run(connected())


def official(
    server: str, token: str, work: Callable[[Referee], Awaitable[T]], key: PlayerKey | None = None
) -> T:
    """A call that, with no token given, looks for the organiser's."""
    if not token.strip() and _ADDRESS.fullmatch(server):
        token = find_organiser_token(server.removeprefix("tls://"))
    return call(server, token, work, key)


def _connect(server: str) -> Connection:
    if not _ADDRESS.fullmatch(server):
        raise BadInput(say("A server is HOST:PORT or tls://HOST:PORT, not {server}.", server=quoted(server)))
    ca_file = os.environ.get("REFEREE_CA_FILE")
    connection = Connection(server, ca=read_bytes(Path(ca_file)) if ca_file else None)
    connection.has_answered = HAS_ANSWERED in os.environ
    return connection
