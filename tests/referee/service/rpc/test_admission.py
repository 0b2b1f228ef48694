"""The limits that every call meets before it is read."""

import asyncio
from functools import partialmethod
from random import Random

import grpc
import pytest

from referee import limits
from referee.service.hosting.metrics import REGISTRY
from referee.service.rpc import rates
from referee.v1.match_service_pb2 import CreateMatchRequest
from referee_client.bots import play_seat, random_bot
from referee_client.connection import credentials
from tests.clients.admin.operating import is_serving
from tests.support.service import eventually, failure_of, running_service

BURST = 30
INFO = "/referee.v1.MatchService/GetServerInfo"


@pytest.fixture
async def strict(redis_program, tmp_path, monkeypatch):
    """A referee whose buckets are small, and never refill."""
    monkeypatch.setattr(limits, "CALL_BURST", BURST)
    monkeypatch.setattr(rates.Rates, "__init__", partialmethod(rates.Rates.__init__, clock=lambda: 0))
    monkeypatch.setattr(rates, "_PAUSE_SECONDS", 0)
    async with running_service(redis_program, tmp_path) as service:
        yield service


async def statuses(calls):
    ended = await asyncio.gather(*calls, return_exceptions=True)
    return [one.code.name if isinstance(one, Exception) else "OK" for one in ended]


def stalled(service, token="", method=INFO):
    """A call whose request never comes."""
    return service.organiser.connection.channel.stream_unary(method)(metadata=credentials(token))


async def test_a_token_past_its_rate_is_refused_and_nobody_else_is(strict):
    match = await strict.match()
    ended = await statuses(match.a.view(match.id) for _ in range(2 * BURST))
    assert ended.count("OK") in (BURST, BURST + 1)
    status, message = await failure_of(match.a.act(match.id, "hit 6"))
    assert status == "RESOURCE_EXHAUSTED" and message.startswith("Too many calls with this token")
    await match.play("b: hit 4")
    assert (await match.spectator.view(match.id)).seq == 2


async def test_a_large_message_counts_as_many_calls(strict):
    match, large = await strict.match(), "x" * BURST * limits.BYTES_PER_CALL
    assert (await failure_of(match.a.view(large)))[0] == "NOT_FOUND"
    async with await match.b.sit(match.id) as seat:
        assert "on a stream" in (await failure_of(seat.act(large)))[1]
    for player in (match.a, match.b):
        assert "Too many calls" in (await failure_of(player.view(match.id)))[1]


async def test_bad_tokens_share_their_addresses_rate_and_good_ones_and_health_do_not(strict):
    match = await strict.match()
    ended = await statuses(strict.client(f"seat.{n}.a.0").server_info() for n in range(2 * BURST))
    assert set(ended) == {"UNAUTHENTICATED", "RESOURCE_EXHAUSTED"}
    assert "from this address" in (await failure_of(match.spectator.view(match.id)))[1]
    await match.play("a: hit 6")
    assert await is_serving(match.spectator)


async def test_the_organiser_and_accepted_actions_are_free(strict):
    assert set(await statuses(strict.match() for _ in range(2 * BURST))) == {"OK"}
    match = await strict.match()
    for _ in range(BURST - 4):
        await match.a.server_info()
    seats = (play_seat(one, match.id, random_bot, Random(0)) for one in (match.a, match.b))
    assert (await asyncio.gather(*seats))[0].seq > 12


@pytest.mark.parametrize("request_id", ["", "the same"])
async def test_refused_and_repeated_actions_on_play_count(strict, request_id):
    match = await strict.match()
    async with await match.a.sit(match.id) as seat:
        ended = await statuses(seat.act("hit 6", "", request_id) for _ in range(2 * BURST))
    assert ended.count("OK") in (BURST - 1, BURST)
    assert ended[-1] == "RESOURCE_EXHAUSTED"


async def test_calls_that_never_send_hold_up_their_own_caller_alone(service, monkeypatch):
    monkeypatch.setattr(limits, "QUEUED_CALLS_PER_CALLER", limits.TURNS_PER_CALLER + 4)
    match = await service.match()
    calls = [stalled(service, match.a.token) for _ in range(limits.QUEUED_CALLS_PER_CALLER + 1)]
    [refused], _ = await asyncio.wait(
        [asyncio.create_task(call.details()) for call in calls], return_when=asyncio.FIRST_COMPLETED
    )
    assert refused.result().startswith("Too many calls at once")
    await match.play("b: hit 4")
    for call in calls:
        call.cancel()

    async def is_let_in():
        return await statuses([match.a.view(match.id)]) == ["OK"]

    await eventually(is_let_in)


