"""A referee in the test's own process."""

import asyncio
from contextlib import AsyncExitStack, asynccontextmanager
from typing import NamedTuple

import pytest
import redis.asyncio

from referee.service.auth.keys import load_or_make_keys
from referee.service.hosting.server import Settings, serving
from referee_client import Connection, PlayerKey, Referee, RefereeError
from referee_store.embedded.server import embedded_redis
from referee_store.logs import Store

ORGANISER_TOKEN = "the-organiser's-token"


class Clock:
    def __init__(self):
        self.now = 1_800_000_000_000

    def __call__(self):
        return self.now


class Match(NamedTuple):
    id: str
    a: Referee
    b: Referee
    spectator: Referee

    async def play(self, *lines):
        """Lines such as "a: hit 6", which must all be accepted. Returns the responses."""
        responses = []
        for line in lines:
            seat, _, notation = line.partition(": ")
            responses.append(await getattr(self, seat).act(self.id, notation))
            assert responses[-1].HasField("accepted"), responses[-1].refused
        return responses

    def at(self, service):
        """The same match, through another process."""
        return Match(self.id, *(service.client(one.token) for one in self[1:]))


def with_key(player, key=None):
    kept = []
    keyed = player.with_token(player.token, key=key or PlayerKey.new(), keep=kept.append)
    keyed.kept = kept
    return keyed


class Service:
    def __init__(self, running, connection, store, redis_url, settings, stack):
        self.running = running
        self.store = store
        self.redis_url = redis_url
        self.settings = settings
        self.clock = settings.clock
        self.organiser = Referee(connection, ORGANISER_TOKEN)
        self.redis = redis.asyncio.from_url(redis_url, protocol=2)
        self._stack = stack

    def client(self, token=""):
        return self.organiser.with_token(token)

    async def match(self, game="bash-and-smash", names=("Ann", "Bo"), **arguments):
        arguments.setdefault("decks", await self.organiser.starter_decks(game))
        created = await self.organiser.create_match(game, names, **arguments)
        return Match(created.match_id, *(self.client(seat.token) for seat in created.seats), self.client())

    async def signed_match(self, game="bash-and-smash", **arguments):
        """Unclaimed. Each player has a key of their own, and a list of their receipts as `kept`."""
        match = await self.match(game, signed=True, **arguments)
        return match._replace(a=with_key(match.a), b=with_key(match.b))

    async def judge(self, name="Jo"):
        return self.client((await self.organiser.judging.appoint(name)).token)

    async def twin(self):
        """Another referee on the same keys, Redis and clock, with nothing in memory."""
        return await self._stack.enter_async_context(_service_on(self.redis_url, self.settings))

    async def pass_time(self, seconds):
        """With the referee awake throughout. To make an outage, add to `clock.now` instead."""
        await self.running.deadlines.tick()
        until = self.clock.now + round(1000 * seconds)
        while self.clock.now < until:
            self.clock.now = min(until, self.clock.now + 1000)
            await self.running.deadlines.tick()


@asynccontextmanager
async def running_service(redis_program, folder):
    settings = Settings(load_or_make_keys(folder), ORGANISER_TOKEN, clock=Clock())
    async with embedded_redis(redis_program, folder / "redis") as url, _service_on(url, settings) as service:
        yield service


@asynccontextmanager
async def _service_on(redis_url, settings):
    async with AsyncExitStack() as stack:
        store = Store(redis_url)
        stack.push_async_callback(store.close)
        running = await stack.enter_async_context(serving(store, settings))
        connection = Connection(running.address, first_patience=30)
        stack.push_async_callback(connection.close)
        service = Service(running, connection, store, redis_url, settings, stack)
        stack.push_async_callback(service.redis.aclose)
        yield service


async def failure_of(call):
    """The status name and message with which a call fails."""
    with pytest.raises(RefereeError) as caught:
        await call
    return caught.value.code.name, caught.value.message


async def eventually(condition):
    """Waits until an async function returns something true. The test's timeout bounds it."""
    pause = 0.005
    while not (value := await condition()):
        # Asking less and less often leaves the processor to what is waited for.
        await asyncio.sleep(pause := min(1.3 * pause, 0.1))
    return value
