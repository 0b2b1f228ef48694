"""Finds the cards that an effect's words mean."""

from collections.abc import Iterable, Sequence
from typing import Any

from referee.games.precious_memories.effects.boons import Boon, Has
from referee.games.precious_memories.effects.conditions import Condition, Count, Fits, Scored, Test, WhoseTurn
from referee.games.precious_memories.effects.descriptions import (
    EARLIER,
    Amount,
    Bound,
    Cards,
    Feature,
    Reference,
    Side,
    Target,
)
from referee.games.precious_memories.effects.programs import Player
from referee.games.precious_memories.messages import (
    ATTACHED,
    DECK,
    DISCARD,
    FIELD,
    HAND,
    MAIN,
    POINTS,
    Area,
    Place,
)
from referee.games.precious_memories.rules.things import Scope, Thing
from referee.games.precious_memories.state import State
from referee.games.seats import NOBODY, SEATS, Seat, other

_KEYWORDS = {Feature.ACTIVE: Has.ACTIVE, Feature.NATURAL: Has.NATURAL}
_MARKS = {
    Feature.ENTERED: ("entered",),
    Feature.APPROACHED: ("approached",),
    Feature.FOUGHT: ("approached", "blocked"),
    Feature.SCORED: ("scored",),
}


def players(player: Player | None, seat: Seat) -> tuple[Seat, ...]:
    """Whom that means on a card of `seat`."""
    return (seat,) if player is Player.YOU else (other(seat),) if player is Player.OPPONENT else SEATS


