"""A card is its name, such as "10♥"."""

from collections.abc import Iterable

SUITS = {"♣": "clubs", "♦": "diamonds", "♠": "spades", "♥": "hearts"}
RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
PACK = tuple(rank + suit for suit in SUITS for rank in RANKS)
# Each way to type a card, in lower case: "10♥" and "10h".
TYPED = {card[:-1].lower() + suit: card for card in PACK for suit in (card[-1], SUITS[card[-1]][0])}


def suit(card: str) -> str:
    return card[-1]


def rank(card: str) -> int:
    return RANKS.index(card[:-1])


def in_order(cards: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(cards, key=PACK.index))
