"""The public page's viewers. For each event and language the console is one reader, without a token."""

import asyncio
import time
from collections.abc import AsyncGenerator, Awaitable
from contextlib import suppress
from typing import Any

import grpc

from referee.aside import aside
from referee.locales.wording import language
from referee.v1 import tournament_service_pb2 as pb
from referee.v1.tournament_service_pb2 import Tournament
from referee.v1.tournament_service_pb2_grpc import TournamentServiceStub
from referee_client import Connection, RefereeError
from referee_web import wire
from referee_web.editions import Edition

# Asked rather than watched, since corrections may follow an event's end.
_ASK_SECONDS = 0.5
_BETWEEN_EDITIONS_SECONDS = 1
# One result ranks the whole field again, so in mid-round a large event's standings change less often.
_PLAYERS_RANKED_A_SECOND = 200
# Clocks, pauses and arrivals leave no record in the event's log.
_LOOK_AT_TABLES_SECONDS = 15
# The loop may carry the matches, so viewers are woken a few at a time.
_VIEWERS_AT_ONCE = 25
_BETWEEN_VIEWERS_SECONDS = 0.004


class _Board:
    def __init__(self, connection: Connection, event: str) -> None:
        self.viewers: set[asyncio.Event] = set()
        self.edition: Edition | None = None
        self.looked_at = 0.0
        self._connection = connection
        self._stub = TournamentServiceStub(connection.channel)
        self._event = event
        self._seq = 0
        # The standings last read, the event as it then stood, and when.
        self._ranked = pb.GetStandingsResponse(), Tournament(), 0.0
        self.reading = asyncio.create_task(self._keep_reading())
        self.reading.add_done_callback(self._tell_of_failure)

    async def _keep_reading(self) -> None:
        while True:
            began, is_new = time.monotonic(), False
            try:
                is_new = await self._read()
            except RefereeError as error:
                # Others may have used up the rate of those without a token. That passes.
                if error.code != grpc.StatusCode.RESOURCE_EXHAUSTED:
                    raise
            for count, viewer in enumerate(list(self.viewers) if is_new else (), 1):
                viewer.set()
                if count % _VIEWERS_AT_ONCE == 0:
                    await asyncio.sleep(_BETWEEN_VIEWERS_SECONDS)
            await asyncio.sleep(
                began + (_BETWEEN_EDITIONS_SECONDS if is_new else _ASK_SECONDS) - time.monotonic()
            )

    async def _read(self) -> bool:
        """Whether there is a new edition."""
        call, stub, event = self._connection.call, self._stub, self._event
        now = (await call(stub.GetTournament, pb.GetTournamentRequest(tournament_id=event), "")).tournament
        is_due = now.open_tables and time.monotonic() - self.looked_at > _LOOK_AT_TABLES_SECONDS
        ranked, then, ranked_at = self._ranked
        is_mid_round = now.open_tables and now.round == then.round
        may_lag = (
            is_mid_round and time.monotonic() - ranked_at < len(ranked.standings) // _PLAYERS_RANKED_A_SECOND
        )
        needs_ranking = now.seq != then.seq and not may_lag
        if now.seq == self._seq and not (is_due or needs_ranking):
            return False
        reading: list[Awaitable[Any]] = [call(stub.GetRound, pb.GetRoundRequest(tournament_id=event), "")]
        if needs_ranking:
            reading.append(
                call(stub.GetStandings, pb.GetStandingsRequest(tournament_id=event, with_bracket=True), "")
            )
        live, *fresh = await asyncio.gather(*reading)
        if fresh:
            self._ranked = (ranked := fresh[0]), now, time.monotonic()
        looked_at = time.monotonic()
        self.edition = await aside(Edition, now, ranked, live.round, self.edition)
        self._seq, self.looked_at = now.seq, looked_at
        return True

    def _tell_of_failure(self, reading: asyncio.Task[None]) -> None:
        with suppress(asyncio.CancelledError):
            reading.exception()
        for viewer in self.viewers:
            viewer.set()


class Boards:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._open: dict[tuple[str, str], _Board] = {}

    async def follow(self, event: str) -> AsyncGenerator[wire.Json | bytes]:
        """A viewer who falls behind holds nothing back, and gets the latest edition whole."""
        key, woken, has = (event, language()), asyncio.Event(), 0
        board = self._open.get(key)
        if board is None or board.reading.done():
            board = self._open[key] = _Board(self._connection, event)
        board.viewers.add(woken)
        try:
            while not board.reading.done():
                woken.clear()
                if (edition := board.edition) is None or edition.number == has:
                    await woken.wait()
                elif has and edition.number == has + 1:
                    has = edition.number
                    yield edition.change
                else:
                    has = edition.number
                    # For the round's clock, which has run on since.
                    yield {"age_ms": round(1000 * (time.monotonic() - board.looked_at))}
                    yield edition.whole
            board.reading.result()
        finally:
            board.viewers.discard(woken)
            if not board.viewers:
                board.reading.cancel()
                if self._open.get(key) is board:
                    del self._open[key]
