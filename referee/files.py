"""Reads files within a limit, and writes them whole or not at all."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from referee import limits
from referee.errors import BadInput, TooLarge
from referee.text.decoding import decode


def read_bytes(path: Path, limit: int = limits.TEXT_FILE_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            # A pipe or a device has no size to ask for.
            data = b"" if (too_large := path.stat().st_size > limit) else file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise BadInput(f"Can't read {path}: {getattr(error, 'strerror', error)}.") from None
    if too_large or len(data) > limit:
        raise TooLarge(f"{path} is larger than the limit of {limit // 2**20} MB.")
    return data


def read_text(path: Path, limit: int = limits.TEXT_FILE_BYTES) -> str:
    data = read_bytes(path, limit)
    try:
        return decode(data)
    except BadInput as error:
        raise BadInput(f"{path}: {error}.") from None


def write_whole(path: Path, data: bytes) -> None:
    with writing_whole(path) as file:
        file.write(data)


@contextmanager
def writing_whole(path: Path, *, may_replace: bool = True) -> Iterator[IO[bytes]]:
    """Only its owner can read it. Without `may_replace`, of two processes that write at once, one wins."""
    try:
        if path.exists() and not path.is_file():  # A pipe or a device.
            with path.open("wb") as file:
                yield file
            return
        with tempfile.NamedTemporaryFile(dir=path.parent, prefix=".referee-", delete=False) as draft:
            try:
                yield draft
                draft.flush()
                os.fsync(draft.fileno())
                with suppress(FileExistsError):
                    (os.replace if may_replace else os.link)(draft.name, path)
            finally:
                Path(draft.name).unlink(missing_ok=True)
    except OSError as error:
        raise BadInput(f"Can't write {path}: {error.strerror}.") from None


def sync_folder(folder: Path) -> None:
    """Makes the names in it outlive a power cut."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
