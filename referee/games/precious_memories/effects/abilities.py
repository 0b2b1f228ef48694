"""The kinds of ability, and a card's whole effect."""

from dataclasses import replace
from functools import cached_property

from referee.games.precious_memories.effects import boons, conditions
from referee.games.precious_memories.effects.boons import IN_HAND, KEYWORDS, Boon, Has
from referee.games.precious_memories.effects.conditions import Condition
from referee.games.precious_memories.effects.descriptions import Cards, Word
from referee.games.precious_memories.effects.part import Nonsense, Part, capital, joined
from referee.games.precious_memories.effects.programs import Player, Program
from referee.games.precious_memories.effects.targets import THIS, Target, references_in
from referee.games.precious_memories.effects.vocabulary import EARLIER, NOTED, Fixed, Reference
from referee.games.precious_memories.messages import DECK, DISCARD, EX_DECK, HAND, NOWHERE, POINTS, Area
from referee.locales.wording import say


class Continuous(Part):
    condition: Condition
    boons: tuple[Boon, ...]
    # One of the two.
    target: Target | None = None
    player: Player | None = None

    @cached_property
    def layers(self) -> tuple[list[Boon], ...]:
        """What it gives on the field, round by round."""
        given = [boon for boon in self.boons if self.target and boon.has not in IN_HAND]
        return tuple([boon for boon in given if boon.round == layer] for layer in range(3))

    @cached_property
    def is_own(self) -> bool:
        return self.target is not None and self.target.reference is Reference.THIS

    @cached_property
    def is_keyword(self) -> bool:
        """One that its card simply has."""
        return self.is_own and not self.condition and self.boons[0].has in KEYWORDS

    def check(self) -> None:
        target = self.target
        if conditions.pile_of(self.condition) == HAND:
            raise Nonsense(say("a continuous ability can't work from a hand, which is hidden (PM-7)"))
        if references_in(self).intersection(NOTED):
            raise Nonsense(say("a continuous ability follows no action whose cards it could mean"))
        if target is None:
            if self.boons[0].has is Has.DISCOUNT:
                raise Nonsense(
                    say("'next' needs a timing or a trigger; or write: Each event in your hand costs 1 less")
                )
            return
        if target.reference in EARLIER or any(boon.times.that_many for boon in self.boons):
            raise Nonsense(say("a continuous ability follows no action that 'it' or 'that many' could mean"))
        in_hand = [boon.has in IN_HAND for boon in self.boons]
        if target.cards.area == HAND and not all(in_hand):
            raise Nonsense(say("only the cost and Free entry of a card in hand can change"))
        if any(in_hand) and target.cards.area != HAND and target != THIS:
            raise Nonsense(say("a cost or Free entry is for 'this', or for cards 'in your hand'"))
        if target.cards.area != HAND:
            target.check_on_field()

    def english(self) -> str:
        target, first = self.target, self.boons[0]
        if target == THIS and first.has in KEYWORDS and not (self.condition or self.boons[1:]):
            return f"{first.english().removeprefix('has ')}."
        if target is None:
            said = (self.player or Player.YOU).does(first.english())
        elif target.cards.area == HAND:
            said = f"each {target.cards.english(many=False)} {boons.english(self.boons, plural=False)}"
        else:
            said = f"{target} {boons.english(self.boons, target.is_plural)}"
        return capital(joined(self.condition and f"while {conditions.english(self.condition)},", f"{said}."))


class Timing(Part):
    # "main", "approach" or "interrupt"; and "own", "opponent" or "both".
    moment: str
    turn: str = "both"

    def english(self) -> str:
        return f"[{self.moment.title()}/{self.turn}]"


class Activated(Part):
    timings: tuple[Timing, ...]
    program: Program
    cost: int | None = None
    colour: str = ""
    rests: bool = False
    condition: Condition = ()
    # Its cost is to discard a character of one of these names from hand.
    discards: tuple[Word, ...] = ()

    @cached_property
    def pile(self) -> Area:
        return conditions.pile_of(self.condition)

    def check(self) -> None:
        self.program.check_references()
        if self.rests and self.pile:
            raise Nonsense(say("only a character on the field can be rested"))
        if self.discards and self.cost is not None:
            raise Nonsense(say("an ability has a [cost] or a [discard], and not both"))
        if self.program.needs_an_interrupt and any(timing.moment != "interrupt" for timing in self.timings):
            raise Nonsense(say("only an interrupt has something to negate"))

    def english(self) -> str:
        cost = self.cost is not None and f"[{joined('cost', str(self.cost), self.colour)}]"
        only = self.condition and f"[only if {conditions.english(self.condition)}]"
        discard = self.discards and f"[discard {Cards(names=self.discards)}]"
        opening = joined(*self.timings, cost, discard, self.rests and "[rest]", only)
        return f"{opening}: {self.program}" if self.program.sentences else f"{opening}."


