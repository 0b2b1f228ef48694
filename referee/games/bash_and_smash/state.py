"""Where a match stands, and how events move it."""

from functools import lru_cache
from typing import NamedTuple

from referee.games.seats import NOBODY, Seat, replaced
from referee.v1.bash_and_smash_pb2 import BashAndSmashAction, BashAndSmashClash, BashAndSmashEvent

CARDS = tuple(range(1, 11))


class Play(NamedTuple):
    card: int
    parry: bool

    @classmethod
    def of(cls, action: BashAndSmashAction) -> "Play":
        return cls(action.card, action.parry)

    def as_action(self) -> BashAndSmashAction:
        return BashAndSmashAction(card=self.card, parry=self.parry)


class Side(NamedTuple):
    """One player in one round. A sealed choice is still in the hand."""

    hand: tuple[int, ...] = CARDS
    parries: tuple[int, ...] = ()
    just_parried: bool = False
    choice: Play | None = None

    def after(self, play: Play) -> "Side":
        at = self.hand.index(play.card)
        parries = (*self.parries, play.card) if play.parry else self.parries
        return Side(self.hand[:at] + self.hand[at + 1 :], parries, play.parry)


class Clash(NamedTuple):
    a: Play
    b: Play
    scorer: Seat
    points: int
    rush: bool
    rule: str

    @classmethod
    def of(cls, told: BashAndSmashClash) -> "Clash":
        return cls(Play.of(told.a), Play.of(told.b), told.scorer, told.points, told.rush, told.rule)


class Round(NamedTuple):
    scores: tuple[int, int] = (0, 0)
    over: bool = False
    winner: Seat = NOBODY

    def scored(self, scorer: Seat, points: int) -> "Round":
        if not scorer:
            return self
        return Round(replaced(self.scores, scorer, self.scores[scorer - 1] + points))


class State(NamedTuple):
    max_rounds: int
    last_round: bool = False
    rounds: tuple[Round, ...] = ()
    sides: tuple[Side, Side] = (Side(), Side())
    clashes: tuple[Clash, ...] = ()
    rush_cards: int = 0

    def side(self, seat: Seat) -> Side:
        return self.sides[seat - 1]


def evolve(state: State, event: BashAndSmashEvent) -> State:
    max_rounds, last_round, rounds, sides, clashes, rush_cards = state
    match event.WhichOneof("kind"):
        case "chosen":
            seat, play = _choice_in(event.SerializeToString())
            hand, parries, just_parried, _ = sides[seat - 1]
            sides = replaced(sides, seat, Side(hand, parries, just_parried, play))
            return State(max_rounds, last_round, rounds, sides, clashes, rush_cards)
        case "clash":
            clash = _clash_in(event.SerializeToString())
            rounds = (*rounds[:-1], rounds[-1].scored(clash.scorer, clash.points))
            sides = (sides[0].after(clash.a), sides[1].after(clash.b))
            rush_cards = rush_cards + 2 if clash.rush else 0
            return State(max_rounds, last_round, rounds, sides, (*clashes, clash), rush_cards)
        case "round_ended":
            ended = state.rounds[-1]._replace(over=True, winner=event.round_ended.winner)
            return state._replace(rounds=(*state.rounds[:-1], ended))
        case "round_began":
            return State(state.max_rounds, state.last_round, (*state.rounds, Round()))
        case "last_round":
            return state._replace(last_round=True)
    raise ValueError("unknown BASH&SMASH! event")


# There are few such events, and looking one up costs less than reading its fields.
@lru_cache(maxsize=64)
def _choice_in(event: bytes) -> tuple[Seat, Play]:
    chosen = BashAndSmashEvent.FromString(event).chosen
    return chosen.seat, Play.of(chosen.play)


@lru_cache(maxsize=4096)
def _clash_in(event: bytes) -> Clash:
    return Clash.of(BashAndSmashEvent.FromString(event).clash)
