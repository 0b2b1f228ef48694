"""One match's length, audience or cost holds up no other. Work is counted, and never timed."""

import asyncio
import threading
from collections import Counter
from itertools import count

from referee import limits
from referee.games import steps
from referee.games.registry import GAMES
from referee.match import history, kind, views
from referee.service import pacing
from referee.v1.dispute_pb2 import RULING_KIND_MATCH_LOSS, RULING_KIND_REWIND, RULING_KIND_WARNING, Ruling
from referee_client import Referee
from tests.support.service import failure_of


def before_each_call(monkeypatch, holder, name, hook):
    original = getattr(holder, name)

    def hooked(*arguments):
        hook(name, arguments)
        return original(*arguments)

    monkeypatch.setattr(holder, name, hooked)


def counting(monkeypatch, *places):
    """The arguments of each call."""
    calls = []
    for holder, name in places:
        before_each_call(monkeypatch, holder, name, lambda _, arguments: calls.append(arguments))
    return calls


async def test_a_load_folds_each_record_twice_at_most_whatever_the_rewinds(service, monkeypatch):
    match = await service.match()
    await match.play("a: hit 1", "b: hit 2")
    for seq in range(3, 63, 2):
        await match.play("a: hit 3")
        rewind = Ruling(kind=RULING_KIND_REWIND, to_seq=seq, reason="Again")
        await service.organiser.judging.rule(match.id, rewind)
    warm, twin = await match.a.view(match.id), await service.twin()
    folds = counting(monkeypatch, (history, "evolve"), (kind, "evolve"))
    assert await match.at(twin).a.view(match.id) == warm
    assert warm.seq == 63
    assert max(Counter(record.link.seq for _, record, _ in folds).values()) == 2


async def test_penalties_have_a_limit_that_leaves_the_judge_a_result(service, monkeypatch):
    monkeypatch.setattr(limits, "PENALTIES_PER_MATCH", 2)
    match = await service.match()

    def rule(kind):
        return service.organiser.judging.rule(match.id, Ruling(kind=kind, seat=1, reason="Slow play"))

    for _ in range(2):
        await rule(RULING_KIND_WARNING)
    status, message = await failure_of(rule(RULING_KIND_WARNING))
    assert (status, message[:30]) == ("RESOURCE_EXHAUSTED", "This match has had 2 penalties")
    await rule(RULING_KIND_MATCH_LOSS)
    assert (await match.b.view(match.id)).result.winner == 2


async def test_a_call_in_the_middle_of_a_load_waits_for_its_end(service, monkeypatch):
    monkeypatch.setattr(pacing, "_SLICE_SECONDS", 0)
    match = await service.match()
    await match.play("a: hit 1", "b: hit 2", "a: hit 2", "b: hit 3", "a: hit 4")
    matches = (await service.twin()).running.matches
    loading = asyncio.create_task(matches.find(match.id))
    while not any(log.state for log in matches.cache._in_use.values()):
        await asyncio.sleep(0)
    assert not loading.done()
    assert (await matches.find(match.id)).latest.seq == 6
    await loading


async def test_an_audience_shares_each_update_and_view_but_not_across_eyes_or_languages(service, monkeypatch):
    match = await service.match(time_control={"move_seconds": 60})
    japanese = Referee(service.running.address, language="ja")
    readers = [*[match.spectator] * 20, *[japanese] * 20, match.a]
    watches = [reader.watch(match.id, narrate=True) for reader in readers]
    await asyncio.gather(*map(anext, watches))
    built = counting(monkeypatch, (views, "packed_view"))
    await match.play("a: hit 7")
    built.clear()
    await match.play("b: parry 2")
    await asyncio.gather(*map(anext, watches))
    updates = await asyncio.gather(*map(anext, watches))
    assert sum(state.seq == 3 for state, _, _ in built) == 4  # With the answer to b.
    assert len({update.SerializeToString() for update in updates}) == 3
    built.clear()
    before = await match.spectator.view(match.id)
    service.clock.now += 1_000
    shown = await asyncio.gather(*(match.spectator.view(match.id) for _ in range(20)))
    assert len(built) == 1
    assert [view.clocks.players[0].move_left_ms for view in (before, shown[-1])] == [60_000, 59_000]
    await japanese.connection.close()


async def test_costly_work_of_a_game_leaves_the_loop_and_gives_the_same_answers(service, monkeypatch):
    game, on_the_loop, elsewhere = type(GAMES["bash-and-smash"]), set(), set()
    match = await service.match()

    def costly(name, _):
        steps.spend(steps.QUICK + 1)
        (on_the_loop if threading.current_thread() is threading.main_thread() else elsewhere).add(name)

    for name in ("decide", "evolve", "packed_view"):
        before_each_call(monkeypatch, game, name, costly)
    async with await match.a.sit(match.id) as seat:
        assert (await seat.act("hit 7"))[0].seq == 2
        await match.play("b: hit 2")
        live = await seat.reach(3)
    cold = match.at(await service.twin()).a
    watch = cold.watch(match.id, 2)
    assert (await anext(watch)).view == await cold.view(match.id) == live
    assert (await cold.view(match.id, at_seq=2)).seq == 2
    assert (on_the_loop, elsewhere) == (set(), {"decide", "evolve", "packed_view"})


async def test_paced_tasks_share_one_slice_of_each_turn_and_all_get_on(monkeypatch):
    ticks, turn, done = count(), 0, []
    monkeypatch.setattr(pacing.time, "perf_counter", lambda: next(ticks) * pacing._SLICE_SECONDS / 10)

    async def work(number):
        for _ in range(30):
            await pacing.pace()
            done.append((turn, number))

    everything = asyncio.gather(*map(work, range(100)))
    while not everything.done():
        turn += 1
        await asyncio.sleep(0)
    assert len(done) == 3_000
    assert 1 < max(Counter(turn for turn, _ in done).values()) <= 11
    assert len({number for _, number in done[:1_500]}) == 100
