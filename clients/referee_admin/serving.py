"""Serves from a data folder, from start to stop: Redis, the workers, metrics and the console."""

import asyncio
import logging
import os
import tempfile
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from prometheus_client import CollectorRegistry, multiprocess, start_http_server

from referee import system
from referee.addresses import address_of, bare_host
from referee.capacity import claim_capacity
from referee.errors import BadInput
from referee.games.registry import problems
from referee.locales.wording import ENGLISH, say, speaking
from referee.service.auth import ownership
from referee.service.auth.keys import (
    ORGANISER_TOKEN_FILE,
    Keys,
    checked_organiser_token,
    load_or_make_organiser_token,
)
from referee.service.hosting import metrics, ports, workers
from referee.service.hosting.certificates import read_tls
from referee.service.hosting.json_log import logging_json
from referee.service.hosting.worker import Job, working
from referee_admin.data_folder import redis_for
from referee_admin.organiser_token import ORGANISER_VARIABLE, offering_organiser_token
from referee_client import Connection
from referee_store.durability import risks
from referee_store.logs import Store
from referee_web.addresses import Sites

logger = logging.getLogger(__name__)


class Flags(NamedTuple):
    folder: Path
    redis_url: str
    replicas: int
    host: str
    port: int
    # The certificate, and its key.
    tls_files: tuple[Path, Path] | None
    insecure: bool
    workers: int
    metrics_port: int | None
    console_port: int | None
    log_calls: bool
    sites: Sites = Sites()
    practice: bool = False
    max_connections: int | None = None


async def serve(flags: Flags, announce: Callable[[dict[str, Any], str], None]) -> None:
    """Until SIGTERM or Ctrl-C, which may come before it is ready too.

    `announce` is told where everything listens, and where the organiser's token is.
    """
    ports.check_exposure(flags.host, flags.tls_files is not None, flags.insecure)
    if flags.replicas and not flags.redis_url:
        raise BadInput(say("The embedded Redis has no replicas to wait for. Name your own with --redis."))
    if any(flags.sites) and flags.console_port is None:
        raise BadInput(say("--allow-origin and --public-url are for the console. Add --console-port."))
    tls = read_tls(*flags.tls_files) if flags.tls_files else None
    token, token_source = _organiser_token(flags.folder)
    job = Job(
        folder=str(flags.folder),
        organiser_token=token,
        redis_url=flags.redis_url,
        replicas=flags.replicas,
        host=flags.host,
        port=flags.port,
        # The console's own way in, which a full referee can't shut.
        local_port=None if flags.console_port is None else 0,
        tls=tls,
        insecure=flags.insecure,
        log_calls=flags.log_calls,
        practice=flags.practice,
    )

    async def run() -> None:
        async with _started(flags, job) as ready:
            logger.info("Ready", extra={"facts": ready})
            announce(ready, token_source)
            with suppress(asyncio.CancelledError):
                await asyncio.Future()
            logger.info("Stopping: calls under way may finish")
        logger.info("Stopped")

    with logging_json([token] if token else [], every_call=flags.log_calls):
        await _until_signalled(asyncio.create_task(run()))


async def _until_signalled(task: "asyncio.Task[None]") -> None:
    signalled = asyncio.Event()
    system.when_told_to_stop(signalled.set)
    task.add_done_callback(lambda _: signalled.set())
    await signalled.wait()
    # Only once, so that a second signal doesn't cut the drain short.
    task.cancel()
    with suppress(asyncio.CancelledError):
        await task


def _organiser_token(folder: Path) -> tuple[str, str]:
    """The token, and where a person finds it. A new folder gets none until its store has taken its keys."""
    if given := os.environ.get(ORGANISER_VARIABLE, "").strip():
        return checked_organiser_token(given, ORGANISER_VARIABLE), ORGANISER_VARIABLE
    path = folder / ORGANISER_TOKEN_FILE
    return load_or_make_organiser_token(folder) if path.exists() else "", str(path)


