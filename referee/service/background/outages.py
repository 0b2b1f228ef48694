"""Knows what time it is in a match, and when no referee was in service.

Every process takes the pulse of every shard several times a second. A long silence between two pulses
is an outage, whether the referees were down, or Redis was, or the time moved forwards.

A log's times never go back. So a match that a fast clock wrote to has a lead: it runs that far ahead of
the referees' time, until silences have made up the difference.
"""

from dataclasses import dataclass, field

from referee.match.kind import DEADLINES
from referee.match.state import MatchState
from referee.service.background.timekeeper import Timekeeper, report
from referee.service.clock import Clock, SteadyClock
from referee.v1.match_pb2 import Outage
from referee_store.keys import SHARDS, shard_of
from referee_store.logs import Store
from referee_store.times import Pulse, Times

SHORTEST_OUTAGE_MS = 1_500


@dataclass
class _Shard:
    last_pulse: int = 0
    silences: list[tuple[int, int]] = field(default_factory=list)
    leads: dict[str, int] = field(default_factory=dict)
    # The last pulse by a referee of an earlier release, and when we saw it.
    earlier_release: tuple[int, int] = (0, 0)
    # Logs whose times may be in the future, for Deadlines to look at.
    suspects: set[str] = field(default_factory=set)


class Outages:
    def __init__(self, store: Store, clock: Clock) -> None:
        self._times = Times(store.router)
        self._clock = clock
        # Any other clock is its caller's to set.
        self.keeper = Timekeeper(self._times, clock) if isinstance(clock, SteadyClock) else None
        self._shards = [_Shard() for _ in range(SHARDS)]
        self._reported = 0

    @property
    def is_date_sure(self) -> bool:
        return self.keeper is None or self.keeper.is_sure

    async def now(self) -> int:
        """The referees' time, checked with the others if there is any doubt."""
        if self.keeper is not None and self.keeper.may_be_off:
            await self.keeper.agree()
        return self._clock()

    def shown_time(self, log: str) -> int:
        """The time in a log, as last known."""
        return self._clock() + self._shards[shard_of(log)].leads.get(log, 0)

    async def time_in(self, log: str, latest: int) -> int:
        """The time in a log whose last record is dated `latest`."""
        number, now = shard_of(log), await self.now()
        shard = self._shards[number]
        if shard.leads and abs(now - shard.last_pulse) > SHORTEST_OUTAGE_MS:
            await self._take_pulse(number)
        now = self._clock() + shard.leads.get(log, 0)
        if latest - now > SHORTEST_OUTAGE_MS and (self.keeper is None or await self.keeper.agree()):
            await self._take_pulse(number)
            if (lead := latest - self._clock()) - shard.leads.get(log, 0) > SHORTEST_OUTAGE_MS:
                shard.leads[log] = await self._times.lead(log, lead)
                self._report_future(lead)
            now = self.shown_time(log)
        return max(now, latest)

    async def pulse(self, number: int) -> list[str]:
        """Returns the shard's logs that have a deadline due, or whose time needs a look."""
        due, shard = await self._take_pulse(number), self._shards[number]
        suspects, shard.suspects = shard.suspects, set()
        return [*due, *suspects]

    async def unlogged(self, log: str, state: MatchState, now: int) -> Outage | None:
        """The first outage in which this match's clocks were running, if its log doesn't have it yet."""
        if state.lobby is not None:
            return None
        if state.clocks is None or now - state.clocks.as_of <= SHORTEST_OUTAGE_MS or state.deadline is None:
            return None
        shard = self._shards[number := shard_of(log)]
        if abs(self._clock() - shard.last_pulse) > SHORTEST_OUTAGE_MS:
            await self._take_pulse(number)
        found, lead = None, shard.leads.get(log, 0)
        for start, end in reversed(shard.silences):
            if end + lead <= state.clocks.as_of:
                break
            # A shard with no deadlines is silent too, but no clock can have run for long in that silence.
            start, end = max(start + lead, state.clocks.as_of), min(end + lead, now)
            if end - start > SHORTEST_OUTAGE_MS:
                found = Outage(from_ms=start, to_ms=end)
        return found

    async def _take_pulse(self, number: int) -> list[str]:
        shard, now = self._shards[number], await self.now()
        has_gone_back = now < shard.last_pulse - SHORTEST_OUTAGE_MS
        known = [] if has_gone_back else shard.silences
        pulse = await self._times.pulse(
            number, DEADLINES, now, SHORTEST_OUTAGE_MS, known[-1][1] if known else 0
        )
        is_followed = pulse.is_by_earlier_release and self._keep_with_earlier_release(shard, pulse)
        if is_followed and self.keeper is not None and await self.keeper.agree():
            return await self._take_pulse(number)
        # Against the time of the reply: our own pulse may have been long on its way.
        if (ahead := pulse.last - (now_again := self._clock())) > SHORTEST_OUTAGE_MS:
            shard.suspects.update(await self._times.set_back(number, DEADLINES, now_again))
            self._report_future(ahead)
            pulse = await self._times.pulse(number, DEADLINES, now_again, SHORTEST_OUTAGE_MS, 0)
            has_gone_back = True
        if has_gone_back:
            shard.silences, shard.last_pulse = [], now
        if pulse.silences:
            passed = (one for one in pulse.silences if one[1] <= now_again + SHORTEST_OUTAGE_MS)
            shard.silences = sorted({*shard.silences, *passed})[-1000:]
        shard.last_pulse, shard.leads = max(now, shard.last_pulse), pulse.leads
        shard.suspects.update(pulse.shortened)
        return pulse.due

    def _keep_with_earlier_release(self, shard: _Shard, pulse: Pulse) -> bool:
        """Whether one is running, and ahead of us. Only a pulse that goes on shows that it is running."""
        now = self._clock()
        (before, seen_at), shard.earlier_release = shard.earlier_release, (pulse.last, now)
        if self.keeper is None or pulse.last <= before or now - seen_at > SHORTEST_OUTAGE_MS:
            return False
        ahead = pulse.last - now if pulse.last - now > SHORTEST_OUTAGE_MS else 0
        self.keeper.keep_with_earlier_release(ahead)
        return ahead > 0

    def _report_future(self, ahead: int) -> None:
        """One wrong clock leaves its mark on many shards and matches, which is told once."""
        now = self._clock()
        if now > self._reported or now + ahead > self._reported + 600_000:
            self._reported = now + ahead
            message = "Redis holds times %.1f s in the future, left by a fast clock. Matches' clocks run on"
            report("future", message, ahead)
