"""A channel to a referee, and the patience with which calls on it are tried again."""

import asyncio
import random
import time
import uuid
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import AbstractContextManager
from typing import Any, TypeVar

import grpc
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse

from referee.locales import wording
from referee.locales.languages import accepted
from referee.locales.wording import ENGLISH, Saying, say
from referee_client import channels

Request = TypeVar("Request")
Response = TypeVar("Response")

DEFAULT_ADDRESS = "127.0.0.1:50051"
# The outcome is unknown, so the same request goes again.
_RETRYABLE = (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.DEADLINE_EXCEEDED, grpc.StatusCode.CANCELLED)
# A broken link that gRPC itself calls INTERNAL or UNKNOWN. The first comes of a write that fails just as
# the stream ends, and hides the true status: https://github.com/grpc/grpc/issues/36066
# The last ones are how nginx and Envoy give up on a call.
_BROKEN_LINK = (
    "Internal error from Core",
    "Stream removed",
    "Received RST_STREAM",
    "Received http2 header with status",
    "stream timeout",
)
_CALL_SECONDS = 20
_MATCHES_REMEMBERED = 10_000


class RefereeError(Exception):
    """A call that failed for good. A rule's "no" is never one: it comes back as data."""

    def __init__(self, code: grpc.StatusCode, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message


def error_on(connection: "Connection", code: grpc.StatusCode, message: Saying) -> RefereeError:
    with connection.speaking():
        return RefereeError(code, str(message))


def new_request_id() -> str:
    return uuid.uuid4().hex


class Connection:
    """`address` is HOST:PORT, or tls://HOST:PORT to check the server against `ca` (PEM) or the usual roots.

    A call keeps trying for `patience` seconds; for `first_patience`, until the server has once answered.
    `language`, such as "ja", is that of every sentence. By default it is that of whoever makes each call.
    """

    def __init__(
        self,
        address: str = DEFAULT_ADDRESS,
        *,
        ca: bytes | None = None,
        patience: float = 60,
        first_patience: float = 2,
        language: str | None = None,
    ) -> None:
        self.address = address
        self.language = accepted(language) if language else None
        self.patience = patience
        self.first_patience = first_patience
        self.has_answered = False
        # The latest matches that are known to need neither a signature nor words, oldest first.
        self._plain_matches: dict[str, None] = {}
        # Those that the referee has said are its own.
        self.referee_keys: set[str] = set()
        self._background: set[asyncio.Task[None]] = set()
        self._health_check: asyncio.Task[bool] | None = None
        self.channel = channels.open_channel(address, ca)

    async def close(self) -> None:
        for task in self._background:
            task.cancel()
        await asyncio.gather(*self._background, return_exceptions=True)
        await self.channel.close(None)

    def speaking(self) -> AbstractContextManager[None]:
        """For the SDK's own sentences."""
        return wording.speaking(self.language or wording.language())

    def metadata(self, token: str) -> tuple[Any, ...]:
        with self.speaking():
            return credentials(token)

    def in_background(self, work: Coroutine[None, None, None]) -> None:
        """Until it is done, or the connection is closed."""
        self._background.add(task := asyncio.create_task(work))
        task.add_done_callback(self._background.discard)

    async def is_serving(self) -> bool:
        """Streams break in crowds, so those who ask at once share one health check."""
        if self._health_check is None or self._health_check.done():
            self._health_check = asyncio.create_task(self._check_health())
        return await asyncio.shield(self._health_check)

    async def _check_health(self) -> bool:
        try:
            check = self.channel.unary_unary(
                "/grpc.health.v1.Health/Check",
                HealthCheckRequest.SerializeToString,
                HealthCheckResponse.FromString,
            )
            response = await check(HealthCheckRequest(), timeout=_CALL_SECONDS)
        except grpc.aio.AioRpcError as error:
            # A proxy that passes only the referee's own services has at least answered.
            return error.code() in (grpc.StatusCode.UNIMPLEMENTED, grpc.StatusCode.PERMISSION_DENIED)
        except grpc.aio.UsageError:  # The connection has been closed.
            return False
        return bool(response.status == HealthCheckResponse.SERVING)

    def is_plain(self, match_id: str) -> bool:
        return match_id in self._plain_matches

    def note_plain(self, match_id: str) -> None:
        self._plain_matches[match_id] = None
        if len(self._plain_matches) > _MATCHES_REMEMBERED:
            del self._plain_matches[next(iter(self._plain_matches))]

    async def call(
        self, method: "grpc.aio.UnaryUnaryMultiCallable[Request, Response]", request: Request, token: str
    ) -> Response:
        """A request that changes anything must carry a request id."""
        retries = Retries(self)
        while True:
            try:
                response = await method(request, metadata=self.metadata(token), timeout=_CALL_SECONDS)
            except grpc.aio.AioRpcError as error:
                await retries.after(error)
            else:
                retries.succeeded()
                return response

    async def follow(
        self,
        method: "grpc.aio.UnaryStreamMultiCallable[Request, Response]",
        request: Callable[[], Request],
        token: str,
    ) -> AsyncIterator[Response]:
        """A stream, opened again whenever it breaks. `request` says where to resume."""
        retries = Retries(self)
        while True:
            call = method(request(), metadata=self.metadata(token))
            try:
                async for response in call:
                    retries.succeeded()
                    yield response
                return
            except grpc.aio.AioRpcError as error:
                await retries.after(error, was_waiting=True)
            finally:
                call.cancel()

    async def follow_changes(
        self, method: "grpc.aio.UnaryStreamMultiCallable[Request, Response]", request: Request, token: str
    ) -> AsyncIterator[Response]:
        """A stream that begins with the present, which is no news after a break unless it has changed."""
        last = None
        async for response in self.follow(method, lambda: request, token):
            if response != last:
                last = response
                yield response

    async def collect(
        self, method: "grpc.aio.UnaryStreamMultiCallable[Request, Response]", request: Request, token: str
    ) -> list[Response]:
        """A whole stream, begun again if it breaks."""
        responses: list[Response] = []

        def from_the_start() -> Request:
            responses.clear()
            return request

        async for response in self.follow(method, from_the_start, token):
            responses.append(response)
        return responses


class Retries:
    """One call's attempts."""

    # The referee turns a stream down sooner than this.
    _SETTLED_SECONDS = 0.5

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._failing_since: float | None = None
        self._tried_at = time.monotonic()

    def succeeded(self) -> None:
        self._connection.has_answered = True
        self._failing_since = None

    async def after(self, error: grpc.aio.AioRpcError, *, was_waiting: bool = False) -> None:
        """Waits for the next attempt, or raises RefereeError.

        Proxies cut a stream that `was_waiting` for news. While the referee is well, that costs no patience.
        """
        details = error.details() or error.code().name
        if not is_retryable(error.code(), details):
            raise RefereeError(error.code(), details) from None
        connection, now = self._connection, time.monotonic()
        if was_waiting and now - self._tried_at > self._SETTLED_SECONDS and await connection.is_serving():
            self.succeeded()
            return await self._pause(0)
        self._failing_since = self._failing_since or now
        waited = now - self._failing_since
        if waited >= (connection.patience if connection.has_answered else connection.first_patience):
            with connection.speaking():
                why = details.rpartition("last error: ")[2]
                why = f"{why}\n{channels.advice(connection.address, details)}".strip()
                message = say(
                    "The referee at {address} is unavailable: {why}", address=connection.address, why=why
                )
            raise RefereeError(grpc.StatusCode.UNAVAILABLE, message) from None
        return await self._pause(waited)

    async def _pause(self, waited: float) -> None:
        await asyncio.sleep(min(0.02 + waited / 2, 1) * random.uniform(0.5, 1))
        self._tried_at = time.monotonic()


def is_retryable(code: grpc.StatusCode, details: str) -> bool:
    is_vague = code in (grpc.StatusCode.INTERNAL, grpc.StatusCode.UNKNOWN)
    return code in _RETRYABLE or (is_vague and details.startswith(_BROKEN_LINK))


def credentials(token: str) -> tuple[Any, ...]:
    if not (token.isascii() and token.isprintable()):
        raise RefereeError(
            grpc.StatusCode.UNAUTHENTICATED, say("The token holds characters that no token has.")
        )
    wish = () if wording.language() == ENGLISH else (("accept-language", wording.language()),)
    return (("authorization", f"Bearer {token}"), *wish) if token else wish
