"""One chained log, as this process knows it."""

import asyncio
import logging
import secrets
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Generic, TypeVar

from referee.log import chain
from referee.log.chain import AnyRecord, BrokenChain, Head
from referee.service.failures import DamagedLog, Failure
from referee_store.errors import Damaged, Unavailable
from referee_store.logs import PAGE, Entry, Store, Tip

logger = logging.getLogger(__name__)

State = TypeVar("State")


class CachedLog(ABC, Generic[AnyRecord, State]):
    """Memory is only a cache: `append` fails if the log has moved on, and `catch_up` then reads what is new.

    Hold `lock` around either. The state changes only once a record is durable.
    """

    record_type: type[AnyRecord]

    def __init__(self, store: Store, name: str) -> None:
        self.store = store
        self.name = name
        self.lock = asyncio.Lock()
        self.head = Head()
        # None while the log is empty, or unread.
        self.state: State | None = None
        # Called with each new record; with None if records that they were given have been lost.
        self.followers: set[Callable[[AnyRecord | None], None]] = set()
        # Another process changed the log since we last read it, while nobody here was following.
        self.missed_announcement = False
        # The record that each request id made.
        self.requests: dict[str, int] = {}

    @abstractmethod
    async def evolved(self, record: AnyRecord) -> State:
        """The state after the next record, leaving `self.state` as it is."""

    @abstractmethod
    def request_key(self, record: AnyRecord) -> str:
        """The record's sender and request id; empty without a request id."""

    def indexes(self, state: State) -> Mapping[str, int]:
        """The indexes that list this log, with its score in each."""
        return {}

    def weight(self) -> int:
        """Roughly the bytes that it holds."""
        return 8_000 + 130 * len(self.requests)

    async def refresh(self) -> None:
        async with self.lock:
            await self.catch_up()

    async def catch_up(self) -> None:
        self.missed_announcement = False
        try:
            while True:
                entries = await self.store.read(self.name, Tip(*self.head[:2]))
                if entries is None:
                    self._start_over()
                    continue
                for entry in entries:
                    record, head = chain.follow(self.head, entry.data, entry.hash, self.record_type)
                    self._commit(record, head, await self._fold(record))
                if len(entries) < PAGE:
                    break
        except (BrokenChain, Damaged) as error:
            raise self._damaged(error) from None

    async def append(self, record: AnyRecord, now: int) -> bool:
        """False if another writer got there first: catch up, and decide again."""
        data, head = chain.extend(self.head, record, now, secrets.token_bytes(chain.SALT_BYTES))
        state = await self.evolved(record)
        before = {} if self.state is None else self.indexes(self.state)
        after = self.indexes(state)
        changed = {
            index: after.get(index) for index in {*before, *after} if before.get(index) != after.get(index)
        }
        written = await self.store.append(self.name, self._tips(), Entry(head.hash, data), indexes=changed)
        if written:
            self._commit(record, head, state)
        return written

    async def record_at(self, seq: int) -> tuple[AnyRecord, bytes]:
        """A record that we have folded, and its hash."""
        entry = await self.store.entry(self.name, seq)
        record = self.record_type()
        record.ParseFromString(entry.data)
        return record, entry.hash

    def _tips(self) -> tuple[Tip, Tip]:
        return Tip(self.head.seq, self.head.hash), Tip()

    async def _fold(self, record: AnyRecord) -> State:
        try:
            return await self.evolved(record)
        except (Unavailable, Failure):
            raise
        except Exception as error:  # Stored bytes can be anything, and must fail this log alone.
            raise BrokenChain(record.link.seq, f"can't be replayed ({type(error).__name__})") from error

    def _commit(self, record: AnyRecord, head: Head, state: State) -> None:
        self.head, self.state = head, state
        if key := self.request_key(record):
            self.requests[key] = head.seq
        for follower in self.followers:
            follower(record)

    def _start_over(self) -> None:
        logger.error("Redis has lost records of %s: it once had %d", self.name, self.head.seq)
        self.head, self.state, self.requests = Head(), None, {}
        for follower in self.followers:
            follower(None)

    def _damaged(self, error: object) -> DamagedLog:
        logger.error("The log of %s is damaged: %s", self.name, error)
        return DamagedLog(
            f"The log of {self.name.replace(':', ' ')} is damaged: {error}. Restore it from a backup."
        )
