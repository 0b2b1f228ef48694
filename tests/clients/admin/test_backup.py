"""`referee admin backup` and `restore`."""

import asyncio
import gzip
import json
import resource
from dataclasses import replace
from pathlib import Path

import pytest

from referee.errors import BadInput
from referee.log.envelope import lines_of
from referee.service.auth.keys import load_keys, load_or_make_keys
from referee.service.auth.ownership import keys_to_serve
from referee.service.hosting.server import serving
from referee.v1.match_pb2 import TimeControl
from referee_admin import backup_file, rekeying
from referee_admin.archive import Archiver
from referee_admin.backup import back_up
from referee_admin.data_folder import open_store
from referee_admin.restoring import restore
from referee_cli.output.listings import show_outcome
from referee_client import Referee
from referee_replay.verify.bundle import verify_bundle
from referee_replay.verify.match import verify_match
from referee_replay.verify.trust import Trust
from referee_store import maintenance
from referee_store.keys import stream_keys
from tests.clients.admin.operating import Crowd, finished_match, hosted
from tests.support.library import GAME, SET, deck
from tests.support.processes import referee
from tests.support.service import failure_of
from tests.support.tournaments import Cup

# Written by release 1.0.0, and never to be written again.
FIRST_FORMAT = Path(__file__).with_name("backup-v1.gz")


@pytest.fixture
async def host(tmp_path):
    async with hosted(tmp_path / "data") as service:
        yield service


async def test_a_restored_referee_goes_on_where_the_backup_left_off(host, tmp_path):
    archived, _ = await finished_match(host)
    await Archiver(host.store, load_keys(host.folder), tmp_path / "archive", 0, 30).run()
    over, _ = await finished_match(host)
    live = await host.match(time_control=TimeControl(move_seconds=3600))
    await live.play("a: hit 6")
    await live.b.judging.call(live.id, "Judge!")
    judge, sacked = await host.judge("Jo"), await host.judge("Kim")
    await host.organiser.judging.revoke("Kim")
    cup = await Cup.of(host, 4)
    done, playing = await cup.start()
    await cup.concede(done)
    points = await cup.points()

    file, new = tmp_path / "backup.gz", tmp_path / "new"
    saved = referee("admin", "backup", file, "--data", host.folder, "--json")
    assert saved.status == 0
    counts = {"matches": 4, "tournaments": 1, "archived_matches": 1, "refusals": 1, "problems": []}
    assert counts.items() <= saved.json.items()
    assert file.stat().st_mode & 0o777 == 0o600
    assert referee("admin", "restore", file, "--data", new, "--json").json == saved.json
    assert not (await restore(new, "", file)).problems

    async with hosted(new) as again:
        assert again.organiser.token == host.organiser.token
        assert await again.organiser.export(over.id) == await host.organiser.export(over.id)
        assert len((await again.organiser.list_matches()).matches) == 4
        calls = await again.client(judge.token).judging.open_calls()
        assert [call.match.match_id for call in calls] == [live.id]
        assert (await failure_of(again.client(sacked.token).server_info()))[0] == "UNAUTHENTICATED"
        assert "archived" in (await failure_of(again.organiser.view(archived.id)))[1]
        name = f"match:{archived.id}"
        assert await maintenance.marker_of(again.store, name) == await maintenance.marker_of(host.store, name)

        tournaments = again.organiser.tournaments
        assert {line.player_id: line.points for line in await tournaments.standings(cup.id)} == points
        await again.client(cup.players[playing.id_b].token).act(playing.match_id, "concede")
        assert sorted(line.points for line in await tournaments.standings(cup.id)) == [0, 0, 3, 3]


async def test_a_backup_amid_play_holds_all_that_was_acknowledged_before_it(host, tmp_path):
    async with Crowd(host.organiser) as crowd:
        await crowd.progress(150)
        before = list(crowd.receipts)
        assert not (await back_up(host.folder, "", tmp_path / "backup.gz")).problems
    await restore(tmp_path / "new", "", tmp_path / "backup.gz")
    async with hosted(tmp_path / "new") as again:
        for match_id in {receipt.match_id for receipt in before}:
            assert verify_match(await again.organiser.export(match_id), Trust(receipts=before)).fault is None


