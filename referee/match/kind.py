"""A match as a kind of log."""

from collections.abc import Mapping, Sequence

from google.protobuf.message import Message

from referee.errors import BadInput
from referee.games.registry import logged_game
from referee.games.seats import SEATS
from referee.locales.wording import say
from referee.log.kinds import LogKind
from referee.match import declarations, officials, signed_play, versions
from referee.match.actions import is_as_stored
from referee.match.decide import begin, decide
from referee.match.evolve import evolve
from referee.match.practice import PRACTICES, is_practice
from referee.match.setups import check_setup
from referee.match.state import MatchState
from referee.match.versions import Versions
from referee.v1.log_pb2 import ROLE_JUDGE, ROLE_ORGANISER, ROLE_PLAYER, ROLE_REFEREE, Record, RefusalRecord
from referee.v1.match_pb2 import Event

# Indexes, and their scores.
MATCHES = "matches"  # when it was created
DEADLINES = "deadlines"  # when a clock next runs out
CALLS = "calls"  # when its oldest open call was made
UNREPORTED = "unreported"  # the record that gave a tournament's match its result

_WHO_MAY = {
    "begin": (ROLE_ORGANISER,),
    "action": (ROLE_PLAYER,),
    "call": (ROLE_PLAYER,),
    "claim": (ROLE_PLAYER,),
    "commitment": (ROLE_PLAYER,),
    "ruling": (ROLE_JUDGE, ROLE_ORGANISER),
    "look": (ROLE_JUDGE, ROLE_ORGANISER),
    "check_clocks": (ROLE_REFEREE,),
    "outage": (ROLE_REFEREE,),
    "deadline": (ROLE_REFEREE,),
}


class _MatchKind(LogKind[Record, MatchState]):
    name = "match"
    record_type = Record
    indexes = (MATCHES, DEADLINES, CALLS, UNREPORTED, PRACTICES)

    def _events(self, state: MatchState | None, record: Record, now: int) -> list[Event]:
        command = record.command
        if command.HasField("begin") != (state is None):
            raise BadInput(say("A match begins once, with its first record."))
        return begin(command.begin) if state is None else decide(state, command, now)

    def evolve(self, state: MatchState | None, record: Record, past: Sequence[MatchState] = ()) -> MatchState:
        return evolve(state, record, past)

    def evolve_agreed(
        self, state: MatchState | None, record: Record, past: Sequence[MatchState], decided: Sequence[Event]
    ) -> MatchState:
        return evolve(state, record, past, decided)

    def with_hash(self, state: MatchState, record_hash: bytes) -> MatchState:
        return state.with_hash(record_hash)

    def request_key(self, record: Record | RefusalRecord) -> str:
        command = record.command
        return (
            command.request_id
            and f"{command.role}{command.post}{command.seat}{command.judge}\n{command.request_id}"
        )

    def is_permitted(self, record: Record) -> bool:
        command = record.command
        roles = _WHO_MAY.get(command.WhichOneof("kind") or "", ())
        # No signature covers `judge`, by which a player's request could otherwise be applied twice.
        is_players = command.seat in SEATS and not command.judge
        return (
            command.role in roles
            and officials.fits_post(command)
            and (command.role != ROLE_PLAYER or is_players)
        )

    def scores(self, state: MatchState) -> Mapping[str, int]:
        listed = {MATCHES: state.heading.created_ms}
        if is_practice(state.setup.match_id):
            listed[PRACTICES] = state.heading.created_ms
        if (deadline := state.deadline) is not None:
            listed[DEADLINES] = deadline
        if state.disputes.open_calls:
            listed[CALLS] = state.disputes.open_calls[0].time_ms
        if state.result is not None and state.setup.HasField("tournament"):
            listed[UNREPORTED] = state.result_seq
        return listed

    def check_judgeable(self, record: Record) -> None:
        if record.link.seq == 1 and self.id_begun_by(record):
            setup = record.command.begin
            Versions.of(setup).check_known(logged_game(setup.game, setup.game_package))

    def agrees(self, state: MatchState | None, record: Record, decided: Sequence[Message]) -> bool:
        return versions.are_same_events(
            record.command.begin if state is None else state.setup, record.events, decided
        )

    def check_stored(self, state: MatchState | None, record: Record) -> None:
        command = record.command
        if state is None:
            check_setup(command.begin)
        elif command.HasField("action"):
            game, action = state.heading.game, command.action
            signed_play.check_spelling(game, record)
            is_unreadable_opening = command.salt and not action.notation
            if not (is_unreadable_opening or is_as_stored(game, action)):
                raise BadInput(say("Its action is in a form that the referee doesn't store."))
        elif command.HasField("ruling"):
            declarations.check_stored(state.game, command.ruling)

    def id_begun_by(self, record: Record) -> str:
        setup = record.command.begin
        return setup.match_id if setup.rules_version else ""


MATCH = _MatchKind()
