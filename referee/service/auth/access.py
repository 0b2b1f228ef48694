"""Who is calling, and what that lets them do."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol

from referee import limits
from referee.errors import BadInput
from referee.games.seats import (
    JUDGE,
    NOBODY,
    SEAT_BY_LETTER,
    SPECTATOR,
    VIEWER_BY_NAME,
    Seat,
    Viewer,
    eyes_of,
    letter,
)
from referee.locales.wording import Saying, say
from referee.log.holders import Holder
from referee.match import officials
from referee.match.state import MatchState
from referee.service.auth.tokens import Tokens
from referee.service.failures import Context, Forbidden, TryAgain, Unauthenticated
from referee.service.logs.judges import JudgesLog
from referee.service.rpc.rates import Rates
from referee.v1.log_pb2 import ROLE_JUDGE, ROLE_ORGANISER, ROLE_PLAYER, ROLE_SPECTATOR, Command, Role
from referee.v1.match_pb2 import TournamentTable
from referee.v1.result_pb2 import Result
from referee.v1.staff_pb2 import POST_UNSPECIFIED, Post, StaffMember

# In place of an event's id, for what belongs to none.
SERVER = ""

# Whom a call is for.
_ORGANISER = Saying("the organiser")
_OFFICIAL = Saying("a judge or the organiser")
_PLAYER = Saying("a player of this match")
_ENTRANT = Saying("a player in a tournament")
_INSIDER = Saying("a player or a judge: the match is closed")
_OWNER = Saying("a judge, or the player whose view it is")


class Caller(NamedTuple):
    role: Role.ValueType
    token: str = ""
    judge: str = ""
    # A seat token's match and seat.
    match_id: str = ""
    seat: Seat = NOBODY
    # A tournament token's event and player.
    tournament_id: str = ""
    player_id: str = ""
    # For staff: the one event in which they have their role.
    staff_of: str = SERVER
    post: Post.ValueType = POST_UNSPECIFIED
    # Of a seat token: which of the matches that have had its id it is for.
    badge: str = ""

    def __repr__(self) -> str:
        return f"Caller({Role.Name(self.role)})"

    def is_official(self, event: str) -> bool:
        """The one check of where an official's role holds. A match's event is `event_of` it."""
        return self.role in (ROLE_JUDGE, ROLE_ORGANISER) and self.staff_of in (SERVER, event)

    @property
    def is_revocable(self) -> bool:
        return self.role == ROLE_JUDGE or bool(self.tournament_id or self.staff_of)

    def as_organiser(self, event: str) -> None:
        self._need(self.role == ROLE_ORGANISER, _ORGANISER)
        self.as_official(event)

    def as_official(self, event: str) -> Command:
        """The start of a command in this judge's name."""
        if self.staff_of and not self.is_official(event):
            raise Forbidden(
                say(
                    "This token is for the staff of event {staff_of}, and does nothing outside it.",
                    staff_of=self.staff_of,
                )
            )
        self._need(self.is_official(event), _OFFICIAL)
        return Command(**officials.sender(self))

    def as_official_somewhere(self) -> str:
        """The one event that their lists may show, or SERVER for all."""
        self.as_official(self.staff_of)
        return self.staff_of

    def as_player(self, match: MatchState) -> Seat:
        seat = self.seat_in(match)
        self._need(seat != NOBODY, _PLAYER)
        return seat

    def as_entrant(self) -> None:
        self._need(bool(self.tournament_id), _ENTRANT)

    def seat_in(self, match: MatchState) -> Seat:
        setup = match.setup
        if self.match_id == setup.match_id and self.badge == match.heading.badge:
            return self.seat
        table = setup.tournament
        if self.tournament_id and self.tournament_id == table.tournament_id:
            for seat, player_id in zip(SEAT_BY_LETTER.values(), table.player_ids, strict=True):
                if player_id == self.player_id:
                    return seat
        return NOBODY

    def viewer_of(self, match: MatchState, asked: Viewer) -> Viewer:
        """The eyes that the caller asked for, if they may use them; by default their own."""
        if asked and asked not in VIEWER_BY_NAME.values():
            raise BadInput(say("There is no viewer {asked}.", asked=asked))
        if self.is_official(event_of(match)):
            return asked or JUDGE
        seat = self.seat_in(match)
        if self.match_id and not seat:
            raise Forbidden(say("This token is for a seat in another match."))
        self._need(bool(seat) or not match.setup.closed_to_spectators, _INSIDER)
        own = eyes_of(seat) if seat else SPECTATOR
        self._need(not asked or asked in (own, SPECTATOR), _OWNER)
        return asked or own

    def _need(self, is_allowed: bool, who: Saying) -> None:
        if is_allowed:
            return
        if self.role == ROLE_SPECTATOR:
            raise Unauthenticated(say("This needs the token of {who}.", who=who))
        raise Forbidden(say("This is only for {who}.", who=who))


def event_of(match: MatchState) -> str:
    return match.setup.tournament.tournament_id


