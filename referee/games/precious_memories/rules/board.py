"""Finds the cards that an effect's words mean."""

from collections.abc import Iterator, Sequence

from referee.games.precious_memories.effects.boons import Boon, Has
from referee.games.precious_memories.effects.descriptions import Bound, Cards
from referee.games.precious_memories.effects.programs import Player
from referee.games.precious_memories.effects.targets import Amount, Target
from referee.games.precious_memories.effects.vocabulary import EARLIER, MANY, NOTED, Feature, Reference, Side
from referee.games.precious_memories.messages import (
    DECK,
    FIELD,
)
from referee.games.precious_memories.rules.features import has_feature, is_like, measure_of
from referee.games.precious_memories.rules.history import fallen, history
from referee.games.precious_memories.rules.table import Table
from referee.games.precious_memories.rules.things import Scope, Thing
from referee.games.seats import SEATS, Seat, other
from referee.games.steps import spend

_OWN = Reference.THIS, Reference.ITSELF


def players(player: Player | None, seat: Seat) -> tuple[Seat, ...]:
    """Whom that means on a card of `seat`."""
    return (seat,) if player is Player.YOU else (other(seat),) if player is Player.OPPONENT else SEATS


class Board(Table):
    """`continuous.board_of` makes one, and adds what continuous abilities give."""

    def targets(self, target: Target, scope: Scope) -> Sequence[Thing]:
        if target.top:
            seat = self._seats(target.cards, scope)[0]
            return (
                self.pile(seat, DECK)[-target.top :] if target.bottom else self.pile(seat, DECK, target.top)
            )
        if not target.reference:
            return self.fitting(self.pool(target.cards, scope), target.cards, scope)
        if target.reference in _OWN:
            return [scope.this] if scope.this else []
        if target.reference in EARLIER:
            return scope.others if target.reference is Reference.REST else scope.these
        if target.reference in NOTED:
            return scope.noted.get(target.reference, ())
        if target.reference is Reference.HOST:
            spend(len(self.characters) // 8)
            return [thing for thing in self.characters if scope.this and thing.serial == scope.this.serial]
        self.has_looked_at_poses = True
        fighter = self.attacker if target.reference is Reference.ATTACKER else self.blocker
        return [fighter] if fighter else []

    def pool(self, cards: Cards, scope: Scope) -> Sequence[Thing]:
        """All the cards in the place that a description looks in."""
        if cards.among:
            return scope.these
        if cards.of:
            return self.targets(Target(cards.of), scope)
        if cards.area and cards.area not in FIELD:
            return [thing for seat in self._seats(cards, scope) for thing in self.pile(seat, cards.area)]
        return self.characters + self.supports

    def fitting(self, things: Sequence[Thing], cards: Cards, scope: Scope) -> list[Thing]:
        spend(3 + len(things) // 3)
        seats, (names, traits, printed_traits) = self._seats(cards, scope), cards.keys
        found = [
            thing
            for thing in things
            if thing.owner in seats
            and (not cards.kind or thing.facts.kind == cards.kind)
            and (not cards.area or thing.area == cards.area)
            and (not names or not thing.called.isdisjoint(names))
            and thing.traits >= traits
            and thing.facts.traits >= printed_traits
            and (not cards.colours or thing.facts.colour in cards.colours)
        ]
        if cards.length == 1:
            return found
        spend(cards.length * (1 + len(found)))
        for feature in cards.features:
            found = [thing for thing in found if has_feature(self, thing, feature, scope)]
        if Feature.FELL in cards.features:
            found = fallen(self, found)
        for measure in cards.measures:
            least, most = self.limits(measure.bound, measure.of, scope)
            found = [thing for thing in found if least <= measure_of(thing, measure.of) <= most]
        for name in cards.carrying:
            spend(len(self.supports) // 4)
            hosts = {on.serial for on in self.supports if not name.key or name.key in on.facts.called}
            found = [thing for thing in found if thing.serial in hosts and thing.area in FIELD]
        if not cards.is_simple:
            found = [thing for thing in found if self._fits(thing, cards, scope)]
        if cards.rank:
            values = {
                thing: value for thing in found if (value := measure_of(thing, cards.rank.measure)) >= 0
            }
            best = (max if cards.rank.is_highest else min)(values.values(), default=0)
            return [thing for thing, value in values.items() if value == best]
        return found

    def duties_about(self, thing: Thing, kind: Has) -> Iterator[tuple[Boon, Seat]]:
        """Those of its owner that speak of a card."""
        if self.duties:
            spend(1 + len(self.duties) // 8)
        for seat, boon, by in self.duties:
            if (
                seat == thing.owner
                and boon.has is kind
                and self.fitting([thing], boon.cards, Scope(by, seat))
            ):
                yield boon, by

    def has_towards(self, thing: Thing, kinds: Sequence[Has], card: Thing) -> bool:
        """Whether it has such a boon that speaks of `card`: a shield from its effects, say."""
        spend(2 + len(thing.boons) // 8)
        for boon, by in thing.boons:
            if boon.has in kinds and self.fitting([card], boon.cards, Scope(by, by, thing)):
                return True
        return False

    def amount(self, amount: Amount, scope: Scope) -> int:
        if amount.coin and amount.is_held:
            return amount.number * dict(self.sides[scope.seat - 1].coins).get(amount.coin.kind, 0)
        if amount.coin:
            return amount.number * (scope.this.coins(amount.coin.kind) if scope.this else 0)
        if amount.each and amount.past:
            seen = history(self, amount.past, amount.each, scope)
            return amount.number * len(self.fitting(seen, amount.each, scope))
        if amount.each and amount.variety:
            return amount.number * self.variety(amount.variety, amount.each, scope)
        if amount.each and amount.measure:
            counted = self._counted(amount.each, scope)
            return amount.number * sum(max(0, measure_of(thing, amount.measure)) for thing in counted)
        if amount.each:
            return amount.number * (self.count(amount.each, scope) // amount.per)
        return amount.number * (scope.that_many if amount.that_many else 1)

    def _counted(self, cards: Cards, scope: Scope) -> list[Thing]:
        return self.fitting(
            self.recall(cards.of, scope) if cards.of else self.pool(cards, scope), cards, scope
        )

    def count(self, cards: Cards, scope: Scope) -> int:
        found = self._counted(cards, scope)
        return len({thing.facts.names for thing in found} if Feature.DISTINCT in cards.features else found)

    def variety(self, aspect: str, cards: Cards, scope: Scope) -> int:
        """How many colours, or traits, such cards have between them."""
        found = self._counted(cards, scope)
        return len({one for it in found for one in (it.traits if aspect == "trait" else [it.facts.colour])})

    def recall(self, reference: Reference, scope: Scope) -> Sequence[Thing]:
        recalled = scope.recalled.get(reference)
        found = self.targets(Target(reference), scope) if recalled is None else recalled
        spend(4 + len(found))
        return found

    def _fits(self, thing: Thing, cards: Cards, scope: Scope) -> bool:
        """By the rarer parts of a description."""
        if cards.against:
            self.has_looked_at_poses = True
            fighters = self.attacker, self.blocker
            facing = [
                one for one, other in (fighters, fighters[::-1]) if one and other and thing.is_at(other)
            ]
            if not self.fitting(facing, cards.against, scope):
                return False
        if cards.on:
            spend(len(self.characters) // 8)
            hosts = [one for one in self.characters if thing.host and one.serial == thing.serial]
            if not self.fitting(hosts, cards.on, scope):
                return False
        return (
            all(title in thing.facts.title for title in cards.title_keys)
            and all(thing.has_in_name(part) for part in cards.name_parts)
            and (not cards.serials or thing.serial in cards.serials)
            and (not cards.of or any(thing.is_at(one) for one in self.recall(cards.of, scope)))
            and (not cards.any_of or any(self.fitting([thing], one, scope) for one in cards.any_of))
            and not any(self.fitting([thing], one, scope) for one in cards.excluded)
            and all(one.bound.holds(thing.coins(one.coin.kind)) for one in cards.coins)
            and all(
                any(is_like(thing, model, likeness) for model in self.recall(likeness.reference, scope))
                for likeness in cards.likenesses
            )
        )

    def _seats(self, cards: Cards, scope: Scope) -> tuple[Seat, ...]:
        if cards.side is None:
            return SEATS
        if cards.side is Side.YOUR:
            return (scope.seat,)
        return (scope.player if cards.side is Side.THEIR else other(scope.seat),)

    def limits(self, bound: Bound, measure: str, scope: Scope) -> tuple[int, int]:
        if bound.most_that_many:
            return 0, scope.that_many
        if bound.most_own:
            return 0, measure_of(scope.this, measure) if scope.this else -1
        counted = Amount(each=bound.most_counted, past=bound.past) if bound.most_counted else None
        most = self.amount(counted, scope) if counted else bound.most
        if bound.is_least:
            return most, MANY
        return most if bound.is_exact else bound.least, most
