"""Tells the operator when the event loop, and so every table of a process, has been held."""

import asyncio
import logging
import time
from contextlib import AbstractAsyncContextManager

from prometheus_client import Histogram

from referee.service.background.chores import doing
from referee.service.hosting import metrics

logger = logging.getLogger(__name__)

_TICK_SECONDS = 0.02
_WORTH_A_LINE_SECONDS = 1

_lateness = Histogram(
    "referee_loop_late_seconds",
    "How late the event loop ran a timer, which is sampled 50 times a second.",
    buckets=(0.005, 0.025, 0.1, 0.25, 1, 5),
    registry=metrics.REGISTRY,
)


def watching_the_loop() -> AbstractAsyncContextManager[None]:
    return doing({"holds": _watch})


async def _watch() -> None:
    while True:
        due, cpu = time.monotonic() + _TICK_SECONDS, time.process_time()
        await asyncio.sleep(_TICK_SECONDS)
        late = max(0, time.monotonic() - due)
        _lateness.observe(late)
        if late > _WORTH_A_LINE_SECONDS:
            # With little CPU, it was the machine that held the process.
            facts = {"ms": round(1000 * late), "cpu_ms": round(1000 * (time.process_time() - cpu))}
            logger.warning("Every call was held up", extra={"facts": facts})
