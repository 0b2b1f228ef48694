"""Holds what the clients were told about a match against its evidence."""

from collections import Counter
from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from chaos.testimony import Testimony, Witness, digest_of
from referee.locales import sentences
from referee.log.envelope import Envelope, lines_of, read_envelope
from referee.match.history import History
from referee.v1.log_pb2 import Record, RefusalRecord
from referee_replay.verify.match import verify_envelope
from referee_replay.verify.trust import Trust


class Breach(Enum):
    LOST_RECEIPT = "receipts not in the log"
    REPEATED = "actions there twice, or never accepted"
    TWO_VERDICTS = "verdicts that differ, or refusals lost"
    GAP_OR_REPEAT = "streams with a gap or a repeat"
    LOST_SIGHTING = "records seen and then lost"
    DEADLINE = "deadlines not fired exactly once"
    UNVERIFIED = "matches that don't verify or end"
    FAILURE = "other failures"


class Finding(NamedTuple):
    breach: Breach
    detail: str


def check_match(testimony: Testimony, evidence: bytes | None, public_key: str) -> list[Finding]:
    """`evidence` is None if the log has gone."""
    envelope = Envelope("match", "", "", []) if evidence is None else read_envelope(lines_of(evidence))
    records = [Record.FromString(data) for _, data in envelope.records]
    found = [
        *_of_receipts(testimony, envelope, records),
        *_of_repeats(testimony, records),
        *_of_verdicts(testimony, [RefusalRecord.FromString(data) for _, data in envelope.refusals]),
        *_of_deadline(testimony, records),
        *(Finding(Breach.FAILURE, failure) for failure in testimony.failures),
    ]
    history = History()
    if evidence is None:
        found.append(Finding(Breach.UNVERIFIED, "its log has gone"))
    else:
        receipts = [answers[0] for answers in testimony.receipts.values()]
        verification = verify_envelope(envelope, Trust([public_key], receipts))
        history = verification.history
        if verification.fault is not None:
            found.append(Finding(Breach.UNVERIFIED, verification.fault.message))
        elif history.latest.result is None:
            found.append(Finding(Breach.UNVERIFIED, f"it stands unfinished at record {len(records)}"))
    for witness in testimony.witnesses:
        found += _of_stream(witness, history)
    return [Finding(breach, f"match {testimony.match_id}: {detail}") for breach, detail in found]


def _of_receipts(testimony: Testimony, envelope: Envelope, records: list[Record]) -> Iterator[Finding]:
    logged = {
        (record.link.seq, record_hash.hex(), record.command.request_id)
        for record, (record_hash, _) in zip(records, envelope.records, strict=True)
    }
    for request_id, (receipt, *_) in testimony.receipts.items():
        if (receipt.seq, receipt.record_hash, request_id) not in logged:
            yield Finding(Breach.LOST_RECEIPT, f"record {receipt.seq}, {receipt.action}, is not in the log")


def _of_repeats(testimony: Testimony, records: list[Record]) -> Iterator[Finding]:
    commands = [record.command for record in records if record.command.HasField("action")]
    requests = Counter(command.request_id for command in commands)
    prompts = Counter(command.prompt_id for command in commands)
    for command in commands:
        if requests[command.request_id] > 1 or prompts[command.prompt_id] > 1:
            yield Finding(Breach.REPEATED, f"prompt {command.prompt_id} was answered more than once")
        elif command.request_id not in testimony.receipts:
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


def _of_stream(witness: Witness, history: History) -> Iterator[Finding]:
    seen, length = [sighting.seq for sighting in witness.sightings], len(history.records)
    last = witness.after_seq + len(seen)
    if seen != list(range(witness.after_seq + 1, last + 1)):
        yield Finding(Breach.GAP_OR_REPEAT, f"a stream that began after {witness.after_seq} brought {seen}")
    elif witness.stays_to_the_end and last < length:
        yield Finding(Breach.GAP_OR_REPEAT, f"a stream stopped at record {last} of {length}")
    for seq, digest in witness.sightings:
        if seq > length or digest_of(history.update_at(seq, witness.viewer)) != digest:
            yield Finding(Breach.LOST_SIGHTING, f"a stream showed a record {seq} that is not in the log")
