"""From a command to its events, or a refusal."""

from referee import limits
from referee.errors import BadInput, Refusal, TooLarge
from referee.games.registry import find_game
from referee.games.steps import OverBudget
from referee.locales.wording import phrase, say
from referee.match import calls, declarations, outcomes, overruns, rulings, signed_play, versions, waiting
from referee.match.actions import CONCEDE, read_action
from referee.match.state import MatchState
from referee.statements import signed_notation
from referee.v1 import match_pb2
from referee.v1.log_pb2 import Command
from referee.v1.match_pb2 import Event, Outage, Setup


def begin(setup: Setup) -> list[Event]:
    """The events of record 1."""
    game = find_game(setup.game)
    play = game.start(setup)
    events = [Event(began=Event.Began()), *outcomes.game_events(game, play, game.opening(play))]
    return [*events, Event(versioned=Event.Versioned())] if setup.referee_version else events


def decide(state: MatchState, command: Command, now: int) -> list[Event]:
    """Raises Refusal or BadInput. The sender, and the clocks up to `now`, must be checked first."""
    kind = command.WhichOneof("kind") or ""
    signed_play.check_sender(state, command)
    if command.post and (
        state.version in versions.WITHOUT_STAFF_OR_LEAGUES or not state.setup.HasField("tournament")
    ):
        raise BadInput(say("This match is in no event that has staff of its own."))
    if kind == "outage":
        return _outage(state, command.outage, now)
    deadline = state.deadline
    overdue = deadline is not None and deadline <= now
    if kind == "check_clocks":
        if not overdue:
            raise Refusal("REF-5", phrase("ref.no_clock_out", "No clock has run out."))
        return _clock_ran_out(state) if state.lobby is None else waiting.lapse(state.lobby)
    if overdue:
        raise Refusal("REF-5", phrase("ref.clock_already_out", "A clock had already run out."))
    if kind == "action":
        return _act(state, command, now)
    if kind == "deadline":
        return waiting.at_the_deadline(state, command.deadline)
    # A ruling stays possible for longer, so that looks can't crowd one out.
    if state.seq >= limits.RECORDS_PER_MATCH - (0 if kind == "ruling" else limits.RECORDS_KEPT_FOR_RULINGS):
        raise TooLarge(
            say("This match's log is full: the limit is {limit:,} records.", limit=limits.RECORDS_PER_MATCH)
        )
    if kind == "call":
        return calls.decide_call(state, command.seat, command.call, now)
    if kind == "claim":
        claimed = signed_play.claim(state, command.seat, command.claim)
        check_still_on(state)
        return claimed
    if kind == "commitment":
        _check_playing(state)
        waiting.check_started(state)
        signed_play.check_may_commit(state, command.seat)
        _check_prompt(state, command)
        return signed_play.commit(state, command)
    if kind == "ruling":
        try:
            return rulings.decide_ruling(state, command, now)
        except OverBudget:
            raise overruns.ruling_refused() from None
    coded = command.look_code if command.HasField("look_code") else None
    return [
        Event(looked=Event.Looked(judge=command.judge, post=command.post, what=command.look, what_code=coded))
    ]


def check_still_on(state: MatchState) -> None:
    if state.result is not None:
        why = phrase("ref.match_over", "The match is over.")
        raise Refusal("REF-3", why, match_pb2.REFUSAL_CODE_MATCH_OVER)


def _check_playing(state: MatchState) -> None:
    check_still_on(state)
    if state.is_paused:
        why = phrase("ref.paused", "The match is paused for a judge.")
        raise Refusal("REF-4", why, match_pb2.REFUSAL_CODE_PAUSED)


def _act(state: MatchState, command: Command, now: int) -> list[Event]:
    seat, action, game = command.seat, command.action, state.game
    if action.notation == CONCEDE:
        check_still_on(state)
        result = outcomes.loss(state, seat, phrase("ref.conceded", "the losing player conceded"), "REF-1")
        return [Event(conceded=Event.Conceded(seat=seat)), Event(ended=result)]
    is_here = action.HasField("here") and not command.salt
    if state.lobby is not None or (is_here and state.setup.waits_for_both):
        check_still_on(state)
        _check_prompt(state, command)
        return waiting.come(state, command)
    if is_here:
        raise BadInput(say("Only in a league does a match wait for `here`."))
    _check_playing(state)
    _check_prompt(state, command)
    if state.signing is not None:
        signed_play.check_opening(state, command)
    try:
        action = action if action.notation else read_action(game, signed_notation(command))
        if action.HasField("here"):
            raise BadInput(say("That is no move of the game."))
        moves = game.decide(state.play, seat, getattr(action, game.field))
    except (Refusal, BadInput):
        if not command.salt:
            raise
        return signed_play.forfeit(state, command)
    except OverBudget:
        return overruns.call_for(state, command, action.notation, now)
    events = outcomes.game_events(game, state.play, moves)
    if state.seq + 1 >= limits.RECORDS_OF_PLAY and not any(event.HasField("ended") for event in events):
        events.append(
            Event(
                ended=outcomes.draw(state, phrase("ref.longest", "the match reached its longest"), "REF-12")
            )
        )
        return events
    return events + declarations.call_for(state, seat, moves, now)


def _check_prompt(state: MatchState, command: Command) -> None:
    seat, prompt_id = command.seat, command.prompt_id
    was_signed_earlier = state.signing is not None and command.signature.seen_seq < state.asked_at[seat - 1]
    if was_signed_earlier or (prompt_id and prompt_id != state.prompt_id(seat)):
        message = phrase(
            "ref.stale_prompt", "That answers a question which is no longer open. Look at the table again."
        )
        raise Refusal("REF-2", message, match_pb2.REFUSAL_CODE_STALE_PROMPT)


def _clock_ran_out(state: MatchState) -> list[Event]:
    """Only the first to run out, however late the check."""
    assert state.clocks is not None
    deadlines = state.clocks.deadlines(state.deciding)
    late = [seat for seat, deadline in deadlines.items() if deadline == state.deadline]
    return outcomes.time_out(state, late) if late else outcomes.match_time(state)


def _outage(state: MatchState, outage: Outage, now: int) -> list[Event]:
    if state.clocks is None or not state.clocks.as_of <= outage.from_ms < outage.to_ms <= now:
        raise Refusal("REF-6", phrase("ref.no_clock_running", "No clock was running in that time."))
    return [Event(outage=outage)]
