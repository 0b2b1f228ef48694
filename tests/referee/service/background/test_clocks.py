"""Clocks, on a clock that the test moves."""

import asyncio

import pytest

from referee.games.registry import find_game
from referee.games.seats import NOBODY, A, B
from referee.service.logs.exports import export_log
from referee.v1 import dispute_pb2 as kinds
from referee.v1.dispute_pb2 import Ruling
from referee.v1.match_pb2 import TimeControl
from referee_replay.verify.match import verify_match


async def timed(service, game="bash-and-smash", **seconds):
    return await service.match(
        game, time_control=TimeControl(**{f"{name}_seconds": n for name, n in seconds.items()})
    )


async def stored(service, match):
    """The verified log, read without waking the match."""
    found = verify_match(
        b"".join(await export_log(service.store, f"match:{match.id}", service.settings.keys.signer))
    )
    assert found.fault is None
    return found.history


def kinds_of(history):
    return [record.command.WhichOneof("kind") for record in history.records]


async def left(match):
    """Seconds of move time and of bank, for a and then b."""
    clocks = (await match.spectator.view(match.id)).clocks
    return [(player.move_left_ms / 1000, player.bank_left_ms / 1000) for player in clocks.players]


async def test_a_player_who_runs_out_loses_with_nobody_connected(service):
    match = await timed(service, move=3)
    await match.play("a: hit 1")
    await service.pass_time(2.999)
    assert (await stored(service, match)).latest.result is None
    await service.pass_time(0.001)
    result = (await stored(service, match)).latest.result
    assert (result.winner, result.rule, result.score.wins_a) == (A, "REF-5", 2)


async def test_both_at_once_is_a_double_loss(service):
    match = await timed(service, move=2)
    await service.pass_time(2)
    result = (await stored(service, match)).latest.result
    assert (result.winner, result.double_loss) == (NOBODY, True)


async def test_whoever_ran_out_first_loses_however_late_the_check(service):
    match = await timed(service, bank=2)
    await match.play("a: hit 1")
    await service.pass_time(0.2)
    await match.play("b: hit 2")
    await service.pass_time(3)
    assert (await stored(service, match)).latest.result.winner == A


async def test_the_move_time_is_renewed_and_the_bank_is_not(service):
    match = await timed(service, move=2, bank=10)
    await service.pass_time(1)
    await match.play("a: hit 1")
    await service.pass_time(4)
    assert await left(match) == [(2, 10), (0, 7)]
    await match.play("b: hit 2")
    assert await left(match) == [(2, 10), (2, 7)]


async def test_an_action_after_the_deadline_is_too_late_before_any_timer_fires(service):
    match = await timed(service, move=1)
    await match.play("a: hit 1")
    service.clock.now += 1000
    response = await match.b.act(match.id, "hit 2")
    assert (response.refused.rule, response.view.result.winner) == ("REF-3", A)


async def test_a_deadline_fires_once_among_many_processes_that_never_saw_the_match(service):
    others = [await service.twin() for _ in range(3)]
    match = await timed(service, move=1)
    service.clock.now += 1000
    await asyncio.gather(*(other.running.deadlines.tick() for other in others))
    assert kinds_of(await stored(service, match)) == ["begin", "check_clocks"]
    assert await service.store.listed("deadlines", 10) == []


async def test_a_no_show_loses_and_who_came_is_not_hurried(service):
    absent, present = await timed(service, show_up=3), await timed(service, show_up=3)
    await absent.play("b: hit 1")
    await present.play("a: hit 1", "b: hit 1")
    await service.pass_time(5)
    assert (await stored(service, absent)).latest.result.winner == B
    assert (await stored(service, present)).latest.result is None


async def test_match_time_applies_each_games_own_rule_once(service):
    finishes_its_round, ends_at_once = (
        await timed(service, match=2),
        await timed(service, "precious-memories", match=2),
    )
    await service.pass_time(4)
    history = await stored(service, finishes_its_round)
    assert kinds_of(history) == ["begin", "check_clocks"]
    assert (history.latest.result, history.latest.play.last_round) == (None, True)
    assert (await stored(service, ends_at_once)).latest.result.rule == "PM-35"


async def test_a_judge_call_is_charged_to_nobody(service):
    match = await timed(service, move=3, match=5)
    await service.pass_time(1)
    await match.a.judging.call(match.id, "Help")
    await service.pass_time(6)
    await service.organiser.judging.rule(match.id, Ruling(kind=kinds.RULING_KIND_NO_ACTION, reason="Fine"))
    assert await left(match) == [(2, 0), (2, 0)]
    assert (await match.a.view(match.id)).clocks.match_left_ms == 4000


async def test_an_outage_is_charged_to_nobody_and_the_log_says_so(service):
    match = await timed(service, move=5, match=60)
    await service.pass_time(2)
    down_at = service.clock.now
    service.clock.now += 3_600_000
    await match.at(await service.twin()).play("a: hit 1")
    history = await stored(service, match)
    outage = history.records[1].events[0].outage
    assert (outage.from_ms, outage.to_ms) == (down_at, service.clock.now)
    assert await left(match) == [(5, 0), (3, 0)]
    await service.pass_time(3)
    assert (await stored(service, match)).latest.result.winner == A


