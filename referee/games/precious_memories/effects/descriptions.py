"""Descriptions, which a card fits or doesn't."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from referee.games.precious_memories.cards.readings import squeezed, title_key
from referee.games.precious_memories.effects.part import Nonsense, Part, joined
from referee.games.precious_memories.effects.vocabulary import (
    AREAS,
    MANY,
    NOTED,
    PILES,
    Feature,
    Past,
    Reference,
    Side,
    article,
    spelt,
)
from referee.games.precious_memories.messages import (
    HIDDEN,
    NOWHERE,
    POINTS,
    Area,
)
from referee.locales.wording import say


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
    # What is counted is the least too.
    is_exact: bool = False
    # In place of `most`: how many cards or coins the last action took.
    most_that_many: bool = False
    # What is counted is the least, and there is no most.
    is_least: bool = False
    # They are counted in the turn's history.
    past: Past | None = None

    def check(self) -> None:
        if self.most_counted:
            self.most_counted.check_countable()
        if self.most_counted and self.past:
            self.most_counted.check_as_printed()

    def holds(self, count: int) -> bool:
        return self.least <= count <= self.most

    def english(self, less: str = "less") -> str:
        if self.most_that_many:
            return "at most that many"
        if self.past:
            return f"at most the count of ({self.most_counted}) that this turn has seen {self.past.value}"
        if self.is_least:
            return f"at least the number of {self.most_counted}"
        if self.is_exact:
            return f"equal to the number of {self.most_counted}"
        if self.most_own or self.most_counted:
            return f"at most the number of {self.most_counted}" if self.most_counted else "at most its own"
        if self.least == self.most:
            return str(self.most)
        return f"{self.least} or more" if self.most == MANY else f"{self.most} or {less}"


class Measure(Part):
    # "cost", "printed cost", "source", "ap" or "dp".
    of: str
    bound: Bound

    def english(self) -> str:
        return f"with {spelt(self.of)} {self.bound}"


class Likeness(Part):
    # "name", "trait", "colour" or "kind", of which one must be shared; or a measure.
    aspect: str
    reference: Reference
    # For a measure: "at most", "at least", "below" or "above".
    relation: str = ""
    # The model's measure, if it is another.
    model_measure: str = ""
    # Added to the model's.
    offset: int = 0

    def english(self) -> str:
        if self.model_measure or self.offset:
            theirs = f"the {spelt(self.model_measure or self.aspect)} of {self.reference.value}"
            offset = f" {'plus' if self.offset > 0 else 'minus'} {abs(self.offset)}" * bool(self.offset)
            return f"with {spelt(self.aspect)} {self.relation} {theirs}{offset}"
        if self.relation:
            return f"with {spelt(self.aspect)} {self.relation} that of {self.reference.value}"
        return f"with the same {spelt(self.aspect)} as {self.reference.value}"


class Rank(Part):
    """Among the cards that fit the rest of a description. Those that tie all have it."""

    measure: str
    is_highest: bool

    def english(self) -> str:
        return f"with the {'highest' if self.is_highest else 'lowest'} {spelt(self.measure)}"


class Values(Part):
    """What AP, DP, both, or the cost become. With none, AP and DP are as printed."""

    ap: int | None = None
    dp: int | None = None
    cost: int | None = None

    def english(self) -> str:
        if self.cost is not None:
            return f"cost set to {self.cost}"
        given = {name: value for name, value in (("AP", self.ap), ("DP", self.dp)) if value is not None}
        if not given:
            return "AP and DP set to the printed values"
        return f"{' and '.join(given)} set to {' and '.join(map(str, given.values()))}"


class Coin(Part):
    """One that changes AP and DP, or one that only has a name."""

    ap: int = 0
    dp: int = 0
    name: str = ""

    @property
    def kind(self) -> str:
        return f"<{self.name}>" if self.name else f"{self.ap:+}/{self.dp:+}"

    def english(self) -> str:
        return f"{self.kind} coin"


class Coins(Part):
    bound: Bound
    coin: Coin

    def english(self) -> str:
        return f"{self.bound.english('fewer')} {self.coin}{'s' * (self.bound.most != 1)}"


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
    titles: tuple[str, ...] = ()
    # Each is a part of one of its names.
    name_parts: tuple[str, ...] = ()
    any_of: tuple["Cards", ...] = ()
    excluded: tuple["Cards", ...] = ()
    likenesses: tuple[Likeness, ...] = ()
    coins: tuple[Coins, ...] = ()
    # It is one of those cards.
    of: Reference | None = None
    # What it blocks, or is blocked by.
    against: "Cards | None" = None
    rank: Rank | None = None
    # For a choice: the most that the chosen cards may add up to.
    total: Measure | None = None
    # Never on a card: in a change that has been made, the characters that `of` meant then.
    serials: tuple[int, ...] = ()
    # What a support is attached to.
    on: "Cards | None" = None

    @cached_property
    def is_simple(self) -> bool:
        """Most are, and the board is quick with them."""
        lists = self.titles, self.any_of, self.excluded, self.likenesses, self.coins, self.serials
        return not (any(lists) or self.name_parts or self.of or self.against or self.on)

    @cached_property
    def length(self) -> int:
        """How many parts it has, for counting steps."""
        lists = self.features, self.measures, self.carrying, self.titles, self.name_parts, self.coins
        return 1 + sum(map(len, lists)) + bool(self.rank) + 4 * (not self.is_simple)

    @cached_property
    def title_keys(self) -> tuple[str, ...]:
        return tuple(map(title_key, self.titles))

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

    def check(self) -> None:
        for inner in filter(None, (*self.any_of, *self.excluded, self.against, self.on)):
            inner.check_public()
            if inner.total or inner.rank or inner.area in HIDDEN or Feature.DISTINCT in inner.features:
                raise Nonsense(say("a description in brackets names no hidden place, and counts nothing"))
        if self.area in HIDDEN and self.side is None:
            raise Nonsense(say("say whose hand or deck"))
        if self.serials:
            raise Nonsense(say("a card's text can't know which characters will be on the field"))

    def check_public(self) -> None:
        if self.area in HIDDEN and not self.is_whole_pile:
            raise Nonsense(
                say("only the number of cards in a hand or a deck is public, not what they are (PM-7)")
            )

    def check_as_printed(self) -> None:
        if self.area or {*self.features} - {Feature.OTHER}:
            raise Nonsense(say("the turn's history knows a card only as it is printed, and whose it is"))

    def check_shown(self) -> None:
        """For a count of what cards have, and not of the cards."""
        self.check_countable()
        if self.area in HIDDEN:
            raise Nonsense(say("what the cards of a hand or a deck have is not public (PM-7)"))

    def check_countable(self) -> None:
        if any(isinstance(part, Bound) and part.most_counted for part in self.own_parts()):
            raise Nonsense(say("this is nested too deeply: a count can't depend on another"))
        if self.total:
            raise Nonsense(say("a total is for cards that a player chooses"))
        self.check_public()

    def english(self, many: bool = True, place: str = "in") -> str:
        if self == THIS_CHARACTER:
            return "this character"
        noun = (self.kind or ("point" if self.area == POINTS else "card")) + "s" * many
        side = self.side.value if self.side and not self.names_its_pile else ""
        names = " or ".join(f'"{name}"' for name in self.names)
        return joined(side, *self.adjectives(), names or noun, *self._qualifiers(place))

    def one(self) -> str:
        """With its article."""
        words = self.english(many=False)
        return words if words.startswith(("your ", "their ", "this ")) else f"{article(words)} {words}"

    def adjectives(self) -> Iterator[str]:
        for feature in self.features:
            if " " not in feature.value:
                yield feature.adjective
        yield from self.colours
        yield from (f"『{title}』" for title in self.titles)
        yield from (f"<{trait}>" for trait in self.traits)
        yield from (f"printed <{trait}>" for trait in self.printed_traits)

    def _qualifiers(self, place: str) -> Iterator[str]:
        if self.side and self.names_its_pile:
            yield f"{place} {self.side.owner} {PILES[self.area]}"
        elif self.names_its_pile:
            yield f"{place} any {PILES[self.area]}"
        yield from (
            f'with "{name}" attached' if name.text else "with a support attached" for name in self.carrying
        )
        rest = [f"in {AREAS[self.area]}" if self.area in AREAS else "", "among them" * self.among]
        rest += [feature.value for feature in self.features if " " in feature.value]
        rest += [f"with {coins}" for coins in self.coins]
        rest += [f'with "{part}" in its name' for part in self.name_parts]
        if self.rank:
            rest.append(str(self.rank))
        if self.total:
            rest.append(f"with a total {spelt(self.total.of)} of at most {self.total.bound.most}")
        rest += map(str, self.likenesses)
        if self.of:
            rest.append(f"that is {self.of.value}" if self.of not in NOTED else f"among {self.of.value}")
        if self.against:
            rest.append(f"against ({self.against.english(many=False)})")
        if self.on:
            rest.append(f"that is on ({self.on.english(many=False)})")
        if self.any_of:
            rest.append(f"that is {' or '.join(f'({one.english(many=False)})' for one in self.any_of)}")
        rest += [f"that is not ({one.english(many=False)})" for one in self.excluded]
        measures = map(str, self.measures)
        # A count takes in all the words that follow it.
        is_counted = any(measure.bound.most_counted for measure in self.measures)
        yield from (*rest, *measures) if is_counted else (*measures, *rest)


THIS_CHARACTER = Cards(of=Reference.THIS)


def described(fields: Mapping[str, Any]) -> Cards:
    """With its features in the order in which English says them."""
    features = sorted(fields.get("features", ()), key=lambda feature: " " in feature.value)
    return Cards(**{**fields, "features": tuple(features)})
