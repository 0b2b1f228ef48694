"""Waiting for replicas."""

import asyncio

import pytest

from chaos.fleets import Layout, running_fleet
from referee_store.errors import Unavailable
from referee_store.keys import shard_of, stream_keys
from referee_store.logs import Tip
from referee_store.times import Times
from tests.store.writing import append, entries, opened, patiently

LOG = "match:1"


@pytest.fixture
async def fleet(redis_program, tmp_path):
    async with running_fleet(Layout("single", replicas=1), redis_program, tmp_path) as running:
        yield running


@pytest.fixture
async def store(fleet):
    async with opened(fleet.url, replicas=1) as store:
        await patiently(lambda: append(store, LOG, 1, indexes={"due": 1}))
        yield store


async def test_an_acknowledged_append_is_on_the_replica_and_the_fence_leaves_nothing(fleet, store):
    await append(store, LOG, 2)
    for node in fleet.nodes:
        assert await node.ask("XLEN", stream_keys(LOG)[0]) == 2
        assert await node.ask("KEYS", "*fence") == []


async def test_no_read_shows_what_another_process_wrote_and_no_replica_has(fleet, store):
    with fleet.nodes[1].frozen():
        async with opened(fleet.url) as other:
            assert await append(other, LOG, 2)
        # This connection writes nothing here, so since Redis 7.2 a bare WAIT would return at once.
        reads = store.read(LOG, Tip()), store.entry(LOG, 2), store.length(LOG)
        outcomes = await asyncio.gather(*reads, return_exceptions=True)
        assert [type(outcome) for outcome in outcomes] == [Unavailable] * 3
    assert await patiently(lambda: store.read_all(LOG)) == entries(2)


async def test_once_the_replica_is_missed_nothing_more_is_written(fleet, store):
    """A pulse that got through would say that the referee was in service, and clocks would run."""
    primary, replica = fleet.nodes
    replica.kill()
    with pytest.raises(Unavailable, match="has 0 of the 1 replicas"):
        await append(store, LOG, 2)
    with pytest.raises(Unavailable):
        await Times(store.router).pulse(shard_of(LOG), "due", 1_000, 100, 0)
    assert await primary.ask("KEYS", "*pulse") == []
    await replica.start()
    assert not await patiently(lambda: append(store, LOG, 2))
    assert await store.read_all(LOG) == entries(2)


async def test_without_waiting_a_batch_is_one_round_trip_with_no_fence(fleet):
    async with opened(fleet.url) as store:
        await store.ping()
        await fleet.nodes[0].ask("CONFIG", "RESETSTAT")
        await asyncio.gather(*(append(store, f"match:{number}", 1) for number in range(10)))
    stats = (await fleet.nodes[0].ask("INFO", "commandstats")).decode()
    assert "cmdstat_evalsha:calls=10," in stats
    assert "cmdstat_publish:calls=1," in stats
    assert "cmdstat_wait" not in stats
