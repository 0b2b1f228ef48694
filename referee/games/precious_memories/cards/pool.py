"""The cards of one match."""

from collections.abc import Collection, Iterable
from functools import cached_property, lru_cache

from referee.games.precious_memories.cards.card import Card, card_of
from referee.games.precious_memories.effects.abilities import Happening
from referee.games.precious_memories.messages import Definition
from referee.locales.wording import language

# Every effect has a source. This is that of a repair which names no card, and no card set can have its id.
STAND_IN = "/repair"


class Pool(dict[str, Card]):
    """By id. It knows what none of its cards can do, so that the rules needn't look for that."""

    def __missing__(self, card: str) -> Card:
        """The stand-in can be looked up, but is not among the match's cards."""
        if card != STAND_IN:
            raise KeyError(card)
        return card_of(Definition(id=STAND_IN, name="Judge"))

    @cached_property
    def heard(self) -> frozenset[Happening]:
        """All that could set off a trigger."""
        return frozenset(happening for card in self._playable() for happening in card.abilities.heard)

    @cached_property
    def working_from_piles(self) -> frozenset[str]:
        return frozenset(card.id for card in self._playable() if card.abilities.piles)

    @cached_property
    def by_hand(self) -> frozenset[str]:
        return frozenset(card.id for card in self._playable() if card.is_by_hand)

    @cached_property
    def asks_what_effects_did(self) -> bool:
        return any(card.abilities.asks_what_effects_did for card in self._playable())

    def in_view(self, cards: Collection[str]) -> bytes:
        """A view with their definitions, in the order of their ids."""
        shown = self._in_view.setdefault(language(), {})
        for card in set(cards).difference(shown):
            shown[card] = self[card].in_view
        return b"".join(map(shown.__getitem__, sorted(cards)))

    @cached_property
    def _in_view(self) -> dict[str, dict[str, bytes]]:
        """By language and id."""
        return {}

    def _playable(self) -> list[Card]:
        return [card for card in self.values() if card.unsupported is None]


def pool_of(cards: Iterable[Card]) -> Pool:
    return _pool_of(tuple(cards))


@lru_cache(256)
def _pool_of(cards: tuple[Card, ...]) -> Pool:
    """Shared by the matches that have the same cards."""
    return Pool((card.id, card) for card in cards)
