"""Between a page and the console: JSON in, JSON or an error out."""

import asyncio
import base64
import json
from collections.abc import Callable
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from google.protobuf.json_format import MessageToDict, ParseDict
from google.protobuf.message import Message
from starlette.requests import Request

from referee import limits
from referee.aside import aside
from referee.errors import BadInput, TooLarge
from referee.locales.wording import say
from referee_client import RefereeError

M = TypeVar("M", bound=Message)
T = TypeVar("T")
Json = dict[str, Any]

MEGABYTE = 1024 * 1024
_QUICK_BYTES = 4096
_readers: WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Lock] = WeakKeyDictionary()
_STATUSES = {
    "INVALID_ARGUMENT": 400,
    "UNAUTHENTICATED": 401,
    "PERMISSION_DENIED": 403,
    "NOT_FOUND": 404,
    "ALREADY_EXISTS": 409,
    "FAILED_PRECONDITION": 409,
    "RESOURCE_EXHAUSTED": 413,
    "UNAVAILABLE": 503,
}


def in_base64(size: int) -> int:
    """The room that JSON needs for so many bytes."""
    return size * 4 // 3 + 4096


async def read_bytes(request: Request, megabytes: int, limit: int) -> bytearray:
    """`megabytes` counts files before base64 makes them a third larger."""
    too_large = TooLarge(
        say("That is too large: the console takes {megabytes} MB here.", megabytes=megabytes)
    )
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise too_large
    return body


def token_of(request: Request) -> str:
    return request.headers.get("authorization", "").removeprefix("Bearer").strip()


async def reading(read: Callable[[], T], size: int) -> T:
    """The loop may carry the matches, so what is not small is read beside it, one at a time."""
    if size <= _QUICK_BYTES:
        return read()
    async with _readers.setdefault(asyncio.get_running_loop(), asyncio.Lock()):
        return await aside(read)


def check_values(data: bytes | bytearray, most: int = limits.MESSAGE_VALUES) -> None:
    """Counts JSON's values without parsing it, during which no other thread runs."""
    if len(data) <= most:
        return
    unescaped = data.replace(b"\\\\", b"").replace(b'\\"', b"")
    # A value and its name have four quotes at most.
    between_texts = unescaped.split(b'"', 4 * most)[::2]
    if sum(map(b"".join(between_texts).count, b",[{")) > most:
        raise TooLarge(say("The console reads JSON of at most {most:,} values.", most=most))


def read_json(data: bytes | bytearray) -> Json:
    check_values(data)
    try:
        value = json.loads(data.decode("utf-8-sig"))
        # Half of a surrogate pair is valid JSON, but no text.
        json.dumps(value, ensure_ascii=False).encode()
    except (ValueError, RecursionError):
        raise BadInput(say("The request is not valid JSON.")) from None
    if not isinstance(value, dict):
        raise BadInput(say("The request must be a JSON object."))
    return value


def text_in(body: Json, key: str) -> str:
    value = body.get(key, "")
    if not isinstance(value, str):
        raise BadInput(say("The request's {key} must be text.", key=key))
    return value


def file_in(body: Json, key: str) -> bytes:
    try:
        return base64.b64decode(text_in(body, key), validate=True)
    except ValueError:
        raise BadInput(say("The request's {key} must be base64.", key=key)) from None


def as_message(fields: object, message: M) -> M:
    if not isinstance(fields, dict):
        raise BadInput(say("The request must be a JSON object."))
    try:
        return ParseDict(fields, message)
    except Exception as error:  # Besides ParseError, it lets OverflowError and others through.
        raise BadInput(str(error).partition("\n")[0][:300]) from None


def as_json(message: Message) -> Json:
    return MessageToDict(message, always_print_fields_with_no_presence=True, preserving_proto_field_name=True)


def as_failure(error: Exception) -> tuple[int, Json]:
    """The HTTP status and body for a BadInput or a RefereeError."""
    code = "RESOURCE_EXHAUSTED" if isinstance(error, TooLarge) else "INVALID_ARGUMENT"
    if isinstance(error, RefereeError):
        code = error.code.name
    return _STATUSES.get(code, 502), {"error": {"code": code, "message": str(error)}}
