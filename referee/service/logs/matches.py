"""How a match changes: from its cached state, so that an accepted action is one round trip."""

import secrets
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from referee import limits
from referee.aside import aside
from referee.errors import BadInput, Refusal, TooLarge
from referee.locales import sentences
from referee.locales.wording import say
from referee.log.holders import Unproved
from referee.log.signing import Signer
from referee.match import receipts, signed_play
from referee.match.kind import MATCH
from referee.match.setups import SEED_BYTES, prepare_setup, was_asked_for
from referee.match.state import MatchState
from referee.match.versions import Versions, ready_to_log
from referee.service.background.outages import Outages
from referee.service.clock import Clock
from referee.service.failures import NotFound, RequestIdReused, TryAgain
from referee.service.library.libraries import Libraries
from referee.service.logs.cache import LogCache
from referee.service.logs.cached_log import Stale
from referee.service.logs.match_log import MatchLog
from referee.service.pacing import here_or_aside
from referee.text.typed import check_length
from referee.v1.dispute_pb2 import (
    RULING_KIND_EXTRA_TIME,
    RULING_KIND_REWIND,
    RULING_KIND_ROUND_LOSS,
    RULING_KIND_WARNING,
    Ruling,
)
from referee.v1.log_pb2 import (
    ROLE_ORGANISER,
    ROLE_PLAYER,
    ROLE_REFEREE,
    Command,
    Receipt,
    Record,
    RefusalRecord,
)
from referee.v1.match_pb2 import Action, Refused, Setup
from referee.v1.match_service_pb2 import Accepted, CreateMatchRequest

# A rewind lets a loss be given again.
_REPEATABLE = (RULING_KIND_WARNING, RULING_KIND_EXTRA_TIME, RULING_KIND_ROUND_LOSS, RULING_KIND_REWIND)


class Verdict(NamedTuple):
    """Accepted, or else refused: to a player, with a receipt."""

    accepted: Accepted | None = None
    refused: Refused | None = None
    refusal_receipt: Receipt | None = None


