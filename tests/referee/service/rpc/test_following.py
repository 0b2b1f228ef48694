"""FollowMatch, and what else a judge's page asks of JudgeService."""

from contextlib import aclosing, suppress
from functools import partial

from referee.games.seats import JUDGE, A, B, eyes_of
from referee.v1 import dispute_pb2 as kinds
from referee.v1 import judge_service_pb2 as pb
from referee.v1.dispute_pb2 import Ruling
from referee.v1.judge_service_pb2_grpc import JudgeServiceStub
from referee.v1.match_service_pb2 import WatchRequest
from referee.v1.match_service_pb2_grpc import MatchServiceStub
from referee_client import RefereeError
from tests.support.tournaments import Cup


def stub(judge):
    return JudgeServiceStub(judge.connection.channel)


def following(judge, match, **fields):
    request = pb.FollowMatchRequest(match_id=match.id, **fields)
    return aclosing(judge.connection.follow(stub(judge).FollowMatch, lambda: request, judge.token))


async def caught_up(stream):
    return await anext(one.record async for one in stream if one.record.update.seq == one.latest_seq)


async def looks(match):
    review = await match.spectator.judging.review(match.id)
    return sum(event.HasField("looked") for step in review for event in step.update.events)


async def test_a_look_is_logged_once_and_brings_its_seats_refusals_and_its_waiting_prompt(service):
    match, judge = await service.match(), await service.judge()
    await match.play("a: hit 6", "b: hit 2")
    asked = (await match.a.view(match.id)).prompt
    await match.a.judging.call(match.id, "Help")
    async with following(judge, match, viewer=eyes_of(A), request_id="one") as stream:
        paused = await caught_up(stream)
        assert list(paused.update.view.prompt.legal) == list(asked.legal)
        await match.b.act(match.id, "hit 3")
        await match.a.act(match.id, "hit 4")
        again = await caught_up(stream)
    assert (again.update, [one.notation for one in again.refusals]) == (paused.update, ["hit 4"])

    for viewer, logged in ((eyes_of(A), 1), (eyes_of(B), 2)):
        async with following(judge, match, viewer=viewer, request_id="one", from_seq=4) as stream:
            assert (await anext(stream)).record.update.seq == 4
        assert await looks(match) == logged


async def test_a_look_at_a_finished_match_is_logged_when_a_rewind_reopens_it(service):
    match, judge = await service.match(), await service.judge()
    await match.play("a: concede")
    async with following(judge, match, viewer=JUDGE) as stream:
        await caught_up(stream)
        assert await looks(match) == 0
        await judge.judging.rule(match.id, Ruling(kind=kinds.RULING_KIND_REWIND, reason="Again", to_seq=1))
        await anext(stream)
        assert await looks(match) == 1


async def test_a_call_names_its_event_and_a_ruling_can_be_held_back_if_it_ends_the_match(service):
    cup, judge = await Cup.of(service, 2), await service.judge()
    (pairing,) = await cup.start()
    await cup.players["1"].judging.call(pairing.match_id, "Help")
    assert [one.event_name for one in await judge.judging.open_calls()] == ["Cup"]

    ruling = Ruling(kind=kinds.RULING_KIND_ROUND_LOSS, reason="Slow", seat=A)
    first = await judge.judging.rule(pairing.match_id, ruling, unless_it_ends=True)
    second = await judge.judging.rule(pairing.match_id, ruling, unless_it_ends=True)
    assert first.HasField("accepted") and second.HasField("refused")
    assert (second.would_end.winner, second.view.seq) == (B, first.accepted.seq)


async def test_a_change_to_a_table_can_be_held_to_the_players_who_were_seen_there(service):
    cup = await Cup.of(service, 2)
    (pairing,) = await cup.start()
    seen = [pairing.id_a, pairing.id_b]
    for change in (
        partial(cup.enter, 1, 2, 0, reason="On paper"),
        partial(cup.tournaments.clear_result, cup.id, 1, "A slip"),
        partial(cup.tournaments.replay_table, cup.id, 1, "Again"),
    ):
        before = await cup.records()
        with suppress(RefereeError):
            await change(seated=[seen[0], "3"])
        assert await cup.records() == before
        await change(seated=seen)
        assert await cup.records() > before


async def test_a_watch_that_resumes_is_one_look(service):
    match, judge = await service.match(), await service.judge()
    watch = MatchServiceStub(judge.connection.channel).Watch
    for request_id, expected in (("one", 1), ("one", 1), ("another", 2)):
        fields = {"match_id": match.id, "request_id": request_id}
        async with aclosing(
            judge.connection.follow(watch, partial(WatchRequest, **fields), judge.token)
        ) as stream:
            await anext(stream)
        assert await looks(match) == expected
