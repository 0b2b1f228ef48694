"""What one kind of log is. The append loop, the verifier, backup and reindexing know no more of it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, Generic, TypeVar

from google.protobuf.message import Message

from referee.errors import BadInput
from referee.locales.wording import say, say_as
from referee.log.chain import AnyRecord

State = TypeVar("State")


class LogKind(ABC, Generic[AnyRecord, State]):
    """A state of None is the one before record 1."""

    # It begins its logs' names, and is the `kind` in their evidence.
    name: str
    record_type: type[AnyRecord]
    # Every index that `scores` can name.
    indexes: tuple[str, ...] = ()

    def log_name(self, log_id: str) -> str:
        return f"{self.name}:{log_id}"

    def id_of(self, log_name: str) -> str:
        return log_name.partition(":")[2]

    def decide(self, state: State | None, record: AnyRecord, now: int) -> Sequence[Any]:
        """The events that follow from the record's command. Raises Refusal or BadInput."""
        if not self.is_permitted(record):
            raise BadInput(say("The command is not one that its sender may give."))
        return self._events(state, record, now)

    @abstractmethod
    def _events(self, state: State | None, record: AnyRecord, now: int) -> Sequence[Message]: ...

    @abstractmethod
    def evolve(self, state: State | None, record: AnyRecord, past: Sequence[State] = ()) -> State:
        """`past` holds the states after records 1, 2 and so on, for a record that goes back to one."""

    def evolve_agreed(
        self, state: State | None, record: AnyRecord, past: Sequence[State], decided: Sequence[Any]
    ) -> State:
        """`evolve`, once the record `agrees` with `decided`, which may be quicker to fold than its own."""
        return self.evolve(state, record, past)

    def with_hash(self, state: State, record_hash: bytes) -> State:
        """After `evolve`: a record doesn't hold its own hash, which players sign."""
        return state

    @abstractmethod
    def request_key(self, record: AnyRecord) -> str:
        """Empty without a request id. Each sender has ids of their own, so none can spoil another's."""

    def is_permitted(self, record: AnyRecord) -> bool:
        """Who may give which command. Tokens enforce it; it stands here so that evidence is held to it."""
        return True

    def scores(self, state: State) -> Mapping[str, int]:
        """The indexes that list the log, with its score in each."""
        return {}

    def check_judgeable(self, record: AnyRecord) -> None:
        """Raises CannotJudge if, from this stored record on, the log is not for this process to judge."""

    def check_stored(self, state: State | None, record: AnyRecord) -> None:
        """Holds a stored command to what the service makes sure of before it decides. Raises BadInput."""

    def id_begun_by(self, record: AnyRecord) -> str:
        """Empty, unless the record is one that begins a log."""
        return ""

    def agrees(self, state: State | None, record: AnyRecord, decided: Sequence[Message]) -> bool:
        """Whether a record holds the events that its command gives. An old one's sentences become codes."""
        return list(getattr(record, "events", ())) == decided


def spoken(log_name: str) -> str:
    kind, _, log_id = log_name.partition(":")
    return say("{kind} {id}", kind=spoken_kind(kind), id=log_id) if log_id else spoken_kind(kind)


def spoken_kind(name: str) -> str:
    return {"match": say_as("a log", "match"), "tournament": say_as("a log", "tournament")}.get(name, name)
