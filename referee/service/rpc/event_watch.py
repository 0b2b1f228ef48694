"""Those who watch a tournament. What concerns a watcher reaches them at once; its running counts, in turn."""

import asyncio
import time
from collections.abc import AsyncGenerator, Iterator
from contextlib import contextmanager, suppress
from contextvars import Context
from itertools import islice

from referee.service.auth.access import Access, Caller
from referee.service.background.reconciler import Reconciler
from referee.service.logs.cache import LogCache
from referee.service.logs.tournament_log import TournamentLog
from referee.service.pacing import pace
from referee.service.rpc.audience import Audience
from referee.service.rpc.feed import Feeds
from referee.tournament import news
from referee.tournament.snapshot import Snapshot
from referee.v1.tournament_pb2 import TournamentRecord
from referee.v1.tournament_service_pb2 import Place, WatchTournamentResponse

# A round's last results come in a rush, and every player is watching: they get the latest, not each.
_BETWEEN_LOOKS_SECONDS = 0.1
_QUIET_SECONDS = 1
# In each tick so many are woken for what concerns them, or else so many for the counts alone.
_TICK_SECONDS = 0.02
_CONCERNED_A_TICK = 8
_OTHERS_A_TICK = 1
# gRPC takes in one call at a time, in a few turns of the loop, however long they are. Players who are woken
# faster than that, and sit down, make a queue in which everybody else's calls wait.
_TURNS_A_WATCHER = 4
# Once a tick's turns have taken this long, tables are busy, and the rest wait for the next.
_BUSY_SECONDS = 0.008


class _Watcher:
    def __init__(self, player_id: str, wants_counts: bool) -> None:
        self.player_id = player_id
        self.wants_counts = wants_counts
        self.woken = asyncio.Event()
        # The outline of what they were last sent.
        self.outline = b""
        self.must_read = False


class _Crowd:
    """One event's watchers. It only wakes them, so a slow one holds up nobody."""

    def __init__(self, log: TournamentLog) -> None:
        self.log = log
        self.watchers: set[_Watcher] = set()
        self.changed = asyncio.Event()
        self._seen = log.state
        # Since the last look: the players whose places may have changed, or None for everybody.
        self._concerned: set[str] | None = set()
        # Queues, in which nobody stands twice.
        self._urgent: dict[_Watcher, None] = {}
        self._others: dict[_Watcher, None] = {}

    @property
    def has_waiting(self) -> bool:
        return bool(self._urgent or self._others)

    def on_record(self, record: TournamentRecord | None) -> None:
        before, self._seen = self._seen, self.log.state
        concerned = (
            news.concerned(before.state, self._seen.state) if record and before and self._seen else None
        )
        self._concerned = (
            None if concerned is None or self._concerned is None else self._concerned | concerned
        )
        for watcher in () if record else self.watchers:
            watcher.must_read = True
        self.changed.set()

    def take_concerned(self) -> set[str] | None:
        self.changed.clear()
        concerned, self._concerned = self._concerned, set()
        return concerned

    def line_up(self, concerned: set[str] | None, outline: bytes) -> None:
        for watcher in self.watchers:
            if concerned is None or watcher.player_id in concerned or watcher.outline != outline:
                self._urgent[watcher] = self._others.pop(watcher, None)
            elif watcher.wants_counts and watcher not in self._urgent:
                self._others[watcher] = None

    async def wake_some(self) -> None:
        queue, most = (self._urgent, _CONCERNED_A_TICK) if self._urgent else (self._others, _OTHERS_A_TICK)
        began = time.monotonic()
        for watcher in list(islice(queue, most)):
            del queue[watcher]
            watcher.woken.set()
            for _ in range(_TURNS_A_WATCHER if queue is self._urgent else 1):
                await asyncio.sleep(0)
            if time.monotonic() - began > _BUSY_SECONDS:
                return

    def wake_all(self) -> None:
        for watcher in self.watchers:
            watcher.woken.set()


class EventWatch:
    def __init__(
        self, cache: LogCache, reconciler: Reconciler, audience: Audience, access: Access, feeds: Feeds
    ) -> None:
        self._cache = cache
        self._reconciler = reconciler
        self._audience = audience
        self._access = access
        self._feeds = feeds
        self._crowds: dict[str, tuple[_Crowd, asyncio.Task[None]]] = {}

    async def updates(
        self, log: TournamentLog, caller: Caller, skip_counts: bool
    ) -> AsyncGenerator[WatchTournamentResponse]:
        is_own = caller.tournament_id == log.latest.state.setup.tournament_id
        watcher, sent = _Watcher(caller.player_id if is_own else "", not skip_counts), None
        confirmed = None
        with self._feeds.admit(log.name, caller), self._joined(log, watcher):
            while sent is None or not sent.state.over:
                watcher.woken.clear()
                self._feeds.check_open()
                if watcher.must_read:
                    watcher.must_read = False
                    await log.refresh()  # There is a record that can't be read, and this says why.
                if log.state is sent:
                    await watcher.woken.wait()
                    continue
                sent = await self._audience.prepared(await self._reconciler.settle(log))
                # This very log says when its own players' tokens are replaced, which spares a reading.
                own, secret = sent.state.players.get(watcher.player_id), self._access.tokens.secret
                if own is None or (own, secret) != confirmed:
                    await self._access.confirm(caller)
                    confirmed = own, secret
                await pace()
                watcher.outline = news.outline(sent)
                yield WatchTournamentResponse(tournament=sent.summary, place=place_of(caller, sent))
                if not sent.state.over:
                    await watcher.woken.wait()

    @contextmanager
    def _joined(self, log: TournamentLog, watcher: _Watcher) -> Iterator[None]:
        if log.name not in self._crowds:
            crowd = _Crowd(log)
            log.followers.add(crowd.on_record)
            self._cache.refresh_soon(log)
            # It works for every watcher, so it must not take on this one's language.
            self._crowds[log.name] = crowd, asyncio.create_task(self._attend(crowd), context=Context())
        crowd, attending = self._crowds[log.name]
        crowd.watchers.add(watcher)
        try:
            yield
        finally:
            crowd.watchers.discard(watcher)
            if not crowd.watchers:
                log.followers.discard(crowd.on_record)
                attending.cancel()
                del self._crowds[log.name]

    async def _attend(self, crowd: _Crowd) -> None:
        next_look = 0.0
        while True:
            if crowd.has_waiting or crowd.changed.is_set():
                await asyncio.sleep(_TICK_SECONDS)
            else:
                with suppress(TimeoutError):
                    async with asyncio.timeout(_QUIET_SECONDS):
                        await crowd.changed.wait()
            try:
                self._feeds.check_open()
                if crowd.changed.is_set() and time.monotonic() >= next_look:
                    concerned = crowd.take_concerned()
                    snapshot = await self._audience.prepared(await self._reconciler.settle(crowd.log))
                    crowd.line_up(concerned, news.outline(snapshot))
                    next_look = time.monotonic() + _BETWEEN_LOOKS_SECONDS
                await crowd.wake_some()
            except Exception:  # Each watcher meets it too, and is told in their own language.
                crowd.line_up(None, b"")
                crowd.wake_all()


def place_of(caller: Caller, snapshot: Snapshot) -> Place | None:
    is_own = caller.tournament_id == snapshot.state.setup.tournament_id
    return snapshot.place(caller.player_id) if is_own else None
