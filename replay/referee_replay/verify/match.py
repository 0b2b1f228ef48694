"""Checks a match's evidence: the chain, every verdict again, the seal, and what the reader brought."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from referee.errors import BadInput, Refusal
from referee.games.seats import SEATS, Seat
from referee.locales.wording import say, say_as, translated
from referee.log import chain
from referee.log.chain import BrokenChain, Head
from referee.log.envelope import Envelope, Fault, lines_of, read_envelope
from referee.log.holders import Unproved
from referee.match.history import History
from referee.match.kind import MATCH
from referee.match.narration import narrate_result
from referee.match.versions import is_same_refusal
from referee.text.prose import paragraph
from referee.text.typed import printable, quoted
from referee.v1.log_pb2 import Record, RefusalRecord
from referee_replay.verify import agreement
from referee_replay.verify.caveats import by_hand, interventions, reader, terms
from referee_replay.verify.caveats.caveat import Caveat, Note, official, player, records_named, some
from referee_replay.verify.limits import standing_limits
from referee_replay.verify.records import decided_again, fault_at
from referee_replay.verify.signers import claims_in, moves_of
from referee_replay.verify.trust import Trust, is_own, key_ground, receipt_grounds


@dataclass
class Verification:
    envelope: Envelope
    # The match, as far as its first bad record.
    history: History = field(default_factory=History)
    fault: Fault | None = None
    trust: Trust = field(default_factory=Trust)

    @property
    def receipts(self) -> int:
        return len(self.trust.receipts_of(self.envelope.id))

    @property
    def fingerprints(self) -> list[str]:
        return [key for _, _, key in claims_in(self.history)]

    @property
    def is_verified(self) -> bool:
        return self.fault is None

    @property
    def match_ids(self) -> list[str]:
        return [self.envelope.id]

    @property
    def records(self) -> int:
        return len(self.envelope.records)

    def summary(self) -> str:
        state = self.history.latest
        names = state.setup.names
        outcome = say("Not finished.") if state.result is None else narrate_result(state.result, names).text
        return paragraph(match_heading(translated(state.game.title), names), outcome)

    def grounds(self) -> list[str]:
        """What is proved, in plain words."""
        return [
            say(
                "The records ({records}) and refusals ({count}) chain up to the seal.",
                records=self.records,
                count=len(self.history.refusals),
            ),
            say("Every verdict was decided again, with the same outcome."),
            *self._signed_grounds(),
            key_ground(self.envelope.public_key, bool(self.trust.public_keys)),
            *receipt_grounds(self.receipts, len(self.trust.receipts)),
        ]

    def _signed_grounds(self) -> Iterator[str]:
        history, own = self.history, self.trust.player_keys
        for seat in SEATS:
            claimed = dict.fromkeys(key for _, whose, key in claims_in(history) if whose == seat)
            if keys := [say("{key} (yours)", key=key) if key in own else key for key in claimed]:
                who, moves = player(history.latest.setup.names, seat), len(moves_of(history, seat))
                held = (
                    say("the key {key}", key=keys[0])
                    if len(keys) == 1
                    else say("one of the keys {keys}", keys=some(keys))
                )
                yield (
                    say(
                        "Every move of {who} is signed ({moves:,}), by {held}.",
                        who=who,
                        moves=moves,
                        held=held,
                    )
                    if moves
                    else say(
                        "The seat of {who} was claimed by {held}, and no move of its is in the log.",
                        who=who,
                        held=held,
                    )
                )
        if opened := sum(bool(record.command.salt) for record in history.records):
            yield say(
                "Each choice made at once ({opened:,}) was opened only after both seats had committed.",
                opened=opened,
            )

    def caveats(self) -> list[Caveat]:
        return [note.in_match(self.envelope.id) for note in self.notes()]

    def notes(self, reader_seats: Collection[Seat] = ()) -> list[Note]:
        """A bundle may know of a seat as the reader's from another match."""
        history, trust = self.history, self.trust
        seats = {receipt.seat for receipt in filter(is_own, trust.receipts_of(self.envelope.id))}
        seats.update(reader_seats, (seat for _, seat, key in claims_in(history) if key in trust.player_keys))
        effects = list(by_hand.notes(history))
        notes = [
            *terms.notes(history),
            *reader.notes(history, trust, seats),
            *effects,
            *interventions.notes(history, {note.seq for note in effects}),
        ]
        return sorted(notes, key=lambda note: note.seq)

    def limits(self) -> list[str]:
        unknown = set(self.fingerprints) - set(self.trust.player_keys)
        said = standing_limits(self.history.latest.game, has_unknown_keys=bool(unknown))
        looks = [record for record in self.history.records if record.command.HasField("look")]
        if who := list(dict.fromkeys(official(record.command) for record in looks)):
            where = records_named([record.link.seq for record in looks])
            said.append(
                printable(say("What {who} did with the secrets seen at {where}.", who=some(who), where=where))
            )
        return said


