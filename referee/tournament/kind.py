"""A tournament as a kind of log."""

from collections.abc import Mapping, Sequence

from referee.errors import CannotJudge
from referee.games.registry import logged_game
from referee.log.kinds import LogKind
from referee.tournament import decide
from referee.tournament.snapshot import Snapshot
from referee.tournament.state import DROPPED, State, evolve
from referee.v1.log_pb2 import ROLE_JUDGE, ROLE_ORGANISER, ROLE_PLAYER, ROLE_REFEREE
from referee.v1.tournament_pb2 import TournamentEvent, TournamentRecord

# Indexes, and their scores.
TOURNAMENTS = "tournaments"  # when it was created
OWING = "owing"  # the last record that may have left a match to create or to end

# Any other command is the organiser's alone.
_WHO_MAY = {
    "set_status": (ROLE_ORGANISER, ROLE_JUDGE),
    "enter_results": (ROLE_ORGANISER, ROLE_JUDGE),
    "report_matches": (ROLE_REFEREE,),
}


class _TournamentKind(LogKind[TournamentRecord, Snapshot]):
    name = "tournament"
    record_type = TournamentRecord
    indexes = (TOURNAMENTS, OWING)

    def _events(self, state: Snapshot | None, record: TournamentRecord, now: int) -> list[TournamentEvent]:
        return decide.decide(state.state if state else State(), record.command)

    def evolve(
        self, state: Snapshot | None, record: TournamentRecord, past: Sequence[Snapshot] = ()
    ) -> Snapshot:
        seq = record.link.seq
        before = state or Snapshot(State(), 0, record.link.time_ms, 0)
        after = evolve(before.state, record.events)
        owes = not after.settings.paper and any(map(_concerns_matches, record.events))
        return Snapshot(after, seq, before.created_ms, seq if owes else before.owing_seq)

    def request_key(self, record: TournamentRecord) -> str:
        command = record.command
        sender = command.set_status.player_id if command.role == ROLE_PLAYER else command.judge
        return command.request_id and f"{command.role}{sender}\n{command.request_id}"

    def is_permitted(self, record: TournamentRecord) -> bool:
        command = record.command
        if command.role == ROLE_PLAYER:
            return command.set_status.status == DROPPED
        return command.role in _WHO_MAY.get(command.WhichOneof("kind") or "", (ROLE_ORGANISER,))

    def scores(self, state: Snapshot) -> Mapping[str, int]:
        return {TOURNAMENTS: state.created_ms} | ({OWING: state.owing_seq} if state.owing_seq else {})

    def check_judgeable(self, record: TournamentRecord) -> None:
        if (version := record.rules_version) > decide.RULES_VERSION:
            raise CannotJudge(f"This tournament is under rules version {version}: it needs a later referee.")
        settings = record.command.begin.settings
        if record.link.seq == 1 and settings.game and not settings.paper:
            logged_game(settings.game)

    def id_begun_by(self, record: TournamentRecord) -> str:
        return record.command.begin.tournament_id


def _concerns_matches(event: TournamentEvent) -> bool:
    """A result that a match gave by ending leaves nothing to do; one that a judge gave may."""
    kinds = ("round_started", "replayed", "status_changed", "finished")
    return event.WhichOneof("kind") in kinds or event.settled.by_hand or event.reported.corrected


TOURNAMENT = _TournamentKind()
