"""Holds what the clients were told about a match against its evidence."""

from collections import Counter
from collections.abc import Iterable, Iterator
from enum import Enum
from typing import NamedTuple

from chaos.testimony import Answer, Testimony, Witness
from referee.locales import sentences
from referee.log.envelope import Envelope, lines_of, read_envelope
from referee.match.history import History
from referee.v1.log_pb2 import Record, RefusalRecord
from referee.v1.result_pb2 import Result
from referee_replay.verify.match import verify_envelope
from referee_replay.verify.trust import Trust

# Referees' clocks may differ by so much.
_CLOCKS_AGREE_TO_SECONDS = 0.25


class Breach(Enum):
    LOST_RECEIPT = "receipts not in the log"
    REPEATED = "actions there twice, or never accepted"
    TWO_VERDICTS = "verdicts that differ, or refusals lost"
    GAP_OR_REPEAT = "streams with a gap or a repeat"
    LOST_SIGHTING = "records seen and then lost"
    DEADLINE = "deadlines not fired exactly once"
    EARLY = "clocks that ran out early"
    UNVERIFIED = "matches that don't verify or end"
    REQUEST = "officials' requests lost or doubled"
    BUNDLE = "bundles that don't verify or end"
    TWO_RESULTS = "tables or standings that disagree"
    ORPHAN = "matches orphaned or missing"
    TOKEN = "tokens issued twice"
    LIBRARY = "loads lost or doubled"
    FAILURE = "other failures"


class Finding(NamedTuple):
    breach: Breach
    detail: str


class Checked(NamedTuple):
    findings: list[Finding]
    result: Result | None
    # For the report.
    figures: dict[str, int]


def check_match(testimony: Testimony, evidence: bytes | None, public_key: str) -> Checked:
    """`evidence` is None if the log has gone."""
    envelope = Envelope("match", "", "", []) if evidence is None else read_envelope(lines_of(evidence))
    records = [Record.FromString(data) for _, data in envelope.records]
    found = [
        *_of_receipts(testimony, envelope, records),
        *_of_repeats(testimony, records),
        *_of_verdicts(testimony, [RefusalRecord.FromString(data) for _, data in envelope.refusals]),
        *_of_deadline(testimony, records),
        *of_answers(testimony.rulings, [(one.link.seq, one.command.ruling.reason) for one in records]),
        *(Finding(Breach.FAILURE, failure) for failure in testimony.failures),
    ]
    history = History()
    if evidence is None:
        found.append(Finding(Breach.UNVERIFIED, "its log has gone"))
    else:
        receipts = testimony.kept or [answers[0] for answers in testimony.receipts.values()]
        verification = verify_envelope(envelope, Trust([public_key], receipts))
        history = verification.history
        if verification.fault is not None:
            found.append(Finding(Breach.UNVERIFIED, verification.fault.message))
        elif history.latest.result is None:
            found.append(Finding(Breach.UNVERIFIED, f"it stands unfinished at record {len(records)}"))
    for witness in testimony.witnesses:
        found += _of_stream(witness, history)
    is_precious = any(record.command.begin.game == "precious-memories" for record in records[:1])
    return Checked(
        [Finding(breach, f"match {testimony.match_id}: {detail}") for breach, detail in found],
        history.latest.result if history.states else None,
        {
            "records of Precious Memories": len(records) * is_precious,
            "signed matches": any(record.command.begin.signed for record in records[:1]),
            "declarations": sum(one.command.action.notation.startswith("declare") for one in records),
            "records seen on streams": sum(len(witness.sightings) for witness in testimony.witnesses),
            "clocks left to run out": testimony.is_left_to_time_out,
        },
    )


def of_answers(answers: Iterable[Answer], logged: list[tuple[int, str]]) -> Iterator[Finding]:
    """`logged` has each record's number and request id."""
    for what, request_id, refused_at in answers:
        seqs = [seq for seq, one in logged if one == request_id]
        if len(seqs) > 1 or (refused_at is None and not seqs):
            yield Finding(Breach.REQUEST, f"{what} {request_id} is in the log {len(seqs)} times")
        elif seqs and refused_at is not None and seqs[0] <= refused_at:
            yield Finding(Breach.REQUEST, f"{what} {request_id} was refused, and is record {seqs[0]}")


