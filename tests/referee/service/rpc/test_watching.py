"""Watch and Play."""

import asyncio
import weakref
from random import Random

import grpc
import pytest

from referee import limits
from referee.games.registry import GAMES
from referee.games.seats import VIEWER_BY_NAME
from referee.service.rpc import feed
from referee.service.rpc.shown import Shown
from referee.v1 import match_service_pb2 as pb
from referee.v1.dispute_pb2 import RULING_KIND_NOTE, Ruling
from referee.v1.log_pb2 import ROLE_ORGANISER, Command
from referee.v1.match_pb2 import Action
from referee.v1.match_service_pb2_grpc import MatchServiceStub
from referee_client import RefereeError
from referee_client.bots import best_bot, play_seat, random_bot
from referee_client.connection import credentials
from referee_replay.verify.match import verify_match
from tests.support.service import failure_of


async def watched(client, match_id, after_seq=0):
    return [update async for update in client.watch(match_id, after_seq)]


def play_out(match, bot=random_bot):
    return asyncio.gather(*(play_seat(seat, match.id, bot, Random(1)) for seat in (match.a, match.b)))


def play_stream(client):
    return MatchServiceStub(client.connection.channel).Play(metadata=credentials(client.token))


def submit(request_id, notation):
    return pb.PlayRequest(
        submit=pb.SubmitActionRequest(request_id=request_id, action=Action(notation=notation))
    )


async def test_a_watch_resumes_from_any_record_with_no_gap_or_repeat(service):
    match = await service.match(options={"max_rounds": "1"})
    live, _ = await asyncio.gather(watched(match.a, match.id), play_out(match))
    assert [update.seq for update in live] == list(range(1, 22))
    for after_seq in range(22):
        assert await watched(match.a, match.id, after_seq) == live[after_seq:]
    assert (await failure_of(watched(match.a, match.id, 22)))[0] == "INVALID_ARGUMENT"


@pytest.mark.parametrize("game", GAMES)
async def test_a_replay_shows_each_viewer_what_they_were_shown_then(service, game):
    match = await service.match(game)
    clients = {"a": match.a, "b": match.b, "spectator": match.spectator, "judge": await service.judge()}
    *shown, _ = await asyncio.gather(
        *(watched(one, match.id) for one in clients.values()), play_out(match, best_bot)
    )
    history = verify_match(await match.a.export(match.id)).history
    for (eyes, client), updates in zip(clients.items(), shown, strict=True):
        assert updates == [step.update for step in history.review(VIEWER_BY_NAME[eyes])]
        assert await client.view(match.id) == updates[-1].view
        assert await client.view(match.id, at_seq=7) == updates[6].view


async def test_seats_and_watchers_on_different_processes_share_one_match(service):
    here = await service.match()
    there = here.at(await service.twin())
    seen_here, seen_there, _ = await asyncio.gather(
        watched(here.spectator, here.id),
        watched(there.spectator, here.id),
        play_out(here._replace(b=there.b)),
    )
    assert seen_here == seen_there
    assert [update.seq for update in seen_here] == list(range(1, len(seen_here) + 1))


async def test_a_watcher_hears_of_a_record_whose_announcement_was_lost(service):
    match = await service.match()
    updates = match.spectator.watch(match.id)
    await anext(updates)
    twin = await service.twin()
    # A process passes over the announcements that bear its own name.
    service.store.router.origin = twin.store.router.origin
    await match.at(twin).play("a: concede")
    assert [update.seq async for update in updates] == [2]


async def test_watchers_cost_no_redis_connection(service):
    match = await service.match()
    streams = [match.spectator.watch(match.id) for _ in range(60)]
    await asyncio.gather(*map(anext, streams))
    # Commands, announcements, and this test's own.
    assert len(await service.redis.client_list()) <= 3
    await match.play("a: concede")
    assert [[update.seq async for update in stream] for stream in streams] == [[2]] * 60


