"""A match's log: its records, and the refusals beside them."""

import secrets
from collections.abc import Sequence

from referee.games.seats import Seat
from referee.locales.wording import say
from referee.log import chain
from referee.log.chain import BrokenChain, Head
from referee.match.evolve import rewinds_to
from referee.match.history import History
from referee.match.kind import MATCH
from referee.match.state import MatchState
from referee.match.versions import ready_to_log
from referee.service.logs.cached_log import CachedLog, Stale
from referee.service.logs.match_history import HistoryReader
from referee.v1.log_pb2 import Command, Record, RefusalRecord
from referee.v1.match_pb2 import Refused
from referee_store.errors import Damaged
from referee_store.logs import Entry, Store, Tip


class MatchLog(CachedLog[Record, MatchState]):
    kind = MATCH

    def __init__(self, store: Store, name: str) -> None:
        super().__init__(store, name)
        self._history_reader = HistoryReader(store, name)
        # While catching up, each rewind reads on from where the last one left off.
        self._is_catching_up = False
        self._held_for_rewinds: History | None = None
        self._refusals_head = Head()
        self._refusal_counts = [0, 0]
        # The place in the side chain of each refused request id.
        self.refused_requests: dict[str, int] = {}

    def refusal_count(self, seat: Seat) -> int:
        return self._refusal_counts[seat - 1]

    async def append_refusal(
        self, command: Command, refused: Refused, now: int
    ) -> tuple[RefusalRecord, bytes]:
        """Numbers and logs a refusal, and returns it with its hash. Raises Stale after a race."""
        refusal = RefusalRecord(
            command=command, refused=refused, after_seq=self.head.seq, after_hash=self.head.hash
        )
        refusal.refused.number = self.refusal_count(command.seat) + 1
        ready_to_log(self.latest.setup, refusal)
        data, head = chain.extend(self._refusals_head, refusal, now, secrets.token_bytes(chain.SALT_BYTES))
        if not await self.store.append(self.name, self._tips(), Entry(head.hash, data), side=True):
            raise Stale
        self._note_refusal(refusal, head)
        return refusal, head.hash

    async def refusal_at(self, place: int) -> tuple[RefusalRecord, bytes]:
        entry = await self.store.entry(self.name, place, side=True)
        return RefusalRecord.FromString(entry.data), entry.hash

    async def history(self, up_to: int, with_refusals: bool = False) -> History:
        """It is shared, so it may have more records than were asked for."""
        try:
            history = await self._history_reader.history(up_to)
            if with_refusals:
                history.refusals = await self._history_reader.refusals()
        except (BrokenChain, Damaged) as error:
            raise self._damaged(error) from None
        return history

    def weight(self) -> int:
        return super().weight() + 130 * len(self.refused_requests)

    async def _past(self, record: Record) -> Sequence[MatchState]:
        # A stored record can name any target. One that isn't behind it then fails to replay.
        target = min(rewinds_to(record), self.head.seq)
        if not target:
            return ()
        history = await self.history(up_to=target)
        if self._is_catching_up:
            self._held_for_rewinds = history
        return history.states

    async def _catch_up(self) -> None:
        self._is_catching_up = True
        try:
            await super()._catch_up()
        finally:
            self._is_catching_up, self._held_for_rewinds = False, None

    async def _catch_up_to_write(self) -> None:
        """Only a writer needs the refusals: an append checks both chains."""
        try:
            while (entries := await self.store.read(self.name, self._tips()[1], side=True)) is None:
                self._refusals_head, self._refusal_counts, self.refused_requests = Head(), [0, 0], {}
            for entry in entries:
                self._note_refusal(*chain.follow(self._refusals_head, entry.data, entry.hash, RefusalRecord))
        except (BrokenChain, Damaged) as error:
            raise self._damaged(say("among its refusals, {why}", why=error)) from None
        await self._catch_up()

    def _tips(self) -> tuple[Tip, Tip]:
        return Tip(self.head.seq, self.head.hash), Tip(self._refusals_head.seq, self._refusals_head.hash)

    def _start_over(self) -> None:
        self._history_reader = HistoryReader(self.store, self.name)
        super()._start_over()

    def _note_refusal(self, refusal: RefusalRecord, head: Head) -> None:
        self._refusals_head = head
        self._refusal_counts[refusal.command.seat - 1] += 1
        if key := MATCH.request_key(refusal):
            self.refused_requests[key] = head.seq