async def test_each_of_several_outages_is_given_back_to_a_match_that_nobody_touched(service):
    match = await timed(service, move=100)
    for _ in range(3):
        await service.pass_time(1)
        service.clock.now += 10_000
    assert await left(match) == [(97, 0), (97, 0)]
    assert kinds_of(await stored(service, match)) == ["begin", "outage", "outage", "outage"]


async def test_a_quiet_spell_before_the_match_is_no_outage(service):
    service.clock.now += 3_600_000
    match = await timed(service, move=9)
    service.clock.now += 1000
    await service.pass_time(3)
    assert await left(match) == [(5, 0), (5, 0)]


async def test_a_clock_that_steps_backwards_does_no_harm(service):
    match = await timed(service, move=5, bank=5)
    await service.pass_time(1)
    await match.play("a: hit 1")
    service.clock.now -= 3_600_000
    await service.pass_time(1)
    await match.play("b: hit 2")
    assert await left(match) == [(5, 5), (5, 5)]
    assert kinds_of(await stored(service, match)) == ["begin", "action", "action"]


async def test_extra_time_goes_to_a_player_or_to_the_match(service):
    match = await timed(service, move=2, match=10)
    for seat in (A, NOBODY):
        ruling = Ruling(kind=kinds.RULING_KIND_EXTRA_TIME, seat=seat, seconds=30, reason="Slow link")
        await service.organiser.judging.rule(match.id, ruling)
    assert await left(match) == [(2, 30), (2, 0)]
    assert (await match.a.view(match.id)).clocks.match_left_ms == 40_000
    await service.pass_time(2)
    assert (await stored(service, match)).latest.result.winner == A


async def test_a_rewind_gives_a_timed_out_player_their_clock_back(service):
    match = await timed(service, bank=3)
    await service.pass_time(1)
    await match.play("a: hit 1")
    await service.pass_time(5)
    await service.organiser.judging.rule(
        match.id, Ruling(kind=kinds.RULING_KIND_REWIND, to_seq=2, reason="Power cut")
    )
    assert await left(match) == [(0, 2), (0, 2)]
    await service.pass_time(2)
    assert kinds_of(await stored(service, match))[-3:] == ["check_clocks", "ruling", "check_clocks"]


async def test_a_round_loss_starts_a_new_decision(service):
    match = await timed(service, move=5)
    await service.pass_time(4)
    await service.organiser.judging.rule(
        match.id, Ruling(kind=kinds.RULING_KIND_ROUND_LOSS, seat=A, reason="Late")
    )
    assert await left(match) == [(5, 0), (5, 0)]


async def test_stopped_clocks_look_the_same_later_and_in_a_replay(service):
    match = await timed(service, move=5)
    last = (await match.play("a: concede"))[0].view
    await service.pass_time(1)
    assert await match.a.view(match.id) == await match.a.view(match.id, at_seq=2) == last


async def test_a_game_that_fails_at_match_time_is_tried_again_later_and_not_at_every_tick(
    service, monkeypatch
):
    calls = []
    match = await timed(service, match=1)
    with monkeypatch.context() as patch:
        patch.setattr(type(find_game("bash-and-smash")), "call_time", lambda *_: calls.append(1) or 1 / 0)
        for _ in range(3):
            await service.pass_time(1)
    assert calls == [1]
    await service.pass_time(60)
    assert "check_clocks" in kinds_of(await stored(service, match))


@pytest.mark.parametrize("limit", [{"match": 2, "show_up": 9}, {"show_up": 2}])
@pytest.mark.parametrize(("plays", "winner"), [(["b: hit 1"], B), ([], NOBODY)])
async def test_whoever_has_not_come_loses_whichever_clock_runs_out(service, limit, plays, winner):
    match = await timed(service, **limit)
    for play in plays:
        await match.play(play)
    await service.pass_time(2)
    result = (await stored(service, match)).latest.result
    assert (result.winner, result.double_loss, result.reason_code.code) == (winner, not winner, "ref.no_show")


async def test_extra_time_stays_through_a_first_move_and_through_rewinds(service):
    match = await timed(service, move=5, match=50, show_up=10)

    async def rule(kind, **fields):
        return await service.organiser.judging.rule(match.id, Ruling(kind=kind, reason="So", **fields))

    await rule(kinds.RULING_KIND_EXTRA_TIME, seat=A, seconds=30)
    await match.play("a: hit 1")
    assert (await left(match))[0] == (5, 30)
    await rule(kinds.RULING_KIND_EXTRA_TIME, seconds=7)
    for to_seq, clock in ((1, (40, 0)), (3, (5, 30)), (5, (40, 0))):
        view = (await rule(kinds.RULING_KIND_REWIND, to_seq=to_seq)).view
        assert ((await left(match))[0], view.clocks.match_left_ms) == (clock, 57_000)