async def test_a_reader_that_falls_behind_its_queue_misses_nothing(service, monkeypatch):
    monkeypatch.setattr(feed, "_LONGEST_QUEUE", 3)
    match = await service.match()
    table = await service.running.matches.find(match.id)
    slow = feed.Feed(table, VIEWER_BY_NAME["b"], 0, Shown())
    table.followers.add(slow.on_record)
    await play_out(match)
    updates = []
    while not slow.is_finished:
        updates.append(pb.WatchResponse.FromString(await slow.next_shared()))
    assert updates == await watched(match.b, match.id)


async def test_spectators_are_limited_but_never_crowd_out_a_player(service, monkeypatch):
    monkeypatch.setattr(limits, "SPECTATORS_PER_MATCH", 1)
    match = await service.match()
    first = match.spectator.watch(match.id)
    await anext(first)
    assert (await failure_of(anext(match.spectator.watch(match.id))))[0] == "RESOURCE_EXHAUSTED"
    await play_out(match)
    assert [update async for update in first][-1].view.HasField("result")


async def test_play_answers_in_order_with_the_verdicts_of_submit_action(service):
    match = await service.match()
    stream = play_stream(match.a)
    await stream.write(pb.PlayRequest(join=pb.WatchRequest(match_id=match.id)))
    sent = [("1", "hit 11"), ("2", "hit 6"), ("2", "hit 6"), ("3", "hit 7"), ("4", "concede")]
    for request in sent:
        await stream.write(submit(*request))
    await stream.done_writing()
    responses = [response async for response in stream]

    assert [one.update for one in responses if one.HasField("update")] == await watched(match.a, match.id)
    verdicts = [one for one in responses if one.request_id]
    assert [one.refused.rule or one.accepted.seq for one in verdicts] == ["BS-1", 2, 2, "BS-H3", 3]
    for verdict, (request_id, notation) in zip(verdicts, sent, strict=True):
        again = await match.a.act(match.id, notation, request_id=request_id)
        assert (verdict.request_id, verdict.accepted, verdict.refused) == (
            request_id,
            again.accepted,
            again.refused,
        )


async def test_play_must_begin_with_a_join(service):
    stream = play_stream((await service.match()).a)
    await stream.write(submit("1", "hit 6"))
    assert await stream.code() == grpc.StatusCode.INVALID_ARGUMENT


async def test_a_seat_survives_an_unreadable_action(service):
    match = await service.match()
    async with await match.a.sit(match.id) as seat:
        with pytest.raises(RefereeError, match="Unknown action"):
            await seat.act("dance")
        assert (await seat.act("hit 6")).accepted.seq == seat.view.seq == 2


async def test_an_export_larger_than_a_message_arrives_whole(service):
    match = await service.match()
    table = await service.running.matches.find(match.id)
    note = Command(
        role=ROLE_ORGANISER, ruling=Ruling(kind=RULING_KIND_NOTE, reason="唯" * limits.REMARK_CHARACTERS)
    )
    for _ in range(520):
        await service.running.matches.submit(table, note)
    evidence = await (await service.twin()).organiser.export(match.id)
    assert len(evidence) > limits.MESSAGE_BYTES
    assert verify_match(evidence).is_verified


async def test_readers_who_are_behind_share_one_reading_of_the_log(service):
    match = await service.match()
    await match.play("a: hit 1", "b: hit 2")
    table = await service.running.matches.find(match.id)
    short, long = await asyncio.gather(table.history(1), table.history(3))
    assert short is long
    assert len(long.records) == 3
    kept = weakref.ref(long)
    del short, long
    await match.play("a: hit 2")
    assert kept() is None


async def test_a_stream_can_begin_with_the_present_view(service):
    match = await service.match()
    await match.play("a: hit 1")
    request = pb.WatchRequest(match_id=match.id, from_now=True)
    stream = MatchServiceStub(match.b.connection.channel).Watch(request, metadata=credentials(match.b.token))
    first = await stream.read()
    assert (first.seq, list(first.events), first.view) == (2, [], await match.b.view(match.id))
    await match.play("b: concede")
    assert (await stream.read()).seq == 3


async def test_nobody_sits_down_without_a_seat(service):
    match = await service.match()
    assert (await failure_of(match.spectator.sit(match.id)))[0] == "UNAUTHENTICATED"