class Matches:
    def __init__(self, cache: LogCache, signer: Signer, clock: Clock) -> None:
        self.cache = cache
        self.signer = signer
        self.clock = clock
        self.outages = Outages(cache.store, clock)
        self.libraries = Libraries(cache.store, clock)
        # Told when this process gives a match its result, or changes it. They must not block.
        self.on_result: list[Callable[[MatchState], None]] = []

    async def create(self, request: CreateMatchRequest, match_id: str) -> MatchLog:
        """Safe to repeat with the same id and request."""
        library = await self.libraries.current(request.game)
        prepare = partial(prepare_setup, request, match_id, library=library)
        try:
            return await self.begin(match_id, prepare, is_slow=bool(request.cards or library))
        except (BadInput, RequestIdReused):
            # The library may have changed since the first try, whose match stands.
            log = self.cache.get(MatchLog, match_id)
            await log.refresh()
            if log.state is None:
                raise
            first = (await log.record_at(1))[0].command.begin
            if not await aside(was_asked_for, first, request):
                raise RequestIdReused from None
            return log

    async def begin(
        self, match_id: str, prepare: Callable[[bytes, Versions | None], Setup], is_slow: bool
    ) -> MatchLog:
        """`prepare` is given a seed and, if the match turns out to exist, its versions."""
        seed = secrets.token_bytes(SEED_BYTES)
        # A large card set takes a second to read, which other tables must not wait for.
        setup = await (aside if is_slow else here_or_aside)(prepare, seed, None)
        log = self.cache.get(MatchLog, match_id)

        async def attempt(is_fresh: bool) -> None:
            if log.state is None:
                record = Record(command=Command(role=ROLE_ORGANISER, begin=setup))
                now = await self.outages.now()
                await log.append(await here_or_aside(_decided, log, record, now), now)
                return
            if not is_fresh:
                raise Stale
            first = (await log.record_at(1))[0].command.begin
            if await aside(prepare, first.seed, Versions.of(first)) != first:
                raise RequestIdReused

        await log.change(attempt, from_cache=True)
        self.cache.keep(log)
        return log

    async def find(self, match_id: str) -> MatchLog:
        """The match as last seen, which may be behind the log. Raises NotFound."""
        log = self.cache.get(MatchLog, match_id)
        if log.state is None or log.is_loading:
            await log.refresh()
        if log.state is None:
            raise NotFound(say("There is no match {match_id}.", match_id=match_id))
        self.cache.keep(log)
        return log

    async def current(self, match_id: str) -> MatchLog:
        """The match as the log has it."""
        log = await self.find(match_id)
        await log.refresh()
        return log

    def shown_time(self, log: MatchLog) -> int:
        """The time at which a view's clocks stand."""
        return self.outages.shown_time(log.name)

    async def settle(self, log: MatchLog) -> int:
        """Brings a match up to date, its clocks too. Returns the time at which they stand."""
        return await log.change(lambda _: self._settle_clocks(log))

    async def submit(
        self, log: MatchLog, command: Command, check: Callable[[MatchState], None] | None = None
    ) -> Verdict:
        """`check` may raise Refusal, on the very state that the command is decided on."""
        if len(command.request_id) + len(command.prompt_id) > limits.ID_CHARACTERS:
            check_length(command.request_id, limits.ID_CHARACTERS, say("The request id"))
            check_length(command.prompt_id, limits.ID_CHARACTERS, say("The prompt id"))
        badge = log.latest.heading.badge
        return await log.change(partial(self._attempt, log, command, check, badge), from_cache=True)

    async def _attempt(
        self,
        log: MatchLog,
        command: Command,
        check: Callable[[MatchState], None] | None,
        badge: str,
        is_fresh: bool,
    ) -> Verdict:
        """An append proves that the cached state was current. Any other answer needs a fresh read."""
        if log.latest.heading.badge != badge and command.role == ROLE_PLAYER:
            raise TryAgain(say("This match was lost, and another has been made with its id."))
        key = MATCH.request_key(record := Record(command=command))
        if key in log.requests or key in log.refused_requests:
            if not is_fresh:
                raise Stale
            try:
                signed_play.check_retry(log.latest, command)
            except Unproved as no:
                return self._refused(log, command, no.as_data())
            return await self._first_verdict(log, command, key)
        now = await self._settle_clocks(log)
        try:
            if check is not None:
                await here_or_aside(check, log.latest)
            if command.role != ROLE_PLAYER:
                _check_room(log.latest, command.ruling)
            await here_or_aside(_decided, log, record, now)
        except (Refusal, BadInput) as no:
            if isinstance(no, Refusal) and self._logs_refusal(log, command, no):
                return self._logged_refusal(log, *await log.append_refusal(command, no.as_data(), now))
            if not is_fresh:
                raise Stale from None
            if isinstance(no, BadInput):
                raise
            return self._refused(log, command, no.as_data())
        await self._append(log, record, now)
        return self._accepted(log, command, log.head.seq, log.head.hash)

    def _logs_refusal(self, log: MatchLog, command: Command, refusal: Refusal) -> bool:
        has_room = log.refusal_count(command.seat) < limits.LOGGED_REFUSALS_PER_SEAT
        return command.HasField("action") and has_room and not isinstance(refusal, Unproved)

    async def _settle_clocks(self, log: MatchLog) -> int:
        """Logs the outages and the deadlines that have passed, so that each stands in its place."""
        now = await self.outages.time_in(log.name, log.latest.time_ms)
        while True:
            state = log.latest
            now = max(now, state.time_ms)
            if state.clocks is None:
                return now
            if outage := await self.outages.unlogged(log.name, state, now):
                command = Command(role=ROLE_REFEREE, outage=outage)
            elif (deadline := state.deadline) is not None and deadline <= now:
                command = Command(role=ROLE_REFEREE, check_clocks=Command.CheckClocks())
            else:
                return now
            await self._append(log, await here_or_aside(_decided, log, Record(command=command), now), now)

    async def _append(self, log: MatchLog, record: Record, now: int) -> None:
        try:
            await log.append(record, now)
        except Stale:
            raise
        except BaseException:
            # It may have been written all the same, and then watchers must hear of it.
            self.cache.refresh_soon(log)
            raise
        if log.latest.result_seq == log.head.seq:
            for listener in self.on_result:
                listener(log.latest)

    async def _first_verdict(self, log: MatchLog, command: Command, key: str) -> Verdict:
        if key in log.requests:
            record, record_hash = await log.record_at(log.requests[key])
            first = record.command
            verdict = self._accepted(log, first, record.link.seq, record_hash)
        else:
            refusal, refusal_hash = await log.refusal_at(log.refused_requests[key])
            first, verdict = refusal.command, self._logged_refusal(log, refusal, refusal_hash)
        if _essence(first) != _essence(command):
            raise RequestIdReused
        return verdict

    def _accepted(self, log: MatchLog, command: Command, seq: int, record_hash: bytes) -> Verdict:
        if command.role != ROLE_PLAYER:
            return Verdict(Accepted(seq=seq))
        receipt = receipts.of_record(log.latest.heading.setup.match_id, command, seq, record_hash)
        return Verdict(Accepted(seq=seq, receipt=self.signer.signed(receipt)))

    def _refused(self, log: MatchLog, command: Command, refused: Refused) -> Verdict:
        if command.role != ROLE_PLAYER:
            return Verdict(refused=refused)
        receipt = receipts.of_refusal(
            log.latest.setup.match_id, command, refused, log.head.seq, log.head.hash
        )
        return Verdict(None, refused, self.signer.signed(receipt))

    def _logged_refusal(self, log: MatchLog, refusal: RefusalRecord, refusal_hash: bytes) -> Verdict:
        where = (refusal.after_seq, refusal.after_hash, refusal_hash)
        receipt = receipts.of_refusal(log.latest.setup.match_id, refusal.command, refusal.refused, *where)
        return Verdict(None, sentences.fill(refusal.refused), self.signer.signed(receipt))


def _check_room(state: MatchState, ruling: Ruling) -> None:
    """Every state lists these, so without a limit a match's history would grow as its square."""
    given = len(state.disputes.penalties) + len(state.disputes.extra_time)
    if given >= limits.PENALTIES_PER_MATCH and ruling.kind in _REPEATABLE and not ruling.order:
        raise TooLarge(
            say(
                "This match has had {limit} penalties and extensions, which is the limit. "
                "It can still be given a result.",
                limit=limits.PENALTIES_PER_MATCH,
            )
        )


def _essence(command: Command) -> Command:
    """What a retry must repeat. A signed one may have been made anew, by a client that kept only its key."""
    essence = Command()
    essence.CopyFrom(command)
    # What the referee read in the words is left out: another release's reading differs.
    if command.action.notation:
        essence.action.CopyFrom(Action(notation=command.action.notation))
    if command.HasField("ruling"):
        essence.ruling.ClearField("sentences_code")
    if not command.HasField("signature"):
        return essence
    for made_anew in ("signature", "prompt_id", "salt"):
        essence.ClearField(made_anew)
    if essence.HasField("commitment"):
        essence.commitment.ClearField("memo")
    return essence


def _decided(log: MatchLog, record: Record, now: int) -> Record:
    record.events.extend(MATCH.decide(log.state, record, now))
    ready_to_log(log.state.setup if log.state else record.command.begin, record)
    return record
