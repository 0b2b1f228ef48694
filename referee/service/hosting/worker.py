"""The part of `referee serve` that answers calls: in its own process, or in each of several.

As a program it reads a Job from standard input, and says on standard output when it is ready.
"""

import asyncio
import json
import logging
import os
import shutil
import signal
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import uvloop

from referee import capacity
from referee.collector import short_collections
from referee.errors import BadInput
from referee.games.registry import GAMES
from referee.locales import catalogue
from referee.service.auth.following import following_keys
from referee.service.auth.keys import Keys
from referee.service.background.chores import doing
from referee.service.hosting.holds import watching_the_loop
from referee.service.hosting.json_log import logging_json
from referee.service.hosting.server import Running, Settings, serving
from referee.service.logs.archived import StoreWithArchive

logger = logging.getLogger("referee.service.hosting.worker")

METRICS_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"
READY = "ready"


@dataclass(frozen=True, repr=False)
class Job:
    folder: str
    organiser_token: str
    redis_url: str
    replicas: int
    host: str
    port: int
    local_port: int | None
    tls: tuple[str, str] | None
    insecure: bool
    log_calls: bool
    practice: bool = False
    max_connections: int = capacity.CONNECTIONS


@asynccontextmanager
async def working(job: Job, *, shares_ports: bool = False) -> AsyncIterator[Running]:
    async with (
        following_keys(Path(job.folder), job.redis_url, job.replicas) as follower,
        _serving(job, follower.keys, shares_ports) as running,
        doing({"keys": partial(follower.run, running.matches, running.access)}),
    ):
        yield running


@asynccontextmanager
async def _serving(job: Job, keys: Keys, shares_ports: bool) -> AsyncIterator[Running]:
    settings = Settings(
        keys,
        job.organiser_token,
        job.host,
        job.port,
        tls=(job.tls[0].encode(), job.tls[1].encode()) if job.tls else None,
        insecure=job.insecure,
        local_port=job.local_port,
        shares_ports=shares_ports,
        practice=job.practice,
        max_connections=job.max_connections,
    )
    # Now, before there is a table to hold up.
    list(GAMES)
    catalogue.read_sources()
    store = StoreWithArchive(job.redis_url, replicas=job.replicas)
    try:
        async with (
            short_collections(),
            watching_the_loop(),
            serving(store, settings) as running,
        ):
            yield running
    finally:
        await store.close()


async def _work_until_stopped(job: Job) -> None:
    stop = asyncio.Event()
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stop.set)
    async with working(job, shares_ports=True):
        print(READY, flush=True)
        await stop.wait()


def _die_with_the_parent() -> None:
    """Its end of the pipe closes even on kill -9. No drain: the same command must find the port free."""
    while os.read(sys.stdin.fileno(), 1):
        pass
    if folder := os.environ.get(METRICS_VARIABLE):
        shutil.rmtree(folder, ignore_errors=True)
    os._exit(1)


def _main() -> int:
    if not (line := sys.stdin.readline()):
        return 1
    job = Job(**json.loads(line))
    threading.Thread(target=_die_with_the_parent, daemon=True).start()
    with logging_json([job.organiser_token], every_call=job.log_calls):
        try:
            uvloop.run(_work_until_stopped(job))
        except BadInput as error:
            print(error, flush=True)
            return 2
        except Exception:
            logger.exception("A worker failed")
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(_main())
