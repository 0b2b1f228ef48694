"""`referee serve` processes that share their keys and a Redis, behind a plain load balancer."""

import asyncio
import os
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import NamedTuple

import psutil

from chaos.child import LOOPBACK, Child
from chaos.fleets import Fleet
from chaos.network import Link
from chaos.waiting import until
from referee.service.auth.keys import Keys, load_or_make_keys, load_or_make_organiser_token

_READY = '"address"'


class RefereeProcess(Child):
    def __init__(self, folder: Path, number: int, redis_url: str, wait_replicas: int) -> None:
        super().__init__(folder / f"referee-{number}.log")
        self.log.touch()
        self.port = self.reserve_port()
        # None of the user's own settings, and nothing left in their home.
        unset = [word for name in os.environ if name.startswith("REFEREE_") for word in ("-u", name)]
        self.command = [
            *("env", *unset, f"XDG_STATE_HOME={folder}", f"XDG_DATA_HOME={folder}"),
            *(sys.executable, "-m", "referee_cli", "serve", "--json", "--port", str(self.port)),
            *("--data", str(folder / "keys"), "--redis", redis_url),
            *(("--wait-replicas", str(wait_replicas)) if wait_replicas else ()),
        ]

    async def start(self) -> None:
        """Tries again as a supervisor would: a referee doesn't start while Redis is away."""
        said_before = self.log.stat().st_size

        async def is_ready() -> bool:
            if not self.is_running:
                self.spawn()
            return _READY.encode() in self.log.read_bytes()[said_before:]

        await until(is_ready, f"{self.log.stem} is ready")

    def serves(self, link: Link) -> bool:
        return link.target_port == self.port

    def has_opened(self, link: Link) -> bool:
        connections = psutil.Process(self.pid).net_connections("tcp")
        return any(one.laddr and one.laddr.port == link.source_port for one in connections)


class Referees(NamedTuple):
    processes: list[RefereeProcess]
    # The load balancer's.
    address: str
    keys: Keys
    organiser_token: str


@asynccontextmanager
async def running_referees(
    count: int, fleet: Fleet, wait_replicas: int, folder: Path
) -> AsyncIterator[Referees]:
    keys, token = load_or_make_keys(folder / "keys"), load_or_make_organiser_token(folder / "keys")
    processes = [RefereeProcess(folder, number, fleet.url, wait_replicas) for number in range(count)]
    try:
        await asyncio.gather(*(process.start() for process in processes))
        port = await fleet.network.relay(*(process.port for process in processes))
        yield Referees(processes, f"{LOOPBACK}:{port}", keys, token)
    finally:
        for process in processes:
            process.close()
