"""Finding a Redis server program."""

import pytest
import rattler

from referee_store.embedded.installing import find_redis_server
from referee_store.errors import Unavailable


@pytest.fixture
def install(tmp_path, monkeypatch):
    """On a machine with no Redis and no network, makes a program that only states its version."""

    async def offline(*_, **__):
        raise OSError("no route to the channel")

    monkeypatch.delenv("REFEREE_REDIS_SERVER", raising=False)
    for name in ("https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path / "cache")
    monkeypatch.setattr(rattler, "solve", offline)

    def install(path, version):
        program = tmp_path / path
        program.parent.mkdir(parents=True, exist_ok=True)
        program.write_text(f"#!/bin/sh\necho 'Server v={version} sha=0'\n")
        program.chmod(0o755)
        return str(program)

    return install


async def test_the_named_program_comes_before_the_path(install, monkeypatch, redis_program):
    install("bin/redis-server", "8.0.0")
    monkeypatch.setenv("REFEREE_REDIS_SERVER", redis_program)
    assert await find_redis_server(pytest.fail) == redis_program


@pytest.mark.parametrize("version", ["6.2.6", "none", None])
async def test_a_named_program_that_will_not_do_is_an_error(install, monkeypatch, tmp_path, version):
    install("bin/redis-server", "8.0.0")
    monkeypatch.setenv(
        "REFEREE_REDIS_SERVER", install("mine", version) if version else str(tmp_path / "absent")
    )
    with pytest.raises(Unavailable, match=r"REFEREE_REDIS_SERVER is .* version 7 or later"):
        await find_redis_server(pytest.fail)


async def test_an_old_redis_on_the_path_is_passed_over(install):
    install("bin/redis-server", "6.0.16")
    valkey = install("bin/valkey-server", "10.0.1")
    assert await find_redis_server(pytest.fail) == valkey


async def test_an_earlier_install_is_used_in_silence(install, tmp_path):
    program = install("cache/redis/bin/redis-server", "8.0.0")
    (tmp_path / "cache/redis/installed").touch()
    assert await find_redis_server(pytest.fail) == program


async def test_half_an_install_is_begun_again_and_a_failure_says_what_to_do(install):
    install("cache/redis/bin/redis-server", "8.0.0")
    said = []
    with pytest.raises(Unavailable, match=r"no route to the channel\nInstall redis-server"):
        await find_redis_server(said.append)
    assert "installing conda-forge's" in said[0]


async def test_without_a_home_it_goes_among_the_temporary_files_and_a_proxy_is_named(
    install, tmp_path, monkeypatch
):
    (tmp_path / "cache").touch()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setenv("https_proxy", "http://ann:secret@proxy.invalid:3128")
    said = []
    with pytest.raises(Unavailable, match=r"The proxy http://proxy\.invalid:3128 is set"):
        await find_redis_server(said.append)
    assert f"into {tmp_path}/referee-" in said[0]
