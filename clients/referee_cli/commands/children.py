"""Another of our commands, run as the same player."""

import os
import subprocess
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from referee_cli.commands.lazy import say, terminal
from referee_cli.language import VARIABLE

if TYPE_CHECKING:
    from referee.v1.match_pb2 import View

COMMAND = (sys.executable, "-P", "-m", "referee_cli")
# Its parent has reached the referee, so to a child silence means a restart, not a wrong address.
HAS_ANSWERED = "_REFEREE_HAS_ANSWERED"


def environment(server: str, token: str, key: Path | None) -> dict[str, str]:
    """Arguments would show the token to the machine's other users."""
    from referee.locales.wording import language

    keyed = {"REFEREE_KEY": str(key)} if key else {}
    reach = {"REFEREE_SERVER": server, "REFEREE_TOKEN": token, HAS_ANSWERED: "1"}
    return {**os.environ, **reach, VARIABLE: language(), **keyed}


def open_later(view: "View", env: dict[str, str]) -> None:
    """If there is a commitment to open, leaves `referee open` to outlive this process and its terminal."""
    from referee_client.single_action import has_to_open

    if not has_to_open(view):
        return
    nowhere, command = subprocess.DEVNULL, [*COMMAND, "open", view.match_id]
    child = subprocess.Popen(
        command,
        env=env,
        stdin=nowhere,
        stdout=nowhere,
        stderr=nowhere,
        start_new_session=True,
        # The same, on Windows.
        creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
    )
    terminal.warn(
        say(
            "Your choice is committed. Process {pid} opens it once your opponent has committed too.",
            pid=child.pid,
        )
    )
