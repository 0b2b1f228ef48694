"""Load, decide, append: the one way in which a tournament changes."""

import asyncio
import secrets
from collections.abc import Callable
from hashlib import sha256

from google.protobuf.message import Message

from referee import limits
from referee.errors import BadInput
from referee.log.ids import is_id
from referee.match.setups import SEED_BYTES
from referee.service.auth.tokens import Tokens
from referee.service.clock import Clock
from referee.service.failures import NotFound, RequestIdReused, TryAgain, Unauthenticated
from referee.service.logs.cache import LogCache
from referee.service.logs.tournament_log import TournamentLog, log_name, request_key
from referee.text.typed import check_length, quoted
from referee.tournament import settings, settling
from referee.tournament.decide import RULES_VERSION, decide
from referee.tournament.state import Player, State
from referee.v1.log_pb2 import ROLE_PLAYER, ROLE_REFEREE
from referee.v1.match_pb2 import TournamentTable
from referee.v1.result_pb2 import Result
from referee.v1.tournament_pb2 import TournamentCommand, TournamentEvent, TournamentRecord, TournamentSettings

_MOST_RACES = 50


def fingerprint(request: Message) -> bytes:
    return sha256(request.DESCRIPTOR.name.encode() + request.SerializeToString(deterministic=True)).digest()


class Tournaments:
    """It is the matches' TournamentLookup too."""

    def __init__(self, cache: LogCache, tokens: Tokens, clock: Clock) -> None:
        self.cache = cache
        self.clock = clock
        self._tokens = tokens

    async def create(self, sender: TournamentCommand, given: TournamentSettings) -> TournamentLog:
        tournament_id = self._tokens.derive_id("tournament", sender.request_id)

        def begin(_: State, command: TournamentCommand) -> None:
            command.begin.tournament_id = tournament_id
            command.begin.settings.CopyFrom(settings.checked(given))
            command.begin.seed = secrets.token_bytes(SEED_BYTES)

        log = self.cache.get(log_name(tournament_id), TournamentLog)
        await self.submit(log, sender, begin)
        return log

    async def find(self, tournament_id: str) -> TournamentLog:
        """The tournament as its log has it. Raises NotFound."""
        if not is_id(tournament_id):
            raise NotFound(f"There is no tournament {quoted(tournament_id)}: its id is 24 hex digits.")
        log = self.cache.get(log_name(tournament_id), TournamentLog)
        await log.level()
        self.cache.keep(log)
        return log

    async def submit(
        self,
        log: TournamentLog,
        sender: TournamentCommand,
        fill_in: Callable[[State, TournamentCommand], None],
        check: Callable[[list[TournamentEvent]], None] | None = None,
    ) -> TournamentRecord:
        """Returns the command's record; on a retry, the first one. Raises Refusal or BadInput.

        `sender` says who asks. `fill_in` says what, given the very state that it will be decided on.
        """
        check_length(sender.request_id, limits.ID_CHARACTERS, "The request id")

        def draft(state: State) -> TournamentRecord:
            record = TournamentRecord(command=sender, rules_version=RULES_VERSION)
            fill_in(state, record.command)
            events = decide(state, record.command)
            if check is not None:
                check(events)
            record.events.extend(events)
            return record

        async with log.lock:
            for _ in range(_MOST_RACES):
                await log.catch_up()
                if seq := log.requests.get(request_key(sender)):
                    first, _hash = await log.record_at(seq)
                    if first.command.request_hash != sender.request_hash:
                        raise RequestIdReused
                    return first
                # Pairing a large field, or checking its decks, is too slow for the event loop.
                record = await asyncio.to_thread(draft, log.state.state if log.state else State())
                # An official's command is logged even if it changes nothing, so that its retry never will.
                if not record.events and sender.role in (ROLE_PLAYER, ROLE_REFEREE):
                    return record
                if await log.append(record, self.clock()):
                    self.cache.keep(log)
                    return record
        raise TryAgain("Too many calls are changing this tournament at once. Try again.")

    def token_of(self, state: State, player: Player) -> str:
        return self._tokens.mint(
            "player", state.setup.tournament_id, str(player.number), str(player.tokens_replaced)
        )

    async def player_of(self, claims: list[str]) -> tuple[str, str]:
        _, tournament_id, number, replaced = claims
        try:
            player = (await self.find(tournament_id)).snapshot.players_by_number.get(int(number))
        except NotFound:
            player = None
        if player is None:
            raise Unauthenticated("This token's player is not in any tournament here.")
        if player.tokens_replaced != int(replaced):
            raise Unauthenticated("This token has been replaced. Ask the organiser for the new one.")
        return tournament_id, player.id

    async def check_correction(self, place: TournamentTable, result: Result) -> None:
        state = (await self.find(place.tournament_id)).snapshot.state
        table = state.table(place.round, place.table)
        if table is not None and (objection := settling.against_correction(state, table, result)):
            raise BadInput(f"The tournament can't take that result: {objection}.")

    async def is_over(self, tournament_id: str) -> bool:
        return (await self.find(tournament_id)).snapshot.state.over