class Happening(Fixed):
    ENTERS = "enters"
    PUT_ON_FIELD = "is put onto the field"
    APPROACHES = "approaches"
    BLOCKS = "blocks"
    BLOCKED = "is blocked"
    SCORES = "deals a point"
    KNOCKED_OUT = "is knocked out"
    KNOCKED_OUT_IN_APPROACH = "is knocked out in an approach"
    DISCARDED = "is discarded"
    RESTED = "is rested"
    ATTACHED = "is attached"
    PLAYED = "is played"
    TURN_ENDS = "turn ends"
    # It enters, or is put there.
    ARRIVES = "comes onto the field"
    LEAVES = "leaves the field"
    BEATS_BLOCKER = "knocks out its blocker"
    BEATS_ATTACKER = "knocks out the attacker"
    POINTED = "becomes a point"
    POINTED_BY_APPROACH = "becomes a point in an approach"
    PAID = "pays a cost"
    PAID_FOR_USE = "is discarded to pay for an ability"
    # By an effect, and not as a payment.
    DISCARDED_FROM_HAND = "is discarded from hand"
    DISCARDED_FROM_DECK = "is discarded from the deck"
    # From the field.
    RETURNS = "returns to hand"
    SHIFTS = "changes area"
    UNBLOCKED = "goes unblocked"
    USED = "has an ability used"
    # For any reason.
    RESTS = "becomes rested"
    READIES = "becomes ready"
    MAIN_PHASE_BEGINS = "main phase begins"
    TURN_BEGINS = "turn begins"
    APPROACH_PHASE_BEGINS = "approach phase begins"
    APPROACH_ENDS = "approach ends"
    APPROACH_PHASE_ENDS = "approach phase ends"
    # PM-44.
    TARGETED = "is targeted"
    # From the field.
    REMOVED = "is removed from the game"
    DECKED = "goes into the deck"
    COINED = "gets a coin"
    JUDGED = "faces a judgment"
    BEATS = "wins a judgment"
    FROM_POINTS = "comes onto the field from the points"
    FROM_DECK = "comes onto the field from the deck"
    FROM_EX_DECK = "comes onto the field from the ex deck"
    FROM_DISCARD = "comes onto the field from the discard"
    # A player's: once for each draw, of however many cards.
    DRAWS = "draw"
    DRAWS_BY_EFFECT = "draw by an effect"
    # Once for each card.
    DRAWS_ONE = "draw a single card"
    DRAWS_ONE_BY_EFFECT = "draw a single card by an effect"
    # What these set off takes their place.
    WOULD_FALL = "would be knocked out"
    WOULD_SCORE = "would deal a point"


MOMENTS = {
    Happening.TURN_ENDS: "At the end of {} turn",
    Happening.TURN_BEGINS: "At the start of {} turn",
    Happening.MAIN_PHASE_BEGINS: "At the start of {} main phase",
    Happening.APPROACH_PHASE_BEGINS: "At the start of {} approach phase",
    Happening.APPROACH_ENDS: "At the end of {} approach",
    Happening.APPROACH_PHASE_ENDS: "At the end of {} approach phase",
}
ORIGINS = {
    DISCARD: Happening.FROM_DISCARD,
    EX_DECK: Happening.FROM_EX_DECK,
    DECK: Happening.FROM_DECK,
    POINTS: Happening.FROM_POINTS,
}
DRAWINGS = Happening.DRAWS, Happening.DRAWS_BY_EFFECT, Happening.DRAWS_ONE, Happening.DRAWS_ONE_BY_EFFECT
REPLACED = Happening.WOULD_FALL, Happening.WOULD_SCORE
_PRESSING = {
    *MOMENTS,
    *REPLACED,
    Happening.DRAWS,
    Happening.DRAWS_ONE,
    Happening.UNBLOCKED,
    Happening.READIES,
}
_WHOSE = {Player.YOU: "your", Player.OPPONENT: "the opponent's"}
_LINKS = {
    Happening.ATTACHED: "to",
    Happening.BLOCKS: "",
    Happening.BLOCKED: "by",
    Happening.PAID: "for",
    Happening.JUDGED: "against",
    Happening.PAID_FOR_USE: "of",
}


class Cause(Part):
    happening: Happening
    once: bool = False
    subject: Target | None = None
    # The card whose effect did it; or what the subject is attached to, fights, or pays for.
    other: Target | None = None
    # Who played it, or whose turn it is.
    player: Player = Player.EACH
    # Any of these will do too.
    also: tuple[Happening, ...] = ()

    @cached_property
    def happenings(self) -> tuple[Happening, ...]:
        return self.happening, *self.also

    @property
    def instead(self) -> str:
        return "instead " * (self.happening in REPLACED)

    @property
    def names_the_beaten(self) -> bool:
        """Whether "the knocked-out cards" mean something after it."""
        return {*self.happenings} <= {Happening.BEATS, Happening.BEATS_BLOCKER, Happening.BEATS_ATTACKER}

    def check(self) -> None:
        for target in filter(None, (self.subject, self.other)):
            target.cards.check_public()

    def english(self) -> str:
        if self.happening in DRAWINGS:
            return f"{'When' if self.once else 'Every time'} {self.player.does(self.happening.value)}"
        if self.subject is None:
            return MOMENTS[self.happening].format(_WHOSE.get(self.player, "each"))
        said = f"{_watched(self.subject)} {' or '.join(one.value for one in self.happenings)}"
        said = said.replace("from the ex deck", "from the EX deck")
        if self.happening is Happening.PLAYED:
            said = self.player.does(f"play {_watched(self.subject)}")
        elif self.other:
            said = joined(said, _LINKS.get(self.happening, "by the effect of"), _watched(self.other))
        return f"{'When' if self.once else 'Every time'} {said}"


