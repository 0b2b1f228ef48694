"""Connect and gRPC-Web. A call goes on to the referee once, as it came: retries are its caller's."""

import asyncio
import re
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

import grpc
from connectrpc.code import Code
from connectrpc.errors import ConnectError
from connectrpc.method import IdempotencyLevel, MethodInfo, StreamType
from connectrpc.request import RequestContext
from connectrpc.server import ConnectASGIApplication, Endpoint
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.json_format import MessageToDict
from google.protobuf.message import DecodeError, Message
from google.protobuf.message_factory import GetMessageClass
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse

from referee import limits, statements
from referee.errors import BadInput, TooLarge
from referee.locales.wording import say
from referee.sharing import Shared
from referee.v1.library_service_pb2 import LoadLibraryRequest
from referee.v1.match_service_pb2 import GetReceiptResponse
from referee.v1.tournament_service_pb2 import GetEventReceiptResponse
from referee_client import Connection, RefereeError
from referee_client.caller import dishonest
from referee_client.connection import credentials, is_retryable
from referee_web import wire
from referee_web.answers import BinaryCodec, Gzip, JsonCodec, Unread
from referee_web.methods import METHODS, PATH_PREFIX, path_of, stub_of

Context = RequestContext[Any, Any]

_MOST_PROXIES = 4
# Those who ask for one of these together, without a token, share one call. They would share one rate too.
_PUBLIC = {"GetTournament", "GetStandings", "GetRound", "ListPlayers", "ExportSheet"}
_SHARED_CALL_SECONDS = 30


class Relay(ConnectASGIApplication[Connection]):
    def __init__(self, connection: Connection) -> None:
        super().__init__(
            service=connection,
            endpoints=_endpoints,
            # The referee holds the message itself to its limit.
            read_max_bytes=wire.in_base64(limits.MESSAGE_BYTES),
            codecs=[
                BinaryCodec(),
                JsonCodec("json", MessageToDict),
                # For the console's own pages: the proto's field names, and every default value.
                JsonCodec("console+json", wire.as_json),
            ],
            compressions=[Gzip()],
        )

    @property
    def path(self) -> str:
        return PATH_PREFIX

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        # The library takes either of these for a bug of ours: gRPC itself, and a header that isn't UTF-8.
        if Headers(scope=scope).get("content-type", "").partition("+")[0] == "application/grpc":
            refusal = say("This port speaks Connect and gRPC-Web. For gRPC, use the referee's own.")
            return await PlainTextResponse(refusal, 415)(scope, receive, send)
        headers = [(name, value.decode(errors="replace").encode()) for name, value in scope["headers"]]
        return await super().__call__({**scope, "headers": headers}, receive, send)


async def _read(request: Message | Unread) -> Any:
    try:
        return await wire.reading(request.read, len(request.data)) if isinstance(request, Unread) else request
    except BadInput as error:
        code = Code.RESOURCE_EXHAUSTED if isinstance(error, TooLarge) else Code.INVALID_ARGUMENT
        raise ConnectError(code, str(error)) from None
    except DecodeError:
        raise ConnectError(
            Code.INVALID_ARGUMENT, say("The request is not a message that this call takes.")
        ) from None


def _endpoints(connection: Connection) -> Mapping[str, Any]:
    return {path_of(one): _endpoint(one, stub_of(one, connection.channel)) for one in METHODS.values()}


def _endpoint(method: MethodDescriptor, stub: Any) -> Endpoint[Any, Any]:
    described = partial(
        MethodInfo,
        name=method.name,
        service_name=method.containing_service.full_name,
        input=GetMessageClass(method.input_type),
        output=GetMessageClass(method.output_type),
        idempotency_level=IdempotencyLevel.UNKNOWN,
    )
    if method.client_streaming:
        answer = _no_play if method.name == "Play" else partial(_upload, stub)
        return Endpoint.bidi_stream(described(stream_type=StreamType.BIDI_STREAM), answer)
    if method.server_streaming:
        return Endpoint.server_stream(described(stream_type=StreamType.SERVER_STREAM), partial(_follow, stub))
    shared = Shared() if method.name in _PUBLIC else None
    return Endpoint.unary(described(stream_type=StreamType.UNARY), partial(_answer, stub, shared))