@asynccontextmanager
async def _started(flags: Flags, job: Job) -> AsyncIterator[dict[str, Any]]:
    """Yields where everything listens."""
    if flags.console_port is not None:
        # Slow to load, so before there is a table to hold up.
        from referee_web.server import serving_console
    with speaking(ENGLISH):
        for problem in problems():
            logger.warning("%s", problem)
        is_shared = flags.workers == 1 and flags.console_port is not None
        capacity = claim_capacity(flags.max_connections, ports=2 if is_shared else 1)
    if capacity.warning:
        logger.warning("%s", capacity.warning)
    job = replace(job, max_connections=capacity.connections)
    async with AsyncExitStack() as stack:
        url = await stack.enter_async_context(redis_for(flags.folder, flags.redis_url, say=logger.info))
        redis, keys = await _checked_store(url, flags)
        token = job.organiser_token or load_or_make_organiser_token(flags.folder)
        job = replace(job, redis_url=url, organiser_token=token)
        registry = metrics.REGISTRY
        if flags.workers == 1:
            running = await stack.enter_async_context(working(job))
            address, local_address = running.address, running.local_address
        else:
            address, local_address, registry = await _start_workers(stack, flags, job)
        stack.enter_context(offering_organiser_token(address, job.organiser_token))
        ready = {
            "address": address,
            "tls": job.tls is not None,
            "redis": redis,
            "public_key": keys.signer.public_key,
        }
        if flags.metrics_port is not None:
            ready["metrics"] = stack.enter_context(_serving_metrics(registry, flags.host, flags.metrics_port))
        if flags.console_port is not None:
            connection = Connection(local_address)
            stack.push_async_callback(connection.close)
            ready["console"] = await stack.enter_async_context(
                serving_console(
                    connection,
                    bare_host(flags.host),
                    flags.console_port,
                    tls_files=flags.tls_files,
                    insecure=flags.insecure,
                    sites=flags.sites,
                    max_connections=capacity.connections,
                )
            )
            if flags.sites.public_url:
                ready["public_url"] = flags.sites.public_url
        yield ready


async def _checked_store(url: str, flags: Flags) -> tuple[str, Keys]:
    """Returns its name, which holds no password, and its keys."""
    store = Store(url, replicas=flags.replicas)
    try:
        for risk in await risks(store.router):
            logger.warning("%s", risk)
        keys = await ownership.keys_to_serve(flags.folder, store)
    finally:
        await store.close()
    return store.router.topology.name, keys


async def _start_workers(stack: AsyncExitStack, flags: Flags, job: Job) -> tuple[str, str, CollectorRegistry]:
    """Returns their address, their local address, and their metrics."""
    job = replace(job, port=stack.enter_context(ports.reserved(job.host, job.port)))
    if job.local_port is not None:
        job = replace(job, local_port=stack.enter_context(ports.reserved("127.0.0.1", 0)))
    registry, metrics_folder = CollectorRegistry(), ""
    if flags.metrics_port is not None:
        metrics_folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="referee-metrics-"))
        multiprocess.MultiProcessCollector(registry, metrics_folder)  # type: ignore[no-untyped-call]
        registry.register(workers.replaced)
    await stack.enter_async_context(workers.workers(flags.workers, job, metrics_folder))
    local_address = f"127.0.0.1:{job.local_port}" if job.local_port else ""
    return address_of(job.host, job.port), local_address, registry


@contextmanager
def _serving_metrics(registry: CollectorRegistry, host: str, port: int) -> Iterator[str]:
    try:
        server, _ = start_http_server(port, bare_host(host), registry)
    except OSError as error:
        raise BadInput(
            say(
                "Can't serve metrics on {address}: {why}.",
                address=address_of(host, port),
                why=ports.why_not(error),
            )
        ) from None
    # By default a scraper that hangs up puts a traceback among the log's lines.
    server.handle_error = lambda *_: None  # type: ignore[method-assign]
    with server:
        try:
            yield f"http://{address_of(host, server.server_port)}/metrics"
        finally:
            server.shutdown()
