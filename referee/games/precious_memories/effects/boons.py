"""What holds for a card or a player, for better or worse."""

from collections.abc import Sequence
from functools import cached_property

from referee.games.precious_memories.cards.readings import JAPANESE
from referee.games.precious_memories.effects.descriptions import Cards, Word
from referee.games.precious_memories.effects.part import Nonsense, Part, joined
from referee.games.precious_memories.effects.targets import Amount, references_in
from referee.games.precious_memories.effects.vocabulary import Fixed, Reference, counted
from referee.games.precious_memories.messages import Event
from referee.locales.wording import language, say


class Has(Fixed):
    """A value is how the boon reads, with {its fields}. One with none is the grammar's spelling."""

    STATS = "gets {ap:+}/{dp:+} {times}"
    TRAIT = "gains <{trait}>"
    ACTIVE = "has Active {times}"
    NATURAL = "has Natural {number} {times}"
    FREE_ENTRY = "has Free entry"
    COST = "costs {difference} {times}"
    UNBLOCKABLE = "can't be blocked {by}"
    DEALS = "deals {points}"
    DEALS_FACE_DOWN = "deals points face down"
    CANT_APPROACH = "can't approach"
    CANT_BLOCK = "can't block"
    MUST_APPROACH = "must approach"
    SURVIVES = "can't be knocked out"
    SURVIVES_APPROACH = "can't be knocked out in an approach"
    STAYS_RESTED = "doesn't ready at the start of the next turn"
    SLEEPS = "doesn't ready at the start of a turn"
    FORCEFUL = "has Forceful {times}"
    ENDURING = "has Enduring {times}"
    MORE_NATURAL = "gets {number} more Natural {times}"
    FIELD_COST = "gets {difference} cost {times}"
    SOURCE = "gives {number} more source for {cards}"
    CANT_BLOCK_SOME = "can't block {cards}"
    NO_POINTS = "can't deal points"
    AGAIN = "can approach once more"
    UNCHOSEN = "can't be chosen by the effects of {cards}"
    IMMUNE = "can't be affected by the effects of {cards}"
    RETURNS = "goes to hand instead of being knocked out"
    ENTERS_RESTED = "enters rested"
    NO_USE = "can't use its abilities"
    MUST_BE_BLOCKED = "must be blocked"
    CANT_READY = "can't be readied"
    NO_TRAITS = "loses all traits"
    APPROACHES_READY = "approaches without resting"
    BLOCKS_READY = "blocks without resting"
    BLOCKS_RESTED = "can block while rested"
    NO_ACTIVE = "loses Active"
    NO_NATURAL = "loses Natural"
    SURVIVES_JUDGMENT = "can't be knocked out by a judgment"
    NAME = 'is also named "{trait}"'
    NO_TEXT = "loses its text"
    TEXT = "gains {{{granted}}}"
    NO_TRAIT = "loses <{trait}>"
    STAYS = "can't be taken off the field by the effects of {cards}"
    STAYS_READY = "can't be rested by the effects of {cards}"
    NO_MAIN = "can't enter the main area"
    NO_SUPPORT = "can't enter the support area"
    ONLY_PLAYED = "can't be put onto the field by effects"
    NO_SOURCE = "can't pay costs"
    OUTLASTS = "can't be knocked out by a judgment against {cards}"
    USES_TWICE = "can use each ability twice"
    SOURCE_IS = "gives {number} source for {cards}"
    DEALS_MORE = "deals one more point"
    STAYS_DOWN = "can't be readied by effects"
    NO_ENDURING = "loses Enduring"
    NO_FORCEFUL = "loses Forceful"
    UNDISCARDED = "can't be discarded by the effects of {cards}"
    UNRETURNED = "can't be returned to hand by the effects of {cards}"
    UNBEATEN = "can't be knocked out by the effects of {cards}"
    MUST_BLOCK = "must block {cards}"
    NO_MAIN_PLAY = "can't be played to the main area"
    NO_SUPPORT_PLAY = "can't be played to the support area"
    # A player's.
    CANT_PLAY = "can't play {cards} {during}"
    MUST_APPROACH_ONCE = "must approach at least once"
    DISCOUNT = "pay {number} less for your next {card} {only_if}"
    APPROACH_LIMIT = "can't approach with more than {characters}"
    PAYS = "pay {difference} for all {cards}"
    SKIPS = "skip the approach phase"
    UNNEGATED = "can't have {cards} negated"
    CANT_USE = "can't use the abilities of {cards}"
    CANT_PUT = "can't put {cards} onto the field by effects"
    CANT_DRAW = "can't draw by effects"
    CANT_BREAK = "can't use Break"
    NO_BLOCKERS = "can't send {cards} into a block"
    BENCHED = "can't send {cards} into an approach"