@pytest.mark.parametrize("method", [INFO, "/referee.v1.MatchService/Play"])
async def test_a_request_that_never_comes_is_given_up(service, monkeypatch, method):
    monkeypatch.setattr(limits, "SECONDS_TO_SEND", 0.01)
    assert "did not arrive" in await stalled(service, method=method).details()


async def test_spectators_can_fill_only_half_of_the_open_calls(service, monkeypatch):
    match = await service.match()
    monkeypatch.setattr(limits, "OPEN_CALLS", 8)
    watches = [match.spectator.watch(match.id) for _ in range(4)]
    for watch in watches:
        await anext(watch)
    assert "is full" in (await failure_of(match.spectator.view(match.id)))[1]
    await match.play("a: hit 6")
    for watch in watches:
        await watch.aclose()


async def test_large_messages_share_a_cap_that_small_ones_never_meet(service, monkeypatch):
    def large(size):
        return service.organiser.create_match("bash-and-smash", ["A", "B"], request_id="x" * size)

    monkeypatch.setattr(limits, "LARGE_MESSAGES_BYTES", 300_000)
    for _ in range(2):
        assert "The request id" in (await failure_of(large(200_000)))[1]
    assert "other large messages" in (await failure_of(large(300_000)))[1]
    assert (await failure_of(large(limits.MESSAGE_BYTES)))[0] == "RESOURCE_EXHAUSTED"
    assert "on a stream" in (await failure_of(anext(service.client().watch("x" * 100_000))))[1]
    monkeypatch.setattr(limits, "LARGE_MESSAGES_BYTES", 0)
    await service.match()


@pytest.mark.parametrize(
    ("data", "status"),
    [
        (b"\x1a\x00" * 40_001, "RESOURCE_EXHAUSTED"),
        (b"\x1a\x04\x0a\x00\x12\x00" * 13_334, "RESOURCE_EXHAUSTED"),
        (b"\x1a\x00" * 40_000, "UNAUTHENTICATED"),
        (CreateMatchRequest(cards="\x1a\x00" * 100_000).SerializeToString(), "UNAUTHENTICATED"),
        (b"\xff" * 100_000, "INVALID_ARGUMENT"),
        (b"\x1a\xff\xff\x7f" * 20_000, "INVALID_ARGUMENT"),
    ],
    ids=["entries", "nested", "at the limit", "text", "no message", "cut short"],
)
async def test_a_large_request_is_held_to_a_count_of_values(service, monkeypatch, data, status):
    monkeypatch.setattr(limits, "MESSAGE_VALUES", 40_000)
    call = service.organiser.connection.channel.unary_unary("/referee.v1.MatchService/CreateMatch")(data)
    assert (await call.code()).name == status


async def test_bytes_that_are_no_request_are_the_callers_fault(service, caplog):
    def count():
        labels = {"rpc": "CreateMatch", "status": "INVALID_ARGUMENT"}
        return REGISTRY.get_sample_value("referee_calls_total", labels) or 0

    channel, before = service.organiser.connection.channel, count()
    call = channel.unary_unary("/referee.v1.MatchService/CreateMatch")(b"\xff\xff")
    assert await call.code() == grpc.StatusCode.INVALID_ARGUMENT
    assert await channel.unary_unary("/referee.v1.MatchService/Nothing")(b"").code() == (
        grpc.StatusCode.UNIMPLEMENTED
    )
    assert count() == before + 1
    assert not caplog.records


def test_a_bucket_refills_at_its_rate_and_no_higher_than_its_burst():
    now = 0
    bucket = rates.Rates(256, "", lambda: now)

    def taken():
        return sum(bucket.take("a") for _ in range(2 * limits.CALL_BURST))

    assert taken() == limits.CALL_BURST
    now = 1
    assert taken() == 256
    now = 10_000
    assert taken() == limits.CALL_BURST


def test_many_callers_neither_fill_the_memory_nor_free_a_flooder():
    bucket = rates.Rates(256, "", lambda: 0)
    while bucket.take("flooder"):
        pass
    assert all(bucket.take(str(caller)) for caller in range(60_000))
    assert len(bucket) <= 20_000
    assert not bucket.take("flooder")
