"""A tournament's log."""

import asyncio
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

from referee.games.seats import NOBODY, Seat
from referee.service.failures import NotFound
from referee.service.logs.cached_log import CachedLog
from referee.tournament import view
from referee.tournament.standings import ranking
from referee.tournament.state import Player, State, evolve
from referee.v1 import tournament_service_pb2 as pb
from referee.v1.log_pb2 import ROLE_PLAYER
from referee.v1.tournament_pb2 import Standing, TournamentCommand, TournamentEvent, TournamentRecord

# Indexes, and their scores.
TOURNAMENTS = "tournaments"  # when it was created
OWING = "owing"  # the last record that may have left a match to create or to end


def log_name(tournament_id: str) -> str:
    return f"tournament:{tournament_id}"


def tournament_id_of(log: str) -> str:
    return log.removeprefix("tournament:")


def request_key(command: TournamentCommand) -> str:
    """Each sender has ids of their own."""
    sender = command.set_status.player_id if command.role == ROLE_PLAYER else command.judge
    return f"{command.role}{sender}\n{command.request_id}" if command.request_id else ""


@dataclass(frozen=True)
class Snapshot:
    """A tournament after one record. What many callers ask for is worked out once, and never changed."""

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


class TournamentLog(CachedLog[TournamentRecord, Snapshot]):
    record_type = TournamentRecord
    # The `owing_seq` up to which this process knows that the matches are as the log wants them.
    provided_seq = 0

    @property
    def snapshot(self) -> Snapshot:
        if self.state is None:
            raise NotFound(f"There is no tournament {tournament_id_of(self.name)}.")
        return self.state

    async def evolved(self, record: TournamentRecord) -> Snapshot:
        seq = record.link.seq
        before = self.state or Snapshot(State(), 0, record.link.time_ms, 0)
        state = evolve(before.state, record.events)
        owes = not state.settings.paper and any(map(_concerns_matches, record.events))
        return Snapshot(state, seq, before.created_ms, seq if owes else before.owing_seq)

    def request_key(self, record: TournamentRecord) -> str:
        return request_key(record.command)

    def indexes(self, state: Snapshot) -> Mapping[str, int]:
        return {TOURNAMENTS: state.created_ms} | ({OWING: state.owing_seq} if state.owing_seq else {})

    def weight(self) -> int:
        if self.state is None:
            return super().weight()
        state = self.state.state
        return super().weight() + len(state.players) * (4_000 + 1_000 * len(state.rounds))

    async def level(self) -> Snapshot:
        """As the log has it. Every player's every action comes by here, so it locks only if it must."""
        if self.state is None or await self.store.length(self.name) != self.head.seq:
            await self.refresh()
        return self.snapshot

    @contextmanager
    def followed(self) -> Iterator[asyncio.Event]:
        """An event that is set by each new record, whichever process wrote it."""
        changed = asyncio.Event()

        def follower(_: TournamentRecord | None) -> None:
            changed.set()

        self.followers.add(follower)
        try:
            yield changed
        finally:
            self.followers.discard(follower)

    def _start_over(self) -> None:
        self.provided_seq = 0
        super()._start_over()


def _concerns_matches(event: TournamentEvent) -> bool:
    """A result that a match gave by ending leaves nothing to do; one that a judge gave may."""
    kinds = ("round_started", "replayed", "status_changed", "finished")
    return event.WhichOneof("kind") in kinds or event.settled.by_hand or event.reported.corrected
