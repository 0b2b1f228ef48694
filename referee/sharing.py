"""One piece of work for all who ask at about the same time."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable, Hashable
from contextvars import ContextVar
from typing import Any, Generic, TypeVar

from referee.locales.wording import language

T = TypeVar("T")

# When the call under way came in, by `time.monotonic`. It may have waited for its turn since.
arrived: ContextVar[float | None] = ContextVar("arrived", default=None)
# As `since`, for work whose answer never changes.
EVER = -math.inf

# A crowd can keep one piece of work going for a fifth of the time, as long as that keeps its answers prompt.
_REST_FACTOR = 4
_LEAST_REST_SECONDS = 0.02
_MOST_REST_SECONDS = 0.5


class _Run(Generic[T]):
    def __init__(self, work: Callable[[], Awaitable[T]], before: "_Run[T] | None") -> None:
        self.before = before
        self.began = self.ended = math.inf
        self.askers = 0
        self.task = asyncio.create_task(self._perform(work))
        # Its askers may all have left.
        self.task.add_done_callback(lambda task: task.cancelled() or task.exception())

    async def _perform(self, work: Callable[[], Awaitable[T]]) -> T:
        if (before := self.before) and (before.askers > 1 or not before.task.done()):
            await asyncio.wait([before.task])
            rest = max(_LEAST_REST_SECONDS, _REST_FACTOR * (before.ended - before.began))
            await asyncio.sleep(before.ended + min(rest, _MOST_REST_SECONDS) - time.monotonic())
        self.before, self.began = None, time.monotonic()
        try:
            return await work()
        finally:
            self.ended = time.monotonic()


class Shared:
    """For each key and language, one run at a time. One who asks alone never waits, but a crowd is paced."""

    def __init__(self, keep_seconds: float = 1) -> None:
        self._keep_seconds = keep_seconds
        self._latest: dict[Hashable, _Run[Any]] = {}

    async def get(self, key: Hashable, work: Callable[[], Awaitable[T]], since: float | None = None) -> T:
        """The outcome of a run that began after `since`, which is now by default. Nobody may change it."""
        key, since = (key, language()), time.monotonic() if since is None else since
        run: _Run[T] | None = self._latest.get(key)
        if run and run.before and run.before.began > since:
            run = run.before
        elif run is None or run.began <= since:
            new = run = self._latest[key] = _Run(work, run)
            run.task.add_done_callback(
                lambda task: task.get_loop().call_later(self._keep_seconds, self._forget, key, new)
            )
        run.askers += 1
        return await asyncio.shield(run.task)

    def _forget(self, key: Hashable, run: _Run[Any]) -> None:
        if self._latest.get(key) is run:
            del self._latest[key]
