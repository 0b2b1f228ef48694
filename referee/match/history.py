"""A whole match, with its state after every record."""

from collections import defaultdict
from collections.abc import Iterator

from referee.errors import BadInput
from referee.games.seats import SEATS, Viewer, eyes_of, sees_secrets
from referee.locales import sentences
from referee.locales.wording import say
from referee.match import views
from referee.match.evolve import evolve, rewinds_to
from referee.match.narration import narrate
from referee.match.state import MatchState
from referee.v1.judge_service_pb2 import PreviewRewindResponse, ReviewMatchResponse, ShownRefusal
from referee.v1.log_pb2 import Record, RefusalRecord
from referee.v1.match_service_pb2 import WatchResponse

Disclosure = PreviewRewindResponse.Disclosure


class History:
    def __init__(self) -> None:
        self.records: list[Record] = []
        self.states: list[MatchState] = []
        self.refusals: list[RefusalRecord] = []

    def add(self, record: Record, record_hash: bytes = b"") -> None:
        """Only a signed match needs the hash."""
        self.keep(record, self.after(record, record_hash))

    def after(self, record: Record, record_hash: bytes) -> MatchState:
        return evolve(self.states[-1] if self.states else None, record, self.states).with_hash(record_hash)

    def keep(self, record: Record, state: MatchState) -> None:
        self.states.append(state)
        self.records.append(record)

    @property
    def latest(self) -> MatchState:
        return self.states[-1]

    def state_at(self, seq: int) -> MatchState:
        if not 1 <= seq <= len(self.states):
            raise BadInput(
                say(
                    "There is no record {seq}: the match has records 1 to {count}.",
                    seq=seq,
                    count=len(self.states),
                )
            )
        return self.states[seq - 1]

    def update_at(self, seq: int, viewer: Viewer) -> WatchResponse:
        state = self.state_at(seq)
        return views.update(self.records[seq - 1], state, viewer)

    def review(
        self, viewer: Viewer, up_to: int | None = None, after: int = 0
    ) -> Iterator[ReviewMatchResponse]:
        """All that one viewer may know of the match, record by record."""
        refusals = defaultdict(list)
        for refusal in self.refusals:
            if sees_secrets(viewer, refusal.command.seat):
                shown = ShownRefusal(
                    seat=refusal.command.seat,
                    notation=refusal.command.action.notation,
                    refused=sentences.filled(refusal.refused),
                    time_ms=refusal.link.time_ms,
                )
                refusals[refusal.after_seq].append(shown)
        for state in self.states[after:up_to]:
            yield ReviewMatchResponse(update=self.update_at(state.seq, viewer), refusals=refusals[state.seq])

    def line_of_play(self, seq: int) -> list[int]:
        """The records that lead to `seq`, without those that a rewind abandoned."""
        line = []
        while seq:
            line.append(seq)
            seq = rewinds_to(self.records[seq - 1]) or seq - 1
        return line[::-1]

    def seen_since(self, seq: int) -> Iterator[Disclosure]:
        """What each player has been shown after `seq` that was hidden from them."""
        for seat in SEATS:
            for state in self.states[seq:]:
                for sentence in narrate(self.update_at(state.seq, eyes_of(seat))):
                    if sentence.discloses:
                        yield Disclosure(seat=seat, seq=state.seq, text=sentence.text)
                if state.ended_seq == state.seq:
                    text = say("The match was over, so its evidence, with every secret, could be exported.")
                    yield Disclosure(seat=seat, seq=state.seq, text=text)
