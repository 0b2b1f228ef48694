"""A tournament's many readers. What is counted is work, never time."""

import asyncio
from collections import Counter
from contextlib import aclosing

import pytest

from referee import limits
from referee.locales.wording import speaking
from referee.service.logs import tournament_log
from referee.sharing import Shared
from referee.tournament import answers, view
from referee.tournament.standings import ranking
from referee.v1 import tournament_service_pb2 as pb
from referee.v1.tournament_service_pb2_grpc import TournamentServiceStub
from tests.support.service import failure_of
from tests.support.tournaments import Cup


@pytest.fixture
def builds(monkeypatch):
    counts = Counter()

    def count(module, name):
        def counted(*arguments):
            counts[name] += 1
            return work(*arguments)

        work = getattr(module, name)
        monkeypatch.setattr(module, name, counted)

    for module, names in {
        ranking: ["table_of_standings", "workings"],
        view: ["round_of"],
        answers: ["standings", "players", "sheet"],
    }.items():
        for name in names:
            count(module, name)
    return counts


async def test_a_crowd_reads_what_was_built_once_and_never_what_is_out_of_date(service, builds):
    cup, anyone = await Cup.of(service, 40), service.client().tournaments
    first, second, *_ = await cup.start()

    async def read():
        return await asyncio.gather(
            anyone.standings(cup.id),
            anyone.round(cup.id),
            anyone.players(cup.id),
            anyone.sheet(cup.id, pb.SHEET_KIND_STANDINGS),
            anyone.get(cup.id),
        )

    for finished, pairing in enumerate((first, second), 1):
        await cup.concede(pairing)
        builds.clear()
        # More than have their turn at once.
        for lines, live, players, sheet, now in await asyncio.gather(
            *(read() for _ in range(limits.TURNS_PER_CALLER + 4))
        ):
            assert sum(line.wins for line in lines) == finished and len(players) == 40 and b"P40" in sheet
            assert [one.HasField("result") for one in live.pairings].count(True) == finished
            assert now.tournament.open_tables == 20 - finished
        await read()
        assert builds == dict.fromkeys(["table_of_standings", "round_of", "standings", "players", "sheet"], 1)

    for player in "123":
        assert (await anyone.standings(cup.id, explain=player))[0].working
    assert (builds["table_of_standings"], builds["workings"]) == (1, 1)
    assert not any(line.working for line in await anyone.standings(cup.id))
    with speaking("ja"):
        japanese = await anyone.round(cup.id)
    assert japanese.title != (await anyone.round(cup.id)).title and builds["round_of"] == 2


async def test_a_player_who_skips_counts_hears_only_of_what_concerns_them(service):
    cup = await Cup.of(service, 6)
    own, other, last = await cup.start()
    connection = service.organiser.connection
    method, token = TournamentServiceStub(connection.channel).WatchTournament, cup.players[own.id_a].token

    def watch(**fields):
        return aclosing(connection.follow(method, lambda: pb.WatchTournamentRequest(**fields), token))

    async with watch() as everything, watch(skip_counts=True) as quiet:
        assert await anext(everything) == await anext(quiet)
        await cup.concede(other)
        assert (await anext(everything)).tournament.open_tables == 2
        await cup.concede(own)
        assert (await anext(quiet)).place.pairing.HasField("result")
        await cup.concede(last)
        assert (await anext(quiet)).tournament.next_step == pb.STEP_START_ROUND
        await cup.tournaments.replace_token(cup.id, own.id_a)
        assert (await failure_of(anext(quiet)))[0] == "UNAUTHENTICATED"


async def test_shared_work_outlasts_an_asker_and_serves_nobody_who_came_after_it_began():
    shared, begun, may_end = Shared(), asyncio.Queue(), asyncio.Event()
    runs = iter(range(9))

    async def work():
        begun.put_nowait(run := next(runs))
        await may_end.wait()
        return run

    leaver, stayer = (asyncio.create_task(shared.get("key", work)) for _ in range(2))
    await begun.get()
    later = asyncio.gather(*(shared.get("key", work) for _ in range(5)))
    leaver.cancel()
    may_end.set()
    assert (await stayer, await later) == (0, [1] * 5)


async def test_a_large_events_readers_dont_wait_for_a_rounds_matches_to_be_made(service, monkeypatch):
    monkeypatch.setattr(tournament_log, "_MANY_PLAYERS", 2)
    cup, anyone, matches = await Cup.of(service, 4), service.client().tournaments, service.running.matches
    begin, begun, go_on = matches.begin, asyncio.Event(), asyncio.Event()

    async def slowly(*arguments):
        begun.set()
        await go_on.wait()
        return await begin(*arguments)

    monkeypatch.setattr(matches, "begin", slowly)
    starting = asyncio.create_task(cup.start())
    await begun.wait()
    assert ((await anyone.get(cup.id)).tournament.round, len(await anyone.standings(cup.id))) == (0, 4)
    go_on.set()
    await starting
    assert ((await anyone.get(cup.id)).tournament.round, len((await anyone.round(cup.id)).pairings)) == (1, 2)
