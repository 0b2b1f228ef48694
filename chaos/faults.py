"""The faults. Each does its harm, lets it last, and repairs it."""

import asyncio
import resource
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from random import Random
from typing import NamedTuple

from chaos.fleets import ClusterFleet, Fleet, SentinelFleet
from chaos.node import Node
from chaos.referees import RefereeProcess, Referees
from chaos.waiting import until
from referee_store.keys import SHARDS
from referee_store.redis.batching import TIMEOUT_SECONDS
from referee_store.redis.discovery import info_fields

# In seconds.
_CLOCK_ERRORS = (15, 3600, 86_400, 365 * 86_400)
# Redis's clock is believed in the end, so none of these is as long as a league's round.
_REDIS_CLOCK_ERRORS = (15, -15, 3600, -3600, 86_400, -86_400)


class Rig(NamedTuple):
    fleet: Fleet
    referees: Referees
    rng: Random
    # The share of faults that outlast the referee's timeouts.
    long_share: float

    async def linger(self) -> None:
        is_long = self.rng.random() < self.long_share
        await asyncio.sleep(
            TIMEOUT_SECONDS + self.rng.uniform(1, 7) if is_long else self.rng.uniform(0.2, 1.8)
        )

    def any_referee(self) -> RefereeProcess:
        return self.rng.choice(self.referees.processes)

    def any_shard(self) -> int:
        return self.rng.randrange(SHARDS)

    async def any_primary(self) -> Node:
        return await self.fleet.primary(self.any_shard())

    async def any_replica(self) -> Node:
        return self.rng.choice(await self.fleet.replicas_of(await self.any_primary()))


Fault = Callable[[Rig], Awaitable[None]]


async def kill_referee(rig: Rig) -> None:
    referee = rig.any_referee()
    referee.kill()
    await referee.start()


async def restart_referee(rig: Rig) -> None:
    referee = rig.any_referee()
    await referee.terminate()
    await referee.start()


async def kill_every_referee(rig: Rig) -> None:
    for referee in rig.referees.processes:
        referee.kill()
    await asyncio.gather(*(referee.start() for referee in rig.referees.processes))


async def freeze_referee(rig: Rig) -> None:
    with rig.any_referee().frozen():
        await rig.linger()


async def cut_referee_from_redis(rig: Rig) -> None:
    with rig.fleet.network.cut(rig.any_referee().has_opened):
        await rig.linger()


async def cut_referee_from_clients(rig: Rig) -> None:
    with rig.fleet.network.cut(rig.any_referee().serves):
        await rig.linger()


async def drop_replies_to_clients(rig: Rig) -> None:
    referees = rig.referees.processes
    with rig.fleet.network.losing_replies(lambda link: any(one.serves(link) for one in referees)):
        await asyncio.sleep(rig.rng.uniform(0.1, 0.4))


async def drop_replies_from_redis(rig: Rig) -> None:
    nodes = rig.fleet.nodes
    with rig.fleet.network.losing_replies(lambda link: not any(node.peers_by(link) for node in nodes)):
        await asyncio.sleep(rig.rng.uniform(0.1, 0.4))


async def upgrade_referee(rig: Rig) -> None:
    referee = rig.referees.old[0]
    await referee.terminate()
    referee.python = sys.executable
    await referee.start()


async def clock_jumps_ahead(rig: Rig) -> None:
    with rig.any_referee().clock_wrong_by(rig.rng.choice(_CLOCK_ERRORS)):
        await rig.linger()


async def clock_jumps_back(rig: Rig) -> None:
    with rig.any_referee().clock_wrong_by(-rig.rng.choice(_CLOCK_ERRORS)):
        await rig.linger()


async def restart_after_a_clock_jump(rig: Rig) -> None:
    referee = rig.any_referee()
    with referee.clock_wrong_by(rig.rng.choice(_CLOCK_ERRORS)):
        await rig.linger()
    referee.kill()
    await referee.start()


async def start_with_a_wrong_clock(rig: Rig) -> None:
    referee = rig.any_referee()
    referee.kill()
    with referee.clock_wrong_by(rig.rng.choice((1, -1)) * rig.rng.choice(_CLOCK_ERRORS)):
        await referee.start()
        await rig.linger()


async def kill_primary(rig: Rig) -> None:
    """It is back at once, usually before anything replaces it."""
    primary = await rig.any_primary()
    primary.kill()
    await asyncio.sleep(rig.rng.uniform(0, 1))
    await primary.start()


async def kill_primary_in_mid_write(rig: Rig) -> None:
    """What kill -9 does only rarely: its file ends within a transaction."""
    primary = await rig.any_primary()
    primary.kill()
    with primary.file_in_use.open("ab") as file:
        file.write(b"*1\r\n$5\r\nMULTI\r\n*3\r\n$3\r\nSET\r\n$4\r\nto")
    await primary.start()


async def kill_primary_until_replaced(rig: Rig) -> None:
    primary = await rig.fleet.primary(shard := rig.any_shard())
    primary.kill()
    await rig.fleet.replaced(primary, shard)
    await rig.linger()
    await primary.start()


