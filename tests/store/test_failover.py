"""Primaries that die, are cut off, or hand their data on."""

import asyncio

import pytest

from chaos.fleets import Layout, running_fleet
from referee_store.errors import Unavailable
from referee_store.keys import SHARDS, stream_keys
from referee_store.logs import Tip
from tests.store.writing import append, entries, fill, log_in, opened, patiently, tip
from tests.support.service import eventually

LOG = log_in(0)


class Writers:
    """Keep appending to logs on every node, and count what was acknowledged."""

    def __init__(self, store):
        self.acknowledged = {log_in(shard): 0 for shard in range(0, SHARDS, 8)}
        self.found_missing = []
        self._store = store
        self._tasks = [asyncio.create_task(self._write(log)) for log in self.acknowledged]

    async def advance(self):
        goal = {log: length + 5 for log, length in self.acknowledged.items()}
        while not self.found_missing and any(self.acknowledged[log] < goal[log] for log in goal):
            await asyncio.sleep(0.01)

    def stop(self):
        for task in self._tasks:
            task.cancel()

    async def _write(self, log):
        while True:
            number = self.acknowledged[log] + 1
            is_new = await patiently(lambda number=number: append(self._store, log, number))
            # Otherwise an attempt whose outcome was unknown must have got through.
            if not is_new and await patiently(lambda: self._store.length(log)) != number:
                self.found_missing.append((log, number))
                return
            self.acknowledged[log] = number
            await asyncio.sleep(0.005)


@pytest.mark.parametrize(
    "layout",
    [Layout("single"), Layout("sentinel", 1), Layout("cluster", 1)],
    ids=lambda layout: layout.topology,
)
async def test_a_killed_primary_takes_no_acknowledged_append_with_it(layout, redis_program, tmp_path):
    async with (
        running_fleet(layout, redis_program, tmp_path) as fleet,
        opened(fleet.url, layout.replicas) as store,
    ):
        writers = Writers(store)
        try:
            await writers.advance()
            primary = await fleet.primary()
            primary.kill()
            if layout.replicas:
                await fleet.replaced(primary)
            await primary.start()
            await writers.advance()
        finally:
            writers.stop()
        assert writers.found_missing == []
        for log, length in writers.acknowledged.items():
            assert (await patiently(lambda log=log: store.read_all(log)))[:length] == entries(length)


async def test_with_a_replica_to_spare_the_old_primary_need_never_return(redis_program, tmp_path):
    async with (
        running_fleet(Layout("sentinel", 2), redis_program, tmp_path) as fleet,
        opened(fleet.url, 1) as store,
    ):
        async with opened(fleet.url, 2) as thorough:
            await patiently(lambda: append(thorough, LOG, 1))
        await patiently(store.ping)
        (await fleet.primary()).kill()
        await patiently(lambda: append(store, LOG, 2))
        assert await patiently(lambda: store.read_all(LOG)) == entries(2)


async def test_a_cut_off_primary_is_left_though_it_still_answers(redis_program, tmp_path):
    async with (
        running_fleet(Layout("sentinel", 1), redis_program, tmp_path) as fleet,
        opened(fleet.url, 1) as waiting,
        opened(fleet.url) as hasty,
    ):
        await patiently(lambda: append(waiting, LOG, 1))
        await patiently(hasty.ping)
        old = await fleet.primary()

        async def has_moved_on():
            return old.address not in await hasty.router.nodes()

        with fleet.network.cut(old.peers_by):
            with pytest.raises(Unavailable):
                await append(waiting, LOG, 2)
            await eventually(has_moved_on)
            assert await old.is_primary()
            assert await patiently(lambda: hasty.read_all(LOG)) == entries(1)


async def test_a_primary_that_restarts_empty_is_noticed(redis_program, tmp_path):
    layout = Layout("single", is_persistent=False)
    async with running_fleet(layout, redis_program, tmp_path) as fleet, opened(fleet.url) as store:
        await fill(store, LOG, 2)
        await fleet.nodes[0].start()
        assert await patiently(lambda: store.read(LOG, tip(2))) is None
        assert not await append(store, LOG, 3)


async def test_a_shard_pauses_while_its_slot_moves_and_is_then_followed(redis_program, tmp_path):
    layout = Layout("cluster", failover_ms=60_000)
    async with running_fleet(layout, redis_program, tmp_path) as fleet, opened(fleet.url) as store:
        await fill(store, LOG, 2)
        source = await fleet.primary()
        target, third = (node for node in fleet.nodes if node is not source)
        async with fleet.moving(0, source, target):
            # Least of all may the emptied node be believed.
            outcomes = await asyncio.gather(
                store.read(LOG, Tip()), append(store, LOG, 3), return_exceptions=True
            )
            assert ["handing this data to another node" in str(one) for one in outcomes] == [True, True]
            others = [log_in(shard) for shard in range(1, SHARDS)]
            assert all(await asyncio.gather(*(append(store, log, 1) for log in others)))
        assert await patiently(lambda: append(store, LOG, 3))
        assert await target.ask("XLEN", stream_keys(LOG)[0]) == 3

        # Any member will do as a way in, and one node's death leaves the others' shards alone.
        await fleet.settle()
        async with opened(f"redis+cluster://{third.address}") as newcomer:
            await newcomer.ping()
            third.kill()
            async with fleet.moving(0, target, source):
                pass
            assert await patiently(lambda: newcomer.read_all(LOG)) == entries(3)
