"""The time, in milliseconds since the Unix epoch."""

import time
from collections.abc import Callable

Clock = Callable[[], int]


class SteadyClock:
    """Starts at the system clock, and then ignores it. A Timekeeper keeps it with the other referees'."""

    def __init__(
        self, wall_ns: Callable[[], int] = time.time_ns, monotonic_ns: Callable[[], int] = time.monotonic_ns
    ) -> None:
        self._wall_ns = wall_ns
        self._monotonic_ns = monotonic_ns
        self._offset_ns = wall_ns() - monotonic_ns()

    def __call__(self) -> int:
        return (self._monotonic_ns() + self._offset_ns) // 1_000_000

    def move(self, milliseconds: int) -> None:
        self._offset_ns += milliseconds * 1_000_000

    def running(self) -> int:
        """Milliseconds from no time in particular, which nothing moves."""
        return self._monotonic_ns() // 1_000_000

    def system_error(self) -> int:
        """How far the system clock is ahead of this one."""
        return self._wall_ns() // 1_000_000 - self()
