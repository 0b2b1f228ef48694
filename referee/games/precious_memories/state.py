"""A game in progress, and how each event changes it. No rule lives here: old logs depend on this for ever."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, reduce
from typing import Any, NamedTuple, TypeVar

from referee.games.precious_memories.cards.card import Card
from referee.games.precious_memories.cards.pool import Pool
from referee.games.precious_memories.effects import logged
from referee.games.precious_memories.effects.boons import Boon
from referee.games.precious_memories.effects.vocabulary import Past
from referee.games.precious_memories.messages import (
    ATTACHED,
    DECK,
    DISCARD,
    EX_DECK,
    FIELD,
    HAND,
    POINTS,
    REMOVED,
    STACK,
    Area,
    Event,
    Flow,
    MatchEvent,
    View,
)
from referee.games.precious_memories.options import Settings
from referee.games.seats import NOBODY, Seat
from referee.games.steps import spend
from referee.v1.result_pb2 import Result

T = TypeVar("T")
PILES = {DECK: "deck", HAND: "hand", DISCARD: "discard", EX_DECK: "ex_deck", REMOVED: "removed"}
# (kind, how many)
Purse = tuple[tuple[str, int], ...]
_Lasting = Event.Changed
# What each becomes when a turn begins. The others end.
_AGES = {
    _Lasting.LASTING_NEXT_TURN: _Lasting.LASTING_UNSPECIFIED,
    _Lasting.LASTING_THROUGH_NEXT_TURN: _Lasting.LASTING_UNSPECIFIED,
    _Lasting.LASTING_TURN_AFTER_NEXT: _Lasting.LASTING_NEXT_TURN,
    _Lasting.LASTING_THROUGH_TURN_AFTER_NEXT: _Lasting.LASTING_THROUGH_NEXT_TURN,
    _Lasting.LASTING_WITH_SOURCE: _Lasting.LASTING_WITH_SOURCE,
    _Lasting.LASTING_ALWAYS: _Lasting.LASTING_ALWAYS,
}


class Change(NamedTuple):
    boon: Boon
    # Whose effect it was.
    by: Seat
    lasting: Event.Changed.Lasting.ValueType = _Lasting.LASTING_UNSPECIFIED
    # The serial and the id of the card that it lasts with.
    source: tuple[int, str] = 0, ""

    @property
    def has_begun(self) -> bool:
        return self.lasting not in (_Lasting.LASTING_NEXT_TURN, _Lasting.LASTING_TURN_AFTER_NEXT)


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
    coins: Purse = ()
    paid_with: tuple[str, ...] = ()
    # (support, what paid for it)
    supports_paid_with: tuple[tuple[str, tuple[str, ...]], ...] = ()

    def posed(self, rested: bool, marks: tuple[str, ...]) -> "Character":
        return Character(
            self.card, self.serial, self.area, rested, self.attached, marks, self.changes, self.coins,
            self.paid_with, self.supports_paid_with,
        )  # fmt: skip

    def is_but_for_pose(self, other: "Character | None") -> bool:
        return other is not None and self == other.posed(self.rested, self.marks)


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
    # What has become of its cards in this turn.
    history: tuple[tuple[Past, str], ...] = ()
    ex_deck: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    coins: Purse = ()
    # The abilities that its cards have used from a pile in this turn.
    spent: tuple[str, ...] = ()

    @classmethod
    def dealt(cls, listed: Sequence[str], cards: Mapping[str, Card]) -> "Side":
        """PM-40: a deck list's EX cards are set apart."""
        ex_deck = tuple(sorted(card for card in listed if cards[card].is_ex))
        return cls(tuple(card for card in listed if card not in ex_deck), ex_deck=ex_deck)

    def copy(self) -> "Side":
        return Side(
            self.deck, self.hand, self.field, self.points, self.discard, self.words, self.shuffles,
            self.changes, self.approached, self.scorers, self.look, self.history, self.ex_deck, self.removed,
            self.coins, self.spent,
        )  # fmt: skip


