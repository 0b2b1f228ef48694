"""Which cards, and how many."""

from collections.abc import Iterator
from enum import Enum
from functools import cached_property

from referee.games.precious_memories.cards.readings import squeezed
from referee.games.precious_memories.effects.part import Nonsense, Part, joined
from referee.games.precious_memories.messages import (
    DECK,
    DISCARD,
    FIELD,
    HAND,
    HIDDEN,
    MAIN,
    NOWHERE,
    POINTS,
    SUPPORT,
    Area,
)

MANY = 1_000_000
PILES = {HAND: "hand", DECK: "deck", DISCARD: "discard", POINTS: "points"}
AREAS = {MAIN: "the main area", SUPPORT: "the support area"}


# Here and elsewhere, a member's name is what logs hold, and its value is the grammar's spelling.
class Side(Enum):
    YOUR = "your"
    # The acting player's.
    THEIR = "their"
    OPPOSING = "opposing"

    @property
    def owner(self) -> str:
        return "the opponent's" if self is Side.OPPOSING else self.value


class Feature(Enum):
    OTHER = "other"
    READY = "ready"
    RESTED = "rested"
    FACE_UP = "face-up"
    FACE_DOWN = "face-down"
    APPROACHING = "approaching"
    BLOCKING = "blocking"
    ACTIVE = "active"
    NATURAL = "natural"
    NOT_IT = "except it"
    ENTERED = "that entered this turn"
    APPROACHED = "that approached this turn"
    FOUGHT = "that approached or blocked this turn"
    NOT_APPROACHED = "that didn't approach this turn"
    SCORED = "that dealt a point this turn"


class Reference(Enum):
    THIS = "this"
    IT = "it"
    THEM = "them"
    REST = "the rest"
    ATTACKER = "the attacker"
    BLOCKER = "the blocker"
    HOST = "the attached character"


# They mean the cards of an earlier action.
EARLIER = (Reference.IT, Reference.THEM, Reference.REST)


class Word(Part):
    """A name or a trait, and the English for it that was known when it was read."""

    text: str
    reading: str = ""

    @cached_property
    def key(self) -> str:
        """What is compared: a word and its reading are the same."""
        return squeezed(self.reading or self.text)

    def english(self) -> str:
        return self.text


class Bound(Part):
    least: int = 0
    most: int = MANY
    # In place of `most`: the number of such cards, or the same measure of the character that has the boon.
    most_counted: "Cards | None" = None
    most_own: bool = False

    def check(self) -> None:
        if self.most_counted:
            self.most_counted.check_countable()

    def english(self, less: str = "less") -> str:
        if self.most_own or self.most_counted:
            return f"at most the number of {self.most_counted}" if self.most_counted else "at most its own"
        if self.least == self.most:
            return str(self.most)
        return f"{self.least} or more" if self.most == MANY else f"{self.most} or {less}"


class Measure(Part):
    # "cost", "ap" or "dp".
    of: str
    bound: Bound

    def english(self) -> str:
        return f"with {self.of if self.of == 'cost' else self.of.upper()} {self.bound}"


