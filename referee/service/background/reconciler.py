"""Keeps tournaments and their matches in step, whichever process is alive.

No step spans two logs, so each append lists the work that it leaves, in the same atomic step: a tournament
that owes matches or orders, or a match with a result to report. Any process does that work, which is safe
to repeat, and only then takes it off the list.
"""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain, compress, repeat
from operator import is_not

from referee.errors import BadInput
from referee.match.decide import check_still_on
from referee.match.kind import MATCH, UNREPORTED
from referee.match.state import MatchState
from referee.service.failures import (
    UNREADABLE,
    UNREADABLE_RETRY_MS,
    AlreadyExists,
    Archived,
    DamagedLog,
    TryAgain,
    Unjudgeable,
)
from referee.service.logs.matches import Matches
from referee.service.logs.tournament_log import TournamentLog
from referee.service.logs.tournaments import Tournaments
from referee.service.pacing import few_at_once
from referee.tournament import league, pins, two_results, versions
from referee.tournament.kind import DUE, OWING, TOURNAMENT
from referee.tournament.snapshot import Snapshot
from referee.tournament.state import State, Table
from referee.tournament.tables import Fixture
from referee.v1.log_pb2 import ROLE_ORGANISER, ROLE_REFEREE, Command
from referee.v1.match_pb2 import TournamentTable
from referee.v1.tournament_pb2 import MatchReport, TournamentCommand
from referee_store.errors import Damaged, Unavailable
from referee_store.logs import Listed

logger = logging.getLogger(__name__)

_ROUND_SECONDS = 1
_PAGE = 256
# A pass asks every shard, so the results that come in a rush share one: the more so, the longer it takes.
_REST_SECONDS, _LONGEST_REST_SECONDS = 0.05, 0.5
_RESTS_FOR_A_PASS = 10


