"""What a judge asks of one record: what each player knew, could have done, and how long they took."""

from typing import NamedTuple

from referee.games.seats import Seat, eyes_of
from referee.match import views
from referee.match.history import History
from referee.v1.match_pb2 import View


class Situation(NamedTuple):
    """One player, just before a record."""

    seat: Seat
    # What they knew; its prompt lists what they could have done.
    view: View
    # How long they had been deciding, without pauses and outages. None if nothing was asked of them.
    deciding_ms: int | None
    # What they did, if the record is their action.
    action: str


def situation(history: History, seq: int, seat: Seat) -> Situation:
    history.state_at(seq)
    before, record = history.state_at(max(1, seq - 1)), history.records[seq - 1]
    acted = record.command.HasField("action") and record.command.seat == seat
    return Situation(
        seat,
        views.view(before, eyes_of(seat)),
        _deciding_ms(history, before.asked_at[seat - 1], seq, seat) if seat in before.waiting_for else None,
        record.command.action.notation if acted else "",
    )


def _deciding_ms(history: History, asked_at: int, until: int, seat: Seat) -> int:
    total = 0
    for state, record in zip(
        history.states[asked_at - 1 : until - 1], history.records[asked_at:until], strict=True
    ):
        if seat in state.deciding:
            total += record.link.time_ms - state.time_ms
        total -= record.command.outage.to_ms - record.command.outage.from_ms
    return total
