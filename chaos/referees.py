"""`referee serve` processes that share their keys and a Redis, behind a plain load balancer."""

import asyncio
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import NamedTuple

import psutil

from chaos import skewed
from chaos.child import LOOPBACK, Child
from chaos.fleets import Fleet
from chaos.network import Link
from chaos.waiting import until
from referee.service.auth.keys import Keys, load_or_make_keys, load_or_make_organiser_token

_READY = '"address"'


class RefereeProcess(Child):
    def __init__(self, folder: Path, number: int, redis_url: str, wait_replicas: int, python: str) -> None:
        super().__init__(folder / f"referee-{number}.log")
        self.log.touch()
        self.port = self.reserve_port()
        # The interpreter, and so the release, of its next start.
        self.python = python
        self._own_ports: set[int] = set()
        self._looked_at = 0.0
        self.environment = {"XDG_STATE_HOME": str(folder), "XDG_DATA_HOME": str(folder)}
        self._arguments = [
            *("-I", skewed.__file__, str(self.clock_file), "serve", "--json", "--port", str(self.port)),
            *("--data", str(folder / "keys"), "--redis", redis_url),
            *(("--wait-replicas", str(wait_replicas)) if wait_replicas else ()),
        ]

    @property
    def is_old(self) -> bool:
        return self.python != sys.executable

    async def start(self) -> None:
        """Tries again as a supervisor would: a referee doesn't start while Redis is away."""
        said_before = self.log.stat().st_size
        self.command = [self.python, *self._arguments]

        async def is_ready() -> bool:
            if not self.is_running:
                self.spawn()
            return _READY.encode() in self.log.read_bytes()[said_before:]

        await until(is_ready, f"{self.log.stem} is ready")

    def serves(self, link: Link) -> bool:
        return link.target_port == self.port

    def has_opened(self, link: Link) -> bool:
        if link.source_host != LOOPBACK:
            return False
        # To look is slow, and holds every relay: once for each link, it would cut a whole cluster apart.
        if link.opened_at >= self._looked_at:
            self._looked_at = time.monotonic()
            connections = psutil.Process(self.pid).net_connections("tcp4")
            self._own_ports = {one.laddr.port for one in connections if one.laddr}
        return link.source_port in self._own_ports


class Referees(NamedTuple):
    processes: list[RefereeProcess]
    # The load balancer's.
    address: str
    # Those of the processes which an upgrade replaces first, and last.
    first_address: str
    last_address: str
    keys: Keys
    organiser_token: str

    @property
    def old(self) -> list[RefereeProcess]:
        return [process for process in self.processes if process.is_old]


@asynccontextmanager
async def running_referees(
    count: int, fleet: Fleet, wait_replicas: int, folder: Path, python: str = sys.executable
) -> AsyncIterator[Referees]:
    processes = [RefereeProcess(folder, number, fleet.url, wait_replicas, python) for number in range(count)]
    try:
        if processes[0].is_old:
            await processes[0].start()  # The keys are to be of its release's making.
        keys, token = load_or_make_keys(folder / "keys"), load_or_make_organiser_token(folder / "keys")
        await asyncio.gather(*(process.start() for process in processes if not process.is_running))
        ports = [process.port for process in processes]
        balanced, first, last = [
            f"{LOOPBACK}:{await fleet.network.relay(*behind)}" for behind in (ports, ports[:1], ports[-1:])
        ]
        yield Referees(processes, balanced, first, last, keys, token)
    finally:
        for process in processes:
            process.close()