class Cards(Part):
    """A description, which a card fits or doesn't. With no `area`, it is looked for on the field."""

    side: Side | None = None
    area: Area = NOWHERE
    # "character", "event", "support", or "" for any.
    kind: str = ""
    names: tuple[Word, ...] = ()
    traits: tuple[Word, ...] = ()
    printed_traits: tuple[Word, ...] = ()
    colours: tuple[str, ...] = ()
    features: tuple[Feature, ...] = ()
    measures: tuple[Measure, ...] = ()
    # Names of attached cards; an empty one is any.
    carrying: tuple[Word, ...] = ()
    # It is one of "them", wherever they are.
    among: bool = False

    @cached_property
    def keys(self) -> tuple[frozenset[str], ...]:
        """Of the names, the traits and the printed traits."""
        lists = self.names, self.traits, self.printed_traits
        return tuple(frozenset(word.key for word in words) for words in lists)

    @property
    def is_whole_pile(self) -> bool:
        return self.area in PILES and self == Cards(self.side, self.area)

    @property
    def names_its_pile(self) -> bool:
        """As in "events in your hand", and unlike "your points"."""
        return self.area in PILES and (self.area != POINTS or bool(self.kind or self.names))

    def check_public(self) -> None:
        if self.area in HIDDEN and not self.is_whole_pile:
            raise Nonsense("only the number of cards in a hand or a deck is public, not what they are (PM-7)")

    def check_countable(self) -> None:
        if any(measure.bound.most_counted for measure in self.measures):
            raise Nonsense("this is nested too deeply: a count can't depend on another")
        self.check_public()

    def english(self, many: bool = True, place: str = "in") -> str:
        noun = (self.kind or ("point" if self.area == POINTS else "card")) + "s" * many
        side = self.side.value if self.side and not self.names_its_pile else ""
        names = " or ".join(f'"{name}"' for name in self.names)
        return joined(side, *self.adjectives(), names or noun, *self._qualifiers(place))

    def one(self) -> str:
        """With its article."""
        words = self.english(many=False)
        return words if words.startswith(("your ", "their ")) else f"{article(words)} {words}"

    def adjectives(self) -> Iterator[str]:
        for feature in self.features:
            if " " not in feature.value:
                yield feature.value.title() if feature in (Feature.ACTIVE, Feature.NATURAL) else feature.value
        yield from self.colours
        yield from (f"<{trait}>" for trait in self.traits)
        yield from (f"printed <{trait}>" for trait in self.printed_traits)

    def _qualifiers(self, place: str) -> Iterator[str]:
        if self.side and self.names_its_pile:
            yield f"{place} {self.side.owner} {PILES[self.area]}"
        yield from (
            f'with "{name}" attached' if name.text else "with a support attached" for name in self.carrying
        )
        rest = [f"in {AREAS[self.area]}" if self.area in AREAS else "", "among them" * self.among]
        rest += [feature.value for feature in self.features if " " in feature.value]
        measures = map(str, self.measures)
        # A count takes in all the words that follow it.
        is_counted = any(measure.bound.most_counted for measure in self.measures)
        yield from (*rest, *measures) if is_counted else (*measures, *rest)


class Amount(Part):
    """A number, times the cards that fit `each`, or times those that the last action took."""

    number: int = 1
    each: Cards | None = None
    that_many: bool = False

    def check(self) -> None:
        if self.each:
            self.each.check_countable()

    def english(self) -> str:
        """What multiplies the number."""
        return (
            f"for each {self.each.english(many=False)}" if self.each else "that many times" * self.that_many
        )


class Target(Part):
    """A reference, the top of a deck, a choice among the cards that fit, or else all of them."""

    reference: Reference | None = None
    cards: Cards = Cards()
    top: int = 0
    choice: Bound | None = None

    @property
    def is_plural(self) -> bool:
        if self.reference:
            return self.reference in (Reference.THEM, Reference.REST)
        return (self.choice.most if self.choice else self.top) != 1

    def check_on_field(self) -> None:
        cards = self.cards
        if self.top or (cards.area and cards.area not in FIELD) or cards.kind in ("event", "support"):
            raise Nonsense("this works only on characters on the field")

    def english(self) -> str:
        cards, choice = self.cards, self.choice
        if self.reference:
            return self.reference.value
        if self.top and cards.side:
            return f"the top {counted(self.top, 'card').removeprefix('1 ')} of {cards.side.owner} deck"
        words = cards.english(place="from")
        if choice is None:
            return f"all {words}"
        if choice.most == MANY:
            return f"any number of {words}"
        number = f"{'up to ' * (choice.least < choice.most)}{choice.most}"
        if words.startswith(("your ", "their ")):
            return f"{number} of {words}"
        return f"{number} {cards.english(self.is_plural, 'from')}"

    def as_pile(self) -> str:
        """Where a whole pile may be named as one."""
        cards = self.cards
        is_pile = cards.is_whole_pile and not (self.top or self.choice)
        return f"{cards.side.owner} {PILES[cards.area]}" if is_pile and cards.side else str(self)


THIS = Target(Reference.THIS)
IT = Target(Reference.IT)
THE_REST = Target(Reference.REST)


def article(words: str) -> str:
    return "an" if words.lstrip('"<')[:1].lower() in tuple("aeio") else "a"


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
