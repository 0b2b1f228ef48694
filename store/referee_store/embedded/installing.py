"""Finds a Redis server program, or installs one."""

import asyncio
import fcntl
import os
import re
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

import platformdirs

from referee_store.errors import Unavailable
from referee_store.redis.greeting import OLDEST_VERSION

_VARIABLE = "REFEREE_REDIS_SERVER"
_PACKAGE = "redis-server >=7,<9"


async def find_redis_server(say: Callable[[str], None]) -> str:
    """The one that the user names, else one on PATH, else conda-forge's, installed once."""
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
    return await _installed(platformdirs.user_cache_path("referee") / "redis", say)


def _is_usable(program: str) -> bool:
    try:
        said = subprocess.run([program, "--version"], capture_output=True, text=True, timeout=30, check=False)
    except (OSError, subprocess.TimeoutExpired):
        return False
    version = re.search(r"\bv=(\d+)\.", said.stdout)
    return version is not None and int(version[1]) >= OLDEST_VERSION


async def _installed(prefix: Path, say: Callable[[str], None]) -> str:
    program, finished = prefix / "bin" / "redis-server", prefix / "installed"
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with prefix.with_suffix(".lock").open("w") as lock:
        await asyncio.to_thread(fcntl.flock, lock, fcntl.LOCK_EX)
        if not (finished.exists() and program.exists()):
            say(f"No Redis server found: installing conda-forge's, once, into {prefix}")
            shutil.rmtree(prefix, ignore_errors=True)
            await _install(prefix)
            finished.touch()
    return str(program)


async def _install(prefix: Path) -> None:
    import rattler  # Slow to load, and needed once.

    try:
        packages = await rattler.solve(
            ["conda-forge"], [_PACKAGE], virtual_packages=rattler.VirtualPackage.detect()
        )
        await rattler.install(packages, prefix, show_progress=False)
    except Exception as error:  # rattler's errors share no base class
        raise Unavailable(
            f"Couldn't install a Redis server from conda-forge: {error}\n"
            f"Install redis-server or valkey-server {OLDEST_VERSION} or later, or name one in {_VARIABLE}."
        ) from None
