"""What every call passes before its message is read: the limits on rate, on calls at once and on memory.

A caller is a token of ours, or else an address. A token is never charged for its address, which a load
balancer or the console shares among many people.
"""

import asyncio
import inspect
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from contextvars import ContextVar
from functools import partial
from typing import Any, NamedTuple

import grpc
from google.protobuf.message import DecodeError

from referee import limits
from referee.aside import aside
from referee.errors import BadInput, TooLarge
from referee.large_messages import count_values, parse_counted
from referee.locales.languages import accepted
from referee.locales.wording import ENGLISH, Saying, say, speaking
from referee.service.auth.access import Access
from referee.service.failures import Context, Exhausted, Failure, TryAgain, abort
from referee.service.hosting import metrics
from referee.service.rpc.rates import Rates
from referee.service.rpc.senders import sender_of
from referee.sharing import arrived

logger = logging.getLogger(__name__)

Handler = Any  # gRPC's stubs give a method handler's attributes no usable type.

_OURS = "/referee."
# Charges this call's caller for so many more calls. gRPC tells a deserialiser nothing of the call.
_charge: ContextVar[Callable[[int], None]] = ContextVar("charge")


class _Large(NamedTuple):
    """A request that is still to be parsed."""

    data: bytes


class _Queue:
    """One caller's calls. Only a few have their turn at once; the others' messages stay unread."""

    def __init__(self) -> None:
        self.turns = asyncio.Semaphore(limits.TURNS_PER_CALLER)
        self.length = 0


