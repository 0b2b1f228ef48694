"""Where a match stands."""

from typing import Any, NamedTuple

from referee.errors import BadInput
from referee.games.game import AnyGame
from referee.games.seats import Seat, letter
from referee.locales.wording import say
from referee.match.clocks import Clocks
from referee.match.lobby import Lobby
from referee.match.signing import Signing
from referee.v1 import match_pb2
from referee.v1.dispute_pb2 import Call, RulingKind
from referee.v1.result_pb2 import Result
from referee.v1.staff_pb2 import Post


class Deed(NamedTuple):
    """A ruling, as far as it is remembered."""

    seq: int
    time_ms: int
    judge: str
    post: Post.ValueType
    kind: RulingKind.ValueType
    seat: Seat
    reason: str
    rewound: bool = False


class Disputes(NamedTuple):
    """What judges have had to do with a match. A rewind leaves it as it is."""

    open_calls: tuple[Call, ...] = ()
    # One entry for each call, appeal and warning.
    called: tuple[Seat, ...] = ()
    called_without_key: tuple[Seat, ...] = ()
    appealed: tuple[Seat, ...] = ()
    warned: tuple[Seat, ...] = ()
    has_ruling: bool = False
    paused: bool = False
    # The records at which the match was over, before a rewind reopened it.
    reopened: tuple[range, ...] = ()
    # The records that carried out its tournament's orders.
    orders: tuple[int, ...] = ()
    # Each grant: to a seat or the match, in milliseconds.
    extra_time: tuple[tuple[Seat, int], ...] = ()
    penalties: tuple[Deed, ...] = ()
    # The latest ruling that answered a call, other than an appeal.
    answer: Deed | None = None
    # The game's state when an action last went over its budget.
    stopped_at: Any = None

    @property
    def has_open_appeal(self) -> bool:
        return any(call.appeal for call in self.open_calls)


class Heading(NamedTuple):
    """What never changes."""

    game: AnyGame
    # Without the seed, decks and cards, which only the game's state needs.
    setup: match_pb2.Setup
    created_ms: int
    # The part of every view that is the same for all, serialised.
    letterhead: bytes
    # Of its first record: its seats' tokens carry it.
    badge: str = ""


class MatchState(NamedTuple):
    heading: Heading
    seq: int
    time_ms: int
    # The game's own state.
    play: Any
    # Who has a decision to make, even if the match is paused.
    waiting_for: tuple[Seat, ...]
    # For each seat, the record that put its latest question.
    asked_at: tuple[int, int]
    last_action_seq: int
    clocks: Clocks | None
    disputes: Disputes
    result: Result | None
    # The records that first gave a result and last changed it; 0 without one.
    ended_seq: int
    result_seq: int
    # None unless the match is signed.
    signing: Signing | None
    # None unless it is waiting for its players.
    lobby: Lobby | None = None

    @property
    def version(self) -> int:
        """Of the referee's own rules."""
        return self.heading.setup.referee_version or 1

    @property
    def game(self) -> AnyGame:
        return self.heading.game

    @property
    def setup(self) -> match_pb2.Setup:
        return self.heading.setup

    @property
    def is_paused(self) -> bool:
        return self.disputes.paused or bool(self.disputes.open_calls)

    @property
    def status(self) -> match_pb2.Status.ValueType:
        if self.result is not None:
            return match_pb2.STATUS_OVER
        return match_pb2.STATUS_PAUSED if self.is_paused else match_pb2.STATUS_PLAYING

    @property
    def deciding(self) -> tuple[Seat, ...]:
        """Who may act now, and whose clocks run."""
        if self.is_paused or self.lobby is not None:
            return ()
        if (signing := self.signing) is None or not any(signing.pledges):
            return self.waiting_for
        return tuple(seat for seat in self.waiting_for if not signing.is_held_up(seat))

    @property
    def deadline(self) -> int | None:
        """When a clock next runs out, if nobody acts."""
        if self.lobby is not None:
            return None if self.result is not None else min(self.lobby.lapses.values(), default=None)
        return None if self.clocks is None else self.clocks.next_deadline(self.deciding)

    def with_hash(self, record_hash: bytes) -> "MatchState":
        return self if self.signing is None else self._replace(signing=self.signing.with_hash(record_hash))

    def was_over_at(self, seq: int) -> bool:
        return 0 < self.ended_seq <= seq or any(seq in span for span in self.disputes.reopened)

    def prompt_id(self, seat: Seat) -> str:
        return f"{letter(seat)}{self.asked_at[seat - 1]}"


def check_record(state: MatchState, seq: int) -> None:
    """For a record that someone names; 0 names none."""
    if not 0 <= seq <= state.seq:
        raise BadInput(
            say(
                "There is no record {seq}: the match has records 1 to {count}.",
                seq=seq,
                count=state.seq,
            )
        )
