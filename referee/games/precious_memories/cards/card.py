"""A card's definition, in the form that the rules read quickly."""

from collections.abc import Mapping
from functools import cached_property, lru_cache

from referee.errors import BadInput
from referee.games.precious_memories.cards.ids import BUILT_IN_SERIES
from referee.games.precious_memories.cards.readings import (
    JAPANESE,
    partners,
    readings,
    shown_name,
    squeezed,
    title_key,
)
from referee.games.precious_memories.effects import parser
from referee.games.precious_memories.effects.abilities import BLANK_EVENT, Abilities
from referee.games.precious_memories.effects.descriptions import Word
from referee.games.precious_memories.effects.fitting import misfits
from referee.games.precious_memories.effects.part import Nonsense
from referee.games.precious_memories.messages import Definition, Event, View
from referee.games.precious_memories.versions import BARE_NUMBERS, EFFECTS_AS_TEXT, FIRST_CARD_POOL, LATEST
from referee.locales.wording import ENGLISH, REWORDED, Saying, language, phrase, say, translated
from referee.terms import UnreadableTerm
from referee.text.typed import printable
from referee.v1.term_pb2 import Term

MAX_NUMBER = 999
# The characters of a name or a trait.
MAX_WORDS = 100
MAX_PRINTED = 1000
COLOURS = {
    "red": phrase("pm.red", "red"),
    "blue": phrase("pm.blue", "blue"),
    "yellow": phrase("pm.yellow", "yellow"),
    "green": phrase("pm.green", "green"),
    "purple": phrase("pm.purple", "purple"),
}
KINDS = {
    "character": Definition.KIND_CHARACTER,
    "event": Definition.KIND_EVENT,
    "support": Definition.KIND_SUPPORT,
}
_KIND_NAMES = {number: name for name, number in KINDS.items()}
_UNSUPPORTED = "unsupported:"
# As the built-in set gives them. They stand here so that they are translated.
WHY_UNSUPPORTED = (
    Saying("the public card data gives its condition, and nothing of what it does."),
    Saying(
        "its text leaves open whether the two revealed cards are drawn or set aside, and no ruling was found."
    ),
)
REWORDED["pm.card", "name"] = shown_name


