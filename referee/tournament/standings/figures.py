"""Each player's totals, and the rates that follow from them, as exact fractions."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import TypeAlias

from referee.games.seats import A, B
from referee.long_calls import long_loop
from referee.tournament.results import Played, from_seat, is_draw
from referee.v1.result_pb2 import Result
from referee.v1.tournament_pb2 import Standing

WIN = 3
DRAW = 1
FLOOR = Fraction(1, 3)


@dataclass
class Tally:
    """One player's totals. In `rounds` they are seat a."""

    rounds: list[Played] = field(default_factory=list)
    wins: int = 0
    draws: int = 0
    game_points: int = 0
    games: int = 0

    def add(self, played: Played) -> None:
        score = played.result.score
        self.rounds.append(played)
        self.wins += played.result.winner == A
        self.draws += is_draw(played.result)
        self.game_points += WIN * score.wins_a + DRAW * score.draws
        self.games += score.wins_a + score.wins_b + score.draws

    @property
    def points(self) -> int:
        return WIN * self.wins + DRAW * self.draws

    @property
    def losses(self) -> int:
        return len(self.rounds) - self.wins - self.draws

    @property
    def opponents(self) -> list[str]:
        return [played.b for played in self.rounds if played.b]

    @property
    def had_bye(self) -> bool:
        return any(not played.b and played.result.winner == A for played in self.rounds)

    @cached_property
    def mw_as_opponent(self) -> Fraction:
        return _floored(self.points, len(self.rounds))

    @cached_property
    def gw_as_opponent(self) -> Fraction:
        return _floored(self.game_points, self.games)


Tallies: TypeAlias = Mapping[str, Tally]


def tally(players: Iterable[str], tables: Iterable[Played]) -> dict[str, Tally]:
    tallies = {player: Tally() for player in players}
    for played in long_loop(tables):
        tallies[played.a].add(played)
        if played.b:
            tallies[played.b].add(Played(played.round, played.b, played.a, from_seat(played.result, B)))
    return tallies


def points(tables: Iterable[Played]) -> Counter[str]:
    """The first figure alone, which is far quicker to count."""
    totals: Counter[str] = Counter()
    for _, a, b, result in tables:
        if result.winner:
            totals[a if result.winner == A else b] += WIN
        elif is_draw(result):
            totals.update({a: DRAW, b: DRAW})
    return totals


def omw(player: str, tallies: Tallies) -> Fraction:
    return _mean([tallies[opponent].mw_as_opponent for opponent in tallies[player].opponents])


def gw(player: str, tallies: Tallies, *, floored: bool) -> Fraction:
    own = tallies[player]
    return own.gw_as_opponent if floored else _rate(own.game_points, own.games)


def ogw(player: str, tallies: Tallies) -> Fraction:
    return _mean([tallies[opponent].gw_as_opponent for opponent in tallies[player].opponents])


def explain(player: str, tallies: Tallies) -> list[Standing.Round]:
    """What each round adds to a player's figures."""
    return [_explained(played, tallies.get(played.b)) for played in tallies[player].rounds]


def _explained(played: Played, opponent: Tally | None) -> Standing.Round:
    given = played.result
    result = Result(winner=given.winner, double_loss=given.double_loss, score=given.score)
    if opponent is None:
        return Standing.Round(round=played.round, result=result)
    return Standing.Round(
        round=played.round,
        opponent=played.b,
        result=result,
        match_points=opponent.points,
        matches=len(opponent.rounds),
        game_points=opponent.game_points,
        games=opponent.games,
        mw=float(opponent.mw_as_opponent),
        gw=float(opponent.gw_as_opponent),
    )


def _rate(points: int, played: int) -> Fraction:
    return _fraction(points, WIN * played) if played else _fraction(0, 1)


@lru_cache(1024)
def _floored(points: int, played: int) -> Fraction:
    return max(_rate(points, played), _fraction(*FLOOR.as_integer_ratio()))


def _mean(rates: Sequence[Fraction]) -> Fraction:
    # Far quicker than adding fractions, which reduces each sum.
    ratios = [rate.as_integer_ratio() for rate in rates]
    common = math.lcm(*[below for _, below in ratios])
    return _fraction(sum([above * (common // below) for above, below in ratios]), common * len(rates) or 1)


@lru_cache(4096)
def _fraction(above: int, below: int) -> Fraction:
    """Equal ones are nearly always one object, which tuples compare without asking it."""
    shared = math.gcd(above, below)
    return Fraction(above, below) if shared == 1 else _fraction(above // shared, below // shared)
