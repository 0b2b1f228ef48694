"""What a match's watchers are shown, built once for all who have the same eyes and language."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable, Hashable
from functools import partial

from referee.aside import aside
from referee.games.seats import Viewer
from referee.games.steps import NeedsLonger, quickly
from referee.locales.wording import language
from referee.match import views
from referee.match.narration import narrate
from referee.match.state import MatchState
from referee.service.logs.match_log import MatchLog
from referee.v1.log_pb2 import Record
from referee.v1.match_pb2 import View
from referee.v1.match_service_pb2 import WatchResponse

_MOST_BYTES = 16 * 1024 * 1024
# About what an entry's key takes.
_KEY_BYTES = 300


def narrated(update: WatchResponse) -> WatchResponse:
    """Adds its narration, which is made from the update alone and so tells no more than it."""
    for sentence in narrate(update):
        update.narration.add(text=sentence.text, rule=sentence.rule)
    return update


def packed_narrated_update(record: Record, state: MatchState, viewer: Viewer) -> bytes:
    return narrated(views.update(record, state, viewer)).SerializeToString()


class Shown:
    """Keyed by hashes and salts: a record that a failover lost shares its number with the next one."""

    def __init__(self) -> None:
        self._built: OrderedDict[Hashable, bytes] = OrderedDict()
        self._building: dict[Hashable, asyncio.Task[bytes]] = {}
        self._bytes = 0

    async def update(self, record: Record, state: MatchState, viewer: Viewer, narrates: bool) -> bytes:
        """A WatchResponse."""
        build = partial(packed_narrated_update if narrates else views.packed_update, record, state, viewer)
        return await self._once((record.link.previous_hash, record.link.salt, viewer, narrates), build)

    async def view(self, log: MatchLog, viewer: Viewer, now: int) -> View:
        """Of the latest record at the moment of the call."""
        state, what = log.latest, (log.head.hash, viewer)
        built = await self._once(what, partial(views.packed_view, state, viewer, 0))
        view = View.FromString(built)
        views.set_clocks(view, state, now)
        return view

    async def _once(self, what: Hashable, build: Callable[[], bytes]) -> bytes:
        key = (what, language())
        if key in self._built:
            return self._built[key]
        if key not in self._building:
            try:
                with quickly():
                    return self._kept(key, build())
            except NeedsLonger:
                self._building[key] = asyncio.create_task(self._build_aside(key, build))
        return await asyncio.shield(self._building[key])

    async def _build_aside(self, key: Hashable, build: Callable[[], bytes]) -> bytes:
        try:
            return self._kept(key, await aside(build))
        finally:
            del self._building[key]

    def _kept(self, key: Hashable, built: bytes) -> bytes:
        self._built[key] = built
        self._bytes += _KEY_BYTES + len(built)
        while self._bytes > _MOST_BYTES:
            self._bytes -= _KEY_BYTES + len(self._built.popitem(last=False)[1])
        return built
