"""A match's past, read from its log when someone needs it: the cache holds only the latest state."""

import asyncio
import weakref

from referee.locales.wording import say
from referee.log import chain
from referee.log.chain import Head
from referee.match.history import History
from referee.service.logs.cached_log import folding
from referee.service.pacing import free_gradually, pace
from referee.v1.log_pb2 import Record, RefusalRecord
from referee_store.errors import Damaged
from referee_store.logs import PAGE, Store, Tip


class HistoryReader:
    """One History for all of a match's readers, however many, kept for as long as any of them holds it."""

    def __init__(self, store: Store, log: str) -> None:
        self._store = store
        self._log = log
        self._lock = asyncio.Lock()
        self._shared: weakref.ref[History] | None = None
        self._head = Head()

    async def history(self, up_to: int) -> History:
        """It has at least that many records, and may grow. Raises BrokenChain or Damaged."""
        async with self._lock:
            history = self._shared() if self._shared is not None else None
            if history is None:
                history, self._head = History(), Head()
                free_gradually(history, history.records, history.states)
                self._shared = weakref.ref(history)
            while self._head.seq < up_to:
                tip, count = Tip(self._head.seq, self._head.hash), min(PAGE, up_to - self._head.seq)
                entries = await self._store.read(self._log, tip, count=count)
                if not entries:
                    raise Damaged(say("record {seq} is missing", seq=self._head.seq + 1))
                for entry in entries:
                    await pace()
                    record, head = chain.follow(self._head, entry.data, entry.hash, Record)
                    history.keep(record, await folding(entry.data)(history.after, record, head.hash))
                    self._head = head
            return history

    async def refusals(self) -> list[RefusalRecord]:
        refusals, head = [], Head()
        for entry in await self._store.read_all(self._log, side=True):
            refusal, head = chain.follow(head, entry.data, entry.hash, RefusalRecord)
            refusals.append(refusal)
        return refusals
