"""A Redis that refuses writes, or that holds what no referee put there."""

import resource

import psutil
import pytest

from referee.service.hosting.health import Health
from referee.v1.match_pb2 import TimeControl
from referee_admin.indexes import rebuild_indexes
from referee_store.embedded import disk
from referee_store.errors import Unavailable
from referee_store.keys import shard_key, shard_of
from tests.store.writing import append, opened
from tests.support.service import eventually


async def test_each_refusal_is_named_and_health_follows_it(service, caplog):
    await service.redis.execute_command("ACL", "SETUSER", "ann", "on", ">right", "~*", "&*", "+@all")
    url = f"{service.redis_url}?username=ann&password=right"
    user = "ACL SETUSER ann"
    for fault, cure, cause in (
        ("CONFIG SET maxmemory 1", "CONFIG SET maxmemory 0", "memory is full.*OOM"),
        ("CONFIG SET min-replicas-to-write 1", "CONFIG SET min-replicas-to-write 0", "fewer replicas"),
        (f"{user} -xadd", f"{user} +xadd", "lacks a permission"),
        (f"{user} resetkeys", f"{user} ~*", "lacks a permission"),
        (f"{user} off", f"{user} on", "password is wrong"),
    ):
        await service.redis.execute_command(*fault.split())
        async with opened(url) as store:
            health = Health(store, ())
            with pytest.raises(Unavailable, match=cause):
                await append(store, "match:1", 1)
            caplog.clear()
            assert [await health.check(), await health.check()] == [False, False]
            assert any(cause.partition(".")[0] in line for line in caplog.messages)
            await service.redis.execute_command(*cure.split())
            assert await health.check()
    assert await service.store.length("match:1") == 0


async def test_a_full_disk_is_named_until_there_is_room(service, tmp_path, caplog, monkeypatch):
    match = await service.match()
    [folder] = [one.parent for one in tmp_path.rglob("redis.pid")]
    assert disk.why_unwritable(folder) == ""
    server = psutil.Process(int((folder / "redis.pid").read_text()))
    server.rlimit(resource.RLIMIT_CORE, (0, 0))
    server.rlimit(resource.RLIMIT_FSIZE, (1, 1))
    health = Health(service.store, ())

    async def is_named():
        assert not await health.check()
        return any("Not serving" in line and "No space left" in line for line in caplog.messages)

    with monkeypatch.context() as patch:
        patch.setattr(disk, "why_unwritable", lambda _: "No space left on device")
        with pytest.raises(Unavailable):
            await append(service.store, "match:1", 1)
        await eventually(is_named)
        with pytest.raises(Unavailable, match=r"can't write to its disk.*No space left on device"):
            await append(service.store, "match:1", 1)
    await eventually(health.check)
    await match.play("a: hit 1")


async def test_no_damaged_key_costs_a_verdict_and_the_operator_is_told(service, caplog):
    match = await service.match(time_control=TimeControl(move_seconds=2))
    shard = shard_of(f"match:{match.id}")
    indexes = [shard_key(shard, f"index:{name}") for name in ("deadlines", "matches", "calls", "unreported")]
    others = [shard_key(shard, name) for name in ("pulse", "silences", "leads")]
    async with service.redis.pipeline() as damage:
        for key in (*indexes, *others):
            damage.delete(key).lpush(key, "junk")
        await damage.execute()
    await service.pass_time(1)
    for response in await match.play("a: hit 1", "b: hit 2"):
        assert response.accepted.receipt.signature
    assert await service.store.listed("matches", 10) == []
    told = [line for line in caplog.messages if indexes[0] in line]
    assert ["referee admin reindex" in line for line in told] == [True]
    assert all(any(key in line for line in caplog.messages) for key in others)

    await rebuild_indexes(service.store)
    strays = {b"\xff": 1, "no name": 2, f"match:{match.id}0": "inf"}
    for key in (*indexes, *others[1:]):
        await service.redis.zadd(key, strays)
    await service.redis.set(others[0], "soon")
    assert [one.log for one in await service.store.listed("matches", 1)] == [f"match:{match.id}"]
    await service.pass_time(3)
    assert await service.store.listed("deadlines", 10) == []
    assert (await match.a.view(match.id)).result.double_loss