class Lasting(Fixed):
    TURN = "this turn"
    APPROACH = "during this approach"
    NEXT_TURN = "during the next turn"
    THROUGH_NEXT_TURN = "until the end of the next turn"
    # These wait for a certain player's turn. As they are made, they become one of the others.
    OPPONENTS_TURN = "during the opponent's next turn"
    UNTIL_OWN_TURN = "until the start of your next turn"
    THROUGH_OWN_TURN = "until the end of your next turn"
    UNTIL_OPPONENTS_TURN = "until the start of the opponent's next turn"
    THROUGH_OPPONENTS_TURN = "until the end of the opponent's next turn"
    TURN_AFTER_NEXT = "during the turn after the next"
    THROUGH_TURN_AFTER_NEXT = "until the end of the turn after the next"
    WITH_SOURCE = "for as long as this stays"
    ALWAYS = "from now on"

    def shown(self) -> str:
        if language() != JAPANESE:
            return self.value
        from referee.games.precious_memories.japanese.wording import LASTING  # Slow to load.

        return LASTING[self]

    def counted(self, is_own_turn: bool) -> "Lasting":
        """In turns from now."""
        in_own_and_other = {
            Lasting.OPPONENTS_TURN: (Lasting.NEXT_TURN, Lasting.TURN_AFTER_NEXT),
            Lasting.UNTIL_OWN_TURN: (Lasting.THROUGH_NEXT_TURN, Lasting.TURN),
            Lasting.THROUGH_OWN_TURN: (Lasting.THROUGH_TURN_AFTER_NEXT, Lasting.THROUGH_NEXT_TURN),
            Lasting.UNTIL_OPPONENTS_TURN: (Lasting.TURN, Lasting.THROUGH_NEXT_TURN),
            Lasting.THROUGH_OPPONENTS_TURN: (Lasting.THROUGH_NEXT_TURN, Lasting.THROUGH_TURN_AFTER_NEXT),
        }
        return in_own_and_other.get(self, (self, self))[not is_own_turn]


def lasting_of(logged: Event.Changed.Lasting.ValueType) -> Lasting:
    return Lasting[Event.Changed.Lasting.Name(logged).removeprefix("LASTING_")] if logged else Lasting.TURN


KEYWORDS = (Has.ACTIVE, Has.NATURAL, Has.FREE_ENTRY, Has.FORCEFUL, Has.ENDURING)
ON_ENTRY = (
    Has.ENTERS_RESTED,
    Has.NO_MAIN,
    Has.NO_SUPPORT,
    Has.NO_MAIN_PLAY,
    Has.NO_SUPPORT_PLAY,
    Has.ONLY_PLAYED,
)
IN_HAND = (Has.COST, Has.FREE_ENTRY, Has.SOURCE, Has.SOURCE_IS, Has.NO_SOURCE, *ON_ENTRY)
# What continuous abilities give comes in three rounds, as each may decide what the next reaches.
_ROUNDS = (
    (Has.TEXT, Has.NO_TEXT, Has.IMMUNE),
    (
        Has.TRAIT,
        Has.NAME,
        Has.NO_TRAITS,
        Has.NO_TRAIT,
        Has.NO_ACTIVE,
        Has.NO_NATURAL,
        Has.NO_FORCEFUL,
        Has.NO_ENDURING,
        Has.FIELD_COST,
        *KEYWORDS,
    ),
)


class Boon(Part):
    has: Has
    number: int = 0
    ap: int = 0
    dp: int = 0
    times: Amount = Amount()
    # Or a name.
    trait: Word | None = None
    # When cards can't be played: "main", "approach", or "" for always.
    phase: str = ""
    cards: Cards = Cards()
    # A discount is used up by any of `cards`, but counts only for these.
    only: Cards | None = None
    # Abilities.
    granted: Part | None = None

    @cached_property
    def is_once(self) -> bool:
        return self.times == Amount()

    @cached_property
    def has_references(self) -> bool:
        is_counted = any(measure.bound.most_that_many for measure in self.cards.measures)
        return is_counted or bool(references_in(self.cards))

    @property
    def round(self) -> int:
        return next((at for at, kinds in enumerate(_ROUNDS) if self.has in kinds), len(_ROUNDS))

    def check(self) -> None:
        granted = self.granted
        if self.cards.rank:
            raise Nonsense(say("a change can't go on ranking cards"))
        inner = *self.cards.any_of, *self.cards.excluded, self.cards.against, self.cards.on, self.only
        if any(references_in(cards) - {Reference.THIS} for cards in inner if cards):
            raise Nonsense(say("a change can't go on comparing cards with those of an earlier action"))
        if (self.has is Has.TEXT) != (granted is not None and granted.code == "abilities"):
            raise Nonsense(say("only abilities can be gained as text"))
        if granted and any(isinstance(part, Boon) and part.granted for part in granted.walk()):
            raise Nonsense(say("this is nested too deeply: a gained text can't grant another"))

    def english(self) -> str:
        return self.has.value.format(
            **vars(self),
            difference=f"{abs(self.number)} {'less' if self.number < 0 else 'more'}",
            by=f"by {self.cards}" * (self.cards != Cards()),
            points=counted(self.number, "point"),
            characters=counted(self.number, "character"),
            only_if=f"if it is {self.only.one()}" if self.only else "",
            during=self.phase and f"in the {self.phase} phase",
            card=self.cards.english(many=False),
        ).rstrip()


def english(boons: Sequence[Boon], plural: bool) -> str:
    """What follows their subject."""
    *first, last = (_agreeing(boon, plural) for boon in boons)
    return joined(", ".join(first), first and "and", last)


def _agreeing(boon: Boon, plural: bool) -> str:
    verb, _, rest = boon.english().partition(" ")
    verb = "gains" if boon.has in KEYWORDS and boon.has is not Has.FREE_ENTRY else verb
    if plural:
        verb = {"has": "have", "doesn't": "don't", "goes": "go", "approaches": "approach", "is": "are"}.get(
            verb, verb.removesuffix("s")
        )
    return f"{verb} {rest}"
