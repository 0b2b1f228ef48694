"""A tournament's readers: each answer is built and serialised once for each change and language."""

from collections.abc import Awaitable, Callable, Hashable
from functools import partial
from typing import Any, TypeAlias, TypeVar

from google.protobuf.message import Message

from referee.aside import aside
from referee.service.background.reconciler import Reconciler
from referee.service.logs.matches import Matches
from referee.service.logs.tournament_log import TournamentLog
from referee.service.rpc import live_round
from referee.service.rpc.open_calls import OpenCalls
from referee.sharing import EVER, Shared, arrived
from referee.tournament import answers
from referee.tournament.names import Directory
from referee.tournament.snapshot import Snapshot
from referee.tournament.state import Player
from referee.v1 import tournament_service_pb2 as pb

T = TypeVar("T")
# A response as its bytes, which a handler may give in its place.
Serialised: TypeAlias = Any

# Nothing of an event with so few players takes long.
_FEW_PLAYERS = 32
_PAIRINGS = (pb.SHEET_KIND_PAIRINGS, pb.SHEET_KIND_PAIRINGS_BY_NAME)


class Audience:
    """An answer has every change that was made before its call came in. Callers check who may have it."""

    def __init__(self, reconciler: Reconciler, matches: Matches, calls: OpenCalls) -> None:
        self._reconciler = reconciler
        self._matches = matches
        self._calls = calls
        self._shared = Shared()
        self._building = Shared(keep_seconds=0)

    async def current(self, event: str) -> TournamentLog:
        return await self._read((event, "log"), partial(self._reconciler.current, event))

    async def latest(self, event: str) -> Snapshot:
        """It doesn't wait for a round's matches to be made, which would keep the last result from viewers."""
        log = self._matches.cache.get(TournamentLog, event)
        return log.before_the_round or (await self.current(event)).latest

    async def prepared(self, snapshot: Snapshot) -> Snapshot:
        """Its summary, and any player's place, are then quick to give."""
        await self._built(snapshot, "places", _prepare)
        return snapshot

    async def directory(self, snapshot: Snapshot) -> Directory[Player]:
        return await self._built(snapshot, "directory", lambda one: one.directory)

    async def standings(self, request: pb.GetStandingsRequest) -> Serialised:
        event, player_id = request.tournament_id, ""
        if request.explain:
            players = await self.directory((await self.current(event)).latest)
            player_id = players.find(request.explain).id
        return await self._answer(event, answers.standings, player_id, request.with_bracket)

    async def players(self, event: str, with_decks: bool) -> Serialised:
        return await self._answer(event, answers.players, with_decks)

    async def sheet(self, request: pb.ExportSheetRequest) -> Serialised:
        number = request.round if request.kind in _PAIRINGS else 0
        return await self._answer(request.tournament_id, answers.sheet, request.kind, number)

    async def round(self, request: pb.GetRoundRequest) -> Serialised:
        """Its clocks run, so only those who ask together share it. The pairings are built once."""
        event, number = request.tournament_id, request.round

        async def look() -> Serialised:
            snapshot = await self.latest(event)
            paired = await self._built(snapshot, ("pairings", number), lambda one: one.round(number))
            response = pb.GetRoundResponse(round=paired)
            await live_round.fill_in(response.round, self._matches, self._calls, snapshot)
            return response.SerializeToString()

        return await self._read((event, "round", number), look)

    async def _answer(self, event: str, build: Callable[..., Message], *arguments: Hashable) -> bytes:
        async def answer() -> bytes:
            snapshot = await self.latest(event)
            return await self._built(
                snapshot, (build, arguments), lambda one: build(one, *arguments).SerializeToString()
            )

        return await self._read((event, build, arguments), answer)

    async def _read(self, key: Hashable, work: Callable[[], Awaitable[T]]) -> T:
        async def afresh() -> T:
            arrived.set(None)  # It serves later callers than the one who started it.
            return await work()

        return await self._shared.get(key, afresh, arrived.get())

    async def _built(self, snapshot: Snapshot, name: Hashable, build: Callable[[Snapshot], T]) -> T:
        once = partial(snapshot.once, name, partial(build, snapshot))
        if len(snapshot.state.players) > _FEW_PLAYERS and not snapshot.has(name):
            await self._building.get(
                (snapshot.state.setup.tournament_id, snapshot.seq, name), partial(aside, once), EVER
            )
        return once()


def _prepare(snapshot: Snapshot) -> object:
    return snapshot.summary, snapshot.seating, snapshot.out
