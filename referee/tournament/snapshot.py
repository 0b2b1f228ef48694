"""A tournament after one record, with what its readers ask for."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from referee.games.seats import NOBODY, Seat
from referee.tournament import view
from referee.tournament.standings import ranking
from referee.tournament.state import Player, State
from referee.v1 import tournament_service_pb2 as pb
from referee.v1.tournament_pb2 import Standing


@dataclass(frozen=True)
class Snapshot:
    """What many callers ask for is worked out once, and never changed."""

    state: State
    seq: int
    created_ms: int
    owing_seq: int

    @cached_property
    def summary(self) -> pb.Tournament:
        shown = view.summary(self.state)
        shown.seq, shown.created_ms = self.seq, self.created_ms
        return shown

    @cached_property
    def latest_round(self) -> pb.TournamentRound:
        return (
            view.round_of(self.state, len(self.state.rounds)) if self.state.rounds else pb.TournamentRound()
        )

    @cached_property
    def standings(self) -> list[Standing]:
        return ranking.table_of_standings(self.state)

    @cached_property
    def players_by_number(self) -> Mapping[int, Player]:
        return {player.number: player for player in self.state.players.values()}

    @cached_property
    def _places(self) -> Mapping[str, tuple[Seat, pb.Pairing]]:
        return view.places(self.latest_round)

    def round(self, number: int) -> pb.TournamentRound:
        """0 is the latest."""
        return (
            self.latest_round if number in (0, len(self.state.rounds)) else view.round_of(self.state, number)
        )

    def place(self, player_id: str) -> pb.Place:
        seat, pairing = self._places.get(player_id, (NOBODY, None))
        return pb.Place(player=view.player(self.state.players[player_id]), seat=seat, pairing=pairing)
