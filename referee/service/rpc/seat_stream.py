"""The Play stream: one seat's actions in, its verdicts and updates out."""

import asyncio
from collections.abc import Awaitable, Callable

from referee.errors import BadInput
from referee.games.packing import packer
from referee.locales.wording import say
from referee.service.logs.matches import Verdict
from referee.service.rpc.feed import Feed
from referee.v1.match_service_pb2 import PlayRequest, PlayResponse, SubmitActionRequest

_in_update = packer(PlayResponse, "update")


class SeatStream:
    def __init__(
        self,
        feed: Feed,
        read: Callable[[], Awaitable[object]],
        write: Callable[[bytes], Awaitable[None]],
        submit: Callable[[SubmitActionRequest], Awaitable[Verdict]],
        confirm: Callable[[], Awaitable[None]],
    ) -> None:
        """`confirm` raises if the seat's token no longer holds."""
        self._feed = feed
        self._read = read
        self._write = write
        self._submit = submit
        self._confirm = confirm
        self._is_listening = True
        self._is_deciding = False
        # At most one verdict waits, so a client that doesn't read can't make us hold more.
        self._verdict: bytes | None = None
        self._verdict_seq = 0
        self._verdict_taken = asyncio.Event()

    async def run(self) -> None:
        """Ends once the match is over and the client has closed its side."""
        feed = self._feed
        listener = asyncio.create_task(self._listen())
        try:
            while True:
                if self._verdict is not None and (feed.seq >= self._verdict_seq or feed.has_failed):
                    await self._write(self._take_verdict())
                elif self._is_deciding and feed.has_failed:
                    await feed.changed()  # A drain still answers the action that is under way.
                elif not feed.is_behind:
                    if not self._is_listening and feed.is_finished:
                        return
                    await feed.changed()
                elif self._verdict is not None and self._verdict_seq == feed.seq + 1:
                    # An action's verdict shares a message with its update: messages cost more than bytes.
                    await self._write(self._take_verdict() + _in_update(await feed.next_own()))
                else:
                    await self._confirm()
                    await self._write(_in_update(await feed.next_own()))
        finally:
            listener.cancel()

    def _take_verdict(self) -> bytes:
        verdict, self._verdict = self._verdict, None
        assert verdict is not None
        self._verdict_taken.set()
        return verdict

    async def _listen(self) -> None:
        try:
            while isinstance(request := await self._read(), PlayRequest):
                if not request.HasField("submit"):
                    raise BadInput(say("After the first message of Play, every message is a submit."))
                if self._verdict is not None:
                    self._verdict_taken.clear()
                    await self._verdict_taken.wait()
                self._is_deciding = True
                accepted, refused, receipt = await self._submit(submit := request.submit)
                self._verdict = PlayResponse(
                    request_id=submit.request_id,
                    accepted=accepted,
                    refused=refused,
                    refusal_receipt=receipt,
                ).SerializeToString()
                self._verdict_seq = self._feed.log.head.seq
                self._is_deciding = False
                self._feed.wake()
        except Exception as error:
            self._feed.fail(error)
        self._is_listening = self._is_deciding = False
        self._feed.wake()
