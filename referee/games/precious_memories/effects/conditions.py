"""What an "if" or a "while" asks."""

from collections.abc import Iterator
from dataclasses import replace

from referee.games.precious_memories.effects.descriptions import Bound, Cards, Feature, Side, Target, article
from referee.games.precious_memories.effects.part import Part, joined

ANY = Bound(least=1)


class Test(Part):
    """One of a condition's tests, all of which must hold."""


Condition = tuple[Test, ...]


class Count(Test):
    cards: Cards
    bound: Bound = ANY

    @property
    def holder(self) -> str:
        if self.cards.side in (Side.YOUR, Side.OPPOSING):
            return "you have" if self.cards.side is Side.YOUR else "the opponent has"
        return "there is" if self.bound in (ANY, Bound(1, 1)) else "there are"

    def check(self) -> None:
        self.cards.check_countable()

    def english(self) -> str:
        return f"{self.holder} {self.held()}"

    def held(self) -> str:
        cards = self.cards
        if cards.side is not Side.THEIR and not cards.names_its_pile:
            cards = replace(cards, side=None)
        elif cards.side is Side.OPPOSING:
            cards = replace(cards, side=Side.THEIR)
        if self.bound != ANY:
            number = self.bound.english("fewer") if self.bound.most else "no"
            return f"{number} {cards.english(self.bound.most != 1)}"
        words = cards.english(many=False)
        is_another = cards.features[:1] == (Feature.OTHER,) and words.startswith("other ")
        return f"an{words}" if is_another else f"{article(words)} {words}"


class Fits(Test):
    target: Target
    cards: Cards

    def english(self) -> str:
        cards = self.cards
        if cards.carrying and cards.carrying[0].text and cards == Cards(carrying=cards.carrying[:1]):
            return f'{self.target} has "{cards.carrying[0]}" attached'
        words, adjectives = cards.english(many=False), joined(*cards.adjectives())
        return (
            f"{self.target} is {adjectives if words == f'{adjectives} card' else f'{article(words)} {words}'}"
        )


class Scored(Test):
    cards: Cards

    def english(self) -> str:
        return f"points were dealt this turn by {self.cards.one()}"


class WhoseTurn(Test):
    own: bool

    def english(self) -> str:
        return "it is your turn" if self.own else "it is the opponent's turn"


def english(condition: Condition) -> str:
    return " and ".join(_tests(condition))


def _tests(condition: Condition) -> Iterator[str]:
    holder = ""
    for test in condition:
        shares = isinstance(test, Count) and test.holder == holder and test.held().startswith(("a ", "an "))
        yield test.held() if isinstance(test, Count) and shares else str(test)
        holder = test.holder if isinstance(test, Count) else ""
