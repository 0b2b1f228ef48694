"""From deck lists and card sets to all that a log needs of them, and back."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from referee.errors import BadInput
from referee.games.game import Deck, Materials
from referee.games.precious_memories import options
from referee.games.precious_memories.cards import decks, sets
from referee.games.precious_memories.cards.card import Card, card_of, stored_card
from referee.games.precious_memories.messages import Stock
from referee.games.precious_memories.versions import CARDS_OF_VERSION_1, EFFECTS_AS_TEXT
from referee.v1.match_pb2 import Setup


def pin_options(setup: Setup, cards: str) -> Mapping[str, str]:
    options.settings(setup.options)
    limits = options.deck_format(setup.options, sets.catalogue(cards, setup.rules_version)).limits
    if not limits or setup.rules_version in CARDS_OF_VERSION_1:
        return dict(setup.options)
    return {
        **setup.options,
        "banned": ",".join(f"{card}:{most}".removesuffix(":0") for card, most in limits.items()),
    }


def pin_deck(setup: Setup, cards: str, text: str, pinned: Mapping[str, bytes]) -> Deck:
    return _pin_deck(
        tuple(sorted(setup.options.items())), setup.rules_version, cards, text, tuple(pinned.values())
    )


@lru_cache(32)
def _pin_deck(
    chosen: tuple[tuple[str, str], ...], version: int, cards: str, text: str, pinned: tuple[bytes, ...]
) -> Deck:
    earlier, agreed = _earlier(pinned, version)
    known = {**sets.catalogue(cards, version), **earlier}
    rules = options.deck_format(dict(chosen), known, all_known=version in CARDS_OF_VERSION_1)
    deck = decks.read_deck(text, known, rules)
    # The options name these, so a transcript needs them too.
    limited = [known[card] for card in rules.limits if known[card] != sets.built_in(version).get(card)]
    used = {card.id: card.pinned(agreed).stored for card in dict.fromkeys(deck + limited)}
    return Deck(tuple(card.id for card in deck), used)


@lru_cache(4)
def _earlier(pinned: tuple[bytes, ...], version: int) -> tuple[Mapping[str, Card], Mapping[str, str]]:
    """An event's cards by id, and the readings that they use."""
    cards = [stored_card(stored, version) for stored in pinned]
    return {card.id: card for card in cards}, {
        word: read for card in cards for word, read in card.words.items()
    }


def put_decks(setup: Setup, decks: Sequence[Deck]) -> None:
    stock = setup.precious_memories
    stock.decks.extend(Stock.Deck(cards=deck.cards) for deck in decks)
    for _, stored in sorted(
        {card: stored for deck in decks for card, stored in deck.definitions.items()}.items()
    ):
        stock.cards.add().MergeFromString(stored)


def decks_in(setup: Setup) -> list[Deck]:
    definitions = {card.id: card.SerializeToString() for card in setup.precious_memories.cards}
    return [Deck(tuple(deck.cards), definitions) for deck in setup.precious_memories.decks]


def unpack(setup: Setup) -> tuple[Mapping[str, Card], tuple[str, ...], tuple[str, ...]]:
    """The cards by id, and the two decks."""
    return _unpack(setup.precious_memories.SerializeToString(), setup.rules_version)


@lru_cache(256)
def _unpack(stored: bytes, version: int) -> tuple[Mapping[str, Card], tuple[str, ...], tuple[str, ...]]:
    """Shared by the matches that have the same decks."""
    stock = Stock.FromString(stored)
    cards = {definition.id: card_of(definition, version) for definition in stock.cards}
    if len(stock.decks) != 2 or any(card not in cards for deck in stock.decks for card in deck.cards):
        raise BadInput("The setup lacks a deck, or the definition of a card in one.")
    if len(cards) < len(stock.cards):
        raise BadInput("The setup defines a card twice.")
    a, b = (tuple(cards[card].id for card in deck.cards) for deck in stock.decks)
    return cards, a, b


def check_decks(setup: Setup) -> None:
    cards, *lists = unpack(setup)
    for card in cards.values():
        if not card.is_sound or card.is_pinned == (setup.rules_version in EFFECTS_AS_TEXT):
            raise BadInput(f"The definition of {card.id} is not one that the referee stores.")
        if card.faults:
            raise BadInput(f"{card.id} can't be used: {card.faults[0]}.")
    if setup.rules_version in CARDS_OF_VERSION_1 and "banned" in setup.options:
        rules = options.deck_format(setup.options, {**sets.built_in(setup.rules_version), **cards})
    else:
        rules = options.deck_format(setup.options, cards, all_known=False)
    for deck in lists:
        decks.check_deck([cards[card] for card in deck], rules)


def materials(setup: Setup) -> Materials:
    cards, a, b = unpack(setup)
    return Materials((decks.write_deck(a), decks.write_deck(b)), sets.write_set(cards.values()))
