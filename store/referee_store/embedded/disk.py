"""Redis exits when it can't write, and the log in which it would say so is on the same disk."""

import asyncio
import os
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import hiredis

# With less room than this, Redis would only stop again.
_ROOM_BYTES = 256 * 1024


def why_unwritable(folder: Path) -> str:
    """Empty if Redis's file could grow. The trial is at that file's size, which a limit may hold it to."""
    try:
        size = max((file.stat().st_size for file in folder.glob("appendonlydir/*.incr.aof")), default=0)
        with tempfile.TemporaryFile(dir=folder) as trial:
            trial.seek(size)
            trial.write(os.urandom(_ROOM_BYTES))
            trial.flush()
            os.fsync(trial.fileno())
    except OSError as error:
        return error.strerror or str(error)
    return ""


@asynccontextmanager
async def refusing(socket: Path, why: str) -> AsyncIterator[None]:
    """Answers in Redis's place, so that every process that shares it can name the cause."""
    clients: set[asyncio.StreamWriter] = set()

    async def refuse(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        clients.add(writer)
        commands = hiredis.Reader()
        with suppress(OSError, hiredis.ProtocolError):
            while received := await reader.read(65_536):
                commands.feed(received)
                while commands.gets() is not False:
                    writer.write(f"-MISCONF {why}\r\n".encode())
        clients.discard(writer)
        writer.close()

    server = None
    with suppress(OSError):  # There may be no room even for this.
        server = await asyncio.start_unix_server(refuse, socket)
    try:
        yield
    finally:
        if server is not None:
            server.close()
        for writer in clients:
            writer.close()