class Card:
    """A pinned one looks nothing up. Any other has its effect read, with the readings of its version."""

    def __init__(self, stored: bytes, version: int) -> None:
        self.stored = stored
        self.version = version
        self.definition = definition = Definition.FromString(stored)
        self.is_pinned = definition.HasField("tree")
        pinned = {one.word: one.english for one in definition.readings}
        self._readings = pinned if self.is_pinned else readings(version)
        self.id = definition.id
        self.series, _, self.number = self.id.partition("/")
        self.kind = _KIND_NAMES.get(definition.kind, "")
        self.colour = definition.colour
        self.cost = definition.cost
        self.source = definition.source
        self.fights = definition.HasField("ap")
        self.ap = definition.ap
        self.dp = definition.dp
        self.name = definition.reading or definition.name
        self.names = frozenset(self.word(name).key for name in (definition.name, definition.reading) if name)
        self.traits = frozenset(self.word(trait).key for trait in definition.traits)
        self.needs_full_id = version not in BARE_NUMBERS and self.series not in ("", BUILT_IN_SERIES)
        number = self.id if self.needs_full_id else self.number
        self.label = phrase("pm.card", "{name} ({number})", name=self.name, number=number)
        # By language.
        self._in_view: dict[str, bytes] = {}
        self._flaws: dict[str, list[tuple[str, bool]]] = {}
        effect = definition.effect
        # Why the referee can't judge it, and so no deck may hold it.
        self.unsupported = (
            effect[len(_UNSUPPORTED) :].strip() if effect.lower().startswith(_UNSUPPORTED) else None
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Card) and (self.stored, self.version) == (other.stored, other.version)

    def __hash__(self) -> int:
        return hash(self.stored)

    def __str__(self) -> str:
        return str(self.label)

    @property
    def shown_name(self) -> str:
        return self.definition.name if language() == JAPANESE else self.name

    @cached_property
    def term(self) -> Term:
        return self.label.term

    @cached_property
    def in_event(self) -> bytes:
        """What an event about it says of it."""
        about = Event(cards=[self.id], names=[self.name], count=1, full_ids=self.needs_full_id)
        return about.SerializeToString()

    def word(self, text: str) -> Word:
        return Word(text, self._readings.get(squeezed(text), ""))

    @cached_property
    def abilities(self) -> Abilities:
        if self.is_pinned:
            return Abilities.read(self.definition.tree)
        if self.kind == "event" and not self.definition.effect.strip():
            return BLANK_EVENT
        return parser.abilities(self.definition.effect, self._readings, self.version)

    @cached_property
    def called(self) -> frozenset[str]:
        """`names`, and those that its text gives it."""
        return self.names.union(word.key for word in (*self._partners(), *self.abilities.aliases))

    @cached_property
    def all_traits(self) -> frozenset[str]:
        return self.traits.union(trait.key for trait in self.abilities.traits)

    def has_in_name(self, part: str) -> bool:
        names = self.definition.name, self.definition.reading, *(one.text for one in self.abilities.aliases)
        return any(squeezed(part) in squeezed(name) for name in names)

    @cached_property
    def partners(self) -> frozenset[str]:
        """PM-38: one of the cards that pay for it must have one of these names."""
        return frozenset(word.key for word in self._partners())

    @cached_property
    def title(self) -> str:
        return title_key(self.definition.title)

    @cached_property
    def is_ex(self) -> bool:
        """A match is dealt before its cards are checked. `faults` tells of an unreadable one."""
        try:
            return self.unsupported is None and self.abilities.ex
        except (BadInput, Nonsense, UnreadableTerm):
            return False

    @cached_property
    def is_by_hand(self) -> bool:
        return self.unsupported is None and self.abilities.by_hand

    @cached_property
    def is_sound(self) -> bool:
        """Its facts are such as a card set can give."""
        texts = [self.id, self.definition.title, *self._own_words()]
        printed = self.definition.printed
        return bool(
            self.kind
            and self.colour in COLOURS
            and (self.kind == "character" or not self.fights)
            and max(self.cost, self.source, self.ap, self.dp) <= MAX_NUMBER
            and self.definition.name
            and len(printed) <= MAX_PRINTED
            and all(printable(line) == line for line in printed.split("\n"))
            and self.series
            and self.number
            and all(printable(text) == text and len(text) <= MAX_WORDS for text in texts)
        )

    @property
    def faults(self) -> list[str]:
        """Of its effect, each saying so."""
        return [
            say("effect: {fault}", fault=fault) if is_read else say("effect, {fault}", fault=fault)
            for fault, is_read in self.flaws
        ]

    @property
    def flaws(self) -> list[tuple[str, bool]]:
        """What is wrong with its effect, and whether that could be read."""
        if (reader := language()) not in self._flaws:
            self._flaws[reader] = self._found_flaws()
        return self._flaws[reader]

    def _found_flaws(self) -> list[tuple[str, bool]]:
        if self.unsupported is not None:
            return []
        try:
            # Or a match could be played with a card that its verifier refuses.
            if self.is_pinned or self.version not in FIRST_CARD_POOL:
                self.abilities.check_as_stored()
            faults = list(misfits(self.kind, self.abilities))
            if self.abilities.combi and len(partners(self.definition.name)) < 2:
                faults.append(say("a Combi card's name is two names joined by & (PM-38)"))
            is_new = self.colour == "purple" or self.is_ex or self.is_by_hand or self.abilities.combi
            if is_new and self.version in FIRST_CARD_POOL:
                faults.append(
                    say(
                        "version {version} of the rules has no purple, EX, Combi or by-hand cards",
                        version=self.version,
                    )
                )
            return [(fault, True) for fault in faults]
        except (BadInput, Nonsense, UnreadableTerm) as error:
            return [(str(error), False)]

    @cached_property
    def words(self) -> Mapping[str, str]:
        """The reading, if any, of each name and trait that it has or speaks of."""
        spoken = () if self.unsupported is not None else self.abilities.walk()
        own = *map(self.word, self._own_words()), *self._partners()
        words = [*own, *(part for part in spoken if isinstance(part, Word))]
        return {squeezed(word.text): word.reading for word in words}

    def pinned(self, agreed: Mapping[str, str]) -> "Card":
        """As a log holds it. Readings that its event has `agreed` on already stand."""
        if self.is_pinned or self.version in EFFECTS_AS_TEXT:
            return self
        return _pinned(self, tuple((word, agreed.get(word, reading)) for word, reading in self.words.items()))

    def shown(self) -> Definition:
        """Its effect is in the reader's language."""
        shown = Definition.FromString(self.stored)
        shown.trait_readings[:] = (self.word(trait).reading or trait for trait in shown.traits)
        is_as_written = self.version in EFFECTS_AS_TEXT and language() == ENGLISH
        if self.unsupported is not None and language() != ENGLISH:
            shown.effect = say("Unsupported: {why}", why=translated(self.unsupported))
        if self.unsupported is None and not is_as_written:
            shown.effect = "" if self.abilities == BLANK_EVENT else self.abilities.shown()
        if self.version not in EFFECTS_AS_TEXT and self.unsupported is None:
            shown.by_hand, shown.ex = self.is_by_hand, self.is_ex
            shown.combi = self.abilities.combi
        shown.ClearField("tree")
        shown.ClearField("readings")
        return shown

    @property
    def in_view(self) -> bytes:
        """A view that holds just this definition: stored messages merge by being joined."""
        if (reader := language()) not in self._in_view:
            self._in_view[reader] = View(cards=[self.shown()]).SerializeToString()
        return self._in_view[reader]

    def _partners(self) -> list[Word]:
        is_combi = self.unsupported is None and self.abilities.combi
        return [self.word(name) for name in partners(self.definition.name) if is_combi]

    def _own_words(self) -> list[str]:
        return [self.definition.name, self.definition.reading, *self.definition.traits]


# Matches that use the same definition share one object.
stored_card = lru_cache(8192)(Card)


def card_of(definition: Definition, version: int = LATEST) -> Card:
    return stored_card(definition.SerializeToString(), version)


@lru_cache(8192)
def _pinned(card: Card, words: tuple[tuple[str, str], ...]) -> Card:
    definition, known = Definition.FromString(card.stored), dict(words)
    abilities = Abilities() if card.unsupported is not None else card.abilities
    if known != card.words and card.unsupported is None and card.definition.effect.strip():
        abilities = parser.abilities(definition.effect, known, card.version)
    definition.tree.CopyFrom(abilities.term)
    for word in dict.fromkeys(map(squeezed, (*card._own_words(), *(one.text for one in card._partners())))):
        if known[word]:
            definition.readings.add(word=word, english=known[word])
    return card_of(definition, card.version)
