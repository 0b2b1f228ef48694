"""The `referee` command, as real processes."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from tests.support import warm_command

_SECONDS = 200
REFEREE = str(Path(sys.executable).with_name("referee"))


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def referee(*arguments, stdin="", cwd=None, env=None, cold=False):
    """`cold` starts the installed program, with nothing imported beforehand."""
    words, env = list(map(str, arguments)), {**os.environ, **(env or {})}
    if not cold and (parent := warm_command.parent_for(env)):
        done = warm_command.run(parent, words, stdin, cwd, env, _SECONDS)
    else:
        process = subprocess.run(
            [REFEREE, *words], input=stdin, capture_output=True, text=True, cwd=cwd, env=env, timeout=_SECONDS
        )
        done = process.returncode, process.stdout, process.stderr
    ran = Ran(*done)
    assert "Traceback" not in ran.err, ran.err
    # What a bug says, in any language.
    assert "REFEREE_DEBUG" not in ran.err, ran.err
    return ran


class ServerProcess:
    """`referee serve`, ready when `start` returns. Starting it again keeps its port."""

    def __init__(self, data, *arguments, env=None, cold=False):
        self.data = Path(data)
        self.port = 0
        self.log = self.data.with_name(f"{self.data.name}-{id(self)}.log")
        self._arguments = list(map(str, arguments))
        self._env = env or {}
        self._cold = cold

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        words = ["serve", "--json", "--port", str(self.port), "--data", str(self.data), *self._arguments]
        env, (printed, out) = {**os.environ, **self._env}, os.pipe()
        with self.log.open("a") as log, Path(os.devnull).open() as nothing:
            if not self._cold and (parent := warm_command.parent_for(env)):
                self.process = warm_command.Process(
                    parent, words, (nothing.fileno(), out, log.fileno()), None, env
                )
            else:
                self.process = subprocess.Popen([REFEREE, *words], stdout=out, stderr=log, env=env)
        os.close(out)
        self._printed = os.fdopen(printed)
        line = self._printed.readline()
        assert "address" in line, self.log.read_text()
        self.ready = json.loads(line)
        self.address = self.ready["address"]
        self.port = int(self.address.rpartition(":")[2])

    def stop(self, how=signal.SIGTERM):
        """Returns the exit status."""
        self.process.send_signal(how)
        self.process.wait(60)
        # Its workers hold the pipe, and the port, until they have ended too.
        if not self._printed.closed:
            with self._printed:
                self._printed.read()
        return self.process.returncode

    @property
    def organiser_token(self):
        return self._env.get("REFEREE_ORGANISER_TOKEN") or (self.data / "organiser-token").read_text().strip()

    @property
    def redis_pid(self):
        return int((self.data / "redis" / "redis.pid").read_text())

    def run(self, *arguments, **keywords):
        """A command, aimed at this server."""
        return referee(*arguments, "--server", self.address, **keywords)

    def match(self, *arguments, game="bash-and-smash", names=("Ann", "Bo")):
        """A new match's id, and its two seats' tokens."""
        created = self.run(
            "match", "create", game, "--player", names[0], "--player", names[1], *arguments, "--json"
        ).json
        return created["match_id"], *(seat["token"] for seat in created["seats"])
