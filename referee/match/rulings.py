"""A judge's rulings."""

from referee import limits
from referee.errors import BadInput, Refusal
from referee.games.seats import NOBODY, SEATS, A, B, other
from referee.locales.wording import REWORDED, phrase, say, say_as
from referee.log.holders import read_fingerprint
from referee.match import declarations, entered_results, officials, orders, outcomes, overruns, versions
from referee.match.state import MatchState, check_record
from referee.text.typed import check_length
from referee.v1 import dispute_pb2 as kinds
from referee.v1.dispute_pb2 import Ruling, RulingKind
from referee.v1.log_pb2 import ROLE_ORGANISER, Command
from referee.v1.match_pb2 import REFUSAL_CODE_MATCH_OVER, Event
from referee.v1.result_pb2 import Result

# As people write them: "match-loss".
KIND_BY_WORD = {
    name.removeprefix("RULING_KIND_").lower().replace("_", "-"): kind
    for name, kind in RulingKind.items()
    if kind
}
WORD_BY_KIND = {kind: word for word, kind in KIND_BY_WORD.items()}

_AGAINST_A_SEAT = (
    kinds.RULING_KIND_WARNING,
    kinds.RULING_KIND_ROUND_LOSS,
    kinds.RULING_KIND_MATCH_LOSS,
    kinds.RULING_KIND_DISQUALIFICATION,
    kinds.RULING_KIND_REPAIR,
    kinds.RULING_KIND_FREE_SEAT,
)
_ALSO_AFTER_THE_END = (
    kinds.RULING_KIND_NO_ACTION,
    kinds.RULING_KIND_NOTE,
    kinds.RULING_KIND_WARNING,
    kinds.RULING_KIND_DISQUALIFICATION,
    kinds.RULING_KIND_CORRECT_RESULT,
    kinds.RULING_KIND_REWIND,
)
# For so long after a call is answered, unless a player acts, another judge may still be answering it too.
_SAME_CALL_MS = 120_000
REWORDED["ref.just_answered", "who"] = officials.title_from_log
UNDER_APPEAL = phrase(
    "ref.under_appeal", "An appeal is open, so only the organiser can end this match or change its result."
)


def decide_ruling(state: MatchState, command: Command, now: int) -> list[Event]:
    ruling, by_organiser = command.ruling, command.role == ROLE_ORGANISER
    if ruling.order:
        return orders.carry_out(state, command)
    _check_form(ruling)
    if state.result is not None and ruling.kind not in _ALSO_AFTER_THE_END:
        why = phrase("ref.over_for_rulings", "The match is over. To change its result, correct it.")
        raise Refusal("REF-9", why, REFUSAL_CODE_MATCH_OVER)
    answered_seq = _answered_call(state, ruling, by_organiser)
    ruled = Event.Ruled(judge=command.judge, post=command.post, ruling=ruling, answered_seq=answered_seq)
    events = _consequences(state, ruling, answered_seq)
    if to_seq := _goes_back_to(state, ruling):
        ruled.ruling.to_seq = to_seq
    elif not events:
        events = declarations.lapse(state, ruling, answered_seq)
    if not by_organiser and state.version not in versions.EVERY_RULING_COUNTS:
        _check_not_answered(state, command, answered_seq, now)
        reopens = ruling.to_seq and state.result is not None
        if state.disputes.has_open_appeal and (reopens or any(event.HasField("ended") for event in events)):
            raise Refusal("REF-8", UNDER_APPEAL)
    overruns.check_way_out(state, ruled, events)
    orders.check_not_for_the_tournament(state, ruling)
    return [Event(ruled=ruled), *events]


def _check_not_answered(state: MatchState, command: Command, answered_seq: int, now: int) -> None:
    """For a ruling that names no call, and would have answered one had it come first."""
    first, ruling = state.disputes.answer, command.ruling
    if first is None or answered_seq or ruling.keep_call_open or ruling.kind == kinds.RULING_KIND_RESUME:
        return
    is_recent = first.seq > state.last_action_seq and now - first.time_ms < _SAME_CALL_MS
    if is_recent and (first.judge, first.post) != (command.judge, command.post):
        why = phrase(
            "ref.just_answered",
            "{who} has just answered the call, in record {seq}. "
            "To add to that, rule without answering a call: --keep-call-open.",
            who=officials.logged_title(first),
            seq=first.seq,
        )
        raise Refusal("REF-9", why)


