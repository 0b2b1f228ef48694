"""German Whist behind referee's interface. Actions, events and views cross it as terms."""

from collections.abc import Sequence
from functools import reduce

from german_whist import rules, views
from german_whist.cards import TYPED
from german_whist.state import Event, Play, State, evolve
from referee.games import BadInput, Game, Prompt, Result, Seat, Sentence, Setup, Term, Viewer, quoted, say


class GermanWhist(Game[State, Term, Term, Term]):
    id = "german-whist"
    title = "German Whist"
    rules = rules.RULES
    has_chance = True

    def start(self, setup: Setup) -> State:
        return State(setup.seed)

    def opening(self, state: State) -> list[Term]:
        return [rules.deal(state).term]

    def parse(self, notation: str) -> Term:
        card = TYPED.get(notation.casefold().removeprefix("play "))
        if card is None:
            raise BadInput(say("Unknown action {typed}. Write one like 'play 10h'.", typed=quoted(notation)))
        return Play(card).term

    def spell(self, action: Term) -> str:
        return f"play {Play.read(action).card}"

    def decide(self, state: State, seat: Seat, action: Term) -> list[Term]:
        return [event.term for event in rules.play(state, seat, Play.read(action).card)]

    def evolve(self, state: State, events: Sequence[Term]) -> State:
        return reduce(evolve, map(Event.read, events), state)

    def result(self, state: State) -> Result | None:
        return rules.result(state)

    def waiting_for(self, state: State) -> tuple[Seat, ...]:
        return () if rules.result(state) else (state.turn,)

    def prompt(self, state: State, seat: Seat) -> Prompt:
        question = say("Follow suit if you can.") if state.lead else say("Lead a card.")
        return self.ask(question, [Play(card).term for card in rules.playable(state, seat)])

    def view(self, state: State, viewer: Viewer) -> Term:
        return views.table(state, viewer).term

    def show(self, event: Term, viewer: Viewer) -> Term:
        return views.show(Event.read(event), viewer).term

    def narrate(self, event: Term, view: Term, viewer: Viewer, names: Sequence[str]) -> Sentence:
        return views.narrate(Event.read(event), names)
