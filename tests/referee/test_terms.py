from enum import Enum

import pytest

from referee.terms import Node, UnreadableTerm, term_of


class Suit(Enum):
    HEARTS = "♥"
    SPADES = "♠"


class Card(Node):
    suit: Suit
    rank: int


class Move(Node):
    pass


class LayDown(Move):
    cards: tuple[Card, ...]
    onto: Card | None = None
    said: str = ""
    hidden: bool = False


ACE = Card(Suit.SPADES, 1)


@pytest.mark.parametrize(
    "move",
    [LayDown(()), LayDown((ACE, ACE, Card(Suit.HEARTS, -3)), Card(Suit.HEARTS, 2**32), "上がり", True)],
)
def test_a_node_reads_back_from_its_term_as_the_family_or_as_itself(move):
    assert Move.read(move.term) == LayDown.read(move.term) == move


def test_a_term_holds_names_and_no_defaults():
    assert LayDown((ACE,)).term == term_of(
        "lay_down", {"cards": term_of("card", {"suit": "spades", "rank": 1})}
    )


@pytest.mark.parametrize(
    "term",
    [
        ACE.term,
        term_of("lay_down", {"speed": 1}),
        term_of("lay_down", {"said": 1}),
        term_of("lay_down", {"hidden": 1}),
        term_of("lay_down", {"cards": "ace"}),
        term_of("lay_down", {"cards": term_of("card", {"suit": "cups", "rank": 1})}),
        term_of("lay_down", {"cards": term_of("card", {"suit": "spades"})}),
    ],
)
def test_a_term_that_doesnt_fit_is_unreadable(term):
    with pytest.raises(UnreadableTerm):
        Move.read(term)


def test_a_value_that_no_term_holds_is_named():
    with pytest.raises(TypeError, match="cards of lay_down is a list"):
        _ = LayDown([ACE]).term


def test_two_kinds_of_one_family_cant_share_a_name():
    with pytest.raises(TypeError, match="two kinds"):
        type("LayDown", (Move,), {})
