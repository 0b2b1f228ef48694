"""`referee admin archive` and `unarchive`."""

import pytest

from referee.errors import BadInput
from referee.log.envelope import lines_of
from referee.match.kind import UNREPORTED
from referee.service.auth.keys import load_keys, load_or_make_keys
from referee.v1.dispute_pb2 import RULING_KIND_NOTE, Ruling
from referee_admin.archive import Archiver, unarchive
from referee_replay.verify.audit import evidence_files
from referee_replay.verify.bundle import verify_bundle
from referee_replay.verify.match import verify_match
from referee_replay.verify.trust import Trust
from referee_store import maintenance
from referee_store.keys import stream_keys
from tests.clients.admin.operating import finished_match, hosted
from tests.support.processes import referee
from tests.support.service import failure_of
from tests.support.tournaments import Cup

NOTE = Ruling(kind=RULING_KIND_NOTE, reason="An afterthought.")


@pytest.fixture
async def host(tmp_path):
    async with hosted(tmp_path / "data") as service:
        service.shelves = tmp_path / "archive"
        yield service


def archive(host, older_than=0, forget_after=0):
    return Archiver(host.store, load_keys(host.folder), host.shelves, older_than, forget_after).run()


async def test_a_match_goes_out_and_comes_back_under_a_running_referee(host, caplog):
    match, receipts = await finished_match(host, request_id="once")
    live, evidence = await host.match(), await host.organiser.export(match.id)

    ran = referee("admin", "archive", host.shelves, "--older-than", 0, "--data", host.folder, "--json")
    assert (ran.status, ran.json["archived"], ran.json["still_on"]) == (0, 1, 1)
    [file] = evidence_files([host.shelves])
    assert file.read_bytes() == evidence
    assert verify_match(evidence, Trust(receipts=receipts)).fault is None
    assert not await host.redis.exists(stream_keys(f"match:{match.id}")[1])
    assert [one.match_id for one in (await host.organiser.list_matches()).matches] == [live.id]

    # One referee has it in memory, and the other has never seen it.
    async with hosted(host.folder, host.redis_url) as cold:
        for one in (host, cold):
            for call in (
                one.client(match.a.token).act(match.id, "hit 1"),
                one.organiser.judging.rule(match.id, NOTE),
                one.organiser.create_match("bash-and-smash", ["Ann", "Bo"], request_id="once"),
                one.client().view(match.id),
                anext(one.client().watch(match.id)),
                one.organiser.export(match.id),
            ):
                status, message = await failure_of(call)
                assert status == "NOT_FOUND"
                assert f"archived in the folder {file.parent.name}" in message
    assert not caplog.records

    assert (
        referee("admin", "unarchive", host.shelves, "--data", host.folder, "--json").json["brought_back"] == 1
    )
    assert await match.a.export(match.id) == evidence
    assert len((await host.organiser.list_matches()).matches) == 2
    assert (await host.organiser.judging.rule(match.id, NOTE)).accepted.seq == 5
    assert (await unarchive(host.store, load_keys(host.folder), [file])).counts["already_there"] == 1

    assert (await archive(host)).counts["archived"] == 1
    assert len(verify_match(file.read_bytes()).history.records) == 5
    assert [earlier.read_bytes() for earlier in file.parent.glob("*.earlier-*")] == [evidence]


async def test_a_tournaments_matches_stay_until_it_is_over_and_its_bundle_needs_them_back(host):
    cup = await Cup.of(host, 4)
    await cup.concede(*await cup.start())
    assert (await archive(host)).counts["tournament_not_over"] == 2
    await cup.tournaments.finish(cup.id, early=True)
    points, bundle = await cup.points(), await cup.tournaments.export(cup.id)

    assert (await archive(host)).counts["archived"] == 2
    assert await cup.points() == points
    assert len((await cup.tournaments.round(cup.id)).pairings) == 2
    assert f"tournament-{cup.id}" in (await failure_of(cup.tournaments.export(cup.id)))[1]

    await unarchive(
        host.store, load_keys(host.folder), evidence_files([host.shelves / f"tournament-{cup.id}"])
    )
    assert await cup.tournaments.export(cup.id) == bundle
    assert verify_bundle(lines_of(bundle), Trust()).fault is None


async def test_what_is_recent_disputed_or_damaged_stays(host):
    disputed, damaged = [(await finished_match(host))[0] for _ in range(2)]
    assert (await disputed.b.judging.call(disputed.id, "I didn't mean it.")).HasField("accepted")
    assert not (await archive(host, older_than=1)).counts.total()
    await host.redis.xadd(stream_keys(f"match:{damaged.id}")[0], {"hash": "?", "data": "?"}, id="5-0")
    outcome = await archive(host)
    assert +outcome.counts == {"still_on": 1}
    assert [f"{damaged.id} stays" in one and "Record 5" in one for one in outcome.problems] == [True]
    assert not list(host.shelves.rglob("*.jsonl"))


@pytest.mark.parametrize("meanwhile", ["a ruling", "a refusal", "a result to report"])
async def test_a_match_that_changes_while_it_is_written_stays(host, monkeypatch, meanwhile):
    match, _ = await finished_match(host)
    take_out = maintenance.take_out

    async def too_late(store, log, *arguments, **keywords):
        if meanwhile == "a ruling":
            await host.organiser.judging.rule(match.id, NOTE)
        elif meanwhile == "a refusal":
            await match.a.act(match.id, "hit 1")
        else:
            await maintenance.set_scores(store, log.name, log.tips[0], {UNREPORTED: 4})
        return await take_out(store, log, *arguments, **keywords)

    monkeypatch.setattr(maintenance, "take_out", too_late)
    assert +(await archive(host)).counts == {"in_recent_use": 1}
    assert verify_match(await host.organiser.export(match.id)).fault is None
    assert not list(host.shelves.rglob("*.jsonl"))


async def test_a_match_stays_unless_its_file_reads_back(host, monkeypatch):
    match, _ = await finished_match(host)
    monkeypatch.setattr("referee.files.os.replace", lambda _, path: path.write_bytes(b"something else"))
    with pytest.raises(BadInput, match="doesn't read back"):
        await archive(host)
    assert await host.store.length(f"match:{match.id}") == 4


async def test_only_the_match_as_it_was_archived_comes_back(host, tmp_path):
    match, _ = await finished_match(host)
    early, keys = await host.organiser.export(match.id), load_keys(host.folder)
    await host.organiser.judging.rule(match.id, NOTE)
    await archive(host, forget_after=1)
    [file] = evidence_files([host.shelves])
    marker = stream_keys(f"match:{match.id}")[0]
    assert 0 < await host.redis.ttl(marker) <= 24 * 3600

    for data, whose, message in [
        (early, keys, "at another moment"),
        (file.read_bytes().replace(b'"seq":2', b'"seq":3'), keys, "does not verify"),
        (file.read_bytes(), load_or_make_keys(tmp_path / "stranger"), "another key"),
        (b"Hello", keys, "not an evidence file"),
    ]:
        (tmp_path / "offered.jsonl").write_bytes(data)
        [problem] = (await unarchive(host.store, whose, [tmp_path / "offered.jsonl"])).problems
        assert message in problem

    await host.redis.delete(marker)
    assert (await unarchive(host.store, keys, [file])).counts["brought_back"] == 1
    assert await host.organiser.export(match.id) == file.read_bytes()
