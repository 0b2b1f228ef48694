"""A table's result, as a tournament counts it."""

from typing import NamedTuple

from referee.errors import BadInput
from referee.games.seats import NOBODY, A, B, Seat, other
from referee.locales.wording import phrase
from referee.tournament import limits
from referee.v1.result_pb2 import Result, Score

BYE = Result(winner=A, reason_code=phrase("t.bye", "bye").term, score=Score(wins_a=2))


class Played(NamedTuple):
    """A finished table. `b` is "" for a bye."""

    round: int
    a: str
    b: str
    result: Result


def is_draw(result: Result) -> bool:
    return result.winner == NOBODY and not result.double_loss


def leader(score: Score) -> Seat:
    return NOBODY if score.wins_a == score.wins_b else A if score.wins_a > score.wins_b else B


def from_seat(result: Result, seat: Seat) -> Result:
    """The result as it would read had `seat` been seat a."""
    if seat == A:
        return result
    score = result.score
    return Result(
        winner=result.winner and other(result.winner),
        double_loss=result.double_loss,
        score=Score(wins_a=score.wins_b, wins_b=score.wins_a, draws=score.draws),
    )


def count_alike(one: Result, another: Result) -> bool:
    return (one.winner, one.double_loss, one.score) == (another.winner, another.double_loss, another.score)


def completed(given: Result, rounds_to_win: int) -> Result:
    """A result entered by hand, with its winner taken from its score, or its score from its winner."""
    score = Score(wins_a=given.score.wins_a, wins_b=given.score.wins_b, draws=given.score.draws)
    if given.winner not in (NOBODY, A, B):
        raise BadInput("the winner is seat a or seat b")
    if given.disqualified:
        raise BadInput("a result can't disqualify: change the player's status for that")
    if max(score.wins_a, score.wins_b, score.draws) > limits.GAMES:
        raise BadInput(f"a score can't be above {limits.GAMES}")
    if given.double_loss:
        if given.winner:
            raise BadInput("a double loss has no winner")
        return Result(double_loss=True, score=score, reason=given.reason)
    if not given.HasField("score"):
        if not given.winner:
            raise BadInput("a result needs a score, a winner or a double loss")
        score = Score(wins_a=rounds_to_win) if given.winner == A else Score(wins_b=rounds_to_win)
    if given.winner and leader(score) == other(given.winner):
        raise BadInput(f"the winner is behind in the score, {score.wins_a}-{score.wins_b}")
    return Result(winner=given.winner or leader(score), score=score, reason=given.reason)
