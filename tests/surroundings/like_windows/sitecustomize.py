"""On PYTHONPATH, it takes from the project's code, in every process, much of what Windows lacks."""

import asyncio
import builtins
import os
import signal

_import = builtins.__import__


def _import_as_on_windows(name, globals=None, *rest, **keywords):
    importer = (globals or {}).get("__package__") or ""
    if name in ("fcntl", "grp", "pwd", "resource", "termios", "uvloop") and importer.startswith("referee"):
        raise ModuleNotFoundError(f"No module named {name!r}", name=name)
    return _import(name, globals, *rest, **keywords)


builtins.__import__ = _import_as_on_windows
del asyncio.SelectorEventLoop.add_signal_handler, signal.SIGHUP
for lacking in ("fork", "fchmod", "fchown", "killpg", "O_DIRECTORY", "O_NOFOLLOW"):
    delattr(os, lacking)
