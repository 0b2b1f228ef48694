"""What the embedded Redis needs of the operating system. Any system can import this."""

import os
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import IO

from referee_store.errors import Unavailable


def check_supported() -> None:
    if sys.platform == "win32":
        raise Unavailable("Redis doesn't run on Windows. Use WSL, or name a Redis elsewhere with --redis.")


def take(lock: IO[bytes]) -> bool:
    """False if another holds it. A child process that inherits the file holds the lock too."""
    import fcntl  # Windows has none.

    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def private_folder(owner: int, within: str = "") -> Path:
    """That user's own, among the temporary files. Only root can make another's."""
    folder = Path(within or tempfile.gettempdir(), f"referee-{owner}")
    with suppress(FileExistsError):
        folder.mkdir(mode=0o700)
        os.chown(folder, owner, -1, follow_symlinks=False)
    found = folder.lstat()
    if found.st_uid != owner or found.st_mode & 0o077:
        raise Unavailable(f"{folder} must belong to user {owner} alone, to hold Redis's files.")
    return folder
