"""What holds for a card or a player, for better or worse."""

from collections.abc import Sequence
from enum import Enum

from referee.games.precious_memories.effects.descriptions import Amount, Cards, Word, counted
from referee.games.precious_memories.effects.part import Part, joined


class Has(Enum):
    """A value is how the boon reads, with {its fields}. One with none is the grammar's spelling."""

    STATS = "gets {ap:+}/{dp:+} {times}"
    TRAIT = "gains <{trait}>"
    ACTIVE = "has Active"
    NATURAL = "has Natural {number}"
    FREE_ENTRY = "has Free entry"
    COST = "costs {difference}"
    UNBLOCKABLE = "can't be blocked {by}"
    DEALS = "deals {points}"
    DEALS_FACE_DOWN = "deals points face down"
    CANT_APPROACH = "can't approach"
    CANT_BLOCK = "can't block"
    MUST_APPROACH = "must approach"
    SURVIVES = "can't be knocked out"
    SURVIVES_APPROACH = "can't be knocked out in an approach"
    STAYS_RESTED = "doesn't ready at the start of the next turn"
    # A player's.
    CANT_PLAY = "can't play {cards} {during}"
    MUST_APPROACH_ONCE = "must approach at least once"
    DISCOUNT = "pay {number} less for your next {card}"


KEYWORDS = (Has.ACTIVE, Has.NATURAL, Has.FREE_ENTRY)
IN_HAND = (Has.COST, Has.FREE_ENTRY)


class Boon(Part):
    has: Has
    number: int = 0
    ap: int = 0
    dp: int = 0
    times: Amount = Amount()
    trait: Word | None = None
    # When cards can't be played: "main", "approach", or "" for always.
    phase: str = ""
    cards: Cards = Cards()

    def english(self) -> str:
        return self.has.value.format(
            **vars(self),
            difference=f"{abs(self.number)} {'less' if self.number < 0 else 'more'}",
            by=f"by {self.cards}" * (self.cards != Cards()),
            points=counted(self.number, "point"),
            during=self.phase and f"in the {self.phase} phase",
            card=self.cards.english(many=False),
        ).rstrip()


def english(boons: Sequence[Boon], plural: bool) -> str:
    """What follows their subject."""
    *first, last = (_agreeing(boon, plural) for boon in boons)
    return joined(", ".join(first), first and "and", last)


def _agreeing(boon: Boon, plural: bool) -> str:
    verb, _, rest = boon.english().partition(" ")
    verb = "gains" if boon.has in (Has.ACTIVE, Has.NATURAL) else verb
    if plural:
        verb = {"has": "have", "doesn't": "don't"}.get(verb, verb.removesuffix("s"))
    return f"{verb} {rest}"
