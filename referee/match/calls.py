"""Judge calls and appeals."""

from referee import limits
from referee.errors import BadInput, Refusal
from referee.games.seats import Seat
from referee.locales.wording import phrase, say
from referee.match.state import Disputes, MatchState, check_record
from referee.text.typed import check_length
from referee.v1.dispute_pb2 import Call
from referee.v1.match_pb2 import Event


def decide_call(state: MatchState, seat: Seat, call: Call, now: int) -> list[Event]:
    check_length(call.message, limits.REMARK_CHARACTERS, say("The message"))
    check_record(state, call.about_seq)
    if call.without_key and (call.appeal or state.signing is None):
        raise BadInput(say("A call without a key is for a signed match, and can't be an appeal."))
    if call.over_budget or call.needs_a_change:
        raise BadInput(say("Only the referee calls a judge about an action's budget."))
    _check_allowance(state.disputes, seat, call.appeal, call.without_key)
    event = Event(called=call)
    event.called.MergeFrom(Call(seq=state.seq + 1, seat=seat, time_ms=now))
    return [event]


def _check_allowance(disputes: Disputes, seat: Seat, is_appeal: bool, without_key: bool) -> None:
    """Calls without a key are counted apart, so that neither kind can crowd the other out."""
    if is_appeal and seat in disputes.appealed:
        raise Refusal("REF-8", phrase("ref.appeal_used", "You have already used your one appeal."))
    if is_appeal and not disputes.has_ruling:
        why = phrase("ref.nothing_to_appeal", "There is no ruling to appeal against. Call a judge first.")
        raise Refusal("REF-8", why)
    alike = [call for call in disputes.open_calls if (call.seat, call.without_key) == (seat, without_key)]
    if any(not (call.HasField("declaration") or call.over_budget) for call in alike):
        raise Refusal("REF-7", phrase("ref.call_waiting", "Your last call is still waiting for its answer."))
    called = disputes.called_without_key if without_key else disputes.called
    if not is_appeal and called.count(seat) >= limits.CALLS_PER_PLAYER:
        why = phrase(
            "ref.calls_used", "You have used all {count} of your judge calls.", count=limits.CALLS_PER_PLAYER
        )
        raise Refusal("REF-7", why)
