"""A table's result, as a tournament counts it."""

from functools import lru_cache
from typing import NamedTuple

from referee.games.seats import NOBODY, A, Seat, other
from referee.locales.wording import phrase
from referee.match.entered_results import completed, leader
from referee.v1.result_pb2 import Result, Score

__all__ = [
    "BYE",
    "Played",
    "bye",
    "completed",
    "count_alike",
    "from_seat",
    "is_draw",
    "leader",
    "score_words",
    "winners_score",
]

BYE = Result(winner=A, reason_code=phrase("t.bye", "bye").term, score=Score(wins_a=2))


class Played(NamedTuple):
    """A finished table. `b` is "" for a bye."""

    round: int
    a: str
    b: str
    result: Result


def bye(wins: int) -> Result:
    """Scored as so many wins, or as usual for 0."""
    return Result(winner=A, reason_code=BYE.reason_code, score=Score(wins_a=wins or BYE.score.wins_a))


def is_draw(result: Result) -> bool:
    return result.winner == NOBODY and not (result.double_loss or result.void)


def from_seat(result: Result, seat: Seat) -> Result:
    """The result as it would read had `seat` been seat a."""
    return result if seat == A else _turned(result.SerializeToString())


# An event has few different results, and freeing a message for each of its tables would hold the GIL.
@lru_cache(maxsize=256)
def _turned(data: bytes) -> Result:
    result = Result.FromString(data)
    score = result.score
    return Result(
        winner=result.winner and other(result.winner),
        double_loss=result.double_loss,
        draw=result.draw,
        reason=result.reason,
        score=Score(wins_a=score.wins_b, wins_b=score.wins_a, draws=score.draws)
        if result.HasField("score")
        else None,
    )


def count_alike(one: Result, another: Result) -> bool:
    return all(
        getattr(one, part) == getattr(another, part) for part in ("winner", "double_loss", "void", "score")
    )


def score_words(result: Result) -> str:
    """Seat a's wins first, as in "1-2"; drawn games only if there are any."""
    score = result.score
    return f"{score.wins_a}-{score.wins_b}{f'-{score.draws}' * bool(score.draws)}"


def winners_score(result: Result) -> str:
    """For a sentence that names the winner."""
    return score_words(from_seat(result, result.winner or A))
