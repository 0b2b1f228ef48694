"""The cards as they lie."""

from collections.abc import Iterable
from typing import Any, Self

from referee.games.precious_memories.effects.boons import Boon, Has
from referee.games.precious_memories.effects.descriptions import Cards
from referee.games.precious_memories.messages import (
    ATTACHED,
    DISCARD,
    MAIN,
    POINTS,
    REMOVED,
    Area,
    Place,
    View,
)
from referee.games.precious_memories.rules.things import Scope, Thing
from referee.games.precious_memories.state import PILES, Side, State
from referee.games.seats import NOBODY, SEATS, Seat
from referee.games.steps import spend


def field_of(state: State) -> object:
    a, b = state.sides
    return a.changes, b.changes, state.attacker, state.blocker, state.active, a.field, b.field


class Table:
    """With the changes and coins that they have, and room for what continuous abilities give."""

    def __init__(self, state: State) -> None:
        self.cards = state.cards
        self._sides, self._phase = state.sides, state.phase
        # Whether anything has asked for more than `field_of` has.
        self.has_looked_further = False
        # If working it out took no more than `field_of`: what that was.
        self.made_from: Any = None
        # Whether anything has asked for a pose: who is rested, who fights, or what they did in this turn.
        self.has_looked_at_poses = False
        self.has_asked_whose_turn = False
        # Whether it would be worked out just the same with other poses, and in the other player's turn.
        self.suits_any_pose = self.suits_either_turn = False
        self.active = state.active
        self.characters: list[Thing] = []
        self.supports: list[Thing] = []
        self.duties: list[tuple[Seat, Boon, Seat]] = []
        # What cards in hand get: which ones, the boons, and the scope of the ability.
        self.in_hand: list[tuple[Cards, tuple[Boon, ...], Scope]] = []
        # What everyone sees of it, in each language that a view has needed.
        self.drawn: dict[str, tuple[bytes, tuple[bytes, bytes], set[str]]] = {}
        self.characters_drawn: dict[tuple[str, Seat], bytes] = {}
        # What a seat was last offered, and where play stood.
        self.offered: tuple[object, Seat, Any] = None, NOBODY, None
        # What it took to work out.
        self.steps = 0
        # One that has gone to the support area has left the approach (PM-9).
        self.attacker: Thing | None = None
        self.blocker: Thing | None = None
        steps = 10
        for seat, side in zip(SEATS, state.sides, strict=True):
            if side.changes:
                steps += 2 * len(side.changes)
                self.duties += [(seat, one.boon, one.by) for one in side.changes if one.has_begun]
            steps += 2 * len(side.field)
            for character in side.field:
                thing = Thing(self.cards[character.card], seat, character.area, character)
                self.characters.append(thing)
                if character.serial == state.attacker and character.area == MAIN:
                    self.attacker = thing
                if character.serial == state.blocker and character.area == MAIN:
                    self.blocker = thing
                if not (character.changes or character.coins or character.attached):
                    continue
                steps += len(character.changes) + 2 * (len(character.coins) + len(character.attached))
                for change in character.changes:
                    if change.has_begun:
                        thing.gain(change.boon, change.by)
                for kind, count in character.coins:
                    if not kind.startswith("<"):
                        ap, dp = map(int, kind.split("/"))
                        thing.ap, thing.dp = thing.ap + ap * count, thing.dp + dp * count
                for card, owner in character.attached:
                    support = Thing(self.cards[card], seat, ATTACHED, character)
                    support.owner, support.host = owner, character.card
                    self.supports.append(support)
        # The cards of public piles that have an ability which works from there.
        self.lying = self._lying() if self.cards.working_from_piles else []
        spend(steps + 2 * len(self.lying))

    @property
    def sides(self) -> tuple[Side, Side]:
        self.has_looked_further = True
        return self._sides

    @property
    def phase(self) -> View.Phase.ValueType:
        self.has_looked_further = True
        return self._phase

    def carried_to(self, state: State) -> Self:
        """For a state that has just what this was `made_from`."""
        table = object.__new__(type(self))
        table.__dict__ = self.__dict__.copy()
        table._sides, table._phase = state.sides, state.phase
        table.drawn, table.offered = {}, (None, NOBODY, None)
        return table

    def reposed(self, state: State) -> Self | None:
        """For a state that differs only in ways that working it out never looked at. Otherwise None."""
        (a, b), (old_a, old_b) = state.sides, self.made_from[:2]
        field = a.field + b.field
        if (
            len(field) != len(self.characters)
            or (a.changes, b.changes) != (old_a, old_b)
            or not (self.suits_either_turn or state.active == self.active)
        ):
            return None
        characters, supports, attacker, blocker = [], self.supports, None, None
        for thing, now in zip(self.characters, field, strict=True):
            if thing.character is not now:
                if not now.is_but_for_pose(thing.character):
                    return None
                thing = thing.posed_as(now)
                if now.attached:
                    supports = [on.posed_as(now) if on.serial == now.serial else on for on in supports]
            characters.append(thing)
            if thing.serial == state.attacker and thing.area == MAIN:
                attacker = thing
            if thing.serial == state.blocker and thing.area == MAIN:
                blocker = thing
        table = self.carried_to(state)
        table.characters, table.supports, table.characters_drawn = characters, supports, {}
        table.attacker, table.blocker, table.active = attacker, blocker, state.active
        table.made_from = field_of(state)
        return table

    def _lying(self) -> list[Thing]:
        found, working = [], self.cards.working_from_piles
        for seat, side in zip(SEATS, self.sides, strict=True):
            face_up = [card for card, down in side.points if not down]
            for area, cards in ((DISCARD, side.discard), (POINTS, face_up), (REMOVED, side.removed)):
                facts = [self.cards[card] for card in cards if card in working]
                found += [Thing(one, seat, area) for one in facts if area in one.abilities.piles]
        return found

    def has_spent(self, thing: Thing, mark: str) -> bool:
        """PM-28. In a pile, each copy counts for itself."""
        spend(2 + (len(thing.marks) + len(self.sides[thing.seat - 1].spent)) // 32)
        if thing.serial:
            return thing.marks.count(mark) > thing.has(Has.USES_TWICE)
        copies = sum(one.is_at(thing) for one in self.pile(thing.seat, thing.area))
        return self.sides[thing.seat - 1].spent.count(mark) >= copies

    def is_bound(self, seat: Seat, duty: Has) -> bool:
        spend(len(self.duties) // 8)
        return any(whose == seat and boon.has is duty for whose, boon, _ in self.duties)

    def field(self, seat: Seat) -> list[Thing]:
        return [thing for thing in self.characters if thing.seat == seat]

    def main(self, seat: Seat) -> list[Thing]:
        return [thing for thing in self.characters if thing.seat == seat and thing.area == MAIN]

    def pile(self, seat: Seat, area: Area, most: int | None = None) -> list[Thing]:
        side = self.sides[seat - 1]
        if area == POINTS:
            spend(1 + len(side.points))
            return [Thing(self.cards[card], seat, area, None, down) for card, down in side.points]
        cards = getattr(side, PILES[area])[:most] if area in PILES else ()
        spend(1 + len(cards))
        return [Thing(self.cards[card], seat, area) for card in cards]

    def locate(self, places: Iterable[Place]) -> list[Thing]:
        """The cards that are still where they were (PM-34)."""
        found = []
        unclaimed: dict[tuple[Seat, Area], list[Thing]] = {}
        for place in places:
            where = place.seat, place.area
            if where not in unclaimed:
                unclaimed[where] = self.characters + self.supports if place.serial else self.pile(*where)
            things, card = unclaimed[where], place.card
            spend(3 + len(things) // 16)
            for thing in things:
                if thing.card == card and thing.is_at(place):
                    things.remove(thing)
                    found.append(thing)
                    break
        return found
