"""The Play stream of one seat, across any breaks."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

import grpc

from referee.locales.wording import Saying, say
from referee.v1 import match_service_pb2 as pb
from referee.v1.match_pb2 import View
from referee_client.connection import Connection, RefereeError, Retries, error_on

if TYPE_CHECKING:
    from referee.v1.match_service_pb2_grpc import MatchServiceAsyncStub


class PlayStream:
    """After a break it joins again, and sends any unanswered action again."""

    def __init__(
        self,
        connection: Connection,
        stub: "MatchServiceAsyncStub",
        token: str,
        match_id: str,
        on_update: Callable[[pb.WatchResponse], None] | None = None,
        narrate: bool = False,
    ) -> None:
        # The latest; its `seq` is 0 until the first has come.
        self.view = View(match_id=match_id)
        self._connection = connection
        self._stub = stub
        self._token = token
        self._on_update = on_update
        self._narrate = narrate
        self._call: grpc.aio.StreamStreamCall[pb.PlayRequest, pb.PlayResponse] | None = None
        self._pending: tuple[pb.PlayRequest, asyncio.Future[pb.PlayResponse]] | None = None
        self._failure: BaseException | None = None
        self._acting = asyncio.Lock()
        self._writing = asyncio.Lock()
        self._changed = asyncio.Event()
        self._reader = asyncio.create_task(self._read())
        self._reader.add_done_callback(self._on_end)

    async def close(self) -> None:
        self._reader.cancel()
        await asyncio.wait([self._reader])

    async def submit(self, request: pb.SubmitActionRequest) -> pb.PlayResponse:
        """The response that has its verdict. By then `view` shows its effect."""
        async with self._acting:
            self._raise_if_ended()
            self._pending = (pb.PlayRequest(submit=request), asyncio.get_running_loop().create_future())
            try:
                await self._send_pending()
                return await self._pending[1]
            finally:
                self._pending = None

    def wake(self) -> None:
        """Has those who wait look at their conditions again."""
        self._changed.set()

    def end_with(self, error: BaseException) -> None:
        """Whoever waits, now or later, gets this error."""
        self._failure = error
        self._reader.cancel()

    async def until(self, condition: Callable[[View], bool]) -> View:
        while not condition(self.view):
            self._raise_if_ended()
            self._changed.clear()
            await self._changed.wait()
        return self.view

    async def reach(self, seq: int) -> View:
        """Waits until record `seq` has arrived."""
        return await self.until(lambda view: view.seq >= seq)

    async def _read(self) -> None:
        retries = Retries(self._connection)
        while True:
            call = self._stub.Play(metadata=self._connection.metadata(self._token))
            try:
                seq = self.view.seq
                join = pb.WatchRequest(
                    match_id=self.view.match_id, after_seq=seq, from_now=not seq, narrate=self._narrate
                )
                await self._write(call, pb.PlayRequest(join=join))
                self._call = call
                await self._send_pending()
                while isinstance(response := await call.read(), pb.PlayResponse):
                    retries.succeeded()
                    self._receive(response)
                with self._connection.speaking():
                    raise grpc.aio.AioRpcError(grpc.StatusCode.UNAVAILABLE, details=say("the stream ended"))
            except grpc.aio.AioRpcError as error:
                self._call = None
                try:
                    await retries.after(error, was_waiting=self._pending is None)
                except RefereeError as failure:
                    # It may be only that one action's fault. If not, the next join fails too.
                    if failure.code == grpc.StatusCode.UNAVAILABLE or not self._fail_pending(failure):
                        raise
            finally:
                call.cancel()

    async def _send_pending(self) -> None:
        if self._call is not None and self._pending is not None and not self._pending[1].done():
            await self._write(self._call, self._pending[0])

    async def _write(
        self, call: "grpc.aio.StreamStreamCall[pb.PlayRequest, pb.PlayResponse]", request: pb.PlayRequest
    ) -> None:
        async with self._writing:
            try:
                # The reader meets the same failure, and deals with it.
                with suppress(grpc.aio.AioRpcError, asyncio.InvalidStateError):
                    await call.write(request)
            except asyncio.CancelledError:
                # gRPC raises this for a call that the reader has given up, too.
                task = asyncio.current_task()
                if task is None or task.cancelling():
                    raise

    def _receive(self, response: pb.PlayResponse) -> None:
        if response.HasField("update"):
            is_first, self.view = not self.view.seq, response.update.view
            self._changed.set()
            if self._on_update is not None and not is_first:
                self._on_update(response.update)
        pending = self._pending
        if (
            pending is not None
            and response.request_id == pending[0].submit.request_id
            and not pending[1].done()
        ):
            pending[1].set_result(response)

    def _fail_pending(self, error: BaseException) -> bool:
        if self._pending is None or self._pending[1].done():
            return False
        self._pending[1].set_exception(error)
        return True

    def _on_end(self, reader: "asyncio.Task[None]") -> None:
        self._fail_pending(self._ending())
        self._changed.set()

    def _raise_if_ended(self) -> None:
        if self._reader.done():
            raise self._ending()

    def _ending(self) -> BaseException:
        error = self._failure if self._reader.cancelled() else self._reader.exception()
        return error or error_on(
            self._connection, grpc.StatusCode.CANCELLED, Saying("This seat has been closed.")
        )
