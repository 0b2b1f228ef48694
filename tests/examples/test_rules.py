"""The example's rules, which its conformance tests take on trust."""

import pytest

from referee.errors import Refusal
from referee.games.seats import A, B


def after(whist, *lines, a, b, stock=()):
    from german_whist.state import State

    state = State(b"", (tuple(a.split()), tuple(b.split())), stock, trumps="♠")
    for seat, card in zip((A, B), lines, strict=True):
        state = whist.evolve(state, whist.decide(state, seat, whist.parse(f"play {card}")))
    return state


@pytest.mark.parametrize(
    ("led", "answer", "winner"), [("9♥", "10♥", B), ("A♥", "K♥", A), ("A♥", "2♠", B), ("2♥", "A♦", A)]
)
def test_a_trick_goes_to_the_highest_trump_or_the_highest_of_the_suit_led(whist, led, answer, winner):
    state = after(whist, led, answer, a=led, b=answer)
    assert (state.turn, state.tricks[winner - 1], sum(state.tricks)) == (winner, 1, 1)


def test_a_player_must_follow_suit(whist):
    with pytest.raises(Refusal, match="You hold a ♥"):
        after(whist, "9h", "2S", a="9♥", b="3♥ 2♠")


def test_a_trick_for_the_turned_up_card_does_not_count(whist):
    state = after(whist, "9h", "10h", a="9♥", b="10♥", stock=("A♠", "2♣"))
    assert (state.hands, state.tricks) == ((("2♣",), ("A♠",)), (0, 0))