class Board:
    """The cards as they lie. `continuous.board_of` makes one, and adds what continuous abilities give."""

    def __init__(self, state: State) -> None:
        self.cards = state.cards
        self.sides = state.sides
        self.active = state.active
        self.characters: list[Thing] = []
        self.supports: list[Thing] = []
        self.duties: list[tuple[Seat, Boon, Seat]] = []
        # What cards in hand get: which ones, the boons, and the scope of the ability.
        self.in_hand: list[tuple[Cards, tuple[Boon, ...], Scope]] = []
        # What everyone sees of it, once a view has needed that.
        self.drawn: tuple[bytes, bytes] | None = None
        # What a seat was last offered, and where play stood.
        self.offered: tuple[object, Seat, list[Any]] = None, NOBODY, []
        for seat, side in zip(SEATS, state.sides, strict=True):
            for boon, by in side.changes:
                self.duties.append((seat, boon, by))
            for character in side.field:
                thing = Thing(self.cards[character.card], seat, character.area, character)
                self.characters.append(thing)
                for boon, by in character.changes:
                    thing.gain(boon, by)
                for card, owner in character.attached:
                    support = Thing(self.cards[card], seat, ATTACHED, character)
                    support.owner, support.host = owner, character.card
                    self.supports.append(support)
        # One that has gone to the support area has left the approach (PM-9).
        fighters = {thing.serial: thing for thing in self.characters if thing.area == MAIN}
        self.attacker = fighters.get(state.attacker)
        self.blocker = fighters.get(state.blocker)

    def field(self, seat: Seat) -> list[Thing]:
        return [thing for thing in self.characters if thing.seat == seat]

    def main(self, seat: Seat) -> list[Thing]:
        return [thing for thing in self.characters if thing.seat == seat and thing.area == MAIN]

    def pile(self, seat: Seat, area: Area, most: int | None = None) -> list[Thing]:
        side = self.sides[seat - 1]
        if area == POINTS:
            return [Thing(self.cards[card], seat, area, None, down) for card, down in side.points]
        cards = (
            side.deck
            if area == DECK
            else side.hand
            if area == HAND
            else side.discard
            if area == DISCARD
            else ()
        )
        return [Thing(self.cards[card], seat, area) for card in cards[:most]]

    def locate(self, places: Iterable[Place]) -> list[Thing]:
        """The cards that are still where they were (PM-34)."""
        found = []
        unclaimed: dict[tuple[Seat, Area], list[Thing]] = {}
        for place in places:
            where = place.seat, place.area
            if where not in unclaimed:
                unclaimed[where] = self.characters + self.supports if place.serial else self.pile(*where)
            if thing := next((thing for thing in unclaimed[where] if thing.is_at(place)), None):
                unclaimed[where].remove(thing)
                found.append(thing)
        return found

    def targets(self, target: Target, scope: Scope) -> Sequence[Thing]:
        if target.top:
            return self.pile(self._seats(target.cards, scope)[0], DECK, target.top)
        if not target.reference:
            return self.fitting(self.pool(target.cards, scope), target.cards, scope)
        if target.reference is Reference.THIS:
            return [scope.this] if scope.this else []
        if target.reference in EARLIER:
            return scope.others if target.reference is Reference.REST else scope.these
        if target.reference is Reference.HOST:
            return [thing for thing in self.characters if scope.this and thing.serial == scope.this.serial]
        fighter = self.attacker if target.reference is Reference.ATTACKER else self.blocker
        return [fighter] if fighter else []

    def pool(self, cards: Cards, scope: Scope) -> Sequence[Thing]:
        """All the cards in the place that a description looks in."""
        if cards.among:
            return scope.these
        if cards.area and cards.area not in FIELD:
            return [thing for seat in self._seats(cards, scope) for thing in self.pile(seat, cards.area)]
        return self.characters + self.supports

    def fitting(self, things: Iterable[Thing], cards: Cards, scope: Scope) -> list[Thing]:
        seats, (names, traits, printed_traits) = self._seats(cards, scope), cards.keys
        found = [
            thing
            for thing in things
            if thing.owner in seats
            and (not cards.kind or thing.facts.kind == cards.kind)
            and (not cards.area or thing.area == cards.area)
            and (not names or not thing.facts.names.isdisjoint(names))
            and thing.traits >= traits
            and thing.facts.traits >= printed_traits
            and (not cards.colours or thing.facts.colour in cards.colours)
        ]
        for feature in cards.features:
            found = [thing for thing in found if self._has(thing, feature, scope)]
        for measure in cards.measures:
            least, most = self._limits(measure.bound, measure.of, scope)
            found = [thing for thing in found if least <= _measure(thing, measure.of) <= most]
        for name in cards.carrying:
            hosts = {on.serial for on in self.supports if not name.key or name.key in on.facts.names}
            found = [thing for thing in found if thing.serial in hosts and thing.area in FIELD]
        return found

    def amount(self, amount: Amount, scope: Scope) -> int:
        if amount.each:
            return amount.number * self._count(amount.each, scope)
        return amount.number * (scope.that_many if amount.that_many else 1)

    def holds(self, condition: Condition, scope: Scope) -> bool:
        return not condition or all(self._passes(test, scope) for test in condition)

    def _count(self, cards: Cards, scope: Scope) -> int:
        return len(self.fitting(self.pool(cards, scope), cards, scope))

    def _passes(self, test: Test, scope: Scope) -> bool:
        if isinstance(test, Count):
            return test.bound.least <= self._count(test.cards, scope) <= test.bound.most
        if isinstance(test, Fits):
            return bool(self.fitting(self.targets(test.target, scope), test.cards, scope))
        if isinstance(test, Scored):
            return bool(self.fitting(self._scorers(), test.cards, scope))
        return isinstance(test, WhoseTurn) and (self.active == scope.seat) == test.own

    def _scorers(self) -> Iterable[Thing]:
        """Each as it was when it dealt its points."""
        for seat, side in zip(SEATS, self.sides, strict=True):
            for scorer in side.scorers:
                thing = Thing(self.cards[scorer.card], seat, MAIN)
                thing.traits = frozenset(scorer.traits)
                thing.boons = tuple((boon, seat) for boon in scorer.keywords)
                yield thing

    def _seats(self, cards: Cards, scope: Scope) -> tuple[Seat, ...]:
        if cards.side is None:
            return SEATS
        if cards.side is Side.YOUR:
            return (scope.seat,)
        return (scope.player if cards.side is Side.THEIR else other(scope.seat),)

    def _limits(self, bound: Bound, measure: str, scope: Scope) -> tuple[int, int]:
        if bound.most_own:
            return 0, _measure(scope.this, measure) if scope.this else -1
        return bound.least, self._count(bound.most_counted, scope) if bound.most_counted else bound.most

    def _has(self, thing: Thing, feature: Feature, scope: Scope) -> bool:
        if feature is Feature.OTHER:
            return not (scope.this and thing.is_at(scope.this))
        if feature is Feature.NOT_IT:
            return not any(thing.is_at(one) for one in scope.these)
        if feature in (Feature.FACE_UP, Feature.FACE_DOWN):
            return thing.area == POINTS and thing.face_down == (feature is Feature.FACE_DOWN)
        if thing.area not in FIELD:
            return False
        if feature in (Feature.READY, Feature.RESTED):
            return thing.rested == (feature is Feature.RESTED)
        if feature in (Feature.APPROACHING, Feature.BLOCKING):
            fighter = self.attacker if feature is Feature.APPROACHING else self.blocker
            return fighter is not None and thing.is_at(fighter)
        if feature in _KEYWORDS:
            return thing.has(_KEYWORDS[feature])
        if feature is Feature.NOT_APPROACHED:
            return "approached" not in thing.marks
        return any(mark in thing.marks for mark in _MARKS[feature])


def _measure(thing: Thing, measure: str) -> int:
    """-1, which is within no bound, for the AP or DP of a card that has none."""
    if measure == "cost":
        return thing.facts.cost
    return max(0, thing.ap if measure == "ap" else thing.dp) if thing.facts.fights else -1
