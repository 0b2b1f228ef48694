"""How a tournament changes, and what matches ask of one."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from hashlib import sha256

from referee import limits
from referee.aside import aside, one_by_one
from referee.errors import BadInput
from referee.games.library import Library
from referee.locales.wording import say
from referee.log.holders import Holder
from referee.match import officials
from referee.match.setups import SEED_BYTES
from referee.service.auth.tokens import Tokens, counted
from referee.service.clock import Clock
from referee.service.failures import NotFound, RequestIdReused, Unauthenticated
from referee.service.library.libraries import Libraries
from referee.service.logs.cache import LogCache
from referee.service.logs.entry_log import EntryLog
from referee.service.logs.fingerprints import fingerprint, hashes_in
from referee.service.logs.tournament_log import TournamentLog
from referee.text.typed import check_length
from referee.tournament import pins, two_results, versions
from referee.tournament.kind import TOURNAMENT, version_for
from referee.tournament.snapshot import Snapshot
from referee.tournament.state import Player, State
from referee.v1.log_pb2 import ROLE_PLAYER, ROLE_REFEREE, Command
from referee.v1.match_pb2 import TournamentTable
from referee.v1.result_pb2 import Result
from referee.v1.staff_pb2 import StaffMember
from referee.v1.tournament_pb2 import (
    FreedPlace,
    Secret,
    TournamentCommand,
    TournamentEvent,
    TournamentRecord,
    TournamentSettings,
)


class Tournaments:
    """It is the matches' TournamentLookup too."""

    def __init__(self, cache: LogCache, tokens: Tokens, clock: Clock, libraries: Libraries) -> None:
        self.cache = cache
        self.clock = clock
        self._tokens = tokens
        self._libraries = libraries

    async def create(self, sender: TournamentCommand, given: TournamentSettings) -> TournamentLog:
        tournament_id = self._tokens.derive_id("tournament", sender.request_id)
        library = await self._libraries.current(given.game)

        def begin(_: State, command: TournamentCommand) -> None:
            command.begin.CopyFrom(
                pins.new_setup(tournament_id, given, secrets.token_bytes(SEED_BYTES), library)
            )

        log = self.cache.get(TournamentLog, tournament_id)
        await self.submit(log, sender, begin)
        return log

    async def find(self, tournament_id: str) -> TournamentLog:
        """The tournament as its log has it. Raises NotFound."""
        log = self.cache.get(TournamentLog, tournament_id)
        await log.level()
        self.cache.keep(log)
        return log

    async def private_log(self, log: TournamentLog) -> EntryLog:
        private = self.cache.get(EntryLog, TOURNAMENT.id_of(log.name))
        await private.refresh()
        self.cache.keep(private)
        return private

    async def rehearse(
        self,
        log: TournamentLog,
        sender: TournamentCommand,
        fill_in: Callable[[State, TournamentCommand], None],
    ) -> None:
        """Raises what `submit` would, and changes nothing."""
        snapshot, record = log.latest, TournamentRecord(command=sender)
        await aside(fill_in, snapshot.state, record.command)
        await aside(TOURNAMENT.decide, snapshot, record, self.clock())

    async def submit(
        self,
        log: TournamentLog,
        sender: TournamentCommand,
        fill_in: Callable[[State, TournamentCommand], None] = lambda *_: None,
        check: Callable[[Sequence[TournamentEvent]], None] | None = None,
        has_contacts: Callable[[], bool] = lambda: True,
    ) -> TournamentRecord:
        """Returns the command's record; on a retry, the first one. Raises Refusal or BadInput.

        `sender` says who asks. `fill_in` may add what, given the very state that it will be decided on.
        After that, `has_contacts` tells whether a registration came with any.
        """
        check_length(sender.request_id, limits.ID_CHARACTERS, say("The request id"))

        plain = hashes_in(sender.request_hash) or [b""]
        concealed = [one and self._tokens.conceal(one) for one in plain]

        def decide(record: TournamentRecord, snapshot: Snapshot | None, now: int) -> None:
            fill_in(snapshot.state if snapshot else State(), record.command)
            record.rules_version = version = version_for(snapshot, record.command)
            # An address that is kept out of the log could be guessed from the plain hash.
            is_private = record.command.WhichOneof("kind") in ("registration", "edit_player") and (
                version not in versions.PLAIN_REQUEST_HASHES or has_contacts()
            )
            record.command.request_hash = (concealed if is_private else plain)[0]
            record.events.extend(one_by_one([*TOURNAMENT.decide(snapshot, record, now)]))
            if check is not None:
                check(record.events)

        async def attempt(_: bool) -> TournamentRecord:
            record = TournamentRecord(command=sender)
            if seq := log.requests.get(TOURNAMENT.request_key(record)):
                first, _hash = await log.record_at(seq)
                if first.command.request_hash not in (*plain, *concealed):
                    raise RequestIdReused
                return first
            now = max(self.clock(), log.head.time_ms)
            # Pairing a large field, or checking its decks, is too slow for the event loop.
            await aside(decide, record, log.state, now)
            # An official's command is logged even if it changes nothing, so that its retry never will.
            if record.events or sender.role not in (ROLE_PLAYER, ROLE_REFEREE):
                await log.append(record, now)
                self.cache.keep(log)
            return record

        return await log.change(attempt)

    async def library_of(self, state: State) -> Library | None:
        """What its decks may draw on."""
        return await self._libraries.current(state.settings.game) if pins.uses_library(state) else None

    def token_of(self, state: State, player: Player) -> str:
        return self._tokens.mint(
            "player", state.setup.tournament_id, str(player.number), _issue_of(state, player)
        )

    async def player_of(self, claims: list[str], is_again: bool) -> tuple[str, str]:
        _, tournament_id, number, issue = claims
        try:
            log = self.cache.get(TournamentLog, tournament_id)
            if not (is_again and log.was_level_just_now):
                await self.find(tournament_id)
            state, player = log.latest.state, log.numbered(int(number))
        except NotFound:
            player = None
        if player is None:
            raise Unauthenticated(say("This token's player is not in any tournament here."))
        if issue != _issue_of(state, player):
            raise Unauthenticated(say("This token has been replaced. Ask the organiser for the new one."))
        return tournament_id, player.id

    async def staff_member(self, tournament_id: str, badge: str) -> StaffMember:
        try:
            staff = (await self.find(tournament_id)).latest.state.staff
        except NotFound:
            raise Unauthenticated(say("This token's event is not here.")) from None
        if (member := next((one for one in staff if one.badge == badge), None)) is None:
            raise Unauthenticated(say("This token has been revoked."))
        return member

    async def matches_of(self, tournament_id: str) -> Mapping[str, tuple[str, str]]:
        return (await self.find(tournament_id)).latest.matches

    async def check_correction(self, place: TournamentTable, result: Result) -> None:
        state = (await self.find(place.tournament_id)).latest.state
        table = state.table(place.round, place.table)
        if table is not None and (objection := two_results.against_correction(state, table, result)):
            raise BadInput(say("The tournament can't take that result: {objection}.", objection=objection))

    async def holder_of(self, tournament_id: str, player_id: str) -> Holder:
        return (await self.find(tournament_id)).latest.state.player(player_id).holder

    async def free_place(self, place: TournamentTable, ruling: Command) -> None:
        given = ruling.ruling
        freed = FreedPlace(
            player_id=place.player_ids[given.seat - 1], reason=given.reason, fingerprint=given.fingerprint
        )
        # A judge may use one request id in several matches.
        asked = (
            ruling.request_id
            and sha256(f"{place.round} {place.table} {ruling.request_id}".encode()).hexdigest()
        )
        sender = TournamentCommand(
            **officials.sender(ruling),
            request_id=asked,
            request_hash=fingerprint(freed),
            free_place=freed,
        )
        await self.submit(await self.find(place.tournament_id), sender)

    async def log_look(self, log: TournamentLog, sender: TournamentCommand, secret: Secret.ValueType) -> None:
        """Before anything is shown."""
        if log.latest.state.logs_looks:
            await self.submit(log, TournamentCommand(**officials.sender(sender), look=secret))

    async def is_over(self, tournament_id: str) -> bool:
        return (await self.find(tournament_id)).latest.state.over


def _issue_of(state: State, player: Player) -> str:
    return counted(player.tokens_replaced, player.badge, for_earlier_releases=not state.badge)
