"""A card where it lies, with what holds for it now."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from referee.games.precious_memories.cards.card import Card
from referee.games.precious_memories.cards.readings import squeezed
from referee.games.precious_memories.effects.abilities import Abilities
from referee.games.precious_memories.effects.boons import Boon, Has
from referee.games.precious_memories.effects.targets import Amount
from referee.games.precious_memories.effects.vocabulary import Reference
from referee.games.precious_memories.messages import Area, Place
from referee.games.precious_memories.state import Character
from referee.games.seats import Seat
from referee.games.steps import spend
from referee.v1.term_pb2 import Term

_NO_TEXT = Abilities()
_ONCE = Amount()
_LOST_BY = {
    Has.ACTIVE: Has.NO_ACTIVE,
    Has.NATURAL: Has.NO_NATURAL,
    Has.FORCEFUL: Has.NO_FORCEFUL,
    Has.ENDURING: Has.NO_ENDURING,
}


class Thing:
    __slots__ = (
        "abilities", "ap", "area", "boons", "called", "card", "character", "cost", "dp", "face_down", "facts",
        "host", "owner", "seat", "serial", "traits",
    )  # fmt: skip

    def __init__(
        self, facts: Card, seat: Seat, area: Area, character: Character | None = None, face_down: bool = False
    ) -> None:
        self.facts = facts
        self.card = facts.id
        # Whose side it lies on; only a support can lie on a side that is not its owner's.
        self.seat = self.owner = seat
        self.area = area
        # Itself, or the one that it is attached to.
        self.character = character
        self.serial = character.serial if character else 0
        self.host = ""
        self.face_down = face_down
        self.traits = facts.all_traits
        # These may fall below 0, which counts as 0.
        self.ap = facts.ap
        self.dp = facts.dp
        self.cost = facts.cost
        self.called = facts.called
        self.abilities = facts.abilities
        # Each with the seat whose effect gives it.
        self.boons: tuple[tuple[Boon, Seat], ...] = ()

    def posed_as(self, character: Character) -> "Thing":
        """The same, with all that holds for it, once its character has another pose."""
        thing = Thing(self.facts, self.seat, self.area, character)
        thing.owner, thing.host, thing.traits, thing.called = self.owner, self.host, self.traits, self.called
        thing.ap, thing.dp, thing.cost = self.ap, self.dp, self.cost
        thing.abilities, thing.boons = self.abilities, self.boons
        return thing

    def __str__(self) -> str:
        return str(self.facts)

    @property
    def term(self) -> Term:
        return self.facts.term

    @property
    def rested(self) -> bool:
        return self.character is not None and self.character.rested

    @property
    def marks(self) -> tuple[str, ...]:
        return self.character.marks if self.character else ()

    @property
    def paid_with(self) -> tuple[str, ...]:
        if self.character is None:
            return ()
        return (
            dict(self.character.supports_paid_with).get(self.card, ())
            if self.host
            else self.character.paid_with
        )

    def mark_of(self, kind: Literal["activated", "triggered"], index: int) -> str:
        """For an ability that works once a turn. A gained one's number changes as others come and go."""
        abilities = getattr(self.abilities, kind)
        if not self.serial:
            return f"{self.card} in {self.area}: {kind} {index + 1}"
        if index >= len(getattr(self.facts.abilities, kind)):
            spend(index)
            gained = abilities[index]
            return f"{self.card} gained {abilities[:index].count(gained) + 1}: {gained.digest}"
        return f"{self.card} {'#' if kind == 'activated' else 'trigger '}{index + 1}"

    def has(self, wanted: Has) -> bool:
        if len(self.boons) >= 8:
            spend(len(self.boons) // 8)
        for boon, _ in self.boons:  # noqa: SIM110 (most have none, and a generator is slow to start)
            if boon.has is wanted:
                return True
        return False

    def has_in_name(self, part: str) -> bool:
        spend(5 + 2 * len(self.boons))
        gained = (boon.trait for boon, _ in self.boons if boon.has is Has.NAME and boon.trait)
        names = (name for word in gained for name in (word.text, word.reading))
        return self.facts.has_in_name(part) or any(squeezed(part) in squeezed(name) for name in names)

    def coins(self, kind: str) -> int:
        return dict(self.character.coins).get(kind, 0) if self.character and not self.host else 0

    def gain(self, boon: Boon, by: Seat, times: int = 1) -> None:
        if boon.has is Has.STATS:
            self.ap += boon.ap * times
            self.dp += boon.dp * times
            return
        if boon.has is Has.FIELD_COST:
            self.cost += boon.number * times
            return
        spend(3 + len(self.boons) // 8)
        if boon.has in _LOST_BY:
            is_natural = boon.has is Has.NATURAL
            if (self.boons and self.has(_LOST_BY[boon.has])) or not (times or is_natural):
                return
            if not is_natural or boon.is_once:
                self.boons += ((boon, by),)
                return
        if boon.has in _LOST_BY.values():
            self.boons = tuple(one for one in self.boons if _LOST_BY.get(one[0].has) is not boon.has)
        elif boon.has in (Has.MORE_NATURAL, Has.NATURAL):
            spend(20)
            boon = replace(boon, number=boon.number * times, times=_ONCE)
        elif boon.has is Has.NAME and boon.trait:
            self.called |= {boon.trait.key}
        elif boon.has is Has.NO_TRAITS:
            self.traits = frozenset()
        elif boon.has is Has.NO_TRAIT and boon.trait:
            self.traits -= {boon.trait.key}
        elif boon.has is Has.NO_TEXT:
            self.abilities = _NO_TEXT
        elif isinstance(boon.granted, Abilities) and not self.has(Has.NO_TEXT):
            spend(15)
            self.abilities = self.abilities.gaining(boon.granted)
        elif boon.has is Has.TRAIT and boon.trait:
            self.traits |= {boon.trait.key}
        self.boons += ((boon, by),)

    def is_at(self, other: "Thing | Place") -> bool:
        """Copies in one pile are alike, and a character is the same in either area."""
        if self.serial or other.serial:
            return self.serial == other.serial and self.card == other.card
        mine = self.seat, self.area, self.card, self.face_down
        return mine == (other.seat, other.area, other.card, other.face_down)

    def place(self) -> Place:
        return Place(
            seat=self.seat,
            area=self.area,
            card=self.card,
            serial=self.serial,
            face_down=self.face_down,
            host=self.host,
        )


class Scope(NamedTuple):
    """What an effect's words refer to."""

    # "Your", and "their".
    seat: Seat
    player: Seat
    this: Thing | None = None
    these: Sequence[Thing] = ()
    others: Sequence[Thing] = ()
    that_many: int = 0
    # The cards of references that a program recalls: as they lie, or else as they are printed.
    recalled: Mapping[Reference, Sequence[Thing]] = {}
    # Those of them that are still where they were.
    noted: Mapping[Reference, Sequence[Thing]] = {}
    paid_with: Sequence[str] = ()
    broke: bool = False
    # They are being knocked out, and are not yet in the turn's history.
    dying: Sequence[Thing] = ()
    # The event that is being played, which lies nowhere.
    playing: str = ""

    @classmethod
    def of(cls, thing: Thing) -> "Scope":
        return cls(thing.owner, thing.owner, thing, paid_with=thing.paid_with)
