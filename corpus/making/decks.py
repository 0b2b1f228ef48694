"""Random legal decks, which lean towards the cards that have been played least."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from random import Random

from corpus.making.cards import COLOURS, Card, as_set

_SIZE = 60
_COPIES = 4


@dataclass
class Format:
    """What two players, or a tournament, agree on."""

    own: Sequence[Card]
    options: dict[str, str]
    # By id: every card that a deck may hold.
    cards: Mapping[str, Card]
    limits: Mapping[str, int] = field(default_factory=dict)

    @property
    def card_set(self) -> str:
        return as_set(self.own)

    def bare(self, card: Card) -> str:
        """Its number alone, where that is enough."""
        is_alone = sum(other.number == card.number for other in self.cards.values()) == 1
        return card.number if is_alone else card.id


class Shelf:
    def __init__(self, shipped: Sequence[Card], written: Sequence[Card], drawn: Sequence[Card]) -> None:
        self.shipped, self.written, self.drawn = shipped, written, drawn
        # How many matches have had each feature.
        self.seen: Counter[str] = Counter()

    def unplayed(self) -> list[Card]:
        return [card for card in (*self.shipped, *self.written) if not self.seen[f"played {card.label}"]]

    def format(self, rng: Random, *, has_own: bool, has_bans: bool) -> Format:
        own = self._rarest(self.written, 14, rng) + self._rarest(self.drawn, 8, rng) if has_own else []
        agreed = Format(own, {}, {card.id: card for card in (*self.shipped, *own)})
        if has_bans:
            banned = rng.sample([*self.shipped, *own], 4)
            agreed.limits = {card.id: at for at, card in enumerate(banned)}
            agreed.options["banned"] = rng.choice((",", ", ")).join(
                (card.id if at == 3 else agreed.bare(card)) + f":{at}" * bool(at)
                for at, card in enumerate(banned)
            )
        if rng.random() < 0.2:
            agreed.options["series"] = "mix" if own else "single"
        if rng.random() < 0.3:
            agreed.options["payment"] = rng.choice(("colour", "colour-or-series", "Color-or-series"))
        return agreed

    def deck(self, agreed: Format, rng: Random, *, is_bare: bool) -> str:
        cards = list(agreed.cards.values())
        stars = self._rarest([card for card in cards if not card.is_own], 4, rng)
        stars += rng.sample(agreed.own, min(len(agreed.own), 11))
        for name in re.findall('"(.*?)"', stars[0].effect):
            bearers = [card for card in cards if name in (card.name, card.reading)]
            stars += sorted(bearers, key=lambda card: int(card.cost) + 2 * rng.random())[:2]
        # What an effect names has to be there too, and a cost needs its colour.
        said = " ".join(card.effect for card in stars)
        named = [card for card in cards if card.ap and _is_named(card, said)]
        colours = (stars[0].colour, stars[1].colour, rng.choice(COLOURS))
        fitting = [card for card in cards if card.colour in colours]
        others = rng.sample(named, min(len(named), 4 if agreed.own else 8)) + rng.sample(
            fitting, len(fitting)
        )
        deck: list[Card] = []
        for card in dict.fromkeys(stars + others):
            copies = rng.randint(3, _COPIES) if card in stars else rng.randint(1, 3)
            deck += [card] * min(copies, agreed.limits.get(card.id, _COPIES))
        deck = deck[:_SIZE]
        lines = [f"{n} {agreed.bare(card) if is_bare else card.id}\n" for card, n in Counter(deck).items()]
        return "".join(rng.sample(lines, len(lines)))

    def _rarest(self, cards: Sequence[Card], count: int, rng: Random) -> list[Card]:
        def commonness(card: Card) -> float:
            return (self.seen[f"played {card.label}"] + 0.05) * rng.uniform(1, 3)

        return sorted(cards, key=commonness)[:count]


def _is_named(card: Card, effects: str) -> bool:
    return f'"{card.reading or card.name}"' in effects or any(
        f"<{trait}>" in effects for trait in card.traits.split("/")
    )
