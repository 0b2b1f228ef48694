"""Counts a large request's values first: protobuf parses in one call, which no other thread can interrupt."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from google.protobuf.message import Message

from referee import limits
from referee.errors import TooLarge
from referee.locales.wording import say

M = TypeVar("M", bound=Message)

_VARINT, _DELIMITED = 0, 2
# By wire type. The two marks of a group have nothing after them.
_FIXED_BYTES = {1: 8, 3: 0, 4: 0, 5: 4}


def parse_counted(parse: Callable[[bytes], M], values: int, data: bytes) -> M:
    """Raises TooLarge or DecodeError."""
    if values > limits.MESSAGE_VALUES:
        raise TooLarge(say("A request holds at most {most:,} values.", most=limits.MESSAGE_VALUES))
    return parse(data)


def count_values(parse: Callable[[bytes], Message], data: bytes) -> int:
    """It stops once they are too many. Call it beside the event loop."""
    left = limits.MESSAGE_VALUES
    unread: list[tuple[Any, int, int]] = [(parse(b"").DESCRIPTOR, 0, len(data))]
    # What is malformed is for protobuf to name, and it stops there too.
    while unread and left >= 0:
        with suppress(LookupError):
            message_type, at, end = unread.pop()
            while at < end and (left := left - 1) >= 0:
                tag, at = _varint(data, at)
                if tag & 7 == _VARINT:
                    at = _varint(data, at)[1]
                elif tag & 7 == _DELIMITED:
                    length, at = _varint(data, at)
                    field = message_type.fields_by_number.get(tag >> 3)
                    if length and field is not None and field.message_type is not None:
                        unread.append((field.message_type, at, at + length))
                    at += length
                else:
                    at += _FIXED_BYTES[tag & 7]
    return limits.MESSAGE_VALUES - left


def _varint(data: bytes, at: int) -> tuple[int, int]:
    """Its value, and where it ends."""
    value = 0
    for shift in range(0, 70, 7):
        value, at = value | (data[at] & 0x7F) << shift, at + 1
        if data[at - 1] < 0x80:
            return value, at
    raise LookupError
