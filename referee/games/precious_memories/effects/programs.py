"""An ability's sentences, and the flat list of steps that they run as: one number says how far it has got."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import field
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from referee.errors import Refusal
from referee.games.precious_memories.effects.descriptions import Likeness
from referee.games.precious_memories.effects.part import Nonsense, Part, capital
from referee.games.precious_memories.effects.targets import IT, Target, references_in
from referee.games.precious_memories.effects.vocabulary import NOTED, Fixed, Reference
from referee.locales.wording import say

if TYPE_CHECKING:
    from referee.games.precious_memories.rules.run import Run
    from referee.games.precious_memories.rules.things import Thing
    from referee.games.precious_memories.state import State

_ENDINGS = {"search": "searches", "attach": "attaches", "ready": "readies", "can't": "can't", "must": "must"}


class Player(Fixed):
    YOU = "you"
    OPPONENT = "the opponent"
    EACH = "each player"
    # In steps only: the two halves of EACH.
    TURN_PLAYER = "turn player"
    OTHER_PLAYER = "other player"

    @property
    def whose(self) -> str:
        return "your" if self is Player.YOU else "their"

    def does(self, deed: str) -> str:
        verb, space, rest = deed.partition(" ")
        return f"{self.value} {deed if self is Player.YOU else _ENDINGS.get(verb, f'{verb}s') + space + rest}"


class Step(NamedTuple):
    verb: "Verb"
    # It returns False to skip the `span` steps that follow.
    do: Callable[["Run"], bool | None]
    target: Target = IT
    span: int = 0
    # Its player picks among the target's cards, and so sees them.
    picks: bool = False
    player: Player = Player.YOU


class Verb(Part):
    """One instruction. Its fields are the children of the grammar's line that has its `code`, in order."""

    player: Player = field(default=Player.YOU, kw_only=True)
    # Its sentence begins with "Then", which changes nothing.
    then: bool = field(default=False, kw_only=True)
    needs_an_interrupt: ClassVar[bool] = False
    # A player does it, and its words may begin with who.
    is_a_deed: ClassVar[bool] = True
    # Of "this", it would say nothing on a support.
    needs_a_character: ClassVar[bool] = False
    # What later sentences may call its cards.
    notes: ClassVar[Reference | None] = None
    # Its words end with a clause, which would take in whatever followed.
    is_open: ClassVar[bool] = False

    def __str__(self) -> str:
        """As a question quotes it."""
        return capital(super().__str__())

    def sentence(self, after: Player = Player.YOU) -> str:
        """`english`, with whoever does it. "You" goes without saying, unless another did the last."""
        is_named = self.is_a_deed and (self.player, after) != (Player.YOU, Player.YOU)
        return self.player.does(self.english()) if is_named else self.english()

    def do(self, run: "Run") -> bool | None:
        """As much as it can (PM-34)."""
        raise NotImplementedError

    def suits(self, run: "Run", thing: "Thing") -> bool:
        """Whether it would do anything to a card."""
        return True

    def why_not_begin(self, state: "State", source: "Thing") -> Refusal | None:
        """Against playing an ability whose first sentence this is."""
        return None

    def check_step(self, step: Step, earlier: Sequence[Step]) -> None:
        """Raises Nonsense for one of its steps that can't work where it stands in a program."""

    def own_steps(self) -> tuple[Step, ...]:
        """For one player."""
        return (Step(self, self.do),)

    def steps(self) -> tuple[Step, ...]:
        players = (Player.TURN_PLAYER, Player.OTHER_PLAYER) if self.player is Player.EACH else (self.player,)
        return tuple(step._replace(player=player) for player in players for step in self.own_steps())


class Program(Part):
    sentences: tuple[Verb, ...] = ()

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        return tuple(step for verb in self.sentences for step in verb.steps())

    @property
    def needs_an_interrupt(self) -> bool:
        return any(step.verb.needs_an_interrupt for step in self.steps)

    @cached_property
    def recalls(self) -> frozenset[Reference]:
        """The references that must be kept in mind even when their cards have moved on."""
        likened = {part.reference for part in self.own_parts() if isinstance(part, Likeness)}
        return frozenset(likened | references_in(self).intersection(NOTED))

    def check_references(self, *given: Reference) -> None:
        """For an ability's whole program."""
        noted = {part.notes for part in self.own_parts() if isinstance(part, Verb)}.union(given)
        for reference in NOTED:
            if reference in self.recalls and reference not in noted:
                raise Nonsense(
                    say("no action of this ability gives '{reference}'", reference=reference.value)
                )

    def check_steps(self) -> None:
        """For one that runs by itself, and not as a part of another."""
        for at, step in enumerate(self.steps):
            step.verb.check_step(step, self.steps[:at])

    def english(self) -> str:
        return " ".join(capital(f"{'then ' * verb.then}{words}.") for verb, words in self._worded())

    def as_clause(self) -> str:
        """Inside another's sentence."""
        *first, (_, last) = self._worded()
        return ", then ".join([*(f"({words})" if verb.is_open else words for verb, words in first), last])

    def _worded(self) -> Iterator[tuple[Verb, str]]:
        for verb, after in zip(
            self.sentences, (Player.YOU, *(verb.player for verb in self.sentences)), strict=False
        ):
            yield verb, verb.sentence(after)
