"""A game in progress, and how each event changes it. No rule lives here: old logs depend on this for ever."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from referee.games.precious_memories.cards.card import Card
from referee.games.precious_memories.effects import logged
from referee.games.precious_memories.effects.boons import Boon
from referee.games.precious_memories.messages import (
    ATTACHED,
    DECK,
    DISCARD,
    FIELD,
    HAND,
    POINTS,
    Area,
    Event,
    Flow,
    View,
)
from referee.games.precious_memories.options import Settings
from referee.games.seats import NOBODY, Seat
from referee.v1.result_pb2 import Result

T = TypeVar("T")
# What holds for the rest of the turn, and whose effect it was.
Change = tuple[Boon, Seat]
_PILES = {DECK: "deck", HAND: "hand", DISCARD: "discard"}


class Character(NamedTuple):
    card: str
    serial: int
    area: Area
    rested: bool = False
    # (card, owner)
    attached: tuple[tuple[str, Seat], ...] = ()
    # In this turn: "arrived", "entered" (by being played), "approached", "blocked", "scored", uses.
    marks: tuple[str, ...] = ()
    changes: tuple[Change, ...] = ()


class Scorer(NamedTuple):
    card: str
    traits: tuple[str, ...]
    keywords: tuple[Boon, ...]


class Look(NamedTuple):
    owner: Seat
    area: Area
    cards: tuple[str, ...]


@dataclass(slots=True)
class Side:
    deck: tuple[str, ...]
    hand: tuple[str, ...] = ()
    field: tuple[Character, ...] = ()
    # (card, face down)
    points: tuple[tuple[str, bool], ...] = ()
    discard: tuple[str, ...] = ()
    words: str | None = None
    shuffles: int = 0
    # In this turn.
    changes: tuple[Change, ...] = ()
    approached: bool = False
    scorers: tuple[Scorer, ...] = ()
    look: Look | None = None

    def copy(self) -> "Side":
        piles = self.deck, self.hand, self.field, self.points, self.discard
        return Side(*piles, self.words, self.shuffles, self.changes, self.approached, self.scorers, self.look)


@dataclass(slots=True)
class State:
    """Only a fresh `copy` is ever changed."""

    # Of the rules. `versions` says what depends on it.
    version: int
    cards: Mapping[str, Card]
    seed: bytes
    settings: Settings
    sides: tuple[Side, Side]
    flow: Flow
    turn: int = 0
    active: Seat = NOBODY
    phase: View.Phase.ValueType = View.PHASE_SETUP
    serials: int = 0
    # Serials; 0 is none.
    attacker: int = 0
    blocker: int = 0
    last_approach: bool = False
    result: Result | None = None
    # What the rules have worked out from the cards as they lie, kept until one of them changes.
    board: Any = field(default=None, compare=False, repr=False)
    # The events last decided here, and the state that they led to, so that `evolve` needn't apply them again.
    decided: "tuple[list[Event], State] | None" = field(default=None, compare=False, repr=False)

    def side(self, seat: Seat) -> Side:
        return self.sides[seat - 1]

    def copy(self) -> "State":
        a, b = self.sides
        fixed = self.version, self.cards, self.seed, self.settings
        fight = self.serials, self.attacker, self.blocker
        return State(
            *fixed,
            (a.copy(), b.copy()),
            self.flow,
            self.turn,
            self.active,
            self.phase,
            *fight,
            self.last_approach,
            self.result,
            self.board,
        )


def evolve(state: State, events: Sequence[Event]) -> State:
    decided, state.decided = state.decided, None
    if decided and decided[0] == events:
        return decided[1]
    state = state.copy()
    for event in events:
        apply(state, event)
    return state


def apply(state: State, event: Event) -> None:
    kind = event.WhichOneof("kind")
    if kind == "flow":
        # A copy, or the state would keep its whole record alive.
        state.flow = Flow()
        state.flow.CopyFrom(event.flow)
    elif change := _CHANGES.get(kind or ""):
        change(state, state.side(event.seat), event)
        state.board = None


def _without(pile: tuple[T, ...], item: T) -> tuple[T, ...]:
    at = pile.index(item)
    return pile[:at] + pile[at + 1 :]


def _update(state: State, serial: int, change: Callable[[Character], Character]) -> None:
    for side in state.sides:
        side.field = tuple(change(one) if one.serial == serial else one for one in side.field)


def _character(side: Side, card: str) -> Character:
    return side.field[[one.card for one in side.field].index(card)]


def _mark(state: State, serial: int, mark: str) -> int:
    _update(state, serial, lambda one: one._replace(marks=(*one.marks, mark)))
    return serial


def _moved(state: State, side: Side, event: Event) -> None:
    for card in event.cards:
        _move(state, side, event.seat, state.cards[card].id, event.moved)


def _move(state: State, side: Side, owner: Seat, card: str, moved: Event.Moved) -> None:
    origin, to = moved.origin, moved.to
    if origin in FIELD and to in FIELD:
        _update(state, _character(side, card).serial, lambda one: one._replace(area=to))
        return
    if origin in _PILES:
        setattr(side, _PILES[origin], _without(getattr(side, _PILES[origin]), card))
    elif origin == POINTS:
        side.points = _without(side.points, (card, moved.was_face_down))
    elif origin in FIELD:
        side.field = _without(side.field, _character(side, card))
    elif origin == ATTACHED:
        _update(
            state, moved.from_serial, lambda one: one._replace(attached=_without(one.attached, (card, owner)))
        )
    if to in _PILES:
        setattr(side, _PILES[to], (*getattr(side, _PILES[to]), card))
    elif to == POINTS:
        side.points += ((card, moved.face_down),)
    elif to in FIELD:
        state.serials += 1
        marks = ("arrived", "entered") if moved.rule else ("arrived",)
        side.field += (Character(card, state.serials, to, moved.rested, marks=marks),)
    elif to == ATTACHED:
        _update(state, moved.to_serial, lambda one: one._replace(attached=(*one.attached, (card, owner))))


def _turned(state: State, side: Side, event: Event) -> None:
    points = list(side.points)
    for card in event.cards:
        points[points.index((card, not event.turned.face_down))] = (card, event.turned.face_down)
    side.points = tuple(points)


def _rested(state: State, side: Side, event: Event) -> None:
    cards = list(event.cards)
    side.field = tuple(
        one._replace(rested=event.rested.rested) if one.card in cards else one for one in side.field
    )


def _changed(state: State, side: Side, event: Event) -> None:
    change = logged.boon_in(event.changed.text or event.changed.tree), event.changed.by
    if not event.cards:
        side.changes = _without(side.changes, change) if event.changed.spent else (*side.changes, change)
    for card in event.cards:
        _update(
            state, _character(side, card).serial, lambda one: one._replace(changes=(*one.changes, change))
        )


def _turn_began(state: State, _: Side, event: Event) -> None:
    state.turn, state.active, state.phase = event.turn_began.turn, event.seat, View.PHASE_START
    for side in state.sides:
        side.field = tuple(one._replace(marks=(), changes=()) for one in side.field)
        side.changes, side.approached, side.scorers, side.look = (), False, (), None


def _phase_began(state: State, _: Side, event: Event) -> None:
    state.phase = event.phase_began.phase


def _approached(state: State, side: Side, event: Event) -> None:
    state.attacker = _mark(state, _character(side, event.cards[0]).serial, "approached")
    side.approached = True


def _blocked(state: State, side: Side, event: Event) -> None:
    state.blocker = _mark(state, _character(side, event.cards[0]).serial, "blocked")


def _scored(state: State, side: Side, event: Event) -> None:
    _mark(state, state.attacker, "scored")
    keywords = (*map(logged.boon_in, event.scored.keywords), *map(logged.boon_in, event.scored.trees))
    side.scorers += (Scorer(event.cards[0], tuple(event.scored.traits), keywords),)


def _approach_ended(state: State, _: Side, event: Event) -> None:
    state.attacker = state.blocker = 0


def _looked(state: State, side: Side, event: Event) -> None:
    if not event.looked.revealed:
        side.look = Look(event.looked.owner, event.looked.area, tuple(event.cards))


def _shuffled(state: State, side: Side, event: Event) -> None:
    side.deck = tuple(state.cards[card].id for card in event.cards)
    side.shuffles += 1


_CHANGES: dict[str, Callable[[State, Side, Event], object]] = {
    "moved": _moved,
    "turned": _turned,
    "rested": _rested,
    "changed": _changed,
    "turn_began": _turn_began,
    "phase_began": _phase_began,
    "approached": _approached,
    "blocked": _blocked,
    "scored": _scored,
    "approach_ended": _approach_ended,
    "looked": _looked,
    "shuffled": _shuffled,
    "spent": lambda state, _, event: _mark(state, event.spent.serial, event.spent.ability),
    "ready": lambda _, side, event: setattr(side, "words", event.ready.words),
    "goes_first": lambda state, _, event: setattr(state, "active", event.seat),
    "last_approach": lambda state, *_: setattr(state, "last_approach", True),
    "ended": lambda state, _, event: setattr(state, "result", event.ended),
}
