"""Keeps one time among all the referees of a store.

It is Redis's clock plus an offset, which is usually 0. When that clock jumps, the first referee to notice
sets the offset that cancels the jump. An offset that lasts is dropped: the jump was a correction.
"""

import asyncio
import logging
from contextlib import suppress

from referee.service.clock import SteadyClock
from referee.service.hosting import metrics
from referee_store.errors import Unavailable
from referee_store.times import Times

logger = logging.getLogger(__name__)

# A jump is believed once it has lasted for this long.
LASTING_MS = 30_000
# Nothing vouches for the clock that a referee finds at its start.
FIRST_DOUBT_MS = 10_000
NOTABLE_MS = 1_000
_NEGLIGIBLE_MS = 250
# In which any other referee that is running will have been heard from.
_LISTENING_SECONDS = 0.6


def report(kind: str, message: str, milliseconds: int, *more: object) -> None:
    facts = {"clock": kind, "seconds": milliseconds / 1000}
    logger.warning(message, abs(milliseconds) / 1000, *more, extra={"facts": facts})
    metrics.clock_faults.labels(kind).inc()


class Timekeeper:
    def __init__(self, times: Times, clock: SteadyClock) -> None:
        self._times = times
        self._clock = clock
        self._reading: asyncio.Task[bool] | None = None
        # These times are by `clock.running`.
        self._joined_at: int | None = None
        self._read_at = self._offset_since = 0
        self._offset = 0
        self._system_error = 0
        # The time of a referee that keeps its own, less ours.
        self._to_follow = 0

    @property
    def is_sure(self) -> bool:
        """Whether the date can be trusted with what can't be undone."""
        if self._joined_at is None or abs(self._offset) > NOTABLE_MS:
            return False
        return self._clock.running() - self._joined_at >= FIRST_DOUBT_MS

    @property
    def may_be_off(self) -> bool:
        """Whether the others' time may have moved since it was read, or this machine have slept."""
        return (
            self._joined_at is None
            or abs(self._offset) > NOTABLE_MS
            or self._clock.running() - self._read_at > LASTING_MS // 2
            or abs(self._clock.system_error() - self._system_error) > NOTABLE_MS
        )

    async def agree(self) -> bool:
        """Sets the clock, unless Redis is away. Callers who wait together share one reading."""
        if self._reading is None or self._reading.done():
            self._reading = asyncio.create_task(self._agree())
        return await asyncio.shield(self._reading)

    def close(self) -> None:
        if self._reading is not None:
            self._reading.cancel()

    def keep_with_earlier_release(self, ahead: int) -> None:
        """Up to 1.4 a referee keeps its own time, so while one runs, that time must be everyone's."""
        self._offset_since = self._clock.running()
        if abs(ahead) > NOTABLE_MS:
            self._to_follow = ahead

    async def _agree(self) -> bool:
        has_read = False
        with suppress(Unavailable):
            if self._joined_at is None:
                await self._join()
            await self._read()
            has_read = True
        self._read_at = self._clock.running()
        if abs((error := self._clock.system_error()) - self._system_error) > NOTABLE_MS:
            self._system_error = error
            if abs(error) > NOTABLE_MS:
                message = "This machine's clock is %.1f s %s the referees' time, and is ignored"
                report("machine", message, error, _side(error))
            else:
                logger.info("This machine's clock agrees with the referees' time again")
        return has_read

    async def _join(self) -> None:
        reading, pulses = await self._times.read(), await self._times.earlier_releases_pulses()
        if not reading.is_fresh and (reading.offset is not None or pulses):
            await asyncio.sleep(_LISTENING_SECONDS)
            later = await self._times.earlier_releases_pulses()
            pulses = {shard: at for shard, at in later.items() if at != pulses.get(shard)}
            reading = await self._times.read()
        self._clock.move(reading.redis_ms + (reading.offset or 0) * reading.is_fresh - self._clock())
        if pulses and not reading.is_fresh:
            self.keep_with_earlier_release(max(pulses.values()) - self._clock())
        self._joined_at = self._clock.running()

    async def _read(self) -> None:
        asked_at = self._clock()
        reading = await self._times.read()
        # Our own offset from Redis's clock is somewhere between these.
        least, most = asked_at - reading.redis_ms, self._clock() - reading.redis_ms
        offset, to_follow, self._to_follow = reading.offset or 0, self._to_follow, 0
        has_lasted = offset == self._offset and self._clock.running() - self._offset_since >= LASTING_MS
        if to_follow:
            wanted = most + to_follow
        elif reading.is_fresh:
            wanted = 0 if has_lasted else offset
        else:
            near = (one for one in (0, offset) if least - _NEGLIGIBLE_MS <= one <= most + _NEGLIGIBLE_MS)
            wanted = next(near, most)
        is_ours = wanted != offset or not reading.is_fresh
        if is_ours and not await self._times.set_offset(wanted, reading):
            return  # Another referee was first, or the reading is old. The next will tell.
        step = min(max(0, wanted - most), wanted - least)
        self._clock.move(step)
        self._tell(wanted, step, bool(to_follow))
        if wanted != self._offset:
            self._offset, self._offset_since = wanted, self._clock.running()

    def _tell(self, offset: int, step: int, is_following: bool) -> None:
        if is_following:
            message = "A referee of an earlier release is %.1f s %s this one, which keeps with it"
            report("earlier_release", message, step, _side(step))
        elif abs(step) > NOTABLE_MS:
            message = "The referees' time moves %.1f s %s, which is charged to nobody"
            report("step", message, step, "forwards" if step > 0 else "backwards")
        elif abs(offset - self._offset) > NOTABLE_MS and abs(offset) > NOTABLE_MS:
            message = "Redis's clock has jumped to %.1f s %s the referees' time. It is ignored for %d s"
            report("jump", message, -offset, _side(-offset), LASTING_MS // 1000)
        elif abs(offset - self._offset) > NOTABLE_MS:
            logger.info("Redis's clock agrees with the referees' time again")


def _side(ahead: int) -> str:
    return "ahead of" if ahead > 0 else "behind"