@dataclass(slots=True)
class State:
    """Only a fresh `copy` is ever changed."""

    # Of the rules. `versions` says what depends on it.
    version: int
    cards: Pool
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
    # The position at the 1st, 2nd, 4th, 8th… question of a long chain of triggers, whichever came last.
    landmark: "State | None" = None
    # What the rules have worked out from the cards as they lie, kept until one of them changes.
    board: Any = field(default=None, compare=False, repr=False)
    # The one before, for as long as there is none: most changes leave its field as it was.
    former_board: Any = field(default=None, compare=False, repr=False)
    # The events last decided here, the state that they led to, and the same events as a match's.
    # So `evolve` needn't apply them again.
    decided: "tuple[list[Event], State, list[MatchEvent]] | None" = field(
        default=None, compare=False, repr=False
    )

    def side(self, seat: Seat) -> Side:
        return self.sides[seat - 1]

    def copy(self) -> "State":
        a, b = self.sides
        return State(
            self.version, self.cards, self.seed, self.settings, (a.copy(), b.copy()), self.flow, self.turn,
            self.active, self.phase, self.serials, self.attacker, self.blocker, self.last_approach,
            self.result, self.landmark, self.board, self.former_board,
        )  # fmt: skip

    def position(self) -> "State":
        """All that decides what can follow, so without how long the chain of triggers is."""
        position = self.copy()
        position.flow, position.landmark = Flow(), None
        position.board = position.former_board = None
        position.flow.CopyFrom(self.flow)
        position.flow.fired = position.flow.asked_in_chain = 0
        return position

    def keep_landmark(self) -> None:
        """As a record ends."""
        asked = self.flow.asked_in_chain
        if asked.bit_count() <= 1:
            self.landmark = self.position() if asked else None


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
        state.keep_landmark()
    elif change := _CHANGES.get(kind or ""):
        a, b = state.sides
        spend(15 + (len(a.field) + len(b.field)) // 2)
        change(state, state.sides[event.seat - 1], event)
        if state.board is not None:
            state.board, state.former_board = None, state.board


def _without(pile: tuple[T, ...], item: T) -> tuple[T, ...]:
    at = pile.index(item)
    return pile[:at] + pile[at + 1 :]


def _update(state: State, serial: int, change: Callable[[Character], Character]) -> None:
    for side in state.sides:
        for at, one in enumerate(side.field):
            if one.serial == serial:
                spend((len(one.changes) + len(one.marks)) // 64)
                side.field = (*side.field[:at], change(one), *side.field[at + 1 :])


def _character(side: Side, card: str) -> Character:
    return side.field[[one.card for one in side.field].index(card)]


def _mark(state: State, serial: int, mark: str) -> int:
    _update(state, serial, lambda one: one.posed(one.rested, (*one.marks, mark)))
    return serial


def _moved(state: State, side: Side, event: Event) -> None:
    moved, cards = event.moved, [state.cards[card].id for card in event.cards[:]]
    origin, to = moved.origin, moved.to
    spend(len(cards) * (5 + len(side.spent) // 4) + len(side.history) // 64)
    if moved.from_bottom:
        side.deck = (*cards, *reduce(_without, cards, side.deck[::-1])[::-1])
    for card in cards:
        _move(state, side, event.seat, card, origin, to, moved)
    if moved.on_top:
        side.deck = (*cards[::-1], *side.deck[: -len(cards)])
    if origin in FIELD or origin == ATTACHED:
        present = {
            (one.serial, card)
            for it in state.sides
            for one in it.field
            for card in (one.card, *dict(one.attached))
        }
        _keep(state, lambda change: change if not change.source[0] or change.source in present else None)
    for past in _pasts(origin, to, moved.rule == "PM-17", moved.knocked_out):
        side.history += tuple([(past, card) for card in cards])


@cache
def _pasts(origin: Area, to: Area, by_approach: bool, knocked_out: bool) -> list[Past]:
    arrives = to in FIELD and origin not in FIELD
    pasts = {
        Past.PLAYED: to == STACK,
        Past.POINTED: to == POINTS,
        Past.POINTED_BY_APPROACH: to == POINTS and by_approach,
        Past.KNOCKED_OUT: knocked_out,
        Past.ARRIVED: arrives,
        Past.LEFT: origin in FIELD and to not in FIELD,
        Past.ENTERED: arrives and origin == STACK,
    }
    return [past for past, holds in pasts.items() if holds]


def _keep(state: State, kept: Callable[[Change], Change | None]) -> None:
    """Each change becomes what `kept` returns for it."""

    def keep(changes: tuple[Change, ...]) -> tuple[Change, ...]:
        spend(len(changes))
        return tuple(filter(None, map(kept, changes)))

    for side in state.sides:
        if side.changes:
            side.changes = keep(side.changes)
        side.field = tuple(
            [one._replace(changes=keep(one.changes)) if one.changes else one for one in side.field]
        )


def _move(
    state: State, side: Side, owner: Seat, card: str, origin: Area, to: Area, moved: Event.Moved
) -> None:
    if origin in FIELD and to in FIELD:
        _update(state, _character(side, card).serial, lambda one: one._replace(area=to))
        return
    if side.spent:
        # Of several copies, the one that leaves is one that was used.
        used = {mark for mark in side.spent if mark.startswith(f"{card} in {origin}:")}
        side.spent = reduce(_without, used, side.spent)
    if origin in PILES:
        setattr(side, PILES[origin], _without(getattr(side, PILES[origin]), card))
    elif origin == POINTS:
        side.points = _without(side.points, (card, moved.was_face_down))
    elif origin in FIELD:
        side.field = _without(side.field, _character(side, card))
    elif origin == ATTACHED:
        _update(
            state, moved.from_serial, lambda one: one._replace(attached=_without(one.attached, (card, owner)))
        )
    if to in PILES:
        setattr(side, PILES[to], (*getattr(side, PILES[to]), card))
    elif to == POINTS:
        side.points += ((card, moved.face_down),)
    elif to in FIELD:
        state.serials += 1
        marks = ("arrived", "entered") if moved.rule else ("arrived",)
        paid = tuple(moved.paid_with[:])
        side.field += (Character(card, state.serials, to, moved.rested, marks=marks, paid_with=paid),)
    elif to == ATTACHED:
        _update(state, moved.to_serial, lambda one: _carrying(one, card, owner, tuple(moved.paid_with)))


def _carrying(host: Character, card: str, owner: Seat, paid_with: tuple[str, ...]) -> Character:
    paid = {**dict(host.supports_paid_with), card: paid_with}
    return host._replace(attached=(*host.attached, (card, owner)), supports_paid_with=tuple(paid.items()))


def _turned(state: State, side: Side, event: Event) -> None:
    points = list(side.points)
    for card in event.cards:
        points[points.index((card, not event.turned.face_down))] = (card, event.turned.face_down)
    side.points = tuple(points)


def _rested(state: State, side: Side, event: Event) -> None:
    cards, rested = event.cards[:], event.rested.rested
    side.field = tuple([one.posed(rested, one.marks) if one.card in cards else one for one in side.field])


def _changed(state: State, side: Side, event: Event) -> None:
    changed = event.changed
    boon, source = logged.boon_in(changed.text or changed.tree), (changed.source.serial, changed.source.card)
    change = Change(boon, changed.by, changed.lasting, source)
    if changed.spent:
        used = next(one for one in side.changes if one[:2] == change[:2] and one.has_begun)
        side.changes = _without(side.changes, used)
    elif not event.cards:
        side.changes += (change,)
    for card in event.cards:
        _update(
            state, _character(side, card).serial, lambda one: one._replace(changes=(*one.changes, change))
        )


def _cleared(state: State, side: Side, event: Event) -> None:
    side.field = tuple(one._replace(changes=()) if one.card in event.cards else one for one in side.field)


def _coined(state: State, side: Side, event: Event) -> None:
    def added(purse: Purse) -> Purse:
        counts = Counter(dict(purse))
        counts[event.coined.kind] += event.coined.count
        return tuple((+counts).items())

    side.field = tuple(
        one._replace(coins=added(one.coins)) if one.card in event.cards else one for one in side.field
    )
    if not event.cards:
        side.coins = added(side.coins)


def _turn_began(state: State, _: Side, event: Event) -> None:
    state.turn, state.active, state.phase = event.turn_began.turn, event.seat, View.PHASE_START
    for side in state.sides:
        side.field = tuple([one.posed(one.rested, ()) if one.marks else one for one in side.field])
        side.approached, side.scorers, side.look, side.history, side.spent = False, (), None, (), ()
    _keep(
        state,
        lambda change: change._replace(lasting=_AGES[change.lasting]) if change.lasting in _AGES else None,
    )


def _phase_began(state: State, _: Side, event: Event) -> None:
    state.phase = event.phase_began.phase


def _approached(state: State, side: Side, event: Event) -> None:
    state.attacker = _mark(state, _character(side, event.cards[0]).serial, "approached")
    side.approached = True
    side.history += ((Past.APPROACHED, event.cards[0]),)


def _blocked(state: State, side: Side, event: Event) -> None:
    state.blocker = _mark(state, _character(side, event.cards[0]).serial, "blocked")
    side.history += ((Past.BLOCKED, event.cards[0]),)


def _spent(state: State, side: Side, event: Event) -> None:
    if event.spent.serial:
        _mark(state, event.spent.serial, event.spent.ability)
    else:
        side.spent += (event.spent.ability,)


def _scored(state: State, side: Side, event: Event) -> None:
    _mark(state, state.attacker, "scored")
    keywords = (*map(logged.boon_in, event.scored.keywords), *map(logged.boon_in, event.scored.trees))
    side.scorers += (Scorer(event.cards[0], tuple(event.scored.traits), keywords),)


def _approach_ended(state: State, _: Side, event: Event) -> None:
    state.attacker = state.blocker = 0
    _keep(state, lambda change: None if change.lasting == _Lasting.LASTING_APPROACH else change)


def _looked(state: State, side: Side, event: Event) -> None:
    if not event.looked.revealed:
        side.look = Look(event.looked.owner, event.looked.area, tuple(event.cards))


def _shuffled(state: State, side: Side, event: Event) -> None:
    side.deck = tuple([state.cards[card].id for card in event.cards[:]])
    side.shuffles += 1


_CHANGES: dict[str, Callable[[State, Side, Event], object]] = {
    "moved": _moved,
    "turned": _turned,
    "rested": _rested,
    "changed": _changed,
    "cleared": _cleared,
    "coined": _coined,
    "turn_began": _turn_began,
    "phase_began": _phase_began,
    "approached": _approached,
    "blocked": _blocked,
    "scored": _scored,
    "approach_ended": _approach_ended,
    "looked": _looked,
    "shuffled": _shuffled,
    "spent": _spent,
    "ready": lambda _, side, event: setattr(side, "words", event.ready.words),
    "goes_first": lambda state, _, event: setattr(state, "active", event.seat),
    "last_approach": lambda state, *_: setattr(state, "last_approach", True),
    "ended": lambda state, _, event: setattr(state, "result", event.ended),
}
