"""One Redis server, or one Sentinel."""

import asyncio
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from chaos.child import LOOPBACK, Child
from chaos.network import Link
from chaos.waiting import Stuck, until
from referee_store.redis.addresses import connection_to
from referee_store.redis.discovery import ask, info_fields

_PATIENCE_SECONDS = 60


class Node(Child):
    def __init__(self, program: str, folder: Path, number: int) -> None:
        folder.mkdir(parents=True)
        super().__init__(folder / "log")
        self.folder = folder
        self.port = self.reserve_port()
        self.bus_port = self.reserve_port()
        # The relays in front of those two, by which everyone else knows this node.
        self.public_port = self.port
        self.public_bus_port = self.bus_port
        # Its own connections come from here, so that a relay can tell whose they are.
        self.source_host = f"127.0.0.{number + 2}"
        self.command = [program, str(folder / "redis.conf")]

    @property
    def address(self) -> str:
        return f"{LOOPBACK}:{self.public_port}"

    def configure(self, settings: Mapping[str, object]) -> None:
        own = {"bind": LOOPBACK, "port": self.port, "bind-source-addr": self.source_host}
        # Protected mode would turn away every source but 127.0.0.1.
        lines = {**own, "protected-mode": "no", "dir": f'"{self.folder}"', **settings}
        text = "".join(f"{name} {value}\n" for name, value in lines.items())
        (self.folder / "redis.conf").write_text(text, "utf-8")

    def let_clock_move(self) -> None:
        """Before it starts. This needs a C compiler."""
        source, library = Path(__file__).with_name("skewed.c"), self.folder / "skewed.so"
        subprocess.run(["cc", "-shared", "-fPIC", "-o", library, source], check=True)
        self.environment |= {"LD_PRELOAD": str(library), "CHAOS_CLOCK": str(self.clock_file)}

    async def start(self) -> None:
        async def answers() -> object:
            if not self.is_running:
                raise Stuck(f"Redis didn't start: {self.said[-800:]}")
            return await self.ask("PING")

        self.spawn()
        try:
            await until(answers, f"{self.folder.name} answers")
        except Stuck as stuck:
            if "Unexpected end of file" not in str(stuck):
                raise
            await self._drop_half_write()
            self.spawn()
            await until(answers, f"{self.folder.name} answers")

    @property
    def file_in_use(self) -> Path:
        """The part of the append-only file that is being added to."""
        return max(
            self.folder.glob("appendonlydir/*.incr.aof"), key=lambda file: int(file.name.split(".")[2])
        )

    async def ask(self, *command: str | int) -> Any:
        """Past the relay, so whatever has been cut."""
        connection = connection_to(f"{LOOPBACK}:{self.port}", {})
        # The referee's own limit is seconds, and a loaded machine can hold this process for longer.
        connection.socket_connect_timeout = _PATIENCE_SECONDS
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS):
                return await ask(connection, *command)
        finally:
            await connection.disconnect(nowait=True)

    async def info(self) -> dict[str, str]:
        return info_fields(await self.ask("INFO"))

    async def is_primary(self) -> bool:
        return bool((await self.ask("ROLE"))[0] == b"master")

    def serves(self, link: Link) -> bool:
        return link.target_port in (self.port, self.bus_port)

    def peers_by(self, link: Link) -> bool:
        """Whether the link joins it to another node or a Sentinel, rather than to a client."""
        return link.source_host == self.source_host or (self.serves(link) and link.source_host != LOOPBACK)

    async def _drop_half_write(self) -> None:
        """As docs/reliability.md tells an operator to."""
        program = Path(self.command[0])
        checker = program.with_name(program.name.replace("server", "check-aof"))
        # Given the manifest instead, Valkey 9.1's checker can't read its own snapshot.
        command = [str(checker), "--fix", str(self.file_in_use)]
        await asyncio.to_thread(subprocess.run, command, input=b"y\n", capture_output=True, check=True)
