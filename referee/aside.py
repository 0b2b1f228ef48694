"""Work that is too long for an event loop that carries matches: in a thread, or in a process."""

import asyncio
import logging
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from functools import partial
from typing import TypeVar, TypeVarTuple

from referee import long_calls
from referee.child import Child

logger = logging.getLogger(__name__)

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

_THREADS = 6
# Each thread that computes slows the loop, so jobs run one at a time; but none waits longer for another.
_HEAD_START_SECONDS = 0.05
# The loop waits this long for the GIL after each system call. Python's own 5 ms would add up to a stall.
_SWITCH_SECONDS = 0.0002
# A long loop rests after each such piece in which it had less than this share of the GIL.
_PIECE_SECONDS = 0.003
_SHARE_WHEN_ALONE = 0.8
_REST_SECONDS = 0.008


class _Turns:
    def __init__(self) -> None:
        self._queue = threading.Lock()
        self._newest = threading.Event()
        self._newest_until = 0.0
        self._counting = threading.Lock()
        self._running = 0
        self._usual_switch = sys.getswitchinterval()

    def run(self, work: Callable[[], T]) -> T:
        with self._queue:
            self._newest.wait(self._newest_until - time.monotonic())
            self._newest = done = threading.Event()
            self._newest_until = time.monotonic() + _HEAD_START_SECONDS
        self._count(1)
        try:
            return work()
        finally:
            self._count(-1)
            done.set()

    def _count(self, change: int) -> None:
        with self._counting:
            self._running += change
            sys.setswitchinterval(_SWITCH_SECONDS if self._running else self._usual_switch)


class _GivingWay:
    """The GIL is shared evenly, which would leave half of it to tables that may need nearly all."""

    def __init__(self) -> None:
        self._began = self._cpu = 0.0

    def __call__(self, items: Iterable[T]) -> Iterator[T]:
        for item in items:
            if (took := time.perf_counter() - self._began) > _PIECE_SECONDS:
                if self._began and time.thread_time() - self._cpu < _SHARE_WHEN_ALONE * took:
                    time.sleep(_REST_SECONDS)
                self._began, self._cpu = time.perf_counter(), time.thread_time()
            yield item


_turns = _Turns()
_threads = ThreadPoolExecutor(_THREADS, "aside")


async def aside(work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
    """Computes in a thread, in the caller's language. A call into C that is long must be a `long_call`.

    Work that has begun can't be stopped, so a caller who is cancelled waits for it, and keeps its locks.
    """
    context = copy_context()
    context.run(long_calls.caller.set, _in_a_child)
    context.run(long_calls.looper.set, _GivingWay())
    job = _threads.submit(_turns.run, partial(context.run, work, *arguments))
    outcome = asyncio.wrap_future(job)
    try:
        return await asyncio.shield(outcome)
    except asyncio.CancelledError:
        if not job.cancel():
            with suppress(Exception):
                await outcome
        raise


async def apart(work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
    """As `Child.call`. A caller who is cancelled ends it. Each takes a core and memory, so take turns."""
    child = Child()
    try:
        return await asyncio.to_thread(lambda: child.call(work, *arguments))
    finally:
        child.stop()


def one_by_one(items: list[T]) -> Iterator[T]:
    """Empties the list. To copy or to free thousands of messages in one call would hold the GIL."""
    items.reverse()
    while items:
        yield items.pop()


def _in_a_child(work: Callable[..., T], *arguments: object) -> T:
    try:
        return Child().call(work, *arguments)
    except OSError as error:
        logger.warning("No child process could do long work, so every call must wait for it: %s", error)
        return work(*arguments)
