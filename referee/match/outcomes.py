"""The events that a game's moves and a match's endings become."""

from collections.abc import Sequence
from typing import Any

from referee.games.game import AnyGame
from referee.games.seats import A, Seat, other
from referee.locales.wording import Phrase, phrase
from referee.match import versions
from referee.match.state import MatchState
from referee.v1.match_pb2 import Event
from referee.v1.result_pb2 import Result, Score

DISQUALIFIED = phrase("ref.disqualified", "the losing player was disqualified")


def game_events(game: AnyGame, play: Any, events: Sequence[Any]) -> list[Event]:
    """A game's events as a match's, and the result if they end it."""
    wrapped = game.as_match_events(play, events)
    result = game.result_after(play, events)
    return [*wrapped] if result is None else [*wrapped, Event(ended=result)]


def loss(state: MatchState, loser: Seat, reason: Phrase, rule: str) -> Result:
    """The winner gets the rounds that a win takes; the loser keeps those short of it."""
    needed = state.game.rounds_to_win
    so_far = state.game.score(state.play)
    if loser == A:
        score = Score(wins_a=min(so_far.wins_a, needed - 1), wins_b=needed, draws=so_far.draws)
    else:
        score = Score(wins_a=needed, wins_b=min(so_far.wins_b, needed - 1), draws=so_far.draws)
    return Result(winner=other(loser), reason_code=reason.term, rule=rule, score=score)


def double_loss(reason: Phrase, rule: str) -> Result:
    return Result(double_loss=True, reason_code=reason.term, rule=rule, score=Score())


def draw(state: MatchState, reason: Phrase, rule: str) -> Result:
    """Level on rounds, and the unfinished round is drawn."""
    so_far = state.game.score(state.play)
    each = min(so_far.wins_a, so_far.wins_b)
    return Result(
        reason_code=reason.term, rule=rule, score=Score(wins_a=each, wins_b=each, draws=so_far.draws + 1)
    )


def no_show(state: MatchState, seats: Sequence[Seat], rule: str) -> list[Event]:
    who = (
        phrase("ref.the_players", "the players")
        if len(seats) == 2
        else phrase("ref.opponent", "the losing player")
    )
    why = phrase("ref.no_show", "{who} did not show up", who=who)
    result = double_loss(why, rule) if len(seats) == 2 else loss(state, seats[0], why, rule)
    return [Event(timed_out=Event.TimedOut(seats=seats)), Event(ended=result)]


def _absent(state: MatchState) -> list[Seat]:
    """Those who are asked for their first decision, within the show-up time."""
    if state.clocks is None or state.version in versions.NO_SHOW_IS_A_TIME_OUT:
        return []
    return [seat for seat in state.deciding if state.clocks.players[seat - 1].awaited]


def time_out(state: MatchState, seats: Sequence[Seat]) -> list[Event]:
    if set(seats) <= set(_absent(state)):
        return no_show(state, seats, "REF-5")
    if len(seats) == 2:
        result = double_loss(phrase("ref.both_timed_out", "both ran out of time"), "REF-5")
    else:
        result = loss(state, seats[0], phrase("ref.timed_out", "the losing player ran out of time"), "REF-5")
    return [Event(timed_out=Event.TimedOut(seats=seats)), Event(ended=result)]


def match_time(state: MatchState) -> list[Event]:
    if absent := _absent(state):
        return no_show(state, absent, "REF-5")
    called = game_events(state.game, state.play, state.game.call_time(state.play))
    return [Event(match_time_up=Event.MatchTimeUp()), *called]