class Reconciler:
    def __init__(self, tournaments: Tournaments, matches: Matches) -> None:
        self._tournaments = tournaments
        self._matches = matches
        self._store = matches.cache.store
        self._woken = asyncio.Event()
        self._collecting = asyncio.Lock()
        self._collections_begun = self._last_collection_done = 0
        self._unreadable_until: dict[str, int] = {}
        matches.on_result.append(self._on_result)

    async def run(self) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(_ROUND_SECONDS):
                    await self._woken.wait()
            self._woken.clear()
            began = time.monotonic()
            try:
                await self.reconcile()
            except (Unavailable, TryAgain):
                pass  # The work is still listed.
            except Exception:
                logger.exception("Tournaments' results and matches could not be brought up to date")
            rest = _RESTS_FOR_A_PASS * (time.monotonic() - began)
            await asyncio.sleep(min(max(_REST_SECONDS, rest), _LONGEST_REST_SECONDS))

    async def reconcile(self) -> None:
        await self._collect()
        for listed in await self._store.listed(DUE, _PAGE):
            if listed.score <= self._matches.clock() and self._may_try(listed):
                with self._unless_unreadable(listed):
                    await self.current(TOURNAMENT.id_of(listed.log))
        async for page in self._listed(OWING):
            for listed in page:
                with self._unless_unreadable(listed):
                    log = await self._tournaments.find(TOURNAMENT.id_of(listed.log))
                    if log.providing.locked():
                        continue  # A large round is being started, which other events must not wait for.
                    await self._provide_matches(log, again=self._has_come(log.provide_again_at))
                    if log.is_provided_in_full:
                        await self._store.unindex(OWING, listed)

    async def current(self, tournament_id: str) -> TournamentLog:
        """The tournament with every result so far, and with every match that it names in being."""
        log = await self._tournaments.find(tournament_id)
        if not log.latest.state.settings.paper:
            await self._collect()
            await log.level()
        state = log.latest.state
        due = league.due_at(state)
        # It can't be undone, so not by a clock that is in doubt.
        if due is not None and due <= self._matches.clock() and self._matches.outages.is_date_sure:
            await self._tournaments.submit(
                log, TournamentCommand(role=ROLE_REFEREE, pass_deadline=len(state.rounds))
            )
        await self.settle(log)
        return log

    async def settle(self, log: TournamentLog) -> Snapshot:
        """Does what the log leaves owing, and brings in the results that follow from that."""
        while log.provided_seq < log.latest.owing_seq:
            await self._provide_matches(log)
            await self._collect()
            await log.level()
        return log.latest

    def _on_result(self, match: MatchState) -> None:
        if match.setup.HasField("tournament"):
            self._woken.set()

    async def _provide_matches(self, log: TournamentLog, *, again: bool = False) -> None:
        """`again` is for the matches that were out of reach."""
        async with log.providing:
            snapshot = log.latest
            if log.provided_seq >= snapshot.owing_seq and (log.is_provided_in_full or not again):
                return
            state = snapshot.state
            unheard = [
                (table, fixture)
                for table in _changed_tables(log.provided_state, state)
                for fixture in table.fixtures
                if fixture.is_behind and log.provided.get(fixture.match_id) != fixture.errands
            ]
            done = await few_at_once(lambda match: self._provide(log, state, *match), unheard)
            log.provided_seq, log.is_provided_in_full = snapshot.owing_seq, all(done)
            log.provide_again_at = self._matches.clock() + UNREADABLE_RETRY_MS
            if all(log.provided.get(fixture.match_id) == fixture.errands for _, fixture in unheard):
                log.provided_state = state

    async def _provide(self, log: TournamentLog, state: State, table: Table, fixture: Fixture) -> bool:
        """False if it is left to a process that can judge the match, or until it is out of the archive."""
        match_id, name = fixture.match_id, MATCH.log_name(fixture.match_id)
        try:
            if not await self._store.length(name):
                await self._matches.begin(
                    match_id,
                    lambda seed, _: pins.match_setup(state, table, match_id, seed),
                    bool(state.settings.cards),
                )
            if state.version not in versions.TWO_RESULTS:
                await self._give_orders(fixture)
                log.provided[match_id] = fixture.errands
            elif ruling := two_results.ruling_for(state, table):
                command = Command(role=ROLE_ORGANISER, ruling=ruling)
                await self._matches.submit(await self._matches.find(match_id), command, check_still_on)
        except (Unjudgeable, Archived):
            return False
        except (BadInput, AlreadyExists, DamagedLog, Damaged) as error:
            if isinstance(error, Damaged) and isinstance(await self._store.explained(name, error), Archived):
                return False
            # One table must not stop the round. The round's view shows it, and a judge enters its result.
            logger.error(
                "Match %s of tournament %s is unusable: %s", match_id, state.setup.tournament_id, error
            )
        return True

    async def _give_orders(self, fixture: Fixture) -> None:
        """The match refuses one that it has had, perhaps from another process."""
        for order in fixture.orders[fixture.heard.orders :]:
            command = Command(
                role=order.role or ROLE_ORGANISER, judge=order.judge, post=order.post, ruling=order.ruling
            )
            await self._matches.submit(await self._matches.find(fixture.match_id), command)
        if fixture.is_due:
            command = Command(role=ROLE_REFEREE, deadline=Command.Deadline(orders=len(fixture.orders)))
            await self._matches.submit(await self._matches.find(fixture.match_id), command)

    async def _collect(self) -> None:
        """Brings in every result that was given before the call. Callers who wait together share one pass."""
        begun_before = self._collections_begun
        async with self._collecting:
            if self._last_collection_done > begun_before:
                return
            self._collections_begun += 1
            async for page in self._listed(UNREPORTED):
                by_tournament = defaultdict(list)
                for listed, found in zip(page, await few_at_once(self._report, page), strict=True):
                    if found is not None:
                        by_tournament[found[0].tournament_id].append((listed, *found))
                await asyncio.gather(*(self._deliver(*delivery) for delivery in by_tournament.items()))
            self._last_collection_done = self._collections_begun

    async def _report(self, listed: Listed) -> tuple[TournamentTable, MatchReport] | None:
        with self._unless_unreadable(listed):
            log = await self._matches.current(MATCH.id_of(listed.log))
            match, place = log.latest, log.latest.setup.tournament
            if match.result is None:
                return None  # It has been reopened, which took it off the list.
            return place, MatchReport(
                round=place.round,
                table=place.table,
                match_id=match.setup.match_id,
                seq=match.result_seq,
                record_hash=(await log.record_at(match.result_seq))[1],
                result=match.result,
                corrected=match.result_seq != match.ended_seq,
                orders=len(match.disputes.orders),
            )
        return None

    async def _deliver(
        self, tournament_id: str, reports: list[tuple[Listed, TournamentTable, MatchReport]]
    ) -> None:
        with self._unless_unreadable(*(listed for listed, _, _ in reports)):
            log = await self._tournaments.find(tournament_id)
            fill_in = partial(_fill_in_reports, [(place, report) for _, place, report in reports])
            await self._tournaments.submit(log, TournamentCommand(role=ROLE_REFEREE), fill_in)
            await asyncio.gather(*(self._store.unindex(UNREPORTED, listed) for listed, _, _ in reports))

    async def _listed(self, index: str) -> AsyncIterator[list[Listed]]:
        page = await self._store.listed(index, _PAGE)
        while page:
            yield list(filter(self._may_try, page))
            page = await self._store.listed(index, _PAGE, after=page[-1]) if len(page) == _PAGE else []

    def _may_try(self, listed: Listed) -> bool:
        return self._has_come(self._unreadable_until.get(listed.log, 0))

    def _has_come(self, retry_at: int) -> bool:
        """The clock may have been set back meanwhile."""
        return not 0 < retry_at - self._matches.clock() <= UNREADABLE_RETRY_MS

    @contextmanager
    def _unless_unreadable(self, *work: Listed) -> Iterator[None]:
        """A log that can't be read keeps its place on the list, and holds up nothing else."""
        try:
            yield
        except UNREADABLE:
            for listed in work:
                self._unreadable_until[listed.log] = self._matches.clock() + UNREADABLE_RETRY_MS


def _changed_tables(before: State, after: State) -> Iterator[Table]:
    """And perhaps others. What no event has touched is the same object."""
    for old_rounds, rounds in ((before.rounds, after.rounds), (before.undone, after.undone)):
        for old, tables in zip(chain(old_rounds, repeat(())), rounds, strict=False):
            if old is not tables:
                yield from compress(tables, map(is_not, tables, chain(old, repeat(None))))


def _fill_in_reports(
    reports: list[tuple[TournamentTable, MatchReport]], state: State, command: TournamentCommand
) -> None:
    command.report_matches.SetInParent()
    for place, report in reports:
        table = None
        with suppress(BadInput):
            table, _ = state.match(report.match_id, report)
        if table and place == pins.place_of(state, table):
            command.report_matches.reports.append(report)
        else:  # Only if Redis has lost the record that started its round.
            logger.error("Tournament %s has no table for match %s", place.tournament_id, report.match_id)
