"""One chained log as this process knows it, and the loop in which any log changes."""

import asyncio
import logging
import secrets
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any, Generic, TypeVar

from referee.aside import aside
from referee.errors import BadInput, CannotJudge
from referee.locales.wording import say
from referee.log import chain
from referee.log.chain import AnyRecord, BrokenChain, Head
from referee.log.kinds import LogKind, State, spoken
from referee.service.failures import DamagedLog, NotFound, TryAgain, Unjudgeable
from referee.service.pacing import here_or_aside, pace
from referee_store.errors import Damaged
from referee_store.logs import PAGE, Entry, Store, Tip

logger = logging.getLogger(__name__)

T = TypeVar("T")

MOST_RACES = 200
# What another process has just written is folded at once. More than this is a load, and is paced.
_FEW_RECORDS = 4
# A larger record may take too long to fold on the event loop.
_SMALL_RECORD_BYTES = 32 * 1024


def folding(data: bytes) -> Callable[..., Awaitable[Any]]:
    """Where a record is folded."""
    return aside if len(data) > _SMALL_RECORD_BYTES else here_or_aside


class Stale(Exception):
    """The log is, or may be, ahead of the state that a decision was made on."""


class CachedLog(Generic[AnyRecord, State]):
    """Memory is only a cache, whose state changes once a record is durable."""

    kind: LogKind[AnyRecord, State]

    def __init__(self, store: Store, name: str) -> None:
        self.store = store
        self.name = name
        self._lock = asyncio.Lock()
        self.head = Head()
        # None while the log is empty, or unread. In the middle of a load it is behind.
        self.state: State | None = None
        # Its first reading has begun, and has not reached the end.
        self.is_loading = False
        # Called with each new record; with None if records that they were given have been lost.
        self.followers: set[Callable[[AnyRecord | None], None]] = set()
        # Another process changed the log since we last read it, while nobody here was following.
        self.missed_announcement = False
        # The record that each request id made.
        self.requests: dict[str, int] = {}
        # The state's, if they have been worked out.
        self._scores: Mapping[str, int] | None = None

    @property
    def latest(self) -> State:
        if self.state is None:
            raise NotFound(say("There is no {log}.", log=spoken(self.name)))
        return self.state

    def weight(self) -> int:
        """Roughly the bytes that it holds."""
        return 8_000 + 130 * len(self.requests)

    async def refresh(self) -> None:
        async with self._lock:
            await self._catch_up()

    async def change(self, attempt: Callable[[bool], Awaitable[T]], *, from_cache: bool = False) -> T:
        """Load, decide, append: `attempt` is made again, on what is new, whenever it raises Stale.

        It is told whether the state has just been read. `from_cache` spares the first reading.
        """
        async with self._lock:
            if not from_cache:
                await self._catch_up()
            for races in range(MOST_RACES):
                try:
                    return await attempt(races > 0 or not from_cache)
                except Stale:
                    await self._catch_up_to_write()
        raise TryAgain(say("Too many calls are changing {log} at once. Try again.", log=spoken(self.name)))

    async def append(self, record: AnyRecord, now: int) -> None:
        """Only within `change`. Raises Stale if another writer got there first."""
        data, head = chain.extend(self.head, record, now, secrets.token_bytes(chain.SALT_BYTES))
        state = await folding(data)(self.kind.evolve, self.state, record, await self._past(record))
        before, after = self._scores, self.kind.scores(state)
        if before is None:
            before = {} if self.state is None else self.kind.scores(self.state)
        indexes = () if before == after else {*before, *after}
        changed = {index: after.get(index) for index in indexes if before.get(index) != after.get(index)}
        if not await self.store.append(self.name, self._tips(), Entry(head.hash, data), indexes=changed):
            raise Stale
        self._commit(record, head, state)
        self._scores = after

    async def record_at(self, seq: int) -> tuple[AnyRecord, bytes]:
        """A record that we have folded, and its hash."""
        entry = await self.store.entry(self.name, seq)
        record = self.kind.record_type()
        record.ParseFromString(entry.data)
        return record, entry.hash

    def _tips(self) -> tuple[Tip, Tip]:
        return Tip(self.head.seq, self.head.hash), Tip()

    async def _past(self, record: AnyRecord) -> Sequence[State]:
        """The earlier states, if the record goes back to one."""
        return ()

    async def _catch_up_to_write(self) -> None:
        await self._catch_up()

    async def _catch_up(self) -> None:
        self.missed_announcement = False
        self.is_loading |= self.state is None
        try:
            while True:
                if self.state is None:
                    await pace()
                entries = await self.store.read(self.name, self._tips()[0])
                if entries is None:
                    self._start_over()
                    continue
                for entry in entries:
                    if self.state is None or len(entries) > _FEW_RECORDS:
                        await pace()
                    record, head = chain.follow(self.head, entry.data, entry.hash, self.kind.record_type)
                    self.kind.check_judgeable(record)
                    state = await folding(entry.data)(self._fold, record, await self._past(record))
                    self._commit(record, head, state)
                if len(entries) < PAGE:
                    self.is_loading = False
                    return
        except (BrokenChain, Damaged) as error:
            raise self._damaged(error) from None
        except BadInput as error:
            raise Unjudgeable(
                say("This process leaves {log} alone. {why}", log=spoken(self.name), why=error)
            ) from None

    def _fold(self, record: AnyRecord, past: Sequence[State]) -> State:
        try:
            return self.kind.evolve(self.state, record, past)
        except CannotJudge:
            raise
        except Exception as error:  # Stored bytes can be anything, and must fail this log alone.
            raise BrokenChain(
                record.link.seq, say("can't be replayed ({error})", error=type(error).__name__)
            ) from error

    def _commit(self, record: AnyRecord, head: Head, state: State) -> None:
        self.head, self.state, self._scores = head, self.kind.with_hash(state, head.hash), None
        if key := self.kind.request_key(record):
            self.requests[key] = head.seq
        for follower in self.followers:
            follower(record)

    def _start_over(self) -> None:
        logger.error("Redis has lost records of %s: it once had %d", self.name, self.head.seq)
        self.head, self.state, self.requests, self._scores = Head(), None, {}, None
        for follower in self.followers:
            follower(None)

    def _damaged(self, error: object) -> DamagedLog:
        logger.error("The log of %s is damaged: %s", self.name, error)
        return DamagedLog(
            say(
                "The log of {log} is damaged: {why}. Restore it from a backup.",
                log=spoken(self.name),
                why=error,
            )
        )
