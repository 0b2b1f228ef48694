"""How this user's commands find the organiser's token of a referee on this machine."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs

from referee.addresses import is_loopback

ORGANISER_VARIABLE = "REFEREE_ORGANISER_TOKEN"


@contextmanager
def offering_organiser_token(address: str, token: str) -> Iterator[None]:
    """Leaves the token where this user's commands on this machine find it, while the server runs."""
    path = _token_path(address)
    with suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.touch(mode=0o600)
        path.write_text(token, "utf-8")
    try:
        yield
    finally:
        with suppress(OSError):
            if path.read_text("utf-8") == token:
                path.unlink()


def find_organiser_token(address: str) -> str:
    """Empty if there is none."""
    given = os.environ.get(ORGANISER_VARIABLE, "")
    if not given and is_loopback(address.rpartition(":")[0]):
        with suppress(OSError):
            return _token_path(address).read_text("utf-8")
    return given


def _token_path(address: str) -> Path:
    return platformdirs.user_state_path("referee") / "organiser-tokens" / address.rpartition(":")[2]
