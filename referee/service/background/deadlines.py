"""Fires deadlines, with nobody connected. Every process does; the atomic append lets only one succeed."""

import asyncio
import logging
from contextlib import suppress

from google.protobuf.message import DecodeError

from referee.match.kind import DEADLINES, MATCH
from referee.service.background.outages import SHORTEST_OUTAGE_MS
from referee.service.background.timekeeper import Timekeeper
from referee.service.failures import UNREADABLE, UNREADABLE_RETRY_MS, TryAgain
from referee.service.logs.matches import Matches
from referee.service.pacing import pace
from referee.v1.log_pb2 import Record
from referee_store.errors import Damaged, Unavailable
from referee_store.keys import SHARDS
from referee_store.logs import PAGE

logger = logging.getLogger(__name__)

_TICK_SECONDS = 0.25
_SEARCH_SECONDS = 300


class Deadlines:
    def __init__(self, matches: Matches) -> None:
        self._matches = matches
        self._busy: dict[int | str, asyncio.Task[None]] = {}
        self._unreadable_until: dict[str, int] = {}

    async def run(self) -> None:
        keeper = self._matches.outages.keeper
        try:
            async with asyncio.TaskGroup() as group:
                if keeper is not None:
                    group.create_task(_keep_time(keeper))
                    group.create_task(self._keep_searching())
                while True:
                    self._start_pulses()
                    await asyncio.sleep(_TICK_SECONDS)
        finally:
            if keeper is not None:
                keeper.close()
            for task in self._busy.values():
                task.cancel()

    async def tick(self) -> None:
        """One whole round, now, for a caller that moves the clock itself."""
        await self._idle()
        self._start_pulses()
        await self._idle()

    async def search_for_future_times(self) -> None:
        """A match that is dated in the future has its deadline there too, until somebody looks at it."""
        store, outages = self._matches.cache.store, self._matches.outages
        await outages.now()
        page = await store.listed(DEADLINES, PAGE)
        while page:
            for _, log in page:
                with suppress(DecodeError, *UNREADABLE):
                    last = Record.FromString((await store.entry(log, await store.length(log))).data)
                    if last.link.time_ms - outages.shown_time(log) > SHORTEST_OUTAGE_MS:
                        self._start_firing(log)
            page = await store.listed(DEADLINES, PAGE, after=page[-1]) if len(page) == PAGE else []

    async def _keep_searching(self) -> None:
        while True:
            try:
                await self.search_for_future_times()
                await asyncio.sleep(_SEARCH_SECONDS)
            except Unavailable:
                await asyncio.sleep(1)

    async def _idle(self) -> None:
        while self._busy:
            await asyncio.wait(self._busy.values())

    def _start_pulses(self) -> None:
        """Each shard and match goes its own way: a slow one must not silence the others' pulses."""
        for shard in range(SHARDS):
            if shard not in self._busy:
                self._busy[shard] = asyncio.create_task(self._pulse(shard))

    async def _pulse(self, shard: int) -> None:
        try:
            with suppress(Unavailable, Damaged):
                for log in await self._matches.outages.pulse(shard):
                    self._start_firing(log)
        finally:
            del self._busy[shard]

    def _start_firing(self, log: str) -> None:
        # A longer wait than was set means that the time has gone back.
        wait = self._unreadable_until.get(log, 0) - self._matches.clock()
        if log not in self._busy and not 0 < wait <= UNREADABLE_RETRY_MS:
            self._busy[log] = asyncio.create_task(self._fire(log))

    async def _fire(self, log: str) -> None:
        try:
            await pace()
            await self._matches.settle(await self._matches.find(MATCH.id_of(log)))
        except (Unavailable, TryAgain):
            pass  # It is still due at the next tick.
        except Exception as error:  # A game's own code may fail too.
            if not isinstance(error, UNREADABLE):
                logger.exception("A deadline of %s could not be fired", log)
            self._unreadable_until[log] = self._matches.clock() + UNREADABLE_RETRY_MS
        finally:
            del self._busy[log]


async def _keep_time(keeper: Timekeeper) -> None:
    while True:
        await keeper.agree()
        await asyncio.sleep(_TICK_SECONDS)
