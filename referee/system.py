"""What differs between Linux, macOS and Windows, for a program that talks to a referee or is one."""

import asyncio
import signal
import sys
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")

# The server's half imports these where it needs them, and Windows has none of them.
UNIX_MODULES = ("fcntl", "grp", "pwd", "resource", "termios", "uvloop")
_USUAL_FILES = 65_536


def run(work: Coroutine[Any, Any, T]) -> T:
    """On the fastest event loop that there is, and with room for many connections."""
    allow_open_files()
    try:
        from uvloop import new_event_loop
    except ImportError:
        return asyncio.run(work)
    with asyncio.Runner(loop_factory=new_event_loop) as runner:
        return runner.run(work)


def need_unix() -> None:
    """Before a referee is run. It fails as one of its imports would, but before anything has been made."""
    import fcntl  # noqa: F401


def when_told_to_stop(stop: Callable[[], object]) -> None:
    """By SIGTERM or Ctrl-C."""
    loop = asyncio.get_running_loop()
    for number in (signal.SIGTERM, signal.SIGINT):
        try:
            loop.add_signal_handler(number, stop)
        except NotImplementedError:
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop))


def allow_open_files(wanted: int = _USUAL_FILES) -> int:
    """Raises the limit, for child processes too, as far towards `wanted` as it may. Returns how far."""
    try:
        import resource
    except ImportError:
        return sys.maxsize
    soft, hard = (
        sys.maxsize if limit == resource.RLIM_INFINITY else limit
        for limit in resource.getrlimit(resource.RLIMIT_NOFILE)
    )
    tried = min(wanted, hard)
    while tried > soft:
        # macOS has a ceiling of its own, below the hard limit that it reports.
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (tried, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
            return tried
        tried = tried * 7 // 8
    return soft