async def test_a_round_that_begins_during_a_backup_comes_with_its_matches(host, tmp_path, monkeypatch):
    cup, log_names = await Cup.of(host, 2), maintenance.log_names

    async def with_a_round_in_between(store, kind="", **options):
        if kind:
            await cup.concede(*await cup.start())
            await cup.points()
        return await log_names(store, kind, **options)

    with monkeypatch.context() as patch:
        patch.setattr(maintenance, "log_names", with_a_round_in_between)
        await back_up(host.folder, "", tmp_path / "backup.gz")
    assert (await restore(tmp_path / "new", "", tmp_path / "backup.gz")).counts["matches"] == 1
    async with hosted(tmp_path / "new") as again:
        bundle = await again.organiser.tournaments.export(cup.id)
    assert verify_bundle(lines_of(bundle), Trust()).fault is None


async def test_a_correction_during_a_backup_is_in_both_logs_or_in_neither(host, tmp_path, monkeypatch):
    cup, read_whole = await Cup.of(host, 2), maintenance.read_whole
    (pairing,) = await cup.start()
    await cup.concede(pairing)
    await cup.points()

    async def after_a_correction(store, name):
        if name.startswith("match:"):
            await cup.enter(1, 0, 2)
        return await read_whole(store, name)

    with monkeypatch.context() as patch:
        patch.setattr(maintenance, "read_whole", after_a_correction)
        await back_up(host.folder, "", tmp_path / "backup.gz")
    await restore(tmp_path / "new", "", tmp_path / "backup.gz")
    async with hosted(tmp_path / "new") as again:
        (table,) = (await again.organiser.tournaments.round(cup.id)).pairings
        assert (await again.organiser.view(pairing.match_id)).result == table.result
    assert table.result.score.wins_a == 2


async def test_a_damaged_log_is_named_and_the_rest_is_saved(host, tmp_path):
    good, wrong_type, forged = [(await finished_match(host))[0] for _ in range(3)]
    await host.redis.set(stream_keys(f"match:{wrong_type.id}")[0], "?")
    await host.redis.xadd(stream_keys(f"match:{forged.id}")[0], {"hash": "?", "data": "?"}, id="5-0")
    outcome = await back_up(host.folder, "", tmp_path / "backup.gz")
    assert show_outcome(outcome, "", as_json=True) == 1
    assert sorted(problem.split()[4] for problem in outcome.problems) == sorted([wrong_type.id, forged.id])
    saved = {item.name for item in backup_file.read_items(tmp_path / "backup.gz.partial")}
    assert saved == {f"match:{good.id}", f"match:{forged.id}"}
    assert not (tmp_path / "backup.gz").exists()
    restored = await restore(tmp_path / "new", "", tmp_path / "backup.gz.partial")
    assert any(wrong_type.id in problem for problem in restored.problems)


async def test_a_backup_that_is_not_whole_leaves_the_last_one(host, tmp_path, monkeypatch):
    cup, file, read_whole = await Cup.of(host, 2), tmp_path / "safe" / "backup.gz", maintenance.read_whole
    (pairing,) = await cup.start()
    await cup.concede(pairing)
    await cup.points()
    lost = await host.match()
    file.parent.mkdir()
    await back_up(host.folder, "", file)
    last = file.read_bytes()

    async def failing(error, mishap):
        async def read(store, name):
            await mishap()
            return await read_whole(store, name)

        with monkeypatch.context() as patch, pytest.raises(error):
            patch.setattr(maintenance, "read_whole", read)
            await back_up(host.folder, "", file)
        assert list(file.parent.iterdir()) == [file]

    async def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))

    async def interrupt():
        raise asyncio.CancelledError

    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    try:
        await failing(BadInput, fill_the_disk)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    await failing(asyncio.CancelledError, interrupt)
    await failing(BadInput, lambda: rekeying.rotate_key(host.folder, ""))

    await host.redis.delete(stream_keys(f"match:{lost.id}")[0])
    await host.redis.xdel(stream_keys(f"match:{pairing.match_id}")[0], "2-0")
    problems = " ".join((await back_up(host.folder, "", file)).problems)
    assert f"{lost.id} is gone" in problems
    assert f"{pairing.match_id} has lost records" in problems
    assert file.read_bytes() == last


