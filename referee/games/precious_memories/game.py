"""Precious Memories behind the games' interface."""

from collections.abc import Iterable, Mapping, Sequence
from typing import ClassVar

from referee.games.game import Deck, Game, Option, Sentence
from referee.games.library import Entry
from referee.games.precious_memories import (
    library,
    narration,
    options,
    passes,
    pinning,
    prompts,
    versions,
    views,
)
from referee.games.precious_memories.by_hand import Declarations
from referee.games.precious_memories.cards import decks
from referee.games.precious_memories.cards.catalogue import keys_of, library_card
from referee.games.precious_memories.cards.pool import pool_of
from referee.games.precious_memories.messages import Action, Event, Flow, MatchEvent, Question, View
from referee.games.precious_memories.notation import parse, spell
from referee.games.precious_memories.rulebook import RULES
from referee.games.precious_memories.rules import deciding, setting_up, turn
from referee.games.precious_memories.rules.draft import Draft
from referee.games.precious_memories.state import Side, State, evolve
from referee.games.seats import Seat, Viewer, other
from referee.locales.wording import Saying, phrase
from referee.text.typed import fold
from referee.v1.library_pb2 import LibraryCard
from referee.v1.match_pb2 import Prompt, Setup
from referee.v1.result_pb2 import Result, Score


class PreciousMemories(Game[State, Action, Event, View]):
    id = "precious-memories"
    title = Saying("Precious Memories").english
    field = "precious_memories"
    rules_version = versions.LATEST
    rules = RULES
    options: ClassVar[Mapping[str, Option]] = options.OPTIONS
    rounds_to_win = 1
    has_chance = True
    has_passes = True
    by_hand = Declarations()

    def is_unfair(self, option: str, value: str) -> bool:
        return super().is_unfair(option, value) and fold(value) != "true"

    def starter_decks(self) -> Mapping[str, str]:
        return decks.starter_decks()

    def shown_starter(self, name: str) -> tuple[str, str]:
        return decks.shown_starter(name)

    def pin_options(self, setup: Setup, cards: str) -> Mapping[str, str]:
        return pinning.pin_options(setup, cards, self.card_library)

    def pin_options_again(self, setup: Setup, cards: str) -> Mapping[str, str]:
        return pinning.pin_options_again(setup, cards, self.card_library)

    def pin_deck(self, setup: Setup, cards: str, text: str, pinned: Mapping[str, bytes]) -> Deck:
        return pinning.pin_deck(setup, cards, text, pinned, self.card_library)

    def uses_library(self, rules_version: int) -> bool:
        return rules_version not in versions.FIRST_CARD_POOL

    def read_library(self, text: str) -> Iterable[Entry]:
        return library.entries(text)

    def library_keys(self, definition: bytes, rules_version: int) -> Sequence[str]:
        return keys_of(library_card(definition, rules_version))

    def list_card(self, card_id: str, definition: bytes, rules_version: int) -> LibraryCard:
        return library.listed(library_card(definition, rules_version))

    check_decks = staticmethod(pinning.check_decks)
    materials = staticmethod(pinning.materials)
    put_decks = staticmethod(pinning.put_decks)
    decks_in = staticmethod(pinning.decks_in)

    def start(self, setup: Setup) -> State:
        pinned, a, b = pinning.unpack(setup)
        cards = pool_of(pinned.values())
        settings = options.settings(setup.options)._replace(chooser=setup.chooser)
        if setup.rules_version in versions.FIRST_CARD_POOL:
            sides = Side(a), Side(b)
        else:
            sides = Side.dealt(a, cards), Side.dealt(b, cards)
        return State(setup.rules_version, cards, setup.seed, settings, sides, Flow())

    def opening(self, state: State) -> Sequence[Event]:
        draft = Draft(state)
        setting_up.open_game(draft)
        return draft.finish()

    def parse(self, notation: str) -> Action:
        return parse(notation)

    def spell(self, action: Action) -> str:
        return spell(action)

    def decide(self, state: State, seat: Seat, action: Action) -> Sequence[Event]:
        return deciding.decide(state, seat, action)

    def call_time(self, state: State) -> Sequence[Event]:
        if state.attacker:
            return [Event(last_approach=Event.LastApproach())]
        draft = Draft(state)
        turn.call_time(draft)
        return draft.finish()

    def forfeit_round(self, state: State, loser: Seat) -> Sequence[Event]:
        draft = Draft(state)
        rule = "" if state.version in versions.GAME_LOSS_WITHOUT_RULE else "REF-9"
        draft.end(other(loser), phrase("pm.game_loss", "a judge gave the losing player a game loss"), rule)
        return draft.finish()

    def evolve(self, state: State, events: Sequence[Event]) -> State:
        return evolve(state, events)

    def result(self, state: State) -> Result | None:
        return state.result

    def result_after(self, state: State, events: Sequence[Event]) -> Result | None:
        if (decided := state.decided) and decided[0] is events:
            return decided[1].result
        return next((event.ended for event in events if event.HasField("ended")), None)

    def as_match_events(self, state: State, events: Sequence[Event]) -> Sequence[MatchEvent]:
        if (decided := state.decided) and decided[0] is events:
            return decided[2]
        return super().as_match_events(state, events)

    def score(self, state: State) -> Score:
        return state.result.score if state.result else Score()

    def waiting_for(self, state: State) -> tuple[Seat, ...]:
        return deciding.waiting_for(state)

    def prompt(self, state: State, seat: Seat) -> Prompt:
        return Prompt.FromString(prompts.packed_prompt(state, seat))

    def packed_prompt(self, state: State, seat: Seat) -> bytes:
        return prompts.packed_prompt(state, seat)

    def takes_words(self, state: State) -> bool:
        return state.flow.question.kind == Question.KIND_READY

    def words_in(self, action: Action) -> str:
        return action.words

    def view(self, state: State, viewer: Viewer) -> View:
        return View.FromString(views.packed_view(state, viewer))

    def packed_view(self, state: State, viewer: Viewer) -> bytes:
        return views.packed_view(state, viewer)

    def show(self, event: Event, viewer: Viewer) -> Event | None:
        return views.show(event, viewer)

    def narrate(self, event: Event, view: View, viewer: Viewer, names: Sequence[str]) -> Sentence | None:
        return narration.narrate(event, viewer, names)

    def fill_in(
        self, state: State, ahead: Sequence[tuple[Seat, Action]]
    ) -> Sequence[tuple[Seat, Action] | None]:
        return passes.fill_in(state, ahead)
