"""The relay's answers: a large one is encoded beside the loop, and compressed, once for all who get it."""

import gzip
import json
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any, NamedTuple

from connectrpc.code import Code
from connectrpc.compression.gzip import GzipCompression
from connectrpc.errors import ConnectError
from google.protobuf.message import DecodeError, Message

from referee import limits
from referee.aside import aside
from referee.large_messages import count_values, parse_counted
from referee.sharing import EVER, Shared
from referee_web import wire

_LARGE_BYTES = 4096
_KEEP_SECONDS = 5


class Unread(NamedTuple):
    """A request may be slow to read, and a codec can't wait."""

    data: bytes | bytearray
    read: Callable[[], Message]
    # For the answer, if it is to be JSON.
    codec: "JsonCodec | None" = None


class BinaryCodec:
    def name(self) -> str:
        return "proto"

    def decode(self, data: bytes | bytearray, message_class: type[Message]) -> Any:
        parse, sent = message_class.FromString, bytes(data)
        if len(sent) > limits.SMALL_MESSAGE_BYTES:
            return Unread(sent, lambda: parse_counted(parse, count_values(parse, sent), sent))
        try:
            return parse(sent)
        except DecodeError as error:
            raise ConnectError(Code.INVALID_ARGUMENT, str(error)) from None

    def encode(self, message: Message) -> bytes:
        return message.SerializeToString()


class JsonCodec:
    """Unlike the library's codec it is compact, and refuses a misspelt field."""

    def __init__(self, name: str, as_json: Callable[[Message], wire.Json]) -> None:
        self._name = name
        self._as_json = as_json
        self._encoded = Shared(_KEEP_SECONDS)

    def name(self) -> str:
        return self._name

    def decode(self, data: bytes | bytearray, message_class: type[Message]) -> Any:
        return Unread(data, lambda: wire.as_message(wire.read_json(data), message_class()), self)

    def encode(self, message: Message | bytes) -> bytes:
        if isinstance(message, bytes):
            return message
        return json.dumps(self._as_json(message), ensure_ascii=False, separators=(",", ":")).encode()

    async def prepared(self, message: Message) -> Message | bytes:
        """What `encode` is quick to take."""
        if len(content := message.SerializeToString()) < _LARGE_BYTES:
            return message
        return await self._encoded.get(
            (message.DESCRIPTOR.name, content), partial(aside, self._prepare, message), EVER
        )

    def _prepare(self, message: Message) -> bytes:
        _zipped(data := self.encode(message))
        return data


class Gzip(GzipCompression):
    def compress(self, data: bytes | bytearray | memoryview) -> bytes:
        return _zipped(bytes(data)) if len(data) >= _LARGE_BYTES else super().compress(data)


@lru_cache(16)
def _zipped(data: bytes) -> bytes:
    return gzip.compress(data, 6)
