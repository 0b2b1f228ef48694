"""A Redis of our own: a child process on a private socket, which syncs every write."""

import asyncio
import hashlib
import logging
import os
import subprocess
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager, suppress
from pathlib import Path
from typing import IO
from urllib.parse import quote

from referee_store.embedded import disk
from referee_store.embedded.system import check_supported, private_folder, take
from referee_store.errors import Unavailable

logger = logging.getLogger(__name__)

_SETTINGS = {
    "port": "0",
    "unixsocketperm": "600",
    "appendonly": "yes",
    "appendfsync": "always",
    # Plain commands open under any Redis or Valkey, where a snapshot needs one as new as its writer.
    "aof-use-rdb-preamble": "no",
    "save": "",
    "maxmemory-policy": "noeviction",
}
# Becomes Redis, and leaves a watcher that stops it when our end of the pipe closes: on kill -9 too.
_WITH_WATCHER = 'exec 3<&0; (read _ <&3; kill $$ 2>/dev/null) & exec "$@" 3<&-'
_LONGEST_SOCKET_PATH = 100
_POLL_SECONDS = 0.02
_DISK_POLL_SECONDS = 0.5
_HANDOVER_SECONDS = 30


class FolderInUse(Unavailable):
    def __init__(self, folder: Path, url: str) -> None:
        super().__init__(f"Another referee is using {folder}. To run beside it, add --redis {url}")
        self.url = url


@asynccontextmanager
async def embedded_redis(program: str, folder: Path) -> AsyncIterator[str]:
    """Runs Redis on `folder`, starting it again whenever it dies. Yields its URL."""
    check_supported()
    folder = folder.resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    server = _Server(program, folder)
    with ExitStack() as locks:
        if not take(locks.enter_context((folder / "owner.lock").open("ab"))):
            raise FolderInUse(folder, server.url)
        # Redis inherits this lock, so it is held until the last owner's Redis has really gone.
        files_lock = locks.enter_context((folder / "files.lock").open("ab"))
        await _wait_for(files_lock, folder)
        try:
            await server.start(files_lock)
            keeper = asyncio.create_task(server.keep_alive(files_lock))
            try:
                yield server.url
            finally:
                keeper.cancel()
        finally:
            await server.stop()


class _Server:
    def __init__(self, program: str, folder: Path) -> None:
        self._program = program
        self._folder = folder
        self._log_file = folder / "redis.log"
        self._socket = _socket_path(folder)
        self._process: subprocess.Popen[bytes] | None = None
        self.url = f"unix://{quote(bytes(self._socket))}"

    async def start(self, files_lock: IO[bytes]) -> None:
        """A crash can leave half a write, never acknowledged, at the end of the file. Redis can drop it.

        But it drops only the torn command, and leaves that command's MULTI open: the next start would then
        discard all that was written since. So it gets two starts to itself, out of every client's reach.
        """
        try:
            await self._launch(files_lock, self._socket)
        except Unavailable:
            for _ in range(2):
                await self._launch(files_lock, self._socket.with_suffix(".mend"), may_truncate=True)
            await self._launch(files_lock, self._socket)

    async def keep_alive(self, files_lock: IO[bytes]) -> None:
        while True:
            await asyncio.sleep(0.2)
            if self._process is None or self._process.poll() is not None:
                await self._wait_for_room()
                logger.warning(
                    "The embedded Redis has stopped: starting it again",
                    extra={"facts": {"last_words": self._last_words()}},
                )
                try:
                    await self.start(files_lock)
                except (Unavailable, OSError) as error:
                    logger.error("%s", error)
                    await asyncio.sleep(2)

    async def stop(self) -> None:
        if self._process is not None and self._process.stdin is not None:
            self._process.stdin.close()
            try:
                await asyncio.to_thread(self._process.wait, _HANDOVER_SECONDS)
            except subprocess.TimeoutExpired:
                self._process.kill()
                self._process.wait()
            self._process = None

    async def _wait_for_room(self) -> None:
        """Started on a full disk, Redis would look healthy between one failed write and the next."""
        if why := await asyncio.to_thread(disk.why_unwritable, self._folder):
            logger.error("Redis can't write in %s: %s. It is started again when it can", self._folder, why)
            async with disk.refusing(self._socket, why):
                while await asyncio.to_thread(disk.why_unwritable, self._folder):  # noqa: ASYNC110
                    await asyncio.sleep(_DISK_POLL_SECONDS)

    def _last_words(self) -> str:
        with suppress(OSError), self._log_file.open("rb") as file:
            file.seek(max(0, self._log_file.stat().st_size - 4_000))
            return "\n".join(file.read().decode(errors="replace").strip().splitlines()[-3:])
        return ""

    async def _launch(self, files_lock: IO[bytes], socket: Path, may_truncate: bool = False) -> None:
        await self.stop()
        settings = {
            **_SETTINGS,
            "aof-load-truncated": "yes" if may_truncate else "no",
            "dir": str(self._folder),
            "unixsocket": str(socket),
            "pidfile": "redis.pid",
        }
        arguments = [word for name, value in settings.items() for word in (f"--{name}", value)]
        with self._log_file.open("ab") as output:
            self._process = subprocess.Popen(  # noqa: ASYNC220 (it returns at once)
                ["/bin/sh", "-c", _WITH_WATCHER, "redis", self._program, *arguments],
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=output,
                # Redis won't start in a locale that isn't installed, and needs none.
                env={**os.environ, "LC_ALL": "C"},
                pass_fds=[files_lock.fileno()],
                # Out of reach of Ctrl-C: the referee needs it while it drains.
                start_new_session=True,
            )
        while not await _answers(socket):
            if self._process.poll() is not None:
                why = disk.why_unwritable(self._folder)
                cause = f", where it can't write: {why}" if why else ""
                raise Unavailable(
                    f"Redis didn't start on {self._folder}{cause}. It said:\n{self._last_words()}"
                )
            await asyncio.sleep(_POLL_SECONDS)


async def _answers(socket: Path) -> bool:
    with suppress(OSError):
        reader, writer = await asyncio.open_unix_connection(socket)
        try:
            writer.write(b"PING\r\n")
            return await reader.readline() == b"+PONG\r\n"
        finally:
            writer.close()
    return False


async def _wait_for(lock: IO[bytes], folder: Path) -> None:
    for _ in range(int(_HANDOVER_SECONDS / _POLL_SECONDS)):
        if take(lock):
            return
        await asyncio.sleep(_POLL_SECONDS)
    raise Unavailable(f"An earlier Redis still holds {folder}. Its process id is in redis.pid there.")


def _socket_path(folder: Path) -> Path:
    inside = folder / "redis.sock"
    # A URL can only name a path that is UTF-8.
    if len(bytes(inside)) <= _LONGEST_SOCKET_PATH and bytes(inside).decode(errors="replace") == str(inside):
        return inside
    name = f"{hashlib.sha256(bytes(folder)).hexdigest()[:16]}.sock"
    # Under sudo, the socket is where the folder's owner has it.
    owner = os.getuid() or folder.stat().st_uid
    with suppress(OSError):
        if len(bytes(outside := private_folder(owner) / name)) <= _LONGEST_SOCKET_PATH:
            return outside
    return private_folder(owner, "/tmp") / name