async def test_a_restore_that_was_cut_off_is_not_served(tmp_path, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(TypeError):
        patch.setattr(maintenance, "put", None)
        await restore(tmp_path, "", FIRST_FORMAT)
    async with open_store(tmp_path) as store:
        with pytest.raises(BadInput, match="has not finished"):
            await keys_to_serve(tmp_path, store)
    outcome = await restore(tmp_path, "", FIRST_FORMAT)
    assert not outcome.problems
    assert (outcome.counts["matches"], outcome.counts["archived_matches"]) == (1, 1)
    async with open_store(tmp_path) as store:
        await keys_to_serve(tmp_path, store)


async def test_a_restore_overwrites_nothing(host, tmp_path):
    match, file = await host.match(), tmp_path / "backup.gz"
    await back_up(host.folder, "", file)
    await match.play("a: hit 6")
    with pytest.raises(BadInput, match="This Redis is in use"):
        await restore(tmp_path / "new", host.redis_url, file)
    assert not (tmp_path / "new").exists()
    assert await host.store.length(f"match:{match.id}") == 2
    stranger = load_or_make_keys(tmp_path / "stranger")
    with pytest.raises(BadInput, match="another referee's keys"):
        await restore(tmp_path / "stranger", "", file)
    assert load_keys(tmp_path / "stranger").token_secret == stranger.token_secret


async def test_no_backup_is_taken_of_the_wrong_redis_or_into_the_data_folder(tmp_path):
    load_or_make_keys(tmp_path / "data")
    with pytest.raises(BadInput, match="has no Redis of its own"):
        await back_up(tmp_path / "data", "", tmp_path / "backup.gz")
    with pytest.raises(BadInput, match="would be lost with it"):
        await back_up(tmp_path / "data", "", tmp_path / "data" / "keys.json")


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: data[:-5], "cut short"),
        (lambda data: data[: len(data) // 2], "cut short"),
        (lambda data: data[:-6] + bytes([data[-6] ^ 1]) + data[-5:], "damaged"),
        (lambda data: gzip.compress(gzip.decompress(data).rpartition(b'{"logs"')[0]), "cut short"),
        (lambda data: gzip.compress(gzip.decompress(data).replace(b'"match:', b'"{m}:')), "damaged"),
        (lambda _: gzip.compress(json.dumps({"format": "referee-backup", "version": 2}).encode()), "later"),
        (lambda _: b"", "not a backup"),
        (gzip.decompress, "not a backup"),
    ],
)
async def test_a_bad_backup_is_refused_before_anything_is_written(tmp_path, spoil, message):
    (tmp_path / "bad.gz").write_bytes(spoil(FIRST_FORMAT.read_bytes()))
    with pytest.raises(BadInput, match=message):
        await restore(tmp_path / "new", "", tmp_path / "bad.gz")
    assert not (tmp_path / "new").exists()


async def test_no_clock_is_charged_for_the_time_between_backup_and_restore(host, tmp_path):
    match = await host.match(time_control=TimeControl(move_seconds=3600))
    await back_up(host.folder, "", tmp_path / "backup.gz")
    await restore(tmp_path / "new", "", tmp_path / "backup.gz")
    settings = replace(host.settings, clock=lambda: host.clock() + 24 * 3600 * 1000)
    async with (
        open_store(tmp_path / "new") as store,
        serving(store, settings) as running,
        Referee(running.address, match.a.token) as player,
    ):
        # Record 2 is the outage.
        assert (await player.act(match.id, "hit 6")).accepted.seq >= 3


async def test_the_card_library_is_backed_up_and_restored(host, tmp_path):
    status = (await host.organiser.library.load(SET)).status
    file, new = tmp_path / "backup.gz", tmp_path / "new"
    saved = await back_up(host.folder, "", file)
    assert (saved.counts["card_libraries"], saved.counts["records"], saved.problems) == (1, 0, [])
    assert await restore(new, "", file) == saved
    async with hosted(new) as again:
        assert await again.client().library.status() == status
        await again.match(GAME, decks=[deck("MOON/"), deck("STAR/")])

    await host.redis.xdel(*await host.redis.keys("*library*"), "3-0")
    assert "library" in (await back_up(host.folder, "", file)).problems[0]


async def test_applications_and_contacts_are_backed_up_and_restored(host, tmp_path):
    cup = await Cup.of(host, 0)
    await cup.tournaments.register(cup.id, b"name,email\nAnn,ann@example.org\n")
    link = (await host.organiser.entries.set_sign_up(cup.id, is_open=True, approval=True)).link
    ticket = (await host.client().entries.sign_up(link, "Bo", contact="bo@example.org")).application.ticket
    assert not (await back_up(host.folder, "", tmp_path / "backup.gz")).problems
    assert not (await restore(tmp_path / "new", "", tmp_path / "backup.gz")).problems
    async with hosted(tmp_path / "new") as again:
        await again.organiser.entries.decide(cup.id, "Bo", approve=True)
        assert (await again.client().entries.get(ticket)).application.token
        players = await again.organiser.tournaments.players(cup.id, with_contacts=True)
        assert [who.contact for who in players] == ["ann@example.org", "bo@example.org"]