class Triggered(Part):
    cause: Cause
    condition: Condition
    program: Program
    # Other causes, which share its once a turn.
    twins: tuple[Cause, ...] = ()

    @cached_property
    def causes(self) -> tuple[Cause, ...]:
        return self.cause, *self.twins

    @cached_property
    def happenings(self) -> frozenset[Happening]:
        return frozenset(happening for cause in self.causes for happening in cause.happenings)

    def check(self) -> None:
        if conditions.pile_of(self.condition) == HAND and not self.happenings.isdisjoint(_PRESSING):
            raise Nonsense(
                say("a trigger in a hand waits for priority (PM-36), and by then this moment is over")
            )
        if self.twins and not all(cause.once for cause in self.causes):
            raise Nonsense(say("only causes that start with 'when' are joined: write two abilities"))
        self.program.check_references(
            *[Reference.BEATEN] * all(cause.names_the_beaten for cause in self.causes)
        )
        if self.program.needs_an_interrupt:
            raise Nonsense(say("only an interrupt has something to negate"))

    def english(self) -> str:
        when, does = (
            joined(
                ", or w".join([str(self.cause), *(str(twin)[1:] for twin in self.twins)]),
                self.condition and f"while {conditions.english(self.condition)}",
            ),
            self.program.english(),
        )
        return f"{when}, {self.cause.instead}{does[:1].lower()}{does[1:]}"


class Requirement(Part):
    condition: Condition

    def english(self) -> str:
        return f"Play only if {conditions.english(self.condition)}."


class Abilities(Part):
    breaks: bool = False
    requirements: tuple[Requirement, ...] = ()
    hosts: tuple[Cards, ...] = ()
    continuous: tuple[Continuous, ...] = ()
    activated: tuple[Activated, ...] = ()
    triggered: tuple[Triggered, ...] = ()
    ex: bool = False
    combi: bool = False
    # The rest of its text is declared and agreed (PM-42).
    by_hand: bool = False
    # Its other names and traits, wherever it is.
    aliases: tuple[Word, ...] = ()
    traits: tuple[Word, ...] = ()

    @cached_property
    def asks_what_paid(self) -> bool:
        return any(isinstance(part, conditions.PaidWith) for part in self.own_parts())

    @cached_property
    def piles(self) -> frozenset[Area]:
        """From which some of them work."""
        every: tuple[Continuous | Activated | Triggered, ...] = (
            *self.continuous,
            *self.activated,
            *self.triggered,
        )
        return frozenset(conditions.pile_of(one.condition) for one in every) - {NOWHERE}

    @cached_property
    def asks_what_effects_did(self) -> bool:
        return any(isinstance(part, conditions.Done) for part in self.walk())

    @cached_property
    def heard(self) -> frozenset[Happening]:
        """By its triggers, and by those that it can grant or set up."""
        return frozenset(one for part in self.walk() if isinstance(part, Cause) for one in part.happenings)

    def gaining(self, more: "Abilities") -> "Abilities":
        return replace(
            self,
            continuous=self.continuous + more.continuous,
            activated=self.activated + more.activated,
            triggered=self.triggered + more.triggered,
        )

    def check_as_stored(self) -> None:
        """Holds a tree from a log to what reading a card's text would have held it to."""
        for part in self.walk():
            if not isinstance(part, Part) or part.written:
                raise Nonsense(say("its tree holds words that could say anything"))
            part.check()
            if isinstance(part, Activated | Triggered):
                part.program.check_steps()

    def english(self) -> str:
        aliases = [f'Also named "{name}".' for name in self.aliases]
        aliases += [f"Also has <{trait}>." for trait in self.traits]
        hosts = (f"Attach only to {cards.one()}." for cards in self.hosts)
        rest = map(str, (*self.continuous, *self.activated, *self.triggered))
        marks = (
            self.by_hand and "By hand.",
            self.ex and "EX.",
            self.combi and "Combi.",
            self.breaks and "Break.",
        )
        return joined(*marks, *aliases, *self.requirements, *hosts, *rest)


# PM-1: it is played in one's own main phase, and does nothing.
BLANK_EVENT = Abilities(activated=(Activated((Timing("main", "own"),), Program()),))


def _watched(target: Target) -> str:
    if target.reference:
        return str(target)
    words = target.cards.english(many=False)
    return f"an{words}" if words.startswith("other ") else words if words[0] == '"' else target.cards.one()
