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
from referee.service.logs.cache import Ledgers
from referee.service.logs.match_log import Table, log_name, request_key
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
    def __init__(self, ledgers: Ledgers, signer: Signer, clock: Clock) -> None:
        self.ledgers = ledgers
        self.signer = signer
        self.clock = clock
        self.outages = Outages(ledgers.store)
        # Told when this process gives a match its result, or changes it. They must not block.
        self.on_result: list[Callable[[MatchState], None]] = []

    async def create(
        self, request: CreateMatchRequest, match_id: str, tournament: TournamentTable | None = None
    ) -> Table:
        """Safe to repeat with the same id and request."""
        prepare = partial(prepare_setup, request, match_id, secrets.token_bytes(SEED_BYTES))
        # A large card set takes a second to read, which other tables must not wait for.
        setup = await asyncio.to_thread(prepare) if request.cards else prepare()
        if tournament is not None:
            setup.tournament.CopyFrom(tournament)
        table = self.ledgers.get(log_name(match_id), Table)
        record = Record(command=Command(role=ROLE_ORGANISER, begin=setup), events=begin(setup))
        async with table.lock:
            if table.state is not None or not await table.append(record, self.clock()):
                await table.catch_up()
                if table.state is None:
                    raise TryAgain("The match could not be created. Try again.")
                first = (await table.record_at(1))[0].command.begin
                setup.seed, setup.rules_version = first.seed, first.rules_version
                if setup != first:
                    raise RequestIdReused
        self.ledgers.keep(table)
        return table

    async def find(self, match_id: str) -> Table:
        """The match as last seen, which may be behind the log. Raises NotFound."""
        if not is_id(match_id):
            raise NotFound(f"There is no match {quoted(match_id)}: a match id is 24 hex digits.")
        table = self.ledgers.get(log_name(match_id), Table)
        if table.state is None:
            await table.refresh()
        if table.state is None:
            raise NotFound(f"There is no match {match_id}.")
        self.ledgers.keep(table)
        return table

    async def current(self, match_id: str) -> Table:
        """The match as the log has it."""
        table = await self.find(match_id)
        await table.refresh()
        return table

    async def settle(self, table: Table) -> int:
        """Brings a match up to date, its clocks too. Returns the time at which they stand."""
        async with table.lock:
            await table.catch_up()
            for _ in range(_MOST_RACES):
                try:
                    return await self._settle_clocks(table)
                except _LostRace:
                    await table.catch_up_with_refusals()
        raise _too_busy()

    async def submit(
        self, table: Table, command: Command, check: Callable[[MatchState], None] | None = None
    ) -> Verdict:
        """`check` may raise Refusal, on the very state that the command is decided on."""
        check_length(command.request_id, limits.ID_CHARACTERS, "The request id")
        check_length(command.prompt_id, limits.ID_CHARACTERS, "The prompt id")
        async with table.lock:
            for attempt in range(_MOST_RACES):
                try:
                    return await self._attempt(table, command, check, is_fresh=attempt > 0)
                except _LostRace:
                    await table.catch_up_with_refusals()
        raise _too_busy()

    async def _attempt(
        self, table: Table, command: Command, check: Callable[[MatchState], None] | None, is_fresh: bool
    ) -> Verdict:
        """An append proves that the cached state was current. Any other answer needs a fresh read."""
        key = request_key(command)
        if key in table.requests or key in table.refused_requests:
            if not is_fresh:
                raise _LostRace
            return await self._first_verdict(table, command, key)
        now = await self._settle_clocks(table)
        try:
            if check is not None:
                check(table.match)
            events = decide(table.match, command, now)
        except (Refusal, BadInput) as no:
            if isinstance(no, Refusal) and self._logs_refusal(table, command):
                refused = await table.append_refusal(command, no.as_data(), now)
                if refused is None:
                    raise _LostRace from None
                return Verdict(refused=refused)
            if not is_fresh:
                raise _LostRace from None
            if isinstance(no, BadInput):
                raise
            return Verdict(refused=no.as_data())
        await self._append(table, Record(command=command, events=events), now)
        return self._accepted(table, command, table.head.seq, table.head.hash)

    def _logs_refusal(self, table: Table, command: Command) -> bool:
        return (
            command.HasField("action") and table.refusal_count(command.seat) < limits.LOGGED_REFUSALS_PER_SEAT
        )

    async def _settle_clocks(self, table: Table) -> int:
        """Logs the outages and the deadlines that have passed, so that each stands in its place."""
        now = self.clock()
        while True:
            state = table.match
            now = max(now, state.time_ms)
            if state.clocks is None:
                return now
            if outage := await self.outages.unlogged(table.name, state, now):
                command = Command(role=ROLE_REFEREE, outage=outage)
            elif (deadline := state.deadline) is not None and deadline <= now:
                command = Command(role=ROLE_REFEREE, check_clocks=Command.CheckClocks())
            else:
                return now
            await self._append(table, Record(command=command, events=decide(state, command, now)), now)

    async def _append(self, table: Table, record: Record, now: int) -> None:
        try:
            written = await table.append(record, now)
        except BaseException:
            # It may have been written all the same, and then watchers must hear of it.
            self.ledgers.refresh_soon(table)
            raise
        if not written:
            raise _LostRace
        if table.match.result_seq == table.head.seq:
            for listener in self.on_result:
                listener(table.match)

    async def _first_verdict(self, table: Table, command: Command, key: str) -> Verdict:
        if key in table.requests:
            record, record_hash = await table.record_at(table.requests[key])
            first, verdict = (
                record.command,
                self._accepted(table, record.command, record.link.seq, record_hash),
            )
        else:
            refusal = await table.refusal_at(table.refused_requests[key])
            first, verdict = refusal.command, Verdict(refused=refusal.refused)
        if first != command:
            raise RequestIdReused
        return verdict

    def _accepted(self, table: Table, command: Command, seq: int, record_hash: bytes) -> Verdict:
        if not command.HasField("action"):
            return Verdict(Accepted(seq=seq))
        match_id = table.match.setup.match_id
        receipt = self.signer.receipt(match_id, seq, record_hash, command.seat, command.action.notation)
        return Verdict(Accepted(seq=seq, receipt=receipt))


def _too_busy() -> TryAgain:
    return TryAgain("Too many calls are changing this match at once. Try again.")