async def _answer(stub: Any, shared: Shared | None, sent: Message | Unread, context: Context) -> Any:
    request, seconds = await _read(sent), _seconds(context)
    if shared is None or "authorization" in context.request_headers:
        response = await _call(stub, request, context, seconds)
    else:
        work = partial(_call, stub, request, context, _SHARED_CALL_SECONDS)
        try:
            response = await asyncio.wait_for(shared.get(request.SerializeToString(), work), seconds)
        except TimeoutError:
            raise ConnectError(Code.DEADLINE_EXCEEDED, "Deadline Exceeded") from None
    return await sent.codec.prepared(response) if isinstance(sent, Unread) and sent.codec else response


async def _call(stub: Any, request: Message, context: Context, seconds: float | None) -> Message:
    with _calling(partial(stub, request), context, seconds) as call:
        response: Message = await call
        # A page opens a secret on the strength of these, and older browsers have no Ed25519 to check them.
        if isinstance(response, GetReceiptResponse | GetEventReceiptResponse):
            receipt = response.receipt
            statement = statements.receipt_statement(receipt)
            if not statements.is_signed(statement, receipt.signature, receipt.public_key):
                raise dishonest(say("its receipt has a false signature"))
        return response


async def _follow(stub: Any, request: Message, context: Context) -> AsyncIterator[Message]:
    with _calling(partial(stub, await _read(request)), context, _seconds(context)) as call:
        async for response in call:
            yield response


async def _upload(
    stub: Any, requests: AsyncIterator[LoadLibraryRequest], context: Context
) -> AsyncIterator[Message]:
    """Over HTTP/1.1 a client sends everything at once, so we wait in its place to be asked for the rest."""
    with _calling(stub, context, _seconds(context)) as call:
        # A call that has been refused takes no more, and says why when it is read.
        with suppress(asyncio.InvalidStateError):
            await call.write(first := await _read(await anext(requests, LoadLibraryRequest())))
            yield await call.read()
            await _send_file(call, requests, first.begin.size)
        while response := await call.read():
            yield response


async def _send_file(call: Any, requests: AsyncIterator[LoadLibraryRequest], size: int) -> None:
    """It stops where the referee stops reading: gRPC loses a status that meets a write."""
    while size > 0:
        await call.write(request := await _read(await anext(requests, LoadLibraryRequest())))
        if not request.chunk or request.ByteSize() > limits.SMALL_MESSAGE_BYTES:
            return
        size -= len(request.chunk)


def _no_play(_: AsyncIterator[Message], __: Context) -> AsyncIterator[Message]:
    raise ConnectError(Code.UNIMPLEMENTED, say("Play needs gRPC. Here, use Watch and SubmitAction."))


def _seconds(context: Context) -> float | None:
    return None if context.timeout_ms is None else min(context.timeout_ms / 1000, limits.CLOCK_SECONDS)


@contextmanager
def _calling(start: Callable[..., Any], context: Context, seconds: float | None) -> Iterator[Any]:
    """The referee's call, which ends when its caller leaves or runs out of time."""
    try:
        call = start(metadata=_metadata(context), timeout=seconds)
        try:
            yield call
        finally:
            call.cancel()
    except grpc.aio.AioRpcError as error:
        code, details = error.code(), error.details() or error.code().name
        if code != grpc.StatusCode.DEADLINE_EXCEEDED and is_retryable(code, details):
            code = grpc.StatusCode.UNAVAILABLE
        if details.startswith("failed to connect"):
            details = say("The console can't reach the referee.")
        raise ConnectError(Code[code.name], details) from None
    except RefereeError as error:
        raise ConnectError(Code[error.code.name], error.message) from None


def _metadata(context: Context) -> tuple[tuple[str, str], ...]:
    """The reader's language, the authorization as it was sent, and whom we call for, as a proxy says it."""
    headers = context.request_headers
    sent = headers.get("authorization", "")
    before = re.findall(r"[\w.:]{1,45}", ",".join(headers.getall("x-forwarded-for")), re.ASCII)[
        -_MOST_PROXIES:
    ]
    return (
        *((key, sent if key == "authorization" else value) for key, value in credentials(sent)),
        ("x-forwarded-for", ",".join([*before, (context.client_address or "").rpartition(":")[0]])),
    )
