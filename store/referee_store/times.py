"""What a store keeps about time: the referees' clock, and each shard's pulse, silences and leads."""

import asyncio
from typing import Any, NamedTuple

from referee_store import keys, time_scripts
from referee_store.errors import Damaged
from referee_store.redis.routing import Router
from referee_store.scripts import Script
from referee_store.strays import drop_strays


class Reading(NamedTuple):
    redis_ms: int
    # The referees' time less Redis's. None if nobody has set it.
    offset: int | None
    # It was confirmed a moment ago by Redis's clock, which therefore hasn't jumped since.
    is_fresh: bool


class Pulse(NamedTuple):
    due: list[str]
    # The times, each from and to, in which no process took this shard's pulse.
    silences: list[tuple[int, int]]
    # The pulse before this one.
    last: int
    is_by_earlier_release: bool
    # How far each log that has a lead is ahead, and the logs whose lead this pulse has shortened.
    leads: dict[str, int]
    shortened: list[str]


class Times:
    """Every method may raise Unavailable."""

    def __init__(self, router: Router) -> None:
        self._router = router

    async def read(self) -> Reading:
        now, offset, is_fresh = await self._run(time_scripts.CLOCK, 0, ["clock"])
        return Reading(now, int(offset) if offset else None, bool(is_fresh))

    async def set_offset(self, offset: int, seen: Reading) -> bool:
        """False if the reading no longer holds."""
        before = "" if seen.offset is None else seen.offset
        return bool(await self._run(time_scripts.CLOCK, 0, ["clock"], offset, before, seen.redis_ms))

    async def pulse(self, shard: int, index: str, now: int, usual_silence: int, known_until: int) -> Pulse:
        """Says that a process is alive at `now`, and finds the logs whose score in the index is due."""
        last, due, silences, leads, shortened, damaged = await self._run(
            time_scripts.PULSE, shard, _pulse_keys(index), now, usual_silence, known_until
        )
        self._router.damage.note(damaged)
        return Pulse(
            await self._logs(shard, index, due),
            [(int(start), int(end)) for start, end in map(bytes.split, silences)],
            int(last),
            not last.startswith(b"0"),
            {log.decode(errors="replace"): lead for log, lead in zip(leads[::2], leads[1::2], strict=True)},
            await self._logs(shard, index, shortened),
        )

    async def set_back(self, shard: int, index: str, now: int) -> list[str]:
        """Ends the shard's pulse and silences at `now`. Returns all the logs in the index."""
        listed = await self._run(time_scripts.SET_BACK, shard, _pulse_keys(index), now)
        return await self._logs(shard, index, listed)

    async def lead(self, log: str, least: int) -> int:
        """Gives a log a lead, unless it has a longer one, and returns what it has."""
        lead: int = await self._run(time_scripts.LEAD, keys.shard_of(log), ["leads"], log, least)
        return lead

    async def earlier_releases_pulses(self) -> dict[int, int]:
        """By shard, where the last pulse is of a release up to 1.4."""

        async def of_shard(shard: int) -> bytes:
            try:
                return await self._router.send(shard, ("GET", keys.shard_key(shard, "pulse"))) or b""
            except Damaged:
                return b""

        found = enumerate(await asyncio.gather(*map(of_shard, range(keys.SHARDS))))
        return {shard: int(at) for shard, at in found if at.isdigit() and not at.startswith(b"0")}

    async def _logs(self, shard: int, index: str, members: list[bytes]) -> list[str]:
        if not members:
            return []
        strays = await drop_strays(self._router, shard, keys.index_key(shard, index), members)
        return [log.decode() for log in members if log not in strays]

    async def _run(self, script: Script, shard: int, names: list[str], *arguments: str | int) -> Any:
        named = [keys.shard_key(shard, name) for name in names]
        return await self._router.send(shard, ("EVALSHA", script.sha, len(named), *named, *arguments))


def _pulse_keys(index: str) -> list[str]:
    return [f"index:{index}", "pulse", "silences", "leads"]
