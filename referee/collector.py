"""Keeps Python's collections of cyclic garbage short, however large the heap is. Each stops every table.

Whatever outlives a collection of the oldest generation is frozen, and the next passes it over. It is still
freed when its last reference goes. Only a cycle among the frozen waits, for a whole pass at a quiet moment.
"""

import asyncio
import gc
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

# The oldest generation is collected while it has some 10,000 objects.
_THRESHOLDS = (2_500, 0, 2)
_OLDEST = 2
# Python counts new objects less freed ones, so in steady play it would wait until they were very many.
_BETWEEN_COLLECTIONS_SECONDS = 0.2
_LOOK_SECONDS = 10
_QUIET_SHARE_OF_A_CORE = 0.05
_GROWTH_WHEN_QUIET = 1.25
# A process that is never quiet must not grow for ever.
_GROWTH_WHEN_BUSY = 2
_BUSY_SECONDS = 1_800


@dataclass(frozen=True)
class WholePass:
    """When the last one was, and the heap that it left."""

    time: float
    blocks: int

    def is_due_again(self, now: float, blocks: int, share_of_a_core: float) -> bool:
        if share_of_a_core < _QUIET_SHARE_OF_A_CORE:
            return blocks > _GROWTH_WHEN_QUIET * self.blocks
        return blocks > _GROWTH_WHEN_BUSY * self.blocks and now > self.time + _BUSY_SECONDS


@asynccontextmanager
async def short_collections() -> AsyncIterator[None]:
    """Once for a process."""
    usual = gc.get_threshold()
    gc.freeze()
    gc.set_threshold(*_THRESHOLDS)
    gc.callbacks.append(_freeze_survivors)
    tasks = asyncio.create_task(_collect_the_new()), asyncio.create_task(_thaw_when_due())
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        gc.callbacks.remove(_freeze_survivors)
        gc.set_threshold(*usual)


def _freeze_survivors(phase: str, facts: dict[str, int]) -> None:
    if phase == "stop" and facts["generation"] == _OLDEST:
        gc.freeze()


async def _collect_the_new() -> None:
    while True:
        await asyncio.sleep(_BETWEEN_COLLECTIONS_SECONDS)
        gc.collect()


async def _thaw_when_due() -> None:
    last = WholePass(time.monotonic(), sys.getallocatedblocks())
    while True:
        cpu = time.process_time()
        await asyncio.sleep(_LOOK_SECONDS)
        share = (time.process_time() - cpu) / _LOOK_SECONDS
        if last.is_due_again(time.monotonic(), sys.getallocatedblocks(), share):
            gc.unfreeze()
            gc.collect()
            # Python waits for a quarter as many new objects as its last pass left. This one leaves none.
            gc.collect()
            last = WholePass(time.monotonic(), sys.getallocatedblocks())
