"""A tournament's log, as this process knows it."""

import asyncio
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property

from referee.aside import aside
from referee.service.logs.cached_log import CachedLog
from referee.tournament.kind import TOURNAMENT
from referee.tournament.snapshot import Snapshot
from referee.tournament.state import Player, State
from referee.v1.tournament_pb2 import TournamentRecord
from referee.v1.tournament_service_pb2 import Place, Tournament
from referee_store.logs import Entry

_MANY_PLAYERS = 128
_JUST_NOW_SECONDS = 0.1


class TournamentLog(CachedLog[TournamentRecord, Snapshot]):
    kind = TOURNAMENT
    # The `owing_seq` up to which this process has done what it can to the matches, and whether that was all.
    provided_seq = 0
    is_provided_in_full = True
    provide_again_at = 0
    # A state none of whose tables is owed anything more.
    provided_state = State()
    # Its definitions as last weighed, and their bytes.
    _pinned: tuple[object, int] = (None, 0)
    # Its players as last listed, and the list.
    _numbered: tuple[object, Sequence[Player]] = (None, ())
    _level_at = 0.0
    _before_own_round: Snapshot | None = None

    @cached_property
    def provided(self) -> dict[str, int]:
        """The matches that this process has seen to exist, and how many errands each had had."""
        return {}

    @cached_property
    def providing(self) -> asyncio.Lock:
        return asyncio.Lock()

    def weight(self) -> int:
        if self.state is None:
            return super().weight()
        state = self.state.state
        if self._pinned[0] is not state.definitions:
            self._pinned = state.definitions, sum(map(len, state.definitions.values()))
        rounds = len(state.rounds) + len(state.undone)
        return super().weight() + self._pinned[1] + len(state.players) * (4_000 + 1_000 * rounds)

    async def append(self, record: TournamentRecord, now: int) -> None:
        before = self.state
        await super().append(record, now)
        starts_a_round = any(event.HasField("round_started") for event in record.events)
        self._before_own_round = before if starts_a_round and self._is_large else None

    @property
    def before_the_round(self) -> Snapshot | None:
        """While this process makes the matches of a large event's round, and has told nobody of it."""
        before = self._before_own_round
        if before and before.seq + 1 == self.head.seq and self.provided_seq < self.latest.owing_seq:
            return before
        return None

    @property
    def _is_large(self) -> bool:
        return self.state is not None and len(self.state.state.players) > _MANY_PLAYERS

    def numbered(self, number: int) -> Player | None:
        players = self.latest.state.players
        if self._numbered[0] is not players:
            self._numbered = players, list(players.values())
        return self._numbered[1][number - 1] if 0 < number <= len(players) else None

    @property
    def was_level_just_now(self) -> bool:
        """Only a large event's, whose streams would otherwise ask Redis hundreds of times a second."""
        return self._is_large and time.monotonic() - self._level_at < _JUST_NOW_SECONDS

    async def level(self) -> Snapshot:
        """As the log has it. Every player's every action comes by here, so it locks only if it must."""
        asked_at = time.monotonic()
        if (
            self.state is None
            or self.missed_announcement
            or await self.store.length(self.name) != self.head.seq
        ):
            await self.refresh()
        self._level_at = asked_at
        return self.latest

    async def summary(self) -> Tournament:
        """The first reader of each record pays for it, which for a large event is too much for the loop."""
        snapshot = self.latest
        return snapshot.summary if snapshot.has("summary") else await aside(lambda: snapshot.summary)

    async def place(self, player_id: str) -> Place:
        return await aside(self.latest.place, player_id)

    async def state_before(self, seq: int) -> State:
        """Read again from the start, so only for what is rare."""

        def fold(entries: Sequence[Entry]) -> State:
            snapshot = None
            for entry in entries:
                snapshot = TOURNAMENT.evolve(snapshot, TournamentRecord.FromString(entry.data))
            return snapshot.state if snapshot else State()

        return await aside(fold, (await self.store.read_all(self.name))[: seq - 1])

    @contextmanager
    def followed(self) -> Iterator[asyncio.Event]:
        """An event that is set by each new record, whichever process wrote it."""
        changed = asyncio.Event()

        def follower(_: TournamentRecord | None) -> None:
            changed.set()

        self.followers.add(follower)
        try:
            yield changed
        finally:
            self.followers.discard(follower)

    def _start_over(self) -> None:
        self.provided_seq, self.provided_state = 0, State()
        self.provided.clear()
        super()._start_over()
