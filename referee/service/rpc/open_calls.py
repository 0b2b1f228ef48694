"""The calls that wait for a judge, and the penalties of those who are at those tables."""

import asyncio
from collections.abc import Collection, Container
from contextlib import suppress
from functools import partial

from referee.games.seats import JUDGE
from referee.match import views
from referee.match.kind import CALLS, MATCH
from referee.match.state import MatchState
from referee.service.auth.access import event_of
from referee.service.failures import UNREADABLE
from referee.service.logs.matches import Matches
from referee.service.logs.tournaments import Tournaments
from referee.sharing import Shared
from referee.tournament import penalties
from referee.tournament.snapshot import Snapshot
from referee.v1.judge_service_pb2 import OpenCall
from referee.v1.staff_pb2 import Penalties

_MOST_LISTED = 250
_MATCHES_AT_ONCE = 32

# What a watcher has read from the tournaments already, by match and record.
Known = dict[tuple[str, int], OpenCall]


class OpenCalls:
    def __init__(self, tournaments: Tournaments, matches: Matches) -> None:
        self._tournaments = tournaments
        self._matches = matches
        self._shared = Shared()

    async def listed(self, event: str, known: Known) -> list[OpenCall]:
        """Of one event, or of all. Oldest first. Judges who ask together share one reading."""
        calls, learnt = await self._shared.get(
            (event, bool(known)), partial(self._listed, event, dict(known))
        )
        known.update(learnt)
        return calls

    async def _listed(self, event: str, known: Known) -> tuple[list[OpenCall], Known]:
        among = await self._tournaments.matches_of(event) if event else None
        calls = []
        for match in await self._with_calls(among, _MOST_LISTED):
            if (at := (match.setup.match_id, match.seq)) not in known:
                known[at] = OpenCall(
                    penalties=await self.penalties_at(match), event_name=await self.event_name(match)
                )
            for call in match.disputes.open_calls:
                calls.append(OpenCall(match=views.summary(match), call=views.shown_call(call, JUDGE)))
                calls[-1].MergeFrom(known[at])
        return sorted(calls, key=lambda one: one.call.time_ms), known

    async def under_appeal(self, event: Snapshot) -> list[MatchState]:
        calling = await self._with_calls(event.matches, len(event.matches))
        return [match for match in calling if match.disputes.has_open_appeal]

    async def event_name(self, match: MatchState) -> str:
        if event := event_of(match):
            with suppress(*UNREADABLE):
                return (await self._tournaments.find(event)).latest.state.settings.name
        return ""

    async def penalties_at(self, match: MatchState) -> Penalties | None:
        if event := event_of(match):
            with suppress(*UNREADABLE):
                snapshot = (await self._tournaments.find(event)).latest
                return await self.penalties(snapshot, match.setup.tournament.player_ids)
        return None

    async def penalties(self, event: Snapshot, players: Collection[str]) -> Penalties:
        wanted, shown, given = set(players), Penalties(), list(event.penalties)
        ids = [match_id for match_id, pair in event.matches.items() if not wanted.isdisjoint(pair)]
        for start in range(0, len(ids), _MATCHES_AT_ONCE):
            batch = ids[start : start + _MATCHES_AT_ONCE]
            for match_id, match in zip(batch, await asyncio.gather(*map(self._read, batch)), strict=True):
                if match is None:
                    shown.unread_match_ids.append(match_id)
                else:
                    given += penalties.of_match(match)
        given.sort(key=lambda one: (one.deed.time_ms, one.round))
        shown.given.extend(one.shown(event.state) for one in given if one.player_id in wanted)
        return shown

    async def _with_calls(self, among: Container[str] | None, most: int) -> list[MatchState]:
        store, ids, after = self._matches.cache.store, list[str](), None
        while len(ids) < most:
            page = await store.listed(CALLS, _MOST_LISTED, after=after)
            ids += (
                one for listed in page if (one := MATCH.id_of(listed.log)) and (among is None or one in among)
            )
            if len(page) < _MOST_LISTED:
                break
            after = page[-1]
        return [match for match in await asyncio.gather(*map(self._read, ids[:most])) if match is not None]

    async def _read(self, match_id: str) -> MatchState | None:
        # One unreadable match must not hide the others.
        with suppress(*UNREADABLE):
            return (await self._matches.current(match_id)).latest
        return None