async def restart_primary(rig: Rig) -> None:
    primary = await rig.any_primary()
    await primary.terminate()
    await primary.start()


async def freeze_primary(rig: Rig) -> None:
    with (await rig.any_primary()).frozen():
        await rig.linger()


async def cut_primary_from_everyone(rig: Rig) -> None:
    primary = await rig.any_primary()
    with rig.fleet.network.cut(lambda link: primary.serves(link) or primary.peers_by(link)):
        await rig.linger()


async def cut_primary_from_its_peers(rig: Rig) -> None:
    """It goes on answering the referees while another takes its place."""
    primary = await rig.fleet.primary(shard := rig.any_shard())
    with rig.fleet.network.cut(primary.peers_by):
        await rig.fleet.replaced(primary, shard)
        await rig.linger()


async def kill_replica(rig: Rig) -> None:
    replica = await rig.any_replica()
    replica.kill()
    await rig.linger()
    await replica.start()


async def kill_sentinel(rig: Rig) -> None:
    assert isinstance(rig.fleet, SentinelFleet)
    sentinel = rig.rng.choice(rig.fleet.sentinels)
    sentinel.kill()
    await rig.linger()
    await rig.fleet.start_sentinel(sentinel)


async def move_slot(rig: Rig) -> None:
    assert isinstance(rig.fleet, ClusterFleet)
    source = await rig.fleet.primary(shard := rig.any_shard())
    others = [node for node in rig.fleet.nodes if node is not source and await node.is_primary()]
    async with rig.fleet.moving(shard, source, rig.rng.choice(others)):
        await rig.linger()


async def fill_memory(rig: Rig) -> None:
    primary = await rig.any_primary()

    async def refusals() -> str | None:
        return info_fields(await primary.ask("INFO", "errorstats")).get("errorstat_OOM")

    async def has_refused() -> bool:
        return await refusals() != before or not await primary.is_primary()

    before = await refusals()
    await primary.ask("CONFIG", "SET", "maxmemory", 1)
    await until(has_refused, "Redis has refused a write")
    await rig.linger()
    await primary.ask("CONFIG", "SET", "maxmemory", 0)


async def fill_disk(rig: Rig) -> None:
    """A limit on its files' size cuts a write short. Redis can't keep its promise to sync, and exits."""
    primary = await rig.any_primary()

    async def has_stopped() -> bool:
        return not primary.is_running

    limit = primary.file_in_use.stat().st_size + rig.rng.randrange(1, 1000)
    resource.prlimit(primary.pid, resource.RLIMIT_CORE, (0, 0))
    resource.prlimit(primary.pid, resource.RLIMIT_FSIZE, (limit, limit))
    await until(has_stopped, "Redis has met the full disk")
    await primary.start()


async def redis_clock_jumps(rig: Rig) -> None:
    primary = await rig.any_primary()
    async with _redis_clock_wrong(primary, rig):
        await rig.linger()


async def restart_primary_with_a_wrong_clock(rig: Rig) -> None:
    primary = await rig.any_primary()
    async with _redis_clock_wrong(primary, rig):
        primary.kill()
        await primary.start()
        await rig.linger()


async def redis_clock_is_set(rig: Rig) -> None:
    """For good, so that the referees come to follow it."""
    (await rig.any_primary()).move_clock(rig.rng.choice((-1200, 1200)))


@asynccontextmanager
async def _redis_clock_wrong(primary: Node, rig: Rig) -> AsyncIterator[None]:
    error, (before, _) = rig.rng.choice(_REDIS_CLOCK_ERRORS), await primary.ask("TIME")

    async def is_wrong() -> bool:
        return abs(int((await primary.ask("TIME"))[0]) - int(before) - error) < 10

    with primary.clock_wrong_by(error):
        await until(is_wrong, "Redis's clock has jumped")
        yield


async def forget_scripts(rig: Rig) -> None:
    await (await rig.any_primary()).ask("SCRIPT", "FLUSH")


ON_REFEREES = (
    kill_referee,
    restart_referee,
    kill_every_referee,
    freeze_referee,
    cut_referee_from_redis,
    cut_referee_from_clients,
    drop_replies_to_clients,
    drop_replies_from_redis,
)
ON_CLOCKS = (clock_jumps_ahead, clock_jumps_back, restart_after_a_clock_jump, start_with_a_wrong_clock)
ON_REDIS_CLOCK = (redis_clock_jumps, restart_primary_with_a_wrong_clock, redis_clock_is_set)
ON_ANY_REDIS = (
    kill_primary,
    kill_primary_in_mid_write,
    restart_primary,
    freeze_primary,
    cut_primary_from_everyone,
    fill_memory,
    fill_disk,
    forget_scripts,
)
ON_REPLICATED_REDIS = (kill_primary_until_replaced, cut_primary_from_its_peers, kill_replica, *ON_ANY_REDIS)
