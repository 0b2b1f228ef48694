"""BASH&SMASH! behind the games' interface."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from referee.errors import BadInput
from referee.games.bash_and_smash import narration, rules, views
from referee.games.bash_and_smash.notation import parse, spell
from referee.games.bash_and_smash.rulebook import RULES
from referee.games.bash_and_smash.rules import ROUNDS_TO_WIN
from referee.games.bash_and_smash.state import Play, State, evolve
from referee.games.game import Game, Option, Sentence
from referee.games.seats import A, B, Seat, Viewer, other
from referee.locales.wording import say
from referee.text.typed import quoted
from referee.v1.bash_and_smash_pb2 import BashAndSmashAction as Action
from referee.v1.bash_and_smash_pb2 import BashAndSmashEvent as Event
from referee.v1.bash_and_smash_pb2 import BashAndSmashView as View
from referee.v1.match_pb2 import Prompt, Setup
from referee.v1.result_pb2 import Result, Score

_ROUND_LIMITS = {str(rounds): rounds for rounds in range(1, 100)}


class BashAndSmash(Game[State, Action, Event, View]):
    id = "bash-and-smash"
    title = "BASH&SMASH!"
    field = "bash_and_smash"
    # The two differ in nothing. The number tells release 1.0 that a log is not one of its own.
    rules_version = 2
    rules = RULES
    options: ClassVar[Mapping[str, Option]] = {
        "max_rounds": Option("The most rounds that a match may last: 1 to 99, and 5 by default (BS-H2)."),
    }
    rounds_to_win = ROUNDS_TO_WIN

    def start(self, setup: Setup) -> State:
        max_rounds = setup.options.get("max_rounds", "5")
        if max_rounds not in _ROUND_LIMITS:
            raise BadInput(
                say(
                    "Option max_rounds is a whole number from 1 to 99, not {max_rounds}.",
                    max_rounds=quoted(max_rounds),
                )
            )
        return State(_ROUND_LIMITS[max_rounds])

    def opening(self, state: State) -> Sequence[Event]:
        return [rules.begin_round(state)]

    def parse(self, notation: str) -> Action:
        return parse(notation)

    def spell(self, action: Action) -> str:
        return spell(action)

    def decide(self, state: State, seat: Seat, action: Action) -> Sequence[Event]:
        return rules.decide(state, seat, Play.of(action))

    def call_time(self, state: State) -> Sequence[Event]:
        return [Event(last_round=Event.LastRound())]

    def forfeit_round(self, state: State, loser: Seat) -> Sequence[Event]:
        return rules.end_round(state, other(loser), forfeited=True)

    def evolve(self, state: State, events: Sequence[Event]) -> State:
        for event in events:
            state = evolve(state, event)
        return state

    def result(self, state: State) -> Result | None:
        return rules.result(state)

    def result_after(self, state: State, events: Sequence[Event]) -> Result | None:
        return super().result_after(state, events) if events[-1].HasField("round_ended") else None

    def score(self, state: State) -> Score:
        return rules.score(state)

    def waiting_for(self, state: State) -> tuple[Seat, ...]:
        a, b = state.sides
        return () if state.rounds[-1].over else (B,) if a.choice else (A,) if b.choice else (A, B)

    def prompt(self, state: State, seat: Seat) -> Prompt:
        return Prompt.FromString(self.packed_prompt(state, seat))

    def packed_prompt(self, state: State, seat: Seat) -> bytes:
        return views.packed_prompt(state, seat)

    def view(self, state: State, viewer: Viewer) -> View:
        return View.FromString(self.packed_view(state, viewer))

    def packed_view(self, state: State, viewer: Viewer) -> bytes:
        return views.packed_view(state, viewer)

    def show(self, event: Event, viewer: Viewer) -> Event:
        return views.show(event, viewer)

    def narrate(self, event: Event, view: View, viewer: Viewer, names: Sequence[str]) -> Sentence:
        return narration.narrate(event, viewer, names)
