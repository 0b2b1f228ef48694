"""Shares the event loop between the tables and work that comes in many small pieces.

`asyncio.sleep(0)` is not enough: five hundred tasks that each do a piece would do them all in one turn.
"""

import asyncio
import time
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import suppress
from itertools import chain
from typing import Any, TypeVar, TypeVarTuple
from weakref import WeakKeyDictionary, finalize

from referee.aside import aside
from referee.games.steps import NeedsLonger, quickly

Item = TypeVar("Item")
T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

# What all paced work together may take of one turn of the loop. An action needs several turns.
_SLICE_SECONDS = 0.003
# So many waiting tasks look at each turn for time left in it. The others sleep.
_AT_THE_FRONT = 16
# After a slice, the tables go first until a turn is this short, or for so many times the slice's length.
_QUIET_TURN_SECONDS = 0.001
_RESTS_FOR_A_SLICE = 5
_LONGEST_REST_SECONDS = 0.05
# Enough to share a write to disk, and few enough that their steps in one turn are soon done.
_AT_ONCE = 8
_FREED_AT_ONCE = 500


class _Pacer:
    def __init__(self) -> None:
        self.front = asyncio.Semaphore(_AT_THE_FRONT)
        self.waiting = 0
        self.ends_at: float | None = None
        self._turn_began = 0.0
        # 0 if the last turn had a slice.
        self._rests_until = 0.0

    def has_time(self) -> bool:
        now = time.perf_counter()
        if self.ends_at is None:
            self.ends_at = 0 if self._must_rest(now) else now + _SLICE_SECONDS
            asyncio.get_running_loop().call_soon(self._begin_a_turn)
        return now <= self.ends_at

    def _must_rest(self, now: float) -> bool:
        took, self._turn_began = now - self._turn_began, now
        if not self.waiting or took < _QUIET_TURN_SECONDS or 0 < self._rests_until < now:
            self._rests_until = 0
        elif not self._rests_until:
            self._rests_until = now + min(_RESTS_FOR_A_SLICE * took, _LONGEST_REST_SECONDS)
        return self._rests_until > 0

    def _begin_a_turn(self) -> None:
        self.ends_at = None


_pacers: WeakKeyDictionary[asyncio.AbstractEventLoop, _Pacer] = WeakKeyDictionary()


async def pace() -> None:
    """Call it before each piece. It returns at once if this turn's slice has time left."""
    loop = asyncio.get_running_loop()
    pacer = _pacers.get(loop) or _pacers.setdefault(loop, _Pacer())
    is_jumping_the_queue = pacer.waiting and pacer.ends_at is None
    if not is_jumping_the_queue and pacer.has_time():
        return
    pacer.waiting += 1
    try:
        async with pacer.front:
            while True:
                await asyncio.sleep(0)
                if pacer.has_time():
                    return
    finally:
        pacer.waiting -= 1


async def paced(items: Iterable[Item]) -> AsyncIterator[Item]:
    for item in items:
        yield item
        await pace()


async def few_at_once(work: Callable[[Item], Awaitable[T]], items: Iterable[Item]) -> list[T]:
    """As `asyncio.gather`, for many. After a failure, no more are begun."""
    waiting, outcomes = deque(enumerate(items)), {}

    async def keep_working() -> None:
        while waiting:
            at, item = waiting.popleft()
            await pace()
            outcomes[at] = await work(item)

    try:
        await asyncio.gather(*(keep_working() for _ in range(min(_AT_ONCE, len(waiting)))))
    finally:
        waiting.clear()
    return [outcomes[at] for at in range(len(outcomes))]


def free_gradually(owner: object, *lists: list[Any]) -> None:
    """What the lists hold when their owner goes. To free the longest match's past at once is a stall."""
    loop = asyncio.get_running_loop()

    def free_some(items: list[Any]) -> None:
        del items[-_FREED_AT_ONCE:]
        if items:
            loop.call_soon(free_some, items)

    def begin() -> None:
        if sum(map(len, lists)) > _FREED_AT_ONCE:
            with suppress(RuntimeError):  # The loop has closed.
                loop.call_soon_threadsafe(free_some, [*chain(*lists)])

    finalize(owner, begin)


async def here_or_aside(work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
    """For a game's work, which is nearly always short. If its steps show that it isn't, it is begun again."""
    try:
        with quickly():
            return work(*arguments)
    except NeedsLonger:
        pass
    return await aside(work, *arguments)
