"""Fires deadlines, with nobody connected. Every process does; the atomic append lets only one succeed."""

import asyncio
import logging
from contextlib import suppress

from referee.match.kind import MATCH
from referee.service.failures import UNREADABLE, UNREADABLE_RETRY_MS, TryAgain
from referee.service.logs.matches import Matches
from referee_store.errors import Damaged, Unavailable
from referee_store.keys import SHARDS

logger = logging.getLogger(__name__)

_TICK_SECONDS = 0.25


class Deadlines:
    def __init__(self, matches: Matches) -> None:
        self._matches = matches
        self._busy: dict[int | str, asyncio.Task[None]] = {}
        self._unreadable_until: dict[str, int] = {}

    async def run(self) -> None:
        try:
            while True:
                self._start_pulses()
                await asyncio.sleep(_TICK_SECONDS)
        finally:
            for task in self._busy.values():
                task.cancel()

    async def tick(self) -> None:
        """One whole round, now, for a caller that moves the clock itself."""
        await self._idle()
        self._start_pulses()
        await self._idle()

    async def _idle(self) -> None:
        while self._busy:
            await asyncio.wait(self._busy.values())

    def _start_pulses(self) -> None:
        """Each shard and match goes its own way: a slow one must not silence the others' pulses."""
        for shard in range(SHARDS):
            if shard not in self._busy:
                self._busy[shard] = asyncio.create_task(self._pulse(shard))

    async def _pulse(self, shard: int) -> None:
        now = self._matches.clock()
        try:
            with suppress(Unavailable, Damaged):
                for log in await self._matches.outages.pulse(shard, now):
                    if log not in self._busy and self._unreadable_until.get(log, 0) <= now:
                        self._busy[log] = asyncio.create_task(self._fire(log))
        finally:
            del self._busy[shard]

    async def _fire(self, log: str) -> None:
        try:
            await self._matches.settle(await self._matches.find(MATCH.id_of(log)))
        except (Unavailable, TryAgain):
            pass  # It is still due at the next tick.
        except Exception as error:  # A game's own code may fail too.
            if not isinstance(error, UNREADABLE):
                logger.exception("A deadline of %s could not be fired", log)
            self._unreadable_until[log] = self._matches.clock() + UNREADABLE_RETRY_MS
        finally:
            del self._busy[log]
