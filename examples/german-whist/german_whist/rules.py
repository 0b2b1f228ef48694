"""The rules, each with its id."""

from german_whist.cards import PACK, in_order, rank, suit
from german_whist.state import Dealt, Drew, Event, Played, State, Won
from referee.games import NOT_YOUR_TURN, A, B, Refusal, Result, Rule, Score, Seat, other, phrase, shuffled

RULES = {
    "GW-1": Rule("traditional", "Each player is dealt 13 cards. The top card of the stock names trumps."),
    "GW-2": Rule("traditional", "Each plays a card in turn. Seat a leads, and then each trick's winner."),
    "GW-3": Rule("traditional", "A player must follow suit if they can."),
    "GW-4": Rule("traditional", "The highest trump wins a trick, or else the highest of the suit led."),
    "GW-5": Rule("traditional", "A trick's winner takes the turned-up card, and its loser the one beneath."),
    "GW-6": Rule("traditional", "Tricks count once the stock is gone, and seven of those 13 win the game."),
}
TRICKS_TO_WIN = 7


def deal(state: State) -> Dealt:
    pack = shuffled(PACK, state.seed, "deal")
    return Dealt(in_order(pack[:13]), in_order(pack[13:26]), tuple(pack[26:]), trumps=suit(pack[26]))


def playable(state: State, seat: Seat) -> tuple[str, ...]:
    hand, lead = state.hand(seat), state.lead
    return tuple(card for card in hand if lead and suit(card) == suit(lead.card)) or hand


def play(state: State, seat: Seat, card: str) -> list[Event]:
    _check(state, seat, card)
    played = Played(seat, card)
    if state.lead is None:
        return [played]
    winner = seat if _beats(card, state.lead.card, state.trumps) else other(seat)
    if not state.stock:
        return [played, Won(winner, counts=True)]
    return [
        played,
        Won(winner, counts=False),
        Drew(winner, state.stock[0], face_up=True),
        Drew(other(winner), state.stock[1], face_up=False),
    ]


def result(state: State) -> Result | None:
    won, lost = max(state.tricks), min(state.tricks)
    if won < TRICKS_TO_WIN:
        return None
    winner, score = (A, Score(wins_a=1)) if state.tricks[0] == won else (B, Score(wins_b=1))
    reason = phrase("gw.most_tricks", "{won} tricks to {lost}", won=won, lost=lost)
    return Result(winner=winner, score=score, rule="GW-6", reason_code=reason.term)


def _check(state: State, seat: Seat, card: str) -> None:
    if seat != state.turn:
        raise Refusal("GW-2", phrase("gw.not_your_turn", "It isn't your turn."), NOT_YOUR_TURN)
    if card not in state.hand(seat):
        raise Refusal("GW-2", phrase("gw.not_held", "You don't hold the {card}.", card=card))
    if state.lead and card not in playable(state, seat):
        led = suit(state.lead.card)
        raise Refusal("GW-3", phrase("gw.must_follow", "You hold a {suit}, so you must play one.", suit=led))


def _beats(card: str, led: str, trumps: str) -> bool:
    return rank(card) > rank(led) if suit(card) == suit(led) else suit(card) == trumps
