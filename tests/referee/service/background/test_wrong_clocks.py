"""Clocks that jump, or disagree. The test sets Redis's, and each referee's."""

import asyncio
import itertools
from dataclasses import replace

import pytest

from referee.service.background import deadlines, timekeeper
from referee.service.background.timekeeper import LASTING_MS
from referee.service.clock import SteadyClock
from referee.service.hosting.metrics import REGISTRY
from referee.service.logs.exports import export_log
from referee.v1.match_pb2 import TimeControl
from referee_replay.verify.match import verify_match
from referee_store import time_scripts
from referee_store.keys import shard_key, shard_of
from referee_store.scripts import Script
from tests.support.service import _service_on

HOUR = 3_600_000


class World:
    """True time, a Redis whose clock is `error` ahead of it, and referees that act only when told."""

    def __init__(self, service):
        self.service = service
        self.now, self.error = service.clock.now, 0
        self.referees = []
        self.matches = []

    async def start(self, own_error=None):
        def wall():
            return (self.now + (self.error if own_error is None else own_error)) * 10**6

        await self.wait(0)
        settings = replace(self.service.settings, clock=SteadyClock(wall, lambda: self.now * 10**6))
        referee = await self.service._stack.enter_async_context(_service_on(self.service.redis_url, settings))
        self.referees.append(referee)
        await self.wait(0)
        return referee

    async def wait(self, milliseconds, error=None):
        self.error = self.error if error is None else error
        for step in [1_000] * (milliseconds // 1_000) or [milliseconds]:
            self.now += step
            await self.service.redis.set("time", self.now + self.error)
            for referee in self.referees:
                await referee.running.matches.outages.keeper.agree()
            for referee in self.referees:
                await referee.running.deadlines.tick()

    async def match(self, referee, seconds):
        return await referee.match(time_control=TimeControl(move_seconds=seconds))

    async def state(self, match):
        """From the verified log, without waking the match."""
        parts = await export_log(self.service.store, f"match:{match.id}", self.service.settings.keys.signer)
        found = verify_match(b"".join(parts))
        assert found.fault is None
        return found.history.latest


@pytest.fixture(autouse=True)
def _by_hand(monkeypatch):
    source = time_scripts.CLOCK.source.replace("redis.call('TIME')", "{0, 1000 * redis.call('GET', 'time')}")
    monkeypatch.setattr(time_scripts, "CLOCK", Script(source))
    monkeypatch.setattr(time_scripts, "ALL", (*time_scripts.ALL, time_scripts.CLOCK))
    monkeypatch.setattr(deadlines.Deadlines, "run", lambda _: asyncio.Event().wait())
    monkeypatch.setattr(timekeeper, "_LISTENING_SECONDS", 0)
    monkeypatch.setattr(timekeeper, "LASTING_MS", LASTING)


LASTING = LASTING_MS // 10


@pytest.fixture
def world(_by_hand, service):
    return World(service)


def told(caplog):
    kinds = [one.facts["clock"] for one in caplog.records if "clock" in getattr(one, "facts", {})]
    caplog.clear()
    return sorted(kinds)


async def left(match):
    return (await match.spectator.view(match.id)).clocks.players[0].move_left_ms


@pytest.mark.parametrize("error", [15_000, -HOUR])
async def test_a_moments_error_and_a_machine_that_is_always_wrong_change_nothing(world, caplog, error):
    counted = REGISTRY.get_sample_value("referee_clock_faults_total", {"kind": "jump"}) or 0
    first = await world.start()
    old = await world.match(first, 5)
    await world.wait(1_000, error)
    assert told(caplog) == ["jump", "machine"]
    assert REGISTRY.get_sample_value("referee_clock_faults_total", {"kind": "jump"}) == counted + 1
    second = await world.start(own_error=-error)
    new = await world.match(second, 4)
    await world.wait(3_000, 0)
    assert told(caplog) == ["jump", "machine"]
    assert first.clock() == second.clock() == world.now
    assert [await left(old), await left(new.at(first))] == [1_000, 1_000]
    await world.wait(1_000)
    for match in (old, new):
        state = await world.state(match)
        assert (state.seq, state.time_ms, state.result.double_loss) == (2, world.now, True)


@pytest.mark.parametrize(("error", "restarts"), [*itertools.product([HOUR, -HOUR], [False, True])])
async def test_clocks_run_on_through_a_lasting_step_or_a_start_at_the_wrong_moment(
    world, caplog, error, restarts
):
    referee = await world.start()
    matches = [await world.match(referee, 12)]
    if restarts:
        world.referees.clear()
        await world.wait(100, error)
        referee = await world.start()
    matches.append(await world.match(referee, 12))
    await world.wait(LASTING, 0 if restarts else error)
    assert not referee.running.matches.outages.is_date_sure
    await world.wait(2_000)
    assert referee.clock() == world.now + world.error
    assert told(caplog).count("step") == 1
    matches.append(await world.match(referee, 12))
    assert (await world.state(matches[-1])).time_ms == referee.clock()
    before = [await left(match.at(referee)) for match in matches]
    await world.wait(1_000)
    assert [await left(match.at(referee)) + 1_000 for match in matches] == before
    assert min(before) >= 12_000 - LASTING - 2_100
    await world.wait(11_000)
    assert referee.running.matches.outages.is_date_sure
    for match in matches:
        state = await world.state(match)
        assert state.result.double_loss
        assert state.time_ms <= world.now + HOUR


@pytest.mark.parametrize("in_the_pulse", [True, False])
async def test_future_times_that_an_earlier_release_left_stop_no_clock(world, service, caplog, in_the_pulse):
    service.clock.now += HOUR
    match = await world.match(service, 3)
    shard = shard_of(f"match:{match.id}")
    if in_the_pulse:
        then = world.now + HOUR
        await service.redis.set(shard_key(shard, "pulse"), then)
        await service.redis.zadd(shard_key(shard, "silences"), {f"{world.now} {then}": then})
    referee = await world.start()
    if not in_the_pulse:
        await referee.running.deadlines.search_for_future_times()
        await world.wait(0)
    await world.wait(2_000)
    assert (await world.state(match)).result is None
    await world.wait(1_000)
    assert (await world.state(match)).result.double_loss
    assert told(caplog) == ["future"]


async def test_an_earlier_release_that_runs_ahead_is_followed_until_it_stops(world, service, caplog):
    referee = await world.start()
    match = await world.match(referee, 60)
    for _ in range(2 * LASTING // 1_000):
        await service.redis.set(shard_key(shard_of(f"match:{match.id}"), "pulse"), world.now + 16_000)
        await world.wait(1_000)
    assert referee.clock() == world.now + 15_000
    assert told(caplog).count("earlier_release") == 1
    await world.wait(LASTING + 1_000)
    assert referee.clock() == world.now
    assert 50_000 <= await left(match) <= 60_000
