"""What the clients were told, kept to be held against the logs."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from referee.games.seats import Viewer
from referee.v1.library_pb2 import LibraryChange
from referee.v1.log_pb2 import Receipt
from referee.v1.match_pb2 import Refused
from referee.v1.match_service_pb2 import WatchResponse
from referee.v1.tournament_pb2 import Standing
from referee.v1.tournament_service_pb2 import TournamentRound

Digest = Callable[[WatchResponse], bytes]


def digest_of(update: WatchResponse) -> bytes:
    return hashlib.blake2b(update.SerializeToString(deterministic=True), digest_size=8).digest()


def gist_of(update: WatchResponse) -> bytes:
    """What every release shows alike: a later one's views have more fields, and other sentences."""
    view = update.view
    legal = [action.notation for action in view.prompt.legal]
    gist = (view.seq, view.status, list(view.waiting_for), view.prompt.id, legal, view.result.winner)
    return hashlib.blake2b(repr(gist).encode() + view.clocks.SerializeToString(), digest_size=8).digest()


class Sighting(NamedTuple):
    seq: int
    digest: bytes


class Witness(NamedTuple):
    """One stream: a seat's or a spectator's."""

    viewer: Viewer
    # The record after which it began.
    after_seq: int
    stays_to_the_end: bool
    sightings: list[Sighting]
    digest: Digest

    def see(self, update: WatchResponse) -> None:
        self.sightings.append(Sighting(update.seq, self.digest(update)))


class Answer(NamedTuple):
    """To an official's request."""

    what: str
    request_id: str
    # None if it was accepted. Otherwise the log's length just after: a copy that was held up may yet count.
    refused_at: int | None = None


@dataclass
class Testimony:
    """Of one match."""

    match_id: str
    is_left_to_time_out: bool = False
    digest: Digest = digest_of
    # By request id, one for each answer: a request that was sent twice has two.
    receipts: dict[str, list[Receipt]] = field(default_factory=dict)
    refusals: dict[str, list[Refused]] = field(default_factory=dict)
    # All that the SDK was handed in signed play: for claims and openings too.
    kept: list[Receipt] = field(default_factory=list)
    # A ruling's reason is its request id, since an order from a tournament keeps only that.
    rulings: list[Answer] = field(default_factory=list)
    witnesses: list[Witness] = field(default_factory=list)
    # In true time, from before it was asked for until a spectator had seen its end.
    seconds_at_most: float | None = None
    # Errors that retrying didn't cure.
    failures: list[str] = field(default_factory=list)

    def witness(
        self, viewer: Viewer, after_seq: int, stays_to_the_end: bool
    ) -> Callable[[WatchResponse], None]:
        self.witnesses.append(Witness(viewer, after_seq, stays_to_the_end, [], self.digest))
        return self.witnesses[-1].see


@dataclass
class EventTestimony:
    """Of one tournament."""

    tournament_id: str
    answers: list[Answer] = field(default_factory=list)
    kept: list[Receipt] = field(default_factory=list)
    # As the organiser read them once it was over.
    rounds: list[TournamentRound] = field(default_factory=list)
    standings: list[Standing] = field(default_factory=list)
    bundle: bytes = b""
    failures: list[str] = field(default_factory=list)


class Load(NamedTuple):
    """Of the library. Each brings one card that no other has."""

    new_card: str
    change: LibraryChange
