"""The interface that every game implements."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeAlias, TypeVar

from google.protobuf.message import Message

from referee.errors import BadInput
from referee.games import plain
from referee.games.library import Entry, Library
from referee.games.seats import Seat, Viewer
from referee.locales import catalogue
from referee.locales.wording import say, translated
from referee.v1 import match_pb2
from referee.v1.library_pb2 import LibraryCard
from referee.v1.match_pb2 import PinnedDecks, Prompt, Setup
from referee.v1.result_pb2 import Result, Score
from referee.v1.term_pb2 import Term

State = TypeVar("State")
Action = TypeVar("Action", bound=Message)
Event = TypeVar("Event", bound=Message)
View = TypeVar("View", bound=Message)


class Rule(NamedTuple):
    source: str
    text: str


class Option(NamedTuple):
    help: str
    # For tests and teaching: views and reports flag it, and tournaments refuse it.
    unfair: bool = False
    # Its values, if there are only a few: forms offer them as a list.
    choices: tuple[str, ...] = ()


class Sentence(NamedTuple):
    """One event in plain words."""

    text: str
    rule: str = ""
    # It shows its viewer something that was hidden from them, which a rewind can't take back.
    discloses: bool = False


class Materials(NamedTuple):
    """What the players bring, as text."""

    decks: tuple[str, str] = ("", "")
    cards: str = ""


class Deck(NamedTuple):
    """A deck with all that was looked up for it."""

    # Full ids, in the order of its list.
    cards: tuple[str, ...]
    # By id, each in the game's own form.
    definitions: Mapping[str, bytes]


class Game(ABC, Generic[State, Action, Event, View]):
    """One game's rules. Pure: no method changes a state that it is given, and states compare with `==`.

    Callers never change a message that a method returns, so a game may cache them.
    """

    id: ClassVar[str]
    # In English. A translation may have it.
    title: ClassVar[str]
    # The name of this game's arm in Action, Event and View. `referee.terms.Node` gives terms their types.
    field: ClassVar[str] = "term"
    # The latest. Every earlier one stays runnable: `start` is told a match's own, in Setup.
    rules_version: ClassVar[int] = 1
    rules: ClassVar[Mapping[str, Rule]]
    options: ClassVar[Mapping[str, Option]] = {}
    rounds_to_win: ClassVar[int] = 1
    # Only then does Setup have a seed.
    has_chance: ClassVar[bool] = False
    # A transcript may leave passes out: see `fill_in`.
    has_passes: ClassVar[bool] = False
    # Where `pin_options` and `pin_deck` find the server's cards: see `with_library`.
    card_library: Library | None = None

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        catalogue.include(cls.__module__)

    def is_unfair(self, option: str, value: str) -> bool:
        """Whether an option, as it is set, makes this a match for tests or teaching."""
        return option in self.options and self.options[option].unfair

    def starter_decks(self) -> Mapping[str, str]:
        """Deck lists by name. A game to which players bring decks has some, and the next four methods."""
        return {}

    def shown_starter(self, name: str) -> tuple[str, str]:
        """A starter deck's title, and a list of the same cards, in the reader's language."""
        return name, self.starter_decks()[name]

    def pin_options(self, setup: Setup, cards: str) -> Mapping[str, str]:
        """Checks the options and an organiser's card set. Returns the options, each card with its full id."""
        return dict(setup.options)

    def pin_deck(self, setup: Setup, cards: str, text: str, pinned: Mapping[str, bytes]) -> Deck:
        """Reads a deck list. What its event has `pinned` stands. Raises BadInput with each problem."""
        raise BadInput(say("{title} is played without decks or card sets.", title=translated(self.title)))

    def check_decks(self, setup: Setup) -> None:
        """Raises BadInput unless a setup's decks are legal. It looks nothing up: old files depend on that."""
        if setup.WhichOneof("materials"):
            raise BadInput(say("{title} is played without decks or card sets.", title=translated(self.title)))

    def materials(self, setup: Setup) -> Materials:
        """A setup's decks and cards as text, for a transcript."""
        return Materials()

    def pin_options_again(self, setup: Setup, cards: str) -> Mapping[str, str]:
        """As `pin_options`, for a match that exists: its options may name cards that are not at hand."""
        return self.pin_options(setup, cards)

    def uses_library(self, rules_version: int) -> bool:
        """Whether decks can name the cards of a server's library. Such a game has the next three methods."""
        return False

    def read_library(self, text: str) -> Iterable[Entry]:
        """Compiles a card set, in a process of its own. Raises BadInput with each problem."""
        raise BadInput(say("{title} has no card library.", title=translated(self.title)))

    def library_keys(self, definition: bytes, rules_version: int) -> Sequence[str]:
        """What `Library.under` finds a card by, such as its name."""
        return ()

    def list_card(self, card_id: str, definition: bytes, rules_version: int) -> LibraryCard:
        """One of a deck's definitions, for people to read."""
        return LibraryCard(id=card_id)

    def with_library(self, library: Library | None) -> Self:
        """The same game, with these cards to pin from."""
        if library is None:
            return self
        game = copy.copy(self)
        game.card_library = library
        return game

    def put_decks(self, setup: Setup, decks: Sequence[Deck]) -> None:
        """Override this and `decks_in` only for an arm of Setup that is the game's own."""
        setup.pinned.CopyFrom(stored_decks(decks))

    def decks_in(self, setup: Setup) -> list[Deck]:
        definitions = {card.id: card.definition for card in setup.pinned.cards}
        return [Deck(tuple(deck.cards), definitions) for deck in setup.pinned.decks]

    @abstractmethod
    def start(self, setup: Setup) -> State:
        """The state before any event. Raises BadInput for an option's bad value."""

    def opening(self, state: State) -> Sequence[Event]:
        """What happens before anyone acts."""
        return ()

    @abstractmethod
    def parse(self, notation: str) -> Action:
        """Reads one line of notation, which has been through `typed.tidy`. Raises BadInput."""

    @abstractmethod
    def spell(self, action: Action) -> str:
        """The action's one spelling. It never fails: a typed action is checked by parsing its spelling."""

    @abstractmethod
    def decide(self, state: State, seat: Seat, action: Action) -> Sequence[Event]:
        """All that follows, up to the next decision. Raises Refusal, also for a seat that is out of turn."""

    def call_time(self, state: State) -> Sequence[Event]:
        """What follows when match time runs out. By default nothing: the game is played out."""
        return ()

    def forfeit_round(self, state: State, loser: Seat) -> Sequence[Event]:
        """What follows when a judge gives a round loss. With no events, the match is lost."""
        return ()

    @abstractmethod
    def evolve(self, state: State, events: Sequence[Event]) -> State:
        """The state after one record's events. Bookkeeping only: old logs depend on it for ever."""

    @abstractmethod
    def result(self, state: State) -> Result | None:
        """The result, with its score and its `reason_code`, once the game's own rules have ended it."""

    def result_after(self, state: State, events: Sequence[Event]) -> Result | None:
        """Asked at every action, so override it if the events tell without being folded."""
        return self.result(self.evolve(state, events))

    def as_match_events(self, state: State, events: Sequence[Event]) -> Sequence[match_pb2.Event]:
        """The events that were just decided, each inside a match's."""
        holding: Callable[..., match_pb2.Event] = match_pb2.Event
        return [holding(**{self.field: event}) for event in events]

    def score(self, state: State) -> Score:
        """The rounds finished so far."""
        return Score()

    @abstractmethod
    def waiting_for(self, state: State) -> tuple[Seat, ...]:
        """Who has a decision to make. This is public, and a seat's question stands until that seat acts."""

    @abstractmethod
    def prompt(self, state: State, seat: Seat) -> Prompt:
        """A waiting seat's question and legal actions, in both forms. The match adds the id."""

    def packed_prompt(self, state: State, seat: Seat) -> bytes:
        """As `packed_view`."""
        return self.prompt(state, seat).SerializeToString()

    def takes_words(self, state: State) -> bool:
        """Whether each waiting seat's one legal action may be followed by words for the shuffle."""
        return False

    def words_in(self, action: Action) -> str:
        """What an action that answers such a question adds to the shuffle."""
        return ""

    def ask(self, question: str, legal: Iterable[Action]) -> Prompt:
        """A prompt that lists these actions."""
        both_forms = ({"notation": self.spell(action), self.field: action} for action in legal)
        return Prompt(text=question, legal=both_forms)  # type: ignore[arg-type]

    @abstractmethod
    def view(self, state: State, viewer: Viewer) -> View:
        """All that is needed to draw the table, built up from what the viewer may see."""

    def packed_view(self, state: State, viewer: Viewer) -> bytes:
        """The same, serialised. Override it only to join a view from cached parts."""
        return self.view(state, viewer).SerializeToString()

    @abstractmethod
    def show(self, event: Event, viewer: Viewer) -> Event | None:
        """The event as the viewer may see it, or None if it isn't for them."""

    def narrate(self, event: Event, view: View, viewer: Viewer, names: Sequence[str]) -> Sentence | None:
        """Words, if any, for an event that `show` returned. `view` is the viewer's after its record."""
        return Sentence(plain.told(event, names)) if isinstance(event, Term) else None

    def fill_in(
        self, state: State, ahead: Sequence[tuple[Seat, Action]]
    ) -> Sequence[tuple[Seat, Action] | None]:
        """Supplies what a transcript may leave out, such as passes.

        `ahead` holds the written lines still to come, and is empty at the transcript's end.
        The answer is the next few steps: each an action to supply, or None for the next written line.
        """
        return [None] if ahead else []


def stored_decks(decks: Sequence[Deck]) -> PinnedDecks:
    definitions = {card: definition for deck in decks for card, definition in deck.definitions.items()}
    return PinnedDecks(
        decks=[PinnedDecks.Deck(cards=deck.cards) for deck in decks],
        cards=[PinnedDecks.Card(id=card, definition=definitions[card]) for card in sorted(definitions)],
    )


AnyGame: TypeAlias = Game[Any, Any, Any, Any]
