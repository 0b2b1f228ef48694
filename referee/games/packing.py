"""Builds a serialised message from serialised parts, which spares copying those that are cached.

Joining the bytes of two messages of one type gives a message with the fields of both. Never give one field
twice unless it is repeated: some clients' libraries would keep only the last.
"""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

_LENGTH_DELIMITED = 2


@cache
def packer(holder: Any, field: str) -> Callable[[bytes], bytes]:
    """From a message's bytes to those of one of the class `holder` that has it in this field, and no more."""
    tag = _varint(holder.DESCRIPTOR.fields_by_name[field].number << 3 | _LENGTH_DELIMITED)
    return lambda part: tag + _varint(len(part)) + part


@lru_cache(maxsize=16_384)
def _varint(number: int) -> bytes:
    return bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + _varint(number >> 7)
