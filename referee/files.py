"""Reads files within a limit, and writes them whole or not at all."""

import errno
import json
import os
import stat
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from referee import limits
from referee.child import Child, ChildEnded
from referee.errors import BadInput, TooLarge
from referee.locales.wording import say
from referee.text import decoding, workbook


def cause_of(error: Exception) -> str:
    """The system's own words are always English."""
    return {
        errno.ENOENT: say("No such file or directory"),
        errno.EACCES: say("Permission denied"),
        errno.EISDIR: say("Is a directory"),
        errno.ENOTDIR: say("Not a directory"),
        errno.ENOSPC: say("No space left on device"),
    }.get(getattr(error, "errno", 0)) or str(getattr(error, "strerror", None) or error)


def read_bytes(path: Path, limit: int = limits.TEXT_FILE_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            # A pipe or a device has no size to ask for.
            data = b"" if (too_large := path.stat().st_size > limit) else file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise BadInput(say("Can't read {path}: {why}.", path=path, why=cause_of(error))) from None
    if too_large or len(data) > limit:
        raise TooLarge(
            say("{path} is larger than the limit of {megabytes} MB.", path=path, megabytes=limit // 2**20)
        )
    return data


def read_text(path: Path, limit: int = limits.TEXT_FILE_BYTES) -> str:
    data = read_bytes(path, limit)
    try:
        return decoding.decode(data)
    except BadInput as error:
        raise BadInput(say("{path}: {why}.", path=path, why=error)) from None


def text_of(data: bytes, encoding: str = "") -> decoding.Decoded:
    """Of a deck list or a card set, which may be a workbook. Raises BadInput.

    Such files come several at a time, so `encoding` is only for those that are not Unicode.
    """
    saved = opened(data)
    if not isinstance(saved, bytes):
        return workbook.as_csv(saved)
    return decoding.read(saved, "" if encoding and decoding.is_unicode(saved) else encoding)


def opened(data: bytes) -> bytes | workbook.Sheets:
    """A workbook's cells; any other file as it is. Raises BadInput.

    The reader has a process of its own, which it ends if a tiny file asks for more memory than there is.
    """
    if not workbook.is_workbook(data):
        return data
    try:
        return Child().call(_open_here, data)
    except ChildEnded:
        raise _too_much() from None


def _too_much() -> BadInput:
    return BadInput(say("the workbook is damaged, or far too large: save its table as CSV"))


def _open_here(data: bytes) -> workbook.Sheets:
    # What the reader says as it crashes is not for the user.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())
    megabytes = 1 + len(data) // 2**20
    for what, most in (("AS", (384 + 128 * megabytes) * 2**20), ("CPU", 5 * megabytes), ("CORE", 0)):
        with suppress(ImportError, ValueError, OSError):  # Not every system has each, and Windows has none.
            import resource

            resource.setrlimit(getattr(resource, f"RLIMIT_{what}"), (most, most))
    try:
        found = workbook.sheets(data)
    except BadInput as error:
        raise BadInput(str(error)) from None
    if len(json.dumps(found)) > 32 * megabytes * 2**20:
        raise _too_much()
    return found


def write_whole(path: Path, data: bytes) -> None:
    with writing_whole(path) as file:
        file.write(data)


@contextmanager
def writing_whole(
    path: Path,
    *,
    may_replace: bool = True,
    keeps_owner: bool = False,
    instead: Callable[[], Path | None] = lambda: None,
) -> Iterator[IO[bytes]]:
    """Only its owner can read it. Without `may_replace`, of two processes that write at once, one wins.

    With `keeps_owner` it has the owner and mode of the file that it replaces, or else its folder's owner.
    `instead` is asked at the end, and may name another file in the same folder.
    """
    try:
        if path.exists() and not path.is_file():  # A pipe or a device.
            with path.open("wb") as file:
                yield file
            return
        with tempfile.NamedTemporaryFile(dir=path.parent, prefix=".referee-", delete=False) as draft:
            try:
                if keeps_owner and sys.platform != "win32":
                    _take_after(path, draft.fileno())
                yield draft
                draft.flush()
                os.fsync(draft.fileno())
                draft.close()
                with suppress(FileExistsError):
                    (os.replace if may_replace else os.link)(draft.name, instead() or path)
            finally:
                with suppress(OSError):  # Windows removes no open file, and a full disk fails again here.
                    draft.close()
                Path(draft.name).unlink(missing_ok=True)
    except OSError as error:
        raise BadInput(say("Can't write {path}: {why}.", path=path, why=cause_of(error))) from None


def _take_after(path: Path, draft: int) -> None:
    if not path.exists():
        if _is_root():
            os.fchown(draft, path.parent.stat().st_uid, path.parent.stat().st_gid)
        return
    old, new = path.stat(), os.fstat(draft)
    # A group that may not read it doesn't matter, and may be one that its owner can't give a file to.
    group = old.st_gid if old.st_mode & 0o070 or _is_root() else new.st_gid
    if (old.st_uid, group) != (new.st_uid, new.st_gid):
        os.fchown(draft, old.st_uid, group)
    os.fchmod(draft, old.st_mode & 0o777)


def give_to_owner_of(model: Path, path: Path, *, below: bool = True) -> None:
    """What root has made at `path`, or below it, for another user. It follows no link."""
    if not (_is_root() and model.exists()) or not (owner := model.stat()).st_uid:
        return

    def give(name: str, folder: int | None) -> None:
        with suppress(FileNotFoundError):
            found = os.lstat(name, dir_fd=folder)
            if not found.st_uid and (found.st_nlink == 1 or stat.S_ISDIR(found.st_mode)):
                os.chown(name, owner.st_uid, owner.st_gid, dir_fd=folder, follow_symlinks=False)

    give(str(path), None)
    for _, folders, files, descriptor in os.fwalk(path) if below and path.is_dir() else ():
        for name in (*folders, *files):
            give(name, descriptor)


def _is_root() -> bool:
    return sys.platform != "win32" and os.geteuid() == 0


def sync_folder(folder: Path) -> None:
    """Makes the names in it outlive a power cut."""
    if sys.platform == "win32":
        return
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