def _goes_back_to(state: MatchState, ruling: Ruling) -> int:
    if state.signing is None:
        return ruling.to_seq
    if ruling.kind == kinds.RULING_KIND_FREE_SEAT and state.signing.half_open_since:
        return state.signing.before_any_opening(state.seq)
    return state.signing.before_any_opening(ruling.to_seq)


def _check_form(ruling: Ruling) -> None:
    word = WORD_BY_KIND.get(ruling.kind)
    if word is None:
        raise BadInput(say("A ruling is one of: {known}.", known=", ".join(KIND_BY_WORD)))
    if not (ruling.reason.strip() or ruling.HasField("reason_code")):
        raise BadInput(say("A ruling needs a reason."))
    check_length(ruling.reason, limits.REMARK_CHARACTERS, say("The reason"))
    if ruling.seat not in (SEATS if ruling.kind in _AGAINST_A_SEAT else (NOBODY, *SEATS)):
        raise BadInput(say("A {word} ruling needs the seat that it concerns: a or b.", word=word))
    # A detail that the kind ignores would otherwise be dropped in silence.
    for detail, is_given, kind in (
        (say_as("a ruling's detail", "seconds"), ruling.seconds, kinds.RULING_KIND_EXTRA_TIME),
        (say("a record to go back to"), ruling.to_seq, kinds.RULING_KIND_REWIND),
        (say("a result"), ruling.HasField("result"), kinds.RULING_KIND_CORRECT_RESULT),
    ):
        if bool(is_given) != (ruling.kind == kind):
            raise _misfit(word, detail, is_given=bool(is_given))
    if bool(ruling.sentences) != (ruling.kind in declarations.WITH_SENTENCES):
        raise _misfit(word, say_as("a ruling's detail", "sentences"), is_given=bool(ruling.sentences))
    if ruling.card and ruling.kind != kinds.RULING_KIND_REPAIR:
        raise _misfit(word, say("a card"), is_given=True)
    if ruling.fingerprint and ruling.kind != kinds.RULING_KIND_FREE_SEAT:
        raise _misfit(word, say("a fingerprint"), is_given=True)
    if read_fingerprint(ruling.fingerprint) != ruling.fingerprint:
        raise BadInput(say("The fingerprint is not in its one spelling."))


def _misfit(word: str, detail: str, is_given: bool) -> BadInput:
    if is_given:
        return BadInput(say("A {word} ruling does not take {detail}.", word=word, detail=detail))
    return BadInput(say("A {word} ruling needs {detail}.", word=word, detail=detail))


def _answered_call(state: MatchState, ruling: Ruling, by_organiser: bool) -> int:
    open_calls = state.disputes.open_calls
    # A ruling that keeps a named call open is a part of its answer, and so is as late as one that closes it.
    is_late = ruling.call_seq and all(call.seq != ruling.call_seq for call in open_calls)
    if ruling.keep_call_open and not (is_late and state.version not in versions.EVERY_RULING_COUNTS):
        return 0
    answerable = [call.seq for call in open_calls if by_organiser or not call.appeal]
    if not ruling.call_seq and ruling.kind in declarations.SETTLING:
        answerable = [call.seq for call in open_calls if call.HasField("declaration")] or answerable
    if not ruling.call_seq:
        return answerable[0] if answerable else 0
    if ruling.call_seq in answerable:
        return ruling.call_seq
    if any(call.seq == ruling.call_seq for call in open_calls):
        raise Refusal("REF-8", phrase("ref.appeal_is_organisers", "Only the organiser decides an appeal."))
    why = phrase(
        "ref.no_such_call",
        "Record {seq} is not an open call: it may have been answered.",
        seq=ruling.call_seq,
    )
    raise Refusal("REF-9", why)