def match_heading(game: str, names: Sequence[str]) -> str:
    return say("{game}, {a} v {b}.", game=translated(game), a=names[0], b=names[1])


def verify_match(data: bytes, trust: Trust | None = None) -> Verification:
    """Raises BadInput only if `data` is no match's evidence at all, or can't be judged here."""
    lines = lines_of(data)
    envelope = read_envelope(lines)
    if envelope.fault is None and next(lines, None) is not None:
        envelope.fault = Fault(say("Something has been added after the seal."), len(envelope.records) + 1)
    found = verify_envelope(envelope, trust or Trust())
    found.fault = found.fault or found.trust.player_key_fault(
        found.history.latest.setup.signed, found.fingerprints, is_event=False
    )
    return found


def verify_envelope(envelope: Envelope, trust: Trust) -> Verification:
    if envelope.kind != MATCH.name:
        raise BadInput(say("This is the evidence of a {kind}, not of a match.", kind=quoted(envelope.kind)))
    found = Verification(envelope, trust=trust)
    found.fault = (
        _records_fault(found)
        or _refusals_fault(found)
        or envelope.fault
        or (None if envelope.records else Fault(say("Record 1 is missing."), 1))
        or agreement.match_fault(trust, envelope, found.history)
        or trust.key_fault(envelope)
    )
    return found


def _records_fault(found: Verification) -> Fault | None:
    history = found.history
    try:
        for record, state in decided_again(MATCH, found.envelope, history.states):
            history.records.append(record)
            history.states.append(state)
    except BrokenChain as broken:
        return fault_at(broken)
    return None


def _refusals_fault(found: Verification) -> Fault | None:
    if not found.envelope.refusals:
        return None
    head, history, records = Head(), found.history, found.envelope.records
    applied = {MATCH.request_key(record): record.link.seq for record in history.records}
    try:
        for stated_hash, data in found.envelope.refusals:
            refusal, head = chain.follow(head, data, stated_hash, RefusalRecord)
            if (
                not 1 <= refusal.after_seq <= len(records)
                or records[refusal.after_seq - 1][0] != refusal.after_hash
            ):
                seq = min(refusal.after_seq, len(records) + 1)
                message = say(
                    "Record {seq} is not the one that refusal {number} was given on: "
                    "it, or one before it, has been replaced.",
                    seq=seq,
                    number=head.seq,
                )
                return found.envelope.fault or Fault(message, seq)
            if not _is_refused_again(history, refusal):
                raise BrokenChain(head.seq, say("doesn't follow from the rules"))
            if (request := MATCH.request_key(refusal)) and request in applied:
                seq = applied[request]
                return Fault(
                    say(
                        "Record {seq} applies the request that refusal {number} refused.",
                        seq=seq,
                        number=head.seq,
                    ),
                    seq,
                )
            history.refusals.append(refusal)
    except BrokenChain as broken:
        why = broken.why.replace(say_as("of a log", "record"), say_as("of a log", "refusal"))
        return Fault(say("Refusal {seq} {why}.", seq=broken.seq, why=why))
    return None


def _is_refused_again(history: History, refusal: RefusalRecord) -> bool:
    state, record = history.state_at(refusal.after_seq), Record(command=refusal.command)
    if not record.command.HasField("action"):
        return False
    try:
        MATCH.check_stored(state, record)
        MATCH.decide(state, record, state.time_ms)
    except Unproved:  # It is never logged: anyone could make one in a player's name.
        return False
    except Refusal as again:
        return is_same_refusal(state.setup, refusal.refused, again)
    except Exception:  # A forged refusal can hold anything.
        return False
    return False
