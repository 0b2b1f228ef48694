"""The logs that this process holds in memory, kept level with other processes' writes."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, TypeVar, cast
from weakref import WeakValueDictionary

from referee.service.failures import Failure
from referee.service.logs.cached_log import Ledger
from referee_store.changes import changes
from referee_store.errors import Damaged, Unavailable
from referee_store.logs import Store

AnyLedger = Ledger[Any, Any]
Kind = TypeVar("Kind", bound=AnyLedger)

CACHE_BYTES = 256 * 1024 * 1024
_SWEEP_SECONDS = 3
_SWEEP_BATCH = 25


class Ledgers:
    def __init__(self, store: Store, cache_bytes: int = CACHE_BYTES) -> None:
        self.store = store
        self._cache_bytes = cache_bytes
        # One object for each log, for as long as a call or a watcher uses it.
        self._in_use: WeakValueDictionary[str, AnyLedger] = WeakValueDictionary()
        self._recent: OrderedDict[str, tuple[AnyLedger, int]] = OrderedDict()
        self._weight = 0
        self._refreshing: dict[str, asyncio.Task[None]] = {}
        self._changed_again: set[str] = set()

    def __len__(self) -> int:
        return len(self._in_use)

    def get(self, name: str, kind: Callable[[Store, str], Kind]) -> Kind:
        """The ledger as it was last seen: perhaps behind, or unread."""
        ledger = self._in_use.get(name)
        if ledger is None:
            ledger = self._in_use[name] = kind(self.store, name)
        return cast("Kind", ledger)

    def keep(self, ledger: AnyLedger) -> None:
        """Caches a ledger that was just used, at the cost of those unused for longest."""
        _, old_weight = self._recent.pop(ledger.name, (None, 0))
        weight = ledger.weight()
        self._recent[ledger.name] = (ledger, weight)
        self._weight += weight - old_weight
        while self._weight > self._cache_bytes:
            self._weight -= self._recent.popitem(last=False)[1][1]

    async def follow_changes(self) -> None:
        """Runs for ever, bringing what others write to this process's followers."""
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._sweep())
            async for names in changes(self.store.router):
                for ledger in map(self._in_use.get, list(self._in_use) if names is None else names):
                    if ledger is not None and ledger.followers:
                        self.refresh_soon(ledger)
                    elif ledger is not None:
                        ledger.missed_announcement = True

    def refresh_soon(self, ledger: AnyLedger) -> None:
        self._changed_again.add(ledger.name)
        if ledger.name not in self._refreshing:
            self._refreshing[ledger.name] = asyncio.create_task(self._refresh(ledger))

    async def _refresh(self, ledger: AnyLedger) -> None:
        try:
            while ledger.name in self._changed_again:
                self._changed_again.discard(ledger.name)
                # The sweep tries again after an outage.
                with suppress(Unavailable):
                    await ledger.refresh()
        except Failure:
            for follower in ledger.followers:
                follower(None)
        finally:
            del self._refreshing[ledger.name]

    async def _sweep(self) -> None:
        """Finds what no announcement told of: a writer can die just after its append."""
        while True:
            names = [ledger.name for ledger in self._followed(list(self._in_use))]
            # Spread over the whole period, so that no action waits behind a burst.
            starts = range(0, len(names) or 1, _SWEEP_BATCH)
            for start in starts:
                await asyncio.sleep(_SWEEP_SECONDS / len(starts))
                with suppress(Unavailable):
                    await asyncio.gather(
                        *map(self._check, self._followed(names[start : start + _SWEEP_BATCH]))
                    )

    async def _check(self, ledger: AnyLedger) -> None:
        with suppress(Damaged):
            if await self.store.length(ledger.name) == ledger.head.seq:
                return
        self.refresh_soon(ledger)

    def _followed(self, names: Iterable[str]) -> list[AnyLedger]:
        return [ledger for ledger in map(self._in_use.get, names) if ledger is not None and ledger.followers]