class TournamentLookup(Protocol):
    """What matches need to know of tournaments."""

    async def player_of(self, claims: list[str], is_again: bool) -> tuple[str, str]:
        """The tournament and player ids of a token whose claims begin "player". Raises Unauthenticated."""

    async def staff_member(self, tournament_id: str, badge: str) -> StaffMember:
        """Raises Unauthenticated."""

    async def matches_of(self, tournament_id: str) -> Mapping[str, tuple[str, str]]:
        """Oldest first, with their players' ids."""

    async def check_correction(self, place: TournamentTable, result: Result) -> None:
        """Raises BadInput if it is too late for the event to count it."""

    async def holder_of(self, tournament_id: str, player_id: str) -> Holder:
        """Of a player's place."""

    async def free_place(self, place: TournamentTable, ruling: Command) -> None:
        """Goes with a ruling that frees a seat of one of its matches."""

    async def is_over(self, tournament_id: str) -> bool: ...


class Access:
    def __init__(self, tokens: Tokens, judges: JudgesLog) -> None:
        self.tokens = tokens
        self.judges = judges
        self.tournaments: TournamentLookup | None = None
        # Why no token can be given out or believed for now: this process's keys are not its store's.
        self.objection = ""
        self.rates = Rates(limits.CALLS_PER_SECOND_PER_TOKEN, Saying("with this token"))

    def seat_token(self, match: MatchState, seat: Seat) -> str:
        return self.tokens.for_seat(match.setup.match_id, letter(seat), match.heading.badge)

    def judge_token(self, badge: str) -> str:
        return self.tokens.mint("judge", badge)

    def staff_token(self, tournament_id: str, member: StaffMember) -> str:
        return self.tokens.mint("staff", tournament_id, member.badge)

    async def caller(self, context: Context) -> Caller:
        """A spectator, without a token. A token that is wrong is an error, never a quiet downgrade."""
        self._check_keys()
        if (sent := _authorization(context)) is None:
            return Caller(ROLE_SPECTATOR)
        scheme, token = sent
        if scheme.lower() != "bearer":
            raise Unauthenticated(say("Send the token as 'authorization: Bearer TOKEN'."))
        return await self._holder_of(token)

    def signed_token(self, context: Context) -> str:
        """The call's token if this referee gave it out, revoked or not; else empty. Costs no read."""
        _, token = _authorization(context) or ("", "")
        return token if token and (self.tokens.is_organisers(token) or self.tokens.claims(token)) else ""

    async def confirm(self, caller: Caller) -> None:
        """On a long stream: raises if the token has been revoked since."""
        self._check_keys()
        if caller.is_revocable or (caller.token and self.tokens.was_changed):
            await self._holder_of(caller.token, is_again=True)

    def _check_keys(self) -> None:
        if self.objection:
            raise TryAgain(
                say("This referee's keys are not those of its data. Its log tells the operator why.")
            )

    async def check_export(self, caller: Caller, match: MatchState) -> None:
        if caller.is_official(event := event_of(match)):
            return
        caller.as_player(match)
        if match.result is None:
            raise Forbidden(say("The evidence holds every secret, so players get it once the match is over."))
        if event and not (self.tournaments and await self.tournaments.is_over(event)):
            raise Forbidden(
                say(
                    "The evidence holds the deck lists, so players get it once the tournament is over. "
                    "You can have the match as you saw it now: save its story, with `referee export "
                    "--story`."
                )
            )

    async def _holder_of(self, token: str, is_again: bool = False) -> Caller:
        if self.tokens.is_organisers(token):
            return Caller(ROLE_ORGANISER, token)
        match claims := self.tokens.claims(token):
            case ["seat", match_id, seat, *badge]:
                seated = SEAT_BY_LETTER[seat]
                return Caller(ROLE_PLAYER, token, match_id=match_id, seat=seated, badge="".join(badge))
            case ["judge", badge]:
                name = (await self.judges.sitting()).get(badge)
                if name is None:
                    raise Unauthenticated(say("This judge's token has been revoked."))
                return Caller(ROLE_JUDGE, token, judge=name)
            case ["staff", event, badge] if self.tournaments is not None:
                member = await self.tournaments.staff_member(event, badge)
                role = officials.ROLE_OF_POST[member.post]
                return Caller(role, token, judge=member.name, staff_of=event, post=member.post)
            case ["player", *_] if self.tournaments is not None:
                tournament_id, player_id = await self.tournaments.player_of(claims, is_again)
                return Caller(ROLE_PLAYER, token, tournament_id=tournament_id, player_id=player_id)
        if self.tokens.was_changed:
            raise Unauthenticated(
                say(
                    "This token is not one of this referee's, or is from before all its tokens were "
                    "replaced. Ask the organiser for a new one."
                )
            )
        raise Unauthenticated(say("This token is not one of this referee's. Check that it was copied whole."))


def _authorization(context: Context) -> tuple[str, str] | None:
    """The scheme and the token."""
    for name, value in context.invocation_metadata() or ():
        if name == "authorization":
            scheme, _, token = str(value).strip().partition(" ")
            return scheme, token.strip()
    return None