class Admission(grpc.aio.ServerInterceptor):
    def __init__(self, access: Access) -> None:
        self.open_calls = 0
        self._access = access
        self._address_rates = Rates(
            limits.CALLS_PER_SECOND_PER_ADDRESS, Saying("from this address without a token")
        )
        self._queues: dict[str, _Queue] = {}
        self._handlers: dict[tuple[str, str], Handler] = {}
        self._message_bytes = 0
        self._reading_large = asyncio.Lock()
        self._our_calls = 0

    async def intercept_service(
        self,
        continuation: Callable[[grpc.HandlerCallDetails], Awaitable[Handler]],
        handler_call_details: grpc.HandlerCallDetails,
    ) -> Handler:
        key = (handler_call_details.method, _language_of(handler_call_details))
        if key not in self._handlers:
            handler = await continuation(handler_call_details)
            if handler is None:
                return None
            self._handlers[key] = self._guarded(*key, handler)
        return self._handlers[key]

    async def emptied(self) -> None:
        """Waits for the referee's own calls. A watch on its health never ends by itself."""
        while self._our_calls:  # noqa: ASYNC110 (once in a process's life)
            await asyncio.sleep(0.02)

    def _guarded(self, method: str, language: str, handler: Handler) -> Handler:
        """The same on the wire, but gRPC leaves a request stream for us to read when we choose."""
        rpc, is_ours = method.rpartition("/")[2], method.startswith(_OURS)
        if not is_ours:
            rpc = method.rpartition(".")[2]
        seconds = None if handler.response_streaming else metrics.call_seconds.labels(rpc)

        async def call(requests: AsyncIterator[Any], context: Context) -> Any:
            began, status = time.monotonic(), grpc.StatusCode.CANCELLED
            arrived.set(began)
            self.open_calls += 1
            self._our_calls += is_ours
            try:
                with speaking(language):
                    try:
                        response = await self._admit(handler, is_ours, requests, context)
                    except (Failure, BadInput) as failure:
                        await abort(context, rpc, failure)
                status = grpc.StatusCode.OK
                return response
            except grpc.aio.AbortError:
                status = context.code()
                raise
            finally:
                self.open_calls -= 1
                self._our_calls -= is_ours
                took = time.monotonic() - began
                metrics.calls.labels(rpc, status.name).inc()
                if seconds is not None:
                    seconds.observe(took)
                if logger.isEnabledFor(logging.DEBUG):
                    # Not the status's details, which can quote whatever was sent.
                    facts = {"rpc": rpc, "status": status.name, "ms": round(1000 * took, 1)}
                    logger.debug("A call ended", extra={"facts": {**facts, "peer": context.peer()}})

        kind = grpc.stream_stream_rpc_method_handler
        if not handler.response_streaming:
            kind = grpc.stream_unary_rpc_method_handler
        return kind(call, _reader(handler), _writer(handler))

    async def _admit(
        self, handler: Handler, is_ours: bool, rest: AsyncIterator[Any], context: Context
    ) -> Any:
        token = self._access.signed_token(context)
        # Those without a token can't crowd the players out.
        if self.open_calls > limits.OPEN_CALLS // (1 if token else 2):
            raise Exhausted(
                say("This referee is full: the limit is {limit} open calls.", limit=f"{limits.OPEN_CALLS:,}")
            )
        # Health and reflection count by connection, so that no flood through a balancer fails its checks.
        caller = token or (
            (sender_of(context) or context.peer().rpartition(":")[0]) if is_ours else context.peer()
        )
        async with self._turn(caller, bool(token)):
            request = await _first_message(context)
            if not handler.response_streaming:
                return await self._answer(handler, request, context)
        # A stream lasts, so it has given up its turn. Feeds limits how many there are.
        if handler.request_streaming:
            responses = handler.stream_stream(_beginning_with(request, rest), context)
        else:
            responses = handler.unary_stream(request, context)
        # A client that has gone is no failure.
        with suppress(grpc.aio.InternalError):
            if not inspect.isasyncgen(responses):
                return await responses
            async for response in responses:
                await context.write(response)
        return None

    @asynccontextmanager
    async def _turn(self, caller: str, is_token: bool) -> AsyncIterator[None]:
        is_organiser = is_token and self._access.tokens.is_organisers(caller)
        rates = self._access.rates if is_token else self._address_rates
        _charge.set(partial(rates.charge, caller))
        queue = self._queues.get(caller) or self._queues.setdefault(caller, _Queue())
        if queue.length >= limits.QUEUED_CALLS_PER_CALLER and not is_organiser:
            raise Exhausted(
                say(
                    "Too many calls at once: the limit is {limit}.",
                    limit=f"{limits.QUEUED_CALLS_PER_CALLER:,}",
                )
            )
        queue.length += 1
        try:
            async with queue.turns:
                if is_organiser or rates.take(caller):
                    yield
                    return
            await rates.refuse()
        finally:
            queue.length -= 1
            if not queue.length:
                del self._queues[caller]

    async def _answer(self, handler: Handler, request: Any, context: Context) -> Any:
        if not isinstance(request, _Large):
            return await handler.unary_unary(request, context)
        size = len(request.data)
        if self._message_bytes + size > limits.LARGE_MESSAGES_BYTES:
            raise Exhausted(say("This referee is busy with other large messages. Try again."))
        self._message_bytes += size
        try:
            async with self._reading_large:
                values = await aside(count_values, handler.request_deserializer, request.data)
            _charge.get()(values // limits.VALUES_PER_CALL)
            request = _parsed(partial(parse_counted, handler.request_deserializer, values), request.data)
            return await handler.unary_unary(request, context)
        finally:
            self._message_bytes -= size


def _language_of(details: grpc.HandlerCallDetails) -> str:
    """gRPC has decoded the metadata for these details already. A context would do it again."""
    for key, value in details.invocation_metadata or ():
        if key == "accept-language":
            return accepted(str(value))
    return ENGLISH


def _reader(handler: Handler) -> Callable[[bytes], Any]:
    parse, is_stream = handler.request_deserializer, handler.response_streaming

    def read(data: bytes) -> Any:
        if len(data) > limits.SMALL_MESSAGE_BYTES:
            _charge.get()(len(data) // limits.BYTES_PER_CALL)
            if is_stream:
                raise TooLarge(
                    say(
                        "A message on a stream is {limit} bytes at most.",
                        limit=f"{limits.SMALL_MESSAGE_BYTES:,}",
                    )
                )
            return _Large(data)
        return _parsed(parse, data)

    return read


def _parsed(parse: Callable[[bytes], Any], data: bytes) -> Any:
    try:
        return parse(data)
    except DecodeError:
        raise BadInput(say("The request is not a message that this call takes.")) from None


def _writer(handler: Handler) -> Callable[[Any], bytes]:
    """A response that many share may be given as its bytes."""
    serialise = handler.response_serializer
    return lambda response: response if type(response) is bytes else serialise(response)


async def _first_message(context: Context) -> Any:
    try:
        async with asyncio.timeout(limits.SECONDS_TO_SEND):
            request = await context.read()
    except TimeoutError:
        raise TryAgain(
            say("The request did not arrive in {seconds} seconds.", seconds=limits.SECONDS_TO_SEND)
        ) from None
    if request is grpc.aio.EOF:
        raise BadInput(say("The call ended without a request."))
    return request


async def _beginning_with(first: Any, rest: AsyncIterator[Any]) -> AsyncIterator[Any]:
    yield first
    async for request in rest:
        yield request
