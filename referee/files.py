"""Reads the files that people name."""

from pathlib import Path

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