def _of_receipts(testimony: Testimony, envelope: Envelope, records: list[Record]) -> Iterator[Finding]:
    logged = {
        (record.link.seq, record_hash.hex(), record.command.request_id)
        for record, (record_hash, _) in zip(records, envelope.records, strict=True)
    }
    for request_id, (receipt, *_) in testimony.receipts.items():
        if (receipt.seq, receipt.record_hash, request_id) not in logged:
            yield Finding(Breach.LOST_RECEIPT, f"record {receipt.seq}, {receipt.action}, is not in the log")
    hashes = {(seq, record_hash) for seq, record_hash, _ in logged}
    for receipt in testimony.kept:
        if not receipt.tournament_id and (receipt.seq, receipt.record_hash) not in hashes:
            yield Finding(Breach.LOST_RECEIPT, f"record {receipt.seq}, {receipt.kind}, is not in the log")


def _of_repeats(testimony: Testimony, records: list[Record]) -> Iterator[Finding]:
    commands = [one.command for one in records if one.command.WhichOneof("kind") in ("action", "commitment")]
    requests = Counter(command.request_id for command in commands)
    prompts = Counter((command.prompt_id, command.HasField("action")) for command in commands)
    for command in commands:
        if requests[command.request_id] > 1 or prompts[command.prompt_id, command.HasField("action")] > 1:
            yield Finding(Breach.REPEATED, f"prompt {command.prompt_id} was answered more than once")
        # The SDK opens a commitment by itself, and may leave a match that is over before the receipt comes.
        elif command.request_id not in testimony.receipts and not command.salt:
            yield Finding(Breach.REPEATED, f"nobody holds a receipt for the answer to {command.prompt_id}")


def _of_verdicts(testimony: Testimony, refusals: list[RefusalRecord]) -> Iterator[Finding]:
    for request_id, (first, *others) in testimony.receipts.items():
        if request_id in testimony.refusals or any(other != first for other in others):
            yield Finding(Breach.TWO_VERDICTS, f"the request of record {first.seq} had another verdict too")
    for request_id, answers in testimony.refusals.items():
        logged = [sentences.fill(one.refused) for one in refusals if one.command.request_id == request_id]
        if any(logged != [answer] for answer in answers):
            yield Finding(
                Breach.TWO_VERDICTS, f"refusal {answers[0].number} is not in the log once, as given"
            )


def _of_deadline(testimony: Testimony, records: list[Record]) -> Iterator[Finding]:
    fired = sum(event.HasField("timed_out") for record in records for event in record.events)
    if fired != testimony.is_left_to_time_out:
        yield Finding(Breach.DEADLINE, f"a clock ran out {fired} times")
    if fired:
        allowed, lasted = records[0].command.begin.time_control.move_seconds, testimony.seconds_at_most
        if not testimony.is_left_to_time_out:
            yield Finding(Breach.EARLY, f"a clock of {allowed:g} s ran out on a player who kept playing")
        elif lasted is not None and lasted < allowed - _CLOCKS_AGREE_TO_SECONDS:
            yield Finding(Breach.EARLY, f"a clock of {allowed:.1f} s ran out within {lasted:.1f} s")


def _of_stream(witness: Witness, history: History) -> Iterator[Finding]:
    seen, length = [sighting.seq for sighting in witness.sightings], len(history.records)
    last = witness.after_seq + len(seen)
    if seen != list(range(witness.after_seq + 1, last + 1)):
        yield Finding(Breach.GAP_OR_REPEAT, f"a stream that began after {witness.after_seq} brought {seen}")
    elif witness.stays_to_the_end and last < length:
        yield Finding(Breach.GAP_OR_REPEAT, f"a stream stopped at record {last} of {length}")
    for seq, digest in witness.sightings:
        if seq > length or witness.digest(history.update_at(seq, witness.viewer)) != digest:
            yield Finding(Breach.LOST_SIGHTING, f"a stream showed a record {seq} that is not in the log")
