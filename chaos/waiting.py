"""Waits on conditions, never for ever."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

from redis.exceptions import RedisError

from referee_store.errors import Unavailable

_PATIENCE_SECONDS = 90


class Stuck(Exception):
    """The rig didn't get where it should have."""


async def until(condition: Callable[[], Awaitable[object]], what: str) -> None:
    """A server that can't be asked yet counts as a no."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() < deadline:
        with suppress(RedisError, OSError, Unavailable):
            if await condition():
                return
        await asyncio.sleep(0.05)
    raise Stuck(f"waited {_PATIENCE_SECONDS} s until {what}")
