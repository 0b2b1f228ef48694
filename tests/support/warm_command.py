"""Runs the command in a fork of a process that has imported it, since importing is most of a run's cost.

Each run is still a process of its own, with its own arguments, variables, folder, pipes and exit status.
"""

import atexit
import gc
import json
import os
import pkgutil
import select
import shlex
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib import import_module

# Nothing reads these on import. A run that changes any other variable needs another parent, or a true start.
_READ_LATE = ("REFEREE_", "XDG_", "PYTEST_", "LANGUAGE")
_starting = threading.Lock()
# By the variables that are read early: the socket on which a parent takes requests, once one was needed.
_parents = {}


def keep_warm(variables):
    """Many runs will have these variables, so they are worth a parent."""
    _parents.setdefault(_read_early({**os.environ, **variables}), None)


def parent_for(env):
    """None if this run needs a true start."""
    with _starting:
        early = _read_early(env)
        if early in _parents and not _parents[early]:
            _parents[early] = _start(env)
        return _parents.get(early)


class Process:
    """As much of Popen as tests use. `streams` are the descriptors of its input, output and errors."""

    def __init__(self, parent, arguments, streams, cwd, env):
        self._line, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(parent, [b"!"], [*streams, theirs.fileno()])
        self._line.sendall(json.dumps([arguments, str(cwd or os.getcwd()), env]).encode() + b"\n")  # noqa: PTH109
        self._reading = threading.Lock()
        self.pid, self.returncode = self._number(), None

    def _number(self):
        return int(self._line.recv(8, socket.MSG_WAITALL))

    def poll(self):
        with self._reading:
            if self.returncode is None and select.select([self._line], [], [], 0)[0]:
                self.returncode = self._number()
        return self.returncode

    def wait(self, timeout=None):
        select.select([self._line], [], [], timeout)
        if self.poll() is None:
            raise subprocess.TimeoutExpired("referee", timeout)
        return self.returncode

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def kill(self):
        self.send_signal(signal.SIGKILL)

    def __del__(self):
        self._line.close()


def run(parent, arguments, stdin, cwd, env, timeout):
    """The exit status, the output and the errors."""
    (given, typed), (printed, out), (warned, err) = (os.pipe() for _ in range(3))
    process = Process(parent, arguments, (given, out, err), cwd, env)
    for descriptor in (given, out, err):
        os.close(descriptor)
    with ThreadPoolExecutor() as pool:
        pool.submit(_type, typed, stdin)
        shown = [pool.submit(_read, descriptor) for descriptor in (printed, warned)]
        try:
            return process.wait(timeout), *(one.result() for one in shown)
        finally:
            process.kill()


def shell(line, cwd, variables):
    """Runs a line of shell in which `referee` is warm. Its own variables must be none that Python reads."""
    parent = parent_for(os.environ).fileno()
    call = shlex.join([sys.executable, "-I", "-S", __file__, str(parent)])
    return subprocess.run(
        f'referee() {{ {call} call "$@"; }}\n{line}',
        shell=True,
        stdin=subprocess.DEVNULL,
        cwd=cwd,
        env={**os.environ, **variables},
        pass_fds=[parent],
        capture_output=True,
        text=True,
    )


def _read_early(env):
    return frozenset((name, value) for name, value in env.items() if not name.startswith(_READ_LATE))


def _type(descriptor, text):
    with suppress(BrokenPipeError), os.fdopen(descriptor, "w") as pipe:
        pipe.write(text)


def _read(descriptor):
    with os.fdopen(descriptor) as pipe:
        return pipe.read()


def _start(env):
    ours, theirs = socket.socketpair()
    with theirs:
        command = [sys.executable, "-P", __file__, str(theirs.fileno())]
        nowhere = subprocess.DEVNULL
        env = dict(_read_early(env))
        process = subprocess.Popen(
            command, stdin=nowhere, stdout=nowhere, pass_fds=[theirs.fileno()], env=env
        )
    atexit.register(process.wait)
    atexit.register(ours.close)
    return ours


def _load():
    import referee_cli.main

    gc.disable()
    referee_cli.main.quieten_grpc()
    for package in map(import_module, ("referee_cli", "referee_admin", "referee_replay.verify")):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            import_module(module.name)
    for name in ("typer._adapters", "typer.rich_utils", "referee_replay.report", "referee_web.server"):
        with suppress(ImportError):
            import_module(name)
    # The games' grammars and built-in cards, and the translations, are the same in every run.
    with suppress(SystemExit):
        sys.argv[1:] = ["cards", "list", "--lang", "ja"]
        referee_cli.main.main()
    import_module("referee.games.precious_memories.japanese.reading").compile_text("謎。", "event", "")
    list(import_module("referee.games.registry").GAMES)
    gc.freeze()
    gc.enable()


def _serve(requests):
    """Returns only in a child, which is then ready to be the command."""
    while descriptors := socket.recv_fds(requests, 1, 4)[1]:
        if not os.fork():
            requests.close()
            return _become(*descriptors)
        for descriptor in descriptors:
            os.close(descriptor)
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
    os._exit(0)


def _become(stdin, out, err, caller):
    """Forks once more, and stays behind to tell the caller how the command ended."""
    with open(caller, closefd=False) as request:
        arguments, cwd, env = json.loads(request.readline())
    if pid := os.fork():
        for descriptor in (stdin, out, err):
            os.close(descriptor)
        os.write(caller, b"%8d" % pid)
        os.write(caller, b"%8d" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
        os._exit(0)
    for number, descriptor in enumerate((stdin, out, err)):
        os.dup2(descriptor, number)
        os.close(descriptor)
    os.close(caller)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    sys.argv = ["referee", *arguments]
    # The old ones remember whether their files could seek.
    sys.stdin, sys.stdout, sys.stderr = (
        open(old.fileno(), old.mode, 1, old.encoding, old.errors, closefd=False)  # noqa: SIM115
        for old in (sys.stdin, sys.stdout, sys.stderr)
    )


if __name__ == "__main__":
    callers = socket.socket(fileno=int(sys.argv[1]))
    if sys.argv[2:3] == ["call"]:
        sys.exit(Process(callers, sys.argv[3:], (0, 1, 2), None, dict(os.environ)).wait())
    _load()
    _serve(callers)
    import_module("referee_cli.__main__").run()
