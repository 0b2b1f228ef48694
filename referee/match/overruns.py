"""An action that needs more work than its game allows is not carried out, and calls a judge (REF-16)."""

from collections.abc import Sequence

from referee.errors import Refusal
from referee.locales.wording import phrase
from referee.match.state import MatchState
from referee.v1.dispute_pb2 import Call
from referee.v1.log_pb2 import Command
from referee.v1.match_pb2 import Event


def call_for(state: MatchState, command: Command, notation: str, now: int) -> list[Event]:
    """It is logged, since it may tell its player something of what the action would have met."""
    stopped_at = state.disputes.stopped_at
    # An opened commitment can't be taken back alone: the other seat's choice may be known by now.
    needs_a_change = bool(command.salt) or (stopped_at is not None and stopped_at == state.play)
    call = Call(
        seq=state.seq + 1,
        seat=command.seat,
        message=notation,
        time_ms=now,
        over_budget=True,
        needs_a_change=needs_a_change,
    )
    return [Event(called=call)]


def ruling_refused() -> Refusal:
    why = phrase(
        "ref.ruling_over_budget",
        "What follows from that ruling takes more work than the referee does at once. "
        "Rule otherwise, or rewind.",
    )
    return Refusal("REF-16", why)


def check_way_out(state: MatchState, ruled: Event.Ruled, consequences: Sequence[Event]) -> None:
    """Or a table could go from stop to stop for ever."""
    if ruled.ruling.to_seq or consequences or state.result is not None:
        return
    if any(call.seq == ruled.answered_seq and call.needs_a_change for call in state.disputes.open_calls):
        why = phrase(
            "ref.needs_a_change",
            "Play can't just go on from this position. Rewind, repair it, or give a result.",
        )
        raise Refusal("REF-16", why)
