"""One stream's share of a match: every record once and in order, at its reader's own pace."""

import asyncio
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import contextmanager

from referee import limits
from referee.games.seats import Viewer
from referee.locales.wording import Saying, say
from referee.match import views
from referee.match.history import History
from referee.match.state import MatchState
from referee.service.auth.access import Caller
from referee.service.failures import Exhausted, TryAgain
from referee.service.logs.cache import LogCache
from referee.service.logs.match_log import MatchLog
from referee.service.pacing import here_or_aside, pace
from referee.service.rpc.shown import Shown, packed_narrated_update
from referee.v1.log_pb2 import Record
from referee.v1.match_service_pb2 import WatchRequest, WatchResponse

# A reader further behind than this reads the log instead, so a stalled one holds little memory.
_LONGEST_QUEUE = 64
# Another task fails a feed with these. They are worded later, in the language of the feed's own reader.
_READ_AGAIN = Saying("The match's log has been read again. Resume from your last record.")
_STOPPING = Saying("This referee is stopping. Resume from your last record.")


class Feed:
    def __init__(
        self, log: MatchLog, viewer: Viewer, after_seq: int, shown: Shown, narrates: bool = False
    ) -> None:
        self.log = log
        self._shown = shown
        self.seq = after_seq
        self._viewer = viewer
        self._narrates = narrates
        self._queue: deque[tuple[Record, MatchState]] = deque(maxlen=_LONGEST_QUEUE)
        self._backlog: History | None = None
        self._waker: asyncio.Future[None] | None = None
        self._failure: Exception | None = None

    @property
    def has_failed(self) -> bool:
        return self._failure is not None

    @property
    def is_behind(self) -> bool:
        """Raises what the feed was failed with."""
        if self._failure is not None:
            raise self._failure
        return self.seq < self.log.head.seq

    @property
    def is_finished(self) -> bool:
        return not self.is_behind and self.log.latest.result is not None

    async def skip_to(self, now: int) -> WatchResponse:
        """Passes over the records so far, and gives the view that they lead to."""
        state = self.log.latest
        self.seq = state.seq
        view = await self._shown.view(self.log, self._viewer, now)
        return WatchResponse(seq=state.seq, time_ms=state.time_ms, view=view)

    async def next_shared(self) -> bytes:
        """The next update, which other watchers may be given too. Call it only when the feed is behind."""
        await pace()
        record, state = self._queued() or await self._from_the_log()
        return await self._shown.update(record, state, self._viewer, self._narrates)

    async def next_own(self) -> bytes:
        """The same for a seat, which waits behind no audience."""
        record, state = self._queued() or await self._from_the_log()
        build = packed_narrated_update if self._narrates else views.packed_update
        return await here_or_aside(build, record, state, self._viewer)

    def _queued(self) -> tuple[Record, MatchState] | None:
        queue = self._queue
        while queue and (seq := queue[0][1].seq) <= self.seq + 1:
            step = queue.popleft()
            if seq > self.seq:
                self.seq, self._backlog = seq, None
                return step
        return None

    async def _from_the_log(self) -> tuple[Record, MatchState]:
        history = self._backlog
        if history is None or history.latest.seq <= self.seq:
            history = await self.log.history(up_to=self.log.head.seq)
        await pace()
        self.seq += 1
        self._backlog = history if self.seq < history.latest.seq else None
        return history.records[self.seq - 1], history.states[self.seq - 1]

    def changed(self) -> "asyncio.Future[None]":
        self._waker = asyncio.get_running_loop().create_future()
        return self._waker

    def wake(self) -> None:
        if self._waker is not None and not self._waker.done():
            self._waker.set_result(None)

    def fail(self, failure: Exception) -> None:
        self._failure = failure
        self.wake()

    def on_record(self, record: Record | None) -> None:
        if record is None:
            self.fail(TryAgain(_READ_AGAIN))
        else:
            self._queue.append((record, self.log.latest))
            self.wake()


class Feeds:
    """The open streams of this process."""

    def __init__(self, cache: LogCache) -> None:
        self.shown = Shown()
        self._cache = cache
        self._open: set[Feed] = set()
        self._counts: Counter[tuple[str, str]] = Counter()
        self._is_closing = False

    @contextmanager
    def admit(self, subject: str, caller: Caller) -> Iterator[None]:
        """Counts a long stream against the limits: by token, so that spectators can't crowd a player out."""
        self.check_open()
        audience = (subject, caller.token)
        limit = limits.STREAMS_PER_TOKEN_AND_MATCH if caller.token else limits.SPECTATORS_PER_MATCH
        if self._counts[audience] >= limit:
            raise Exhausted(
                say("There are {limit} such watchers already, which is the limit.", limit=f"{limit:,}")
            )
        self._counts[audience] += 1
        try:
            yield
        finally:
            self._counts[audience] -= 1
            if not self._counts[audience]:
                del self._counts[audience]

    @contextmanager
    def open(self, log: MatchLog, caller: Caller, viewer: Viewer, request: WatchRequest) -> Iterator[Feed]:
        with self.admit(log.name, caller):
            if log.missed_announcement:
                self._cache.refresh_soon(log)
            feed = Feed(log, viewer, request.after_seq, self.shown, request.narrate)
            self._open.add(feed)
            log.followers.add(feed.on_record)
            try:
                yield feed
            finally:
                log.followers.discard(feed.on_record)
                self._open.discard(feed)

    def check_open(self) -> None:
        if self._is_closing:
            raise _stopping()

    def close(self) -> None:
        """Sends every reader to another process."""
        self._is_closing = True
        for feed in self._open:
            feed.fail(_stopping())


def _stopping() -> TryAgain:
    return TryAgain(_STOPPING)
