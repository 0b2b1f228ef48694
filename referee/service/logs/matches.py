"""Load, decide, append: the one way in which a match changes."""

import asyncio
import secrets
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from referee import limits
from referee.errors import BadInput, Refusal
from referee.log.ids import is_id
from referee.log.signing import Signer
from referee.match.decide import begin, decide
from referee.match.setups import SEED_BYTES, prepare_setup
from referee.match.state import MatchState
from referee.service.background.outages import Outages
from referee.service.clock import Clock
from referee.service.failures import NotFound, RequestIdReused, TryAgain
from referee.service.logs.cache import LogCache
from referee.service.logs.match_log import MatchLog, log_name, request_key
from referee.text.typed import check_length, quoted
from referee.v1.log_pb2 import ROLE_ORGANISER, ROLE_REFEREE, Command, Record
from referee.v1.match_pb2 import Refused, TournamentTable
from referee.v1.match_service_pb2 import Accepted, CreateMatchRequest

_MOST_RACES = 50


class Verdict(NamedTuple):
    """One of the two."""

    accepted: Accepted | None = None
    refused: Refused | None = None


class _LostRace(Exception):
    """The log is ahead of the state that a decision was made on."""


class Matches:
    def __init__(self, cache: LogCache, signer: Signer, clock: Clock) -> None:
        self.cache = cache
        self.signer = signer
        self.clock = clock
        self.outages = Outages(cache.store)
        # Told when this process gives a match its result, or changes it. They must not block.
        self.on_result: list[Callable[[MatchState], None]] = []

    async def create(
        self, request: CreateMatchRequest, match_id: str, tournament: TournamentTable | None = None
    ) -> MatchLog:
        """Safe to repeat with the same id and request."""
        prepare = partial(prepare_setup, request, match_id, secrets.token_bytes(SEED_BYTES))
        # A large card set takes a second to read, which other tables must not wait for.
        setup = await asyncio.to_thread(prepare) if request.cards else prepare()
        if tournament is not None:
            setup.tournament.CopyFrom(tournament)
        log = self.cache.get(log_name(match_id), MatchLog)
        record = Record(command=Command(role=ROLE_ORGANISER, begin=setup), events=begin(setup))
        async with log.lock:
            if log.state is not None or not await log.append(record, self.clock()):
                await log.catch_up()
                if log.state is None:
                    raise TryAgain("The match could not be created. Try again.")
                first = (await log.record_at(1))[0].command.begin
                setup.seed, setup.rules_version = first.seed, first.rules_version
                if setup != first:
                    raise RequestIdReused
        self.cache.keep(log)
        return log

    async def find(self, match_id: str) -> MatchLog:
        """The match as last seen, which may be behind the log. Raises NotFound."""
        if not is_id(match_id):
            raise NotFound(f"There is no match {quoted(match_id)}: a match id is 24 hex digits.")
        log = self.cache.get(log_name(match_id), MatchLog)
        if log.state is None:
            await log.refresh()
        if log.state is None:
            raise NotFound(f"There is no match {match_id}.")
        self.cache.keep(log)
        return log

    async def current(self, match_id: str) -> MatchLog:
        """The match as the log has it."""
        log = await self.find(match_id)
        await log.refresh()
        return log

    async def settle(self, log: MatchLog) -> int:
        """Brings a match up to date, its clocks too. Returns the time at which they stand."""
        async with log.lock:
            await log.catch_up()
            for _ in range(_MOST_RACES):
                try:
                    return await self._settle_clocks(log)
                except _LostRace:
                    await log.catch_up_with_refusals()
        raise _too_busy()

    async def submit(
        self, log: MatchLog, command: Command, check: Callable[[MatchState], None] | None = None
    ) -> Verdict:
        """`check` may raise Refusal, on the very state that the command is decided on."""
        check_length(command.request_id, limits.ID_CHARACTERS, "The request id")
        check_length(command.prompt_id, limits.ID_CHARACTERS, "The prompt id")
        async with log.lock:
            for attempt in range(_MOST_RACES):
                try:
                    return await self._attempt(log, command, check, is_fresh=attempt > 0)
                except _LostRace:
                    await log.catch_up_with_refusals()
        raise _too_busy()

    async def _attempt(
        self, log: MatchLog, command: Command, check: Callable[[MatchState], None] | None, is_fresh: bool
    ) -> Verdict:
        """An append proves that the cached state was current. Any other answer needs a fresh read."""
        key = request_key(command)
        if key in log.requests or key in log.refused_requests:
            if not is_fresh:
                raise _LostRace
            return await self._first_verdict(log, command, key)
        now = await self._settle_clocks(log)
        try:
            if check is not None:
                check(log.match)
            events = decide(log.match, command, now)
        except (Refusal, BadInput) as no:
            if isinstance(no, Refusal) and self._logs_refusal(log, command):
                refused = await log.append_refusal(command, no.as_data(), now)
                if refused is None:
                    raise _LostRace from None
                return Verdict(refused=refused)
            if not is_fresh:
                raise _LostRace from None
            if isinstance(no, BadInput):
                raise
            return Verdict(refused=no.as_data())
        await self._append(log, Record(command=command, events=events), now)
        return self._accepted(log, command, log.head.seq, log.head.hash)

    def _logs_refusal(self, log: MatchLog, command: Command) -> bool:
        return (
            command.HasField("action") and log.refusal_count(command.seat) < limits.LOGGED_REFUSALS_PER_SEAT
        )

    async def _settle_clocks(self, log: MatchLog) -> int:
        """Logs the outages and the deadlines that have passed, so that each stands in its place."""
        now = self.clock()
        while True:
            state = log.match
            now = max(now, state.time_ms)
            if state.clocks is None:
                return now
            if outage := await self.outages.unlogged(log.name, state, now):
                command = Command(role=ROLE_REFEREE, outage=outage)
            elif (deadline := state.deadline) is not None and deadline <= now:
                command = Command(role=ROLE_REFEREE, check_clocks=Command.CheckClocks())
            else:
                return now
            await self._append(log, Record(command=command, events=decide(state, command, now)), now)

    async def _append(self, log: MatchLog, record: Record, now: int) -> None:
        try:
            written = await log.append(record, now)
        except BaseException:
            # It may have been written all the same, and then watchers must hear of it.
            self.cache.refresh_soon(log)
            raise
        if not written:
            raise _LostRace
        if log.match.result_seq == log.head.seq:
            for listener in self.on_result:
                listener(log.match)

    async def _first_verdict(self, log: MatchLog, command: Command, key: str) -> Verdict:
        if key in log.requests:
            record, record_hash = await log.record_at(log.requests[key])
            first, verdict = (
                record.command,
                self._accepted(log, record.command, record.link.seq, record_hash),
            )
        else:
            refusal = await log.refusal_at(log.refused_requests[key])
            first, verdict = refusal.command, Verdict(refused=refusal.refused)
        if first != command:
            raise RequestIdReused
        return verdict

    def _accepted(self, log: MatchLog, command: Command, seq: int, record_hash: bytes) -> Verdict:
        if not command.HasField("action"):
            return Verdict(Accepted(seq=seq))
        match_id = log.match.setup.match_id
        receipt = self.signer.receipt(match_id, seq, record_hash, command.seat, command.action.notation)
        return Verdict(Accepted(seq=seq, receipt=receipt))


def _too_busy() -> TryAgain:
    return TryAgain("Too many calls are changing this match at once. Try again.")
