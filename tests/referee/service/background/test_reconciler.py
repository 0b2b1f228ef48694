"""What is left when a referee dies between two logs is finished by another, with nobody asking."""

from referee.match.kind import UNREPORTED
from referee.service.auth.keys import load_keys
from referee.service.background import reconciler
from referee.service.logs.cache import LogCache
from referee.service.logs.tournaments import Tournaments
from referee.tournament import pins
from referee.tournament.kind import OWING
from referee.v1.dispute_pb2 import RULING_KIND_CORRECT_RESULT, Ruling
from referee.v1.log_pb2 import ROLE_ORGANISER
from referee.v1.result_pb2 import Result
from referee.v1.tournament_pb2 import TournamentCommand, TournamentRecord
from referee_admin.archive import Archiver, unarchive
from referee_replay.verify.audit import evidence_files
from referee_store import keys
from tests.clients.admin.operating import hosted
from tests.support.service import eventually
from tests.support.tournaments import Cup


async def all_work_done(service):
    async def is_done():
        return not any([await service.store.listed(index, 1) for index in (OWING, UNREPORTED)])

    await eventually(is_done)


async def reports(cup):
    entries = await cup.service.store.read_all(f"tournament:{cup.id}")
    events = [event for entry in entries for event in TournamentRecord.FromString(entry.data).events]
    return [event.reported for event in events if event.HasField("reported")]


async def test_a_round_whose_referee_died_halfway_gets_each_match_once(service):
    await service.twin()
    cup = await Cup.of(service, 8)
    dying = Tournaments(LogCache(service.store), None, service.clock, service.running.matches.libraries)
    log = await dying.find(cup.id)
    await dying.submit(log, TournamentCommand(role=ROLE_ORGANISER, start_round={}), lambda *_: None)
    state = log.latest.state
    table = state.rounds[0][1]
    match_id = table.matches[0].match_id
    await service.running.matches.begin(
        match_id, lambda seed, _: pins.match_setup(state, table, match_id, seed), False
    )
    await all_work_done(service)
    matches = (await service.organiser.list_matches()).matches
    assert sorted((match.tournament.table, match.seq) for match in matches) == [(n, 1) for n in (1, 2, 3, 4)]


async def test_results_and_corrections_that_no_callback_told_of_come_in_once(service):
    await service.twin()
    cup = await Cup.of(service, 2)
    (pairing,) = await cup.start()
    service.running.matches.on_result.clear()
    await cup.concede(pairing)
    await all_work_done(service)
    ruling = Ruling(kind=RULING_KIND_CORRECT_RESULT, reason="wrong button", result=Result(winner=2))
    await service.organiser.judging.rule(pairing.match_id, ruling)
    await all_work_done(service)
    # As if a referee had died after reporting, and before it took the match off the list.
    log = f"match:{pairing.match_id}"
    await service.redis.zadd(keys.index_key(keys.shard_of(log), UNREPORTED), {log: 3})
    await all_work_done(service)
    assert [(one.seq, one.result.winner, one.corrected) for one in await reports(cup)] == [
        (2, 1, False),
        (3, 2, True),
    ]


async def test_a_damaged_match_holds_up_only_its_own_table(service):
    cup = await Cup.of(service, 4)
    damaged, sound = await cup.start()
    await service.redis.xadd(keys.stream_keys(f"match:{damaged.match_id}")[0], {"no": "record"}, id="2-0")
    await cup.concede(sound)
    shown = (await cup.tournaments.round(cup.id)).pairings
    assert ("damaged" in shown[0].damage, shown[1].result.winner) == (True, 1)
    await cup.enter(1, 2, 0)
    assert len(await cup.start()) == 2


async def test_a_correction_reaches_an_archived_match_once_it_is_back(tmp_path, monkeypatch):
    monkeypatch.setattr(reconciler, "UNREADABLE_RETRY_MS", 0)
    async with hosted(tmp_path / "data") as host:
        cup, keys_held = await Cup.of(host, 2), load_keys(host.folder)
        await cup.concede(*(pairings := await cup.start()))
        await cup.tournaments.finish(cup.id)
        await all_work_done(host)
        assert (await Archiver(host.store, keys_held, tmp_path / "old", 0, 0).run()).counts["archived"] == 1
        assert (await cup.enter(1, 0, 2)).entered
        await unarchive(host.store, keys_held, evidence_files([tmp_path / "old"]))
        await all_work_done(host)
        assert (await host.organiser.view(pairings[0].match_id)).result.winner == 2
