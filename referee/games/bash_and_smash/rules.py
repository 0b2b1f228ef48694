"""What may be played, and what follows from it."""

from functools import cache

from referee.errors import Refusal
from referee.games.bash_and_smash.state import CARDS, Play, Side, State, evolve
from referee.games.seats import NOBODY, A, B, Seat, other, replaced
from referee.locales.wording import phrase
from referee.v1.bash_and_smash_pb2 import BashAndSmashClash
from referee.v1.bash_and_smash_pb2 import BashAndSmashEvent as Event
from referee.v1.match_pb2 import REFUSAL_CODE_NOT_YOUR_TURN
from referee.v1.result_pb2 import Result, Score

PARRIES_PER_ROUND = 2
RUSH_TOTAL = 10
ROUNDS_TO_WIN = 2


def decide(state: State, seat: Seat, play: Play) -> list[Event]:
    side = state.side(seat)
    _check(side, play, in_rush=state.rush_cards > 0)
    events = [_chosen(seat, play)]
    answer = state.side(other(seat)).choice
    if answer is not None:
        is_last = len(side.hand) == 1
        events.append(_clash(*replaced((answer, answer), seat, play), state.rush_cards, is_last))
        if is_last:
            state = evolve(state, events[-1])
            events += end_round(state, _ahead(*state.rounds[-1].scores))  # BS-11
    return events


@cache
def _chosen(seat: Seat, play: Play) -> Event:
    return Event(chosen=Event.Chosen(seat=seat, play=play.as_action()))


def _check(side: Side, play: Play, in_rush: bool) -> None:
    if side.choice is not None:
        why = phrase("bs.already_chosen", "You have already chosen, and a choice is final.")
        raise Refusal("BS-H3", why, REFUSAL_CODE_NOT_YOUR_TURN)
    if play.card not in CARDS:
        why = phrase("bs.no_such_card", "There is no card {card}: the cards are 1 to 10.", card=play.card)
        raise Refusal("BS-1", why)
    if play.card not in side.hand:
        why = phrase(
            "bs.card_played",
            "Your {card} is not in your hand: you have played it this round.",
            card=play.card,
        )
        raise Refusal("BS-2", why)
    if play.parry and (refusal := why_no_parry(side, in_rush)):
        raise refusal


def why_no_parry(side: Side, in_rush: bool) -> Refusal | None:
    if in_rush:
        return Refusal("BS-8", phrase("bs.parry_in_rush", "You can't Parry during a Rush."))
    if len(side.parries) == PARRIES_PER_ROUND:
        return Refusal("BS-3", phrase("bs.parries_used", "You have used both of this round's Parries."))
    if side.just_parried:
        return Refusal("BS-4", phrase("bs.parry_again", "You can't Parry on two turns in a row."))
    return None


@cache
def _clash(a: Play, b: Play, rush_cards: int, is_last: bool) -> Event:
    def settled(rule: str, scorer: Seat = NOBODY, points: int = 0, rush: bool = False) -> Event:
        clash = BashAndSmashClash(
            a=a.as_action(), b=b.as_action(), scorer=scorer, points=points, rush=rush, rule=rule
        )
        return Event(clash=clash)

    if a.parry and b.parry:
        return settled("BS-6")
    if a.parry or b.parry:
        return settled("BS-6", A, b.card) if a.parry else settled("BS-6", B, a.card)
    if a.card + b.card == RUSH_TOTAL:
        return settled("BS-H1") if is_last else settled("BS-9" if rush_cards else "BS-7", rush=True)
    if a.card == b.card:
        return settled("BS-9" if rush_cards else "BS-5")
    higher = _ahead(a.card, b.card)
    if rush_cards:
        return settled("BS-10", other(higher), min(a.card, b.card) * (rush_cards + 2))
    return settled("BS-5", higher, max(a.card, b.card))


def end_round(state: State, winner: Seat, forfeited: bool = False) -> list[Event]:
    score_a, score_b = state.rounds[-1].scores
    ended = Event(
        round_ended=Event.RoundEnded(
            round=len(state.rounds),
            winner=winner,
            score_a=score_a,
            score_b=score_b,
            parries_a=state.side(A).parries,
            parries_b=state.side(B).parries,
            forfeited=forfeited,
        )
    )
    return [ended] if result(evolve(state, ended)) else [ended, begin_round(state)]


def begin_round(state: State) -> Event:
    return Event(round_began=Event.RoundBegan(round=len(state.rounds) + 1))


def result(state: State) -> Result | None:
    if not state.rounds[-1].over:
        return None
    won = score(state)
    winner = _ahead(won.wins_a, won.wins_b)
    if max(won.wins_a, won.wins_b) == ROUNDS_TO_WIN:
        rule, reason = "BS-12", phrase("bs.two_rounds", "first to two rounds")
    elif state.last_round and winner:
        rule, reason = "BS-H7", phrase("bs.ahead_at_time", "more rounds won at match time")
    elif state.last_round:
        rule, reason = "BS-H7", phrase("bs.level_at_time", "equal rounds won at match time")
    elif (last := len(state.rounds)) < state.max_rounds:
        return None
    elif winner:
        rule, reason = "BS-H2", phrase("bs.ahead_at_end", "more rounds won after round {last}", last=last)
    else:
        rule, reason = "BS-H2", phrase("bs.level_at_end", "equal rounds won after round {last}", last=last)
    return Result(winner=winner, reason_code=reason.term, rule=rule, score=won)


def score(state: State) -> Score:
    winners = [played.winner for played in state.rounds if played.over]
    return Score(wins_a=winners.count(A), wins_b=winners.count(B), draws=winners.count(NOBODY))


def _ahead(a: int, b: int) -> Seat:
    return A if a > b else B if b > a else NOBODY
