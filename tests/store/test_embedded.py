"""The Redis that a referee runs for itself."""

import asyncio
import os
import resource
import signal
import sys

import psutil
import pytest

from referee_store.durability import risks
from referee_store.embedded.server import FolderInUse, embedded_redis
from referee_store.errors import Unavailable
from tests.store.writing import append, entries, fill, opened, patiently
from tests.support.service import eventually

LOG = "match:1"
OWNER = """
import asyncio, pathlib, sys
from referee_store.embedded.server import embedded_redis

async def main():
    async with embedded_redis(sys.argv[1], pathlib.Path(sys.argv[2])) as url:
        print(url, flush=True)
        await asyncio.to_thread(sys.stdin.read)

asyncio.run(main())
"""


def server_of(folder):
    return psutil.Process(int((folder / "redis.pid").read_text()))


async def has_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


async def write(program, folder, length):
    async with embedded_redis(program, folder) as url, opened(url) as store:
        await fill(store, LOG, length)


async def read(program, folder):
    async with embedded_redis(program, folder) as url, opened(url) as store:
        return await store.read_all(LOG)


def file_in_use(folder):
    [file] = folder.glob("appendonlydir/*.incr.aof")
    return file


@pytest.mark.parametrize(
    "name", [os.fsdecode(b"caf\xe9"), "my 'data' \"大会\" 100%?#", "/".join(["a long way down"] * 12)]
)
async def test_data_outlives_a_restart_whatever_the_folder_is_called(redis_program, tmp_path, name):
    await write(redis_program, tmp_path / name, 3)
    assert await read(redis_program, tmp_path / name) == entries(3)


async def test_it_risks_nothing_is_private_and_stops_with_its_owner(redis_program, tmp_path):
    folder = tmp_path / "redis"
    async with embedded_redis(redis_program, folder) as url, opened(url) as store:
        assert await risks(store.router) == []
        server = server_of(folder)
        assert server.net_connections("inet") == []
        assert folder.stat().st_mode & 0o077 == 0
    assert not server.is_running()


async def test_it_is_started_again_after_kill_9(redis_program, tmp_path):
    async with embedded_redis(redis_program, tmp_path) as url, opened(url) as store:
        await fill(store, LOG, 3)
        server = server_of(tmp_path)
        server.kill()
        await eventually(lambda: has_gone(server))
        assert await patiently(lambda: store.read_all(LOG)) == entries(3)
        assert await append(store, LOG, 4)


async def test_a_full_disk_fails_the_append_and_loses_none_before_it(redis_program, tmp_path):
    async with embedded_redis(redis_program, tmp_path) as url, opened(url) as store:
        await fill(store, LOG, 100)
        room = file_in_use(tmp_path).stat().st_size + 20
        server_of(tmp_path).rlimit(resource.RLIMIT_CORE, (0, 0))
        server_of(tmp_path).rlimit(resource.RLIMIT_FSIZE, (room, room))
        with pytest.raises(Unavailable):
            await append(store, LOG, 101)
        assert await patiently(lambda: store.read_all(LOG)) == entries(100)
        assert await append(store, LOG, 101)


@pytest.mark.parametrize("missing_bytes", [1, 14, 30, 150])
async def test_half_a_write_at_the_end_is_dropped_whole(redis_program, tmp_path, missing_bytes):
    """Left to itself, Redis loses what is written after a tear within a MULTI, at the restart after next."""
    async with embedded_redis(redis_program, tmp_path) as url, opened(url) as store:
        await fill(store, LOG, 2)
        await append(store, LOG, 3, indexes={"open": 1})
    file = file_in_use(tmp_path)
    os.truncate(file, file.stat().st_size - missing_bytes)
    async with embedded_redis(redis_program, tmp_path) as url, opened(url) as store:
        assert (await store.read_all(LOG), await store.listed("open", 1)) == (entries(2), [])
        assert await append(store, LOG, 3)
    assert await read(redis_program, tmp_path) == entries(3)


async def test_damage_within_the_file_is_reported_and_nothing_is_dropped(redis_program, tmp_path):
    await write(redis_program, tmp_path, 3)
    file = file_in_use(tmp_path)
    damaged = b"?" + file.read_bytes()[1:]
    file.write_bytes(damaged)
    with pytest.raises(Unavailable, match=r"(?s)didn't start.*Bad file format"):
        await read(redis_program, tmp_path)
    assert file.read_bytes() == damaged


async def test_a_rewritten_file_holds_only_commands_that_redis_7_knows(redis_program, tmp_path):
    async with embedded_redis(redis_program, tmp_path) as url, opened(url) as store:
        await append(store, LOG, 1, indexes={"open": 1})
        connection = store.router.connection((await store.router.nodes())[0])
        await connection.send(("BGREWRITEAOF",))

        async def is_rewritten():
            return b"aof_rewrite_in_progress:0" in await connection.send(("INFO", "persistence"))

        await eventually(is_rewritten)
    [base] = tmp_path.glob("appendonlydir/*.base.*")
    lines = base.read_bytes().split(b"\r\n")
    commands = {lines[at + 2] for at, line in enumerate(lines) if line.startswith(b"*")}
    assert commands == {b"SELECT", b"XADD", b"XSETID", b"ZADD"}


async def test_a_folder_in_use_is_refused_with_the_way_to_share_it(redis_program, tmp_path):
    async with embedded_redis(redis_program, tmp_path) as url:
        with pytest.raises(FolderInUse, match="--redis unix://") as caught:
            await read(redis_program, tmp_path)
        async with opened(caught.value.url) as store:
            assert await append(store, LOG, 1)
        assert caught.value.url == url


async def test_kill_9_of_its_owner_leaves_no_orphan_and_the_folder_opens_at_once(redis_program, tmp_path):
    pipe = asyncio.subprocess.PIPE
    owner = await asyncio.create_subprocess_exec(
        sys.executable, "-c", OWNER, redis_program, tmp_path, stdin=pipe, stdout=pipe
    )
    try:
        async with opened((await owner.stdout.readline()).decode()) as store:
            await fill(store, LOG, 3)
        server = server_of(tmp_path)
    finally:
        owner.send_signal(signal.SIGKILL)
        await owner.wait()
    assert await read(redis_program, tmp_path) == entries(3)
    await eventually(lambda: has_gone(server))
