"""A commit of the referee, installed apart from today's."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parent.parent
_DESCRIBE = """
import sys
from google.protobuf.descriptor_pb2 import FileDescriptorSet
from referee.v1.judge_service_pb2 import DESCRIPTOR
found = FileDescriptorSet()
def add(file):
    for needed in file.dependencies:
        add(needed)
    if all(known.name != file.name for known in found.file):
        file.CopyToProto(found.file.add())
add(DESCRIPTOR)
sys.stdout.buffer.write(found.SerializeToString())
"""


class Release:
    def __init__(self, revision: str) -> None:
        """Installs it under `build/`, unless that has been done."""
        self.commit = _output("git", "rev-parse", "--verify", f"{revision}^{{commit}}").decode().strip()
        self._home = ROOT / "build" / "releases" / self.commit[:12]
        self.source = self._home / "source"
        self._python = self._home / "venv/bin/python"
        self.command = self._home / "venv/bin/referee"
        # The user's settings must not point it at their own referee.
        self.environment = {
            name: value
            for name, value in os.environ.items()
            if name == "REFEREE_REDIS_SERVER" or not name.startswith(("REFEREE_", "PYTHON"))
        }
        # Early releases send their own calls to a proxy, and their Redis needs an installed locale.
        self.environment |= dict.fromkeys(("no_proxy", "no_grpc_proxy"), "127.0.0.1,localhost")
        self.environment["LC_ALL"] = "C.UTF-8"
        if not (self._home / "installed").exists():
            self._install()

    @property
    def has_library(self) -> bool:
        """EX decks, cards played by hand and the wider effect language came with it."""
        return (self.source / "proto/referee/v1/library_service.proto").exists()

    @property
    def has_signed_play(self) -> bool:
        return (self.source / "proto/referee/v1/signed.proto").exists()

    @property
    def has_sign_up(self) -> bool:
        """Series, undoing, staff and leagues came with it."""
        return (self.source / "proto/referee/v1/entry_service.proto").exists()

    @property
    def can_rotate_its_secret(self) -> bool:
        return (self.source / "clients/referee_admin/rekeying.py").exists()

    @property
    def has_budget(self) -> bool:
        return (self.source / "referee/games/steps.py").exists()

    def ask(self, *arguments: str | Path) -> Any:
        """What `referee … --json` prints, whether its answer is yes or no."""
        ran = subprocess.run([self.command, *arguments, "--json"], capture_output=True, env=self.environment)
        if not ran.stdout:
            raise RuntimeError(f"referee {arguments[0]} failed: {ran.stderr.decode()}")
        return json.loads(ran.stdout)

    def python(self, program: str, *arguments: str, stdin: bytes = b"") -> bytes:
        """What a program prints, with the release installed and its source as the working folder."""
        command = [str(self._python), "-I", "-c", program, *arguments]
        return subprocess.check_output(command, cwd=self.source, input=stdin, env=self.environment)

    def protocol(self) -> bytes:
        """A FileDescriptorSet of all that a review holds, each file after those that it needs."""
        return self.python(_DESCRIBE)

    def grammar(self) -> str:
        return next(self.source.rglob("effects/**/grammar.lark")).read_text(encoding="utf-8")

    def _install(self) -> None:
        print(f"Installing {self.commit[:12]} into {self._home}", file=sys.stderr)
        shutil.rmtree(self._home, ignore_errors=True)
        source = self.source
        source.mkdir(parents=True)
        subprocess.run(["tar", "-x", "-C", source], input=_output("git", "archive", self.commit), check=True)
        _output(sys.executable, "-m", "venv", self._home / "venv")
        _output(self._python, "-I", "-m", "pip", "install", "--quiet", "--disable-pip-version-check", source)
        (self._home / "installed").touch()


def _output(*command: str | Path) -> bytes:
    return subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout
