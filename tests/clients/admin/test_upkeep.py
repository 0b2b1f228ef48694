"""`referee admin reindex` and `rotate-key`, and all of `admin` on Sentinel and Cluster."""

import pytest

from chaos.fleets import ClusterFleet, Layout, running_fleet
from referee.service.auth.keys import load_keys, rotate_signing_key
from referee.v1.match_pb2 import TimeControl
from referee_admin.archive import Archiver, unarchive
from referee_admin.backup import back_up
from referee_admin.indexes import rebuild_indexes
from referee_admin.restoring import restore
from referee_replay.verify.audit import evidence_files
from referee_replay.verify.match import verify_match
from referee_replay.verify.trust import Trust
from referee_store import maintenance
from referee_store.errors import Unavailable
from referee_store.keys import index_key, shard_of, stream_keys
from referee_store.steadiness import steady
from tests.clients.admin.operating import finished_match, hosted
from tests.support.processes import referee
from tests.support.service import eventually, failure_of
from tests.support.tournaments import Cup

HOUR = TimeControl(move_seconds=3600)


@pytest.fixture
async def host(tmp_path):
    async with hosted(tmp_path) as service:
        yield service


async def indexes_of(host):
    """Once the referee has done the work that is listed."""

    async def is_idle():
        return not await host.redis.keys("*:index:unreported") + await host.redis.keys("*:index:owing")

    await eventually(is_idle)
    return {
        key: await host.redis.zrange(key, 0, -1, withscores=True)
        for key in await host.redis.keys("*:index:*")
    }


async def test_the_indexes_come_back_as_they_were(host):
    over, _ = await finished_match(host)
    await host.match(time_control=HOUR)
    disputed = await host.match()
    await disputed.a.judging.call(disputed.id, "Judge!")
    await host.judge()
    cup = await Cup.of(host, 4)
    await cup.concede((await cup.start())[0])
    before, records = await indexes_of(host), await cup.records()
    assert {key.rpartition(b":")[2] for key in before} == {b"matches", b"deadlines", b"calls", b"tournaments"}

    await host.redis.delete(*before)
    ghost, ended = f"match:{'0' * 24}", f"match:{over.id}"
    await host.redis.zadd(index_key(shard_of(ghost), "matches"), {ghost: 1, "not a log": 2})
    await host.redis.zadd(index_key(shard_of(ended), "calls"), {ended: 1})
    await host.redis.set(index_key(0, "tournaments"), "not an index")
    assert referee("admin", "reindex", "--data", host.folder, "--json").json == {"indexed": 6, "problems": []}
    assert await indexes_of(host) == before
    assert await cup.records() == records


async def test_a_match_that_moves_on_meanwhile_gets_its_latest_scores(host, monkeypatch):
    match, set_scores = await host.match(time_control=HOUR), maintenance.set_scores

    async def too_late(*arguments):
        monkeypatch.undo()
        await match.play("a: concede")
        return await set_scores(*arguments)

    monkeypatch.setattr(maintenance, "set_scores", too_late)
    assert not (await rebuild_indexes(host.store)).problems
    assert [key.rpartition(b":")[2] for key in await indexes_of(host)] == [b"matches"]


async def test_a_damaged_log_is_named_and_stays_listed(host):
    match = await host.match()
    await host.redis.xadd(stream_keys(f"match:{match.id}")[0], {"hash": "?", "data": "?"}, id="2-0")
    [problem] = (await rebuild_indexes(host.store)).problems
    assert match.id in problem
    assert len(await indexes_of(host)) == 1


async def test_after_a_change_of_key_old_evidence_receipts_and_tokens_hold(host):
    match, first_key = await host.match(), load_keys(host.folder).signer.public_key
    receipts = [one.accepted.receipt for one in await match.play("a: hit 6")]
    old_evidence = await host.organiser.export(match.id)

    second_key = rotate_signing_key(host.folder).signer.public_key
    rotated = referee("admin", "rotate-key", "--data", host.folder, "--json").json
    assert rotated["former_public_keys"] == [first_key, second_key]

    async def has_changed_over():
        return (await host.organiser.server_info()).public_key == rotated["public_key"]

    await eventually(has_changed_over)
    receipts += [one.accepted.receipt for one in await match.play("b: concede")]
    assert [one.public_key for one in receipts] == [first_key, rotated["public_key"]]
    assert verify_match(old_evidence, Trust([first_key], receipts[:1])).fault is None
    for pinned in (first_key, rotated["public_key"]):
        assert verify_match(await match.a.export(match.id), Trust([pinned], receipts)).fault is None
    assert (host.folder / "keys.json").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("layout", [Layout("cluster", 0), Layout("sentinel", 1)], ids=["cluster", "sentinel"])
async def test_every_command_works_beyond_one_redis(layout, redis_program, tmp_path):
    file, shelves = tmp_path / "backup.gz", tmp_path / "archive"
    async with hosted(tmp_path / "old") as old:
        matches = [(await finished_match(old))[0] for _ in range(12)]
        evidence = [await old.organiser.export(match.id) for match in matches]
        await back_up(old.folder, "", file)
    (tmp_path / "fleet").mkdir()
    async with running_fleet(layout, redis_program, tmp_path / "fleet") as fleet:
        assert not (await restore(tmp_path / "new", fleet.url, file)).problems
        async with hosted(tmp_path / "new", fleet.url) as new:
            keys = load_keys(new.folder)
            assert (await Archiver(new.store, keys, shelves, 0, 0).run()).counts["archived"] == 12
            assert (await back_up(new.folder, fleet.url, file)).counts["archived_matches"] == 12
            assert "archived" in (await failure_of(new.organiser.view(matches[0].id)))[1]
            assert not (await unarchive(new.store, keys, evidence_files([shelves]))).problems
            assert (await rebuild_indexes(new.store)).counts["indexed"] == 12
            assert [await new.organiser.export(match.id) for match in matches] == evidence
            await check_nothing_is_missed(fleet, new, f"match:{matches[0].id}", file)


async def check_nothing_is_missed(fleet, host, name, file):
    """While a slot moves, and if a server changes under a command, it fails."""
    shard, last = shard_of(name), file.read_bytes()
    source, keys = await fleet.primary(shard), load_keys(host.folder)
    with pytest.raises(Unavailable, match="restarted, failed over or moved"):
        async with steady(host.store):
            if not isinstance(fleet, ClusterFleet):
                (replica,) = await fleet.replicas_of(source)
                # Away and back, before any Sentinel can notice.
                await source.ask("REPLICAOF", "127.0.0.1", replica.port)
                await source.ask("REPLICAOF", "NO", "ONE")
                return
            async with fleet.moving(shard, source, next(one for one in fleet.nodes if one is not source)):
                for command in (
                    back_up(host.folder, fleet.url, file),
                    restore(host.folder, fleet.url, file),
                    rebuild_indexes(host.store),
                    Archiver(host.store, keys, file.with_name("archive"), 0, 0).run(),
                ):
                    with pytest.raises(Unavailable, match="handing"):
                        await command
            await fleet.settle()
    assert file.read_bytes() == last
    assert (await back_up(host.folder, fleet.url, file)).counts["matches"] == 12
