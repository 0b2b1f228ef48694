"""A tournament after one record, with what its readers ask for."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from threading import Lock
from typing import Any, Generic, TypeVar

from referee.locales.wording import language
from referee.tournament import bracket_view, view
from referee.tournament.entry import edits
from referee.tournament.names import Directory
from referee.tournament.penalties import Given
from referee.tournament.stages import plan
from referee.tournament.standings import ranking
from referee.tournament.state import Player, State, Table
from referee.v1 import tournament_service_pb2 as pb
from referee.v1.tournament_pb2 import Standing

_T = TypeVar("_T")


class _Kept(Generic[_T]):
    """Python 3.11's `cached_property` has one lock for all instances, so a thread could hold the loop."""

    def __init__(self, work: Callable[["Snapshot"], _T]) -> None:
        self._work = work

    def __get__(self, snapshot: "Snapshot", _: object = None) -> _T:
        name, kept = self._work.__name__, vars(snapshot)
        with kept.setdefault(f"{name} lock", Lock()):
            value: _T = kept[name] if name in kept else kept.setdefault(name, self._work(snapshot))
        return value


@dataclass(frozen=True)
class Snapshot:
    """What many callers ask for is worked out once, and never changed."""

    state: State
    seq: int
    created_ms: int
    owing_seq: int
    # In a signed event: every record's hash; the last record to change each player's status or free their
    # place; and when entries closed.
    hashes: tuple[bytes, ...] = ()
    changed_at: Mapping[str, int] = field(default_factory=dict)
    closed_seq: int = 0
    closed_ms: int = 0
    # Without those in its matches.
    penalties: tuple[Given, ...] = ()
    # When each round started, by its number.
    started_ms: Mapping[int, int] = field(default_factory=dict)
    _worded: dict[Hashable, Any] = field(default_factory=dict, compare=False, init=False)

    def once(self, name: Hashable, work: Callable[[], _T]) -> _T:
        """Once for each language, since it may hold sentences."""
        if (key := (name, language())) not in self._worded:
            self._worded[key] = work()
        answer: _T = self._worded[key]
        return answer

    def has(self, name: Hashable) -> bool:
        return (name, language()) in self._worded

    @property
    def summary(self) -> pb.Tournament:
        return self.once("summary", self._summary)

    def _summary(self) -> pb.Tournament:
        shown = view.summary(self.state)
        shown.seq, shown.created_ms = self.seq, self.created_ms
        shown.record_hash = self.hashes[-1].hex() if self.hashes else ""
        return shown

    @_Kept
    def standings(self) -> list[Standing]:
        """As a log or a sheet holds them."""
        return ranking.table_of_standings(self.state)

    @_Kept
    def workings(self) -> ranking.Workings:
        return ranking.workings(self.state, self.standings)

    @property
    def bracket(self) -> list[pb.TournamentRound]:
        return self.once("bracket", lambda: bracket_view.rounds(self.state))

    @_Kept
    def making_cut(self) -> list[str]:
        return bracket_view.making_cut(self.state)

    @_Kept
    def out(self) -> set[str]:
        return plan.out(self.state)

    @_Kept
    def lost_by_leaving(self) -> set[str]:
        return {table.player(seat) for table in self.state.tables() for seat in table.forfeited}

    @_Kept
    def matches(self) -> Mapping[str, tuple[str, str]]:
        """The ids of each one's players, by round and table, with those of rounds taken back first."""
        tables = (*self.state.abandoned, *self.state.tables())
        return {one.match_id: (table.a, table.b) for table in tables for one in table.fixtures}

    @_Kept
    def directory(self) -> Directory[Player]:
        return view.directory(self.state)

    def round(self, number: int) -> pb.TournamentRound:
        """0 is the latest."""
        if not (number := number or len(self.state.rounds)):
            return pb.TournamentRound()
        return self.once(("round", number), lambda: view.round_of(self.state, number))

    def place(self, player_id: str) -> pb.Place:
        state, (tables, points) = self.state, self.seating
        who = state.players[player_id]
        place = pb.Place(player=view.player(state, who), open_words=state.awaits_words and who.owes_words)
        place.player.out = player_id in self.out
        place.may_change_deck = not edits.against_new_deck(state, who, by_player=True)
        if table := tables.get(player_id):
            place.seat = table.seat_of(player_id)
            place.pairing.CopyFrom(view.pairing(state, table, points))
        return place

    @_Kept
    def seating(self) -> tuple[Mapping[str, Table], Counter[str]]:
        """By id: each player's table in the latest round, and their points before it."""
        rounds = self.state.rounds
        seated = (table for tables in rounds[-1:] for table in tables if table.a)
        tables = {player: table for table in seated for player in (table.a, table.b) if player}
        return tables, view.points_before(self.state, len(rounds))
