"""Finds a Redis server program, or installs one."""

import asyncio
import os
import re
import shutil
import subprocess
import tempfile
import urllib.request
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import platformdirs

from referee_store.embedded.system import check_supported, private_folder, take
from referee_store.errors import Unavailable
from referee_store.redis.addresses import without_password
from referee_store.redis.greeting import OLDEST_VERSION

_VARIABLE = "REFEREE_REDIS_SERVER"
_PACKAGE = "redis-server >=7,<9"
_PATIENCE_SECONDS = 300


async def find_redis_server(say: Callable[[str], None]) -> str:
    """The one that the user names, else one on PATH, else conda-forge's, installed once."""
    check_supported()
    if named := os.environ.get(_VARIABLE):
        if not _is_usable(named):
            raise Unavailable(
                f"{_VARIABLE} is {named}, which is no Redis or Valkey server "
                f"of version {OLDEST_VERSION} or later."
            )
        return named
    for name in ("redis-server", "valkey-server"):
        if (found := shutil.which(name)) and _is_usable(found):
            return found
    return await _installed(_prefix(), say)


def _is_usable(program: str) -> bool:
    try:
        said = subprocess.run([program, "--version"], capture_output=True, timeout=30, check=False)
    except (OSError, subprocess.TimeoutExpired):
        return False
    version = re.search(rb"\bv=(\d+)\.", said.stdout)
    return version is not None and int(version[1]) >= OLDEST_VERSION


def _prefix() -> Path:
    """In the user's cache, unless there is no home, or it is read-only and has no Redis yet."""
    with suppress(OSError, RuntimeError):
        prefix = platformdirs.user_cache_path("referee") / "redis"
        if prefix.is_absolute():
            if not _is_installed(prefix):
                prefix.parent.mkdir(parents=True, exist_ok=True)
                tempfile.TemporaryFile(dir=prefix.parent).close()
            return prefix
    return private_folder(os.getuid()) / "redis"


def _is_installed(prefix: Path) -> bool:
    return (prefix / "installed").exists() and (prefix / "bin" / "redis-server").exists()


async def _installed(prefix: Path, say: Callable[[str], None]) -> str:
    program = str(prefix / "bin" / "redis-server")
    if _is_installed(prefix):
        return program
    with prefix.with_suffix(".lock").open("ab") as lock:
        while not take(lock):  # noqa: ASYNC110 (another process is installing it)
            await asyncio.sleep(0.1)
        if not _is_installed(prefix):
            say(f"No Redis server found: installing conda-forge's, once, into {prefix}")
            shutil.rmtree(prefix, ignore_errors=True)
            await _install(prefix)
            if not _is_usable(program):
                raise _not_installed(f"{program} doesn't run here")
            (prefix / "installed").touch()
    return program


async def _install(prefix: Path) -> None:
    import rattler  # Slow to load, and needed once.

    try:
        # Its own cache would be in the home folder.
        with tempfile.TemporaryDirectory(dir=prefix.parent, ignore_cleanup_errors=True) as cache:
            async with asyncio.timeout(_PATIENCE_SECONDS):
                packages = await rattler.solve(
                    ["conda-forge"],
                    [_PACKAGE],
                    gateway=rattler.Gateway(cache_dir=Path(cache, "index")),
                    virtual_packages=rattler.VirtualPackage.detect(),
                )
                await rattler.install(packages, prefix, Path(cache, "packages"), show_progress=False)
    except Exception as error:  # rattler's errors share no base class
        why = str(error) or f"it took over {_PATIENCE_SECONDS} s"
        proxies = urllib.request.getproxies()
        if proxy := proxies.get("https") or proxies.get("all"):
            why += f"\nThe proxy {without_password(proxy)} is set (https_proxy or all_proxy)."
        raise _not_installed(why) from None


def _not_installed(why: str) -> Unavailable:
    return Unavailable(
        f"Couldn't install a Redis server from conda-forge: {why}\n"
        f"Install redis-server or valkey-server {OLDEST_VERSION} or later, or name one in {_VARIABLE}."
    )
