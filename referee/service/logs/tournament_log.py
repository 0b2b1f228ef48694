"""A tournament's log, as this process knows it."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from referee.service.logs.cached_log import CachedLog
from referee.tournament.kind import TOURNAMENT
from referee.tournament.snapshot import Snapshot
from referee.v1.tournament_pb2 import TournamentRecord


class TournamentLog(CachedLog[TournamentRecord, Snapshot]):
    kind = TOURNAMENT
    # The `owing_seq` up to which this process has done what it can to the matches, and whether that was all.
    provided_seq = 0
    is_provided_in_full = True

    def weight(self) -> int:
        if self.state is None:
            return super().weight()
        state = self.state.state
        pinned = sum(map(len, state.definitions.values()))
        return super().weight() + pinned + len(state.players) * (4_000 + 1_000 * len(state.rounds))

    async def level(self) -> Snapshot:
        """As the log has it. Every player's every action comes by here, so it locks only if it must."""
        if self.state is None or await self.store.length(self.name) != self.head.seq:
            await self.refresh()
        return self.latest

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
        self.provided_seq = 0
        super()._start_over()
