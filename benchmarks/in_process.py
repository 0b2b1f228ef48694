"""A referee in the benchmark's own process, so that its event loop can be watched."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from benchmarks.servers import ORGANISER_TOKEN
from referee.service.auth.keys import load_or_make_keys
from referee.service.hosting.server import Running
from referee.service.hosting.worker import Job, working
from referee_admin.data_folder import redis_for


@asynccontextmanager
async def referee_here(folder: Path) -> AsyncIterator[tuple[Running, str]]:
    """With its Redis's URL."""
    load_or_make_keys(folder)
    async with redis_for(folder, "") as url:
        job = Job(str(folder), ORGANISER_TOKEN, url, 0, "127.0.0.1", 0, None, None, False, False)
        async with working(job) as running:
            yield running, url