def _consequences(state: MatchState, ruling: Ruling, answered_seq: int) -> list[Event]:
    match ruling.kind:
        case kinds.RULING_KIND_EXTRA_TIME:
            _check_extra_time(state, ruling)
        case kinds.RULING_KIND_RESUME if not state.disputes.paused and not answered_seq:
            if state.disputes.has_open_appeal:
                why = phrase(
                    "ref.appeal_waiting", "The match is waiting for the organiser to decide an appeal."
                )
                raise Refusal("REF-8", why)
            raise Refusal("REF-4", phrase("ref.not_paused", "No judge has paused the match."))
        case kinds.RULING_KIND_FREE_SEAT if state.signing is None:
            raise Refusal(
                "REF-13", phrase("ref.no_keys", "This match is not signed, so no key holds a seat.")
            )
        case kinds.RULING_KIND_REWIND:
            check_rewind(state, ruling.to_seq)
        case kinds.RULING_KIND_ROUND_LOSS if events := state.game.forfeit_round(state.play, ruling.seat):
            return outcomes.game_events(state.game, state.play, events)
        case kinds.RULING_KIND_ROUND_LOSS | kinds.RULING_KIND_MATCH_LOSS:
            return [
                Event(
                    ended=outcomes.loss(
                        state,
                        ruling.seat,
                        phrase("ref.match_loss", "the losing player was given a match loss"),
                        "REF-9",
                    )
                )
            ]
        case kinds.RULING_KIND_DISQUALIFICATION:
            result = outcomes.loss(state, ruling.seat, outcomes.DISQUALIFIED, "REF-9")
            result.disqualified = ruling.seat
            return [Event(ended=result)]
        case kinds.RULING_KIND_DOUBLE_LOSS:
            return [Event(ended=outcomes.double_loss(phrase("ref.double_loss", "a judge's ruling"), "REF-9"))]
        case kinds.RULING_KIND_AGREED_DRAW:
            return [
                Event(ended=outcomes.draw(state, phrase("ref.agreed_draw", "agreed by the players"), "REF-9"))
            ]
        case kinds.RULING_KIND_CORRECT_RESULT:
            return [Event(ended=_corrected(state, ruling.result))]
        case kinds.RULING_KIND_REPAIR:
            return declarations.repair(state, ruling)
        case kind if kind in declarations.SETTLING:
            return declarations.settle(state, ruling)
    return []


def _check_extra_time(state: MatchState, ruling: Ruling) -> None:
    if ruling.seconds > limits.CLOCK_SECONDS:
        raise BadInput(say("Extra time is at most {limit} seconds.", limit=limits.CLOCK_SECONDS))
    if ruling.seat and not (state.clocks and state.clocks.is_timed(ruling.seat)):
        raise Refusal("REF-9", phrase("ref.no_clock_to_extend", "That player has no clock to add time to."))
    if not ruling.seat and (state.clocks is None or state.clocks.match_left is None):
        why = phrase("ref.no_match_time", "No match time is running. To give a player time, name their seat.")
        raise Refusal("REF-9", why)


def check_rewind(state: MatchState, to_seq: int) -> None:
    check_record(state, to_seq)
    if state.result is not None and state.setup.HasField("tournament") and not orders.takes_orders(state):
        why = phrase(
            "ref.no_reopening", "A tournament's match can't be reopened. Correct its result instead."
        )
        raise Refusal("REF-10", why)
    if state.was_over_at(to_seq):
        why = phrase("ref.was_over", "The match was over at record {seq}. Go back further.", seq=to_seq)
        raise Refusal("REF-10", why)


def _corrected(state: MatchState, given: Result) -> Result:
    if state.result is None:
        why = phrase("ref.nothing_to_correct", "The match is still going on, so it has no result to correct.")
        raise Refusal("REF-9", why)
    if given.winner not in (NOBODY, *SEATS) or (given.winner and given.double_loss):
        raise BadInput(say("A result is a win for a or b, a draw, or a double loss."))
    reason = phrase("ref.corrected", "corrected by a judge")
    if given.double_loss:
        result = outcomes.double_loss(reason, "REF-9")
    elif given.winner:
        result = outcomes.loss(state, other(given.winner), reason, "REF-9")
    else:
        result = outcomes.draw(state, reason, "REF-9")
    if state.version not in versions.TWO_RESULTS:
        checked = entered_results.as_corrected(given, state.game.rounds_to_win)
        if given.HasField("score"):
            result.score.CopyFrom(checked.score)
    elif given.HasField("score"):
        score = given.score
        ahead = A if score.wins_a > score.wins_b else B if score.wins_b > score.wins_a else NOBODY
        if ahead != given.winner or max(score.wins_a, score.wins_b, score.draws) > entered_results.MOST_GAMES:
            written = f"{entered_results.written_score(score, given.winner)}-{score.draws}"
            raise BadInput(say("The score {score} doesn't fit that result.", score=written))
        result.score.CopyFrom(score)
    return result
