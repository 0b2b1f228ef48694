"""How many connections a process takes: never so many that it has no file left for Redis."""

from typing import NamedTuple

from referee.locales.wording import say
from referee.system import allow_open_files

# A browser holds up to eight, so this is more than the largest event needs.
CONNECTIONS = 20_000
# For a connection's first words.
SECONDS_TO_SPEAK = 10
# For Redis, children's pipes, data files, and those who are being refused.
_OTHER_FILES = 256
_ENOUGH_FOR_A_HALL = 8_192


class Capacity(NamedTuple):
    # On each port.
    connections: int
    # Empty unless the system allows too few.
    warning: str


def claim_capacity(asked: int | None, ports: int = 1) -> Capacity:
    """For a process that listens on so many ports."""
    wanted = asked or CONNECTIONS
    needed = wanted * ports + _OTHER_FILES
    files = allow_open_files(needed)
    connections = min(wanted, (files - min(_OTHER_FILES, files // 2)) // ports)
    if connections >= (asked or _ENOUGH_FOR_A_HALL):
        return Capacity(connections, "")
    warning = say(
        "The system allows {files:,} open files, so each port takes only {connections:,} connections. "
        "Raise the hard limit to {needed}: ulimit -Hn, LimitNOFILE in systemd, or --ulimit nofile in Docker.",
        files=files,
        connections=connections,
        needed=needed,
    )
    return Capacity(connections, warning)
