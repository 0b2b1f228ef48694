"""What a match asks of a game in which players declare effects, and judges repair positions, in sentences."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import lru_cache
from typing import Any, Generic, NamedTuple

from referee.games.game import Action, AnyGame, Event, State
from referee.games.seats import NOBODY, Seat
from referee.v1.dispute_pb2 import Declaration, Ruling
from referee.v1.term_pb2 import Term


class Basis(Enum):
    """What stands in the place of the referee's own judgment."""

    # A card whose text the referee doesn't know was played, used by Break, or brought in by an effect.
    PLAYED = auto()
    BROKEN = auto()
    BROUGHT_IN = auto()
    AGREED = auto()
    UPHELD = auto()
    REPLACED = auto()
    REPAIRED = auto()


class Aside(NamedTuple):
    """How a declaration that is under way bears on the clocks."""

    # Still in the decision in which they declared, so their move time is not renewed.
    declarer: Seat = NOBODY
    # Asked something only because of it.
    interrupted: Seat = NOBODY


class ByHand(ABC, Generic[State, Action, Event]):
    """A game has one as its `by_hand`. Logs hold sentences as a code, so that deciding needs no grammar."""

    @abstractmethod
    def read(self, sentences: str, /) -> Term:
        """Raises BadInput."""

    @abstractmethod
    def check_reading(self, sentences: str, code: Term, /) -> None:
        """Raises BadInput for a stored code that can't have come from these words."""

    @abstractmethod
    def is_stored_declaration(self, action: Action) -> bool:
        """Whether it is a declaration as `parse` gives them. Raises BadInput for a forged one."""

    def reads_otherwise(self, action: Action) -> bool:
        """Whether it is a stored declaration whose words, read today, don't give its tree."""
        return False

    def shown_name(self, card_name: str) -> str:
        """A declaration's `card_name`, for the reader."""
        return card_name

    @abstractmethod
    def waiting(self, state: State) -> Declaration | None:
        """The one that awaits consent or a judge."""

    @abstractmethod
    def is_objection(self, events: Sequence[Event]) -> bool:
        """Whether an action with these events refuses consent."""

    @abstractmethod
    def settle(self, state: State, ruling: Ruling) -> Sequence[Event]:
        """What follows for the waiting declaration. It lapses, unless the ruling is one of those for it."""

    @abstractmethod
    def repair(self, state: State, ruling: Ruling) -> Sequence[Event]:
        """Raises Refusal or BadInput."""

    @abstractmethod
    def aside(self, state: State) -> Aside:
        """Old logs' clocks depend on it for ever."""

    @abstractmethod
    def unjudged(self, state: State, events: Sequence[Event]) -> Iterator[tuple[Basis, Declaration]]:
        """What one record did by hand. All of it is public."""


@lru_cache(64)
def by_hand_of(game: AnyGame) -> ByHand[Any, Any, Any] | None:
    found = getattr(game, "by_hand", None)
    return found if found is not None and isinstance(found, ByHand) else None
