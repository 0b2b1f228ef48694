"""An uploaded evidence file's verdict and report."""

from referee.errors import BadInput
from referee.games.seats import JUDGE, VIEWER_BY_NAME, Viewer
from referee.log.envelope import lines_of, read_envelope
from referee.text.decoding import decode
from referee.v1.log_pb2 import Record
from referee_replay.report import render_report
from referee_replay.report.verdict import FAILS, VERIFIES, Verdict, verdict_for
from referee_replay.verify.bundle import verify_bundle
from referee_replay.verify.bundle_file import is_bundle, matches_in
from referee_replay.verify.match import verify_match
from referee_replay.verify.receipts import read_receipts
from referee_replay.verify.trust import Trust, read_public_key
from referee_web import wire

_STRAY_RECEIPTS = "None of the receipts given is for this evidence."


def audit_upload(body: wire.Json) -> wire.Json:
    """Takes {evidence, receipts, public_key, eyes, match}, where `match` picks one out of an event's bundle.

    Answers with a `verdict`, and a match's `report` or a bundle's `matches`.
    """
    evidence, trust = wire.file_in(body, "evidence"), _trust(body)
    viewer = VIEWER_BY_NAME.get(wire.text_in(body, "eyes"), JUDGE)
    if not is_bundle(evidence):
        return _audit_match(evidence, trust, viewer)
    if not (wanted := wire.text_in(body, "match")):
        return _audit_bundle(evidence, trust)
    for match_id, file in matches_in(lines_of(evidence)):
        if match_id == wanted:
            return _audit_match(file, trust._replace(receipts=trust.receipts_of(match_id)), viewer)
    raise BadInput("This bundle holds no such match.")


def _trust(body: wire.Json) -> Trust:
    key, receipts = wire.text_in(body, "public_key").strip(), wire.file_in(body, "receipts")
    keys = [read_public_key(key)] if key else []
    try:
        return Trust(keys, read_receipts(decode(receipts)) if receipts else [])
    except BadInput as error:
        raise BadInput(f"The receipts file: {error}") from None


def _audit_match(evidence: bytes, trust: Trust, viewer: Viewer) -> wire.Json:
    found = verify_match(evidence, trust)
    if trust.receipts and found.is_verified and not found.receipts:
        raise BadInput(_STRAY_RECEIPTS)
    review = list(found.history.review(viewer))
    return {
        "verdict": verdict_for(found, viewer)._asdict(),
        "report": render_report(review, found, len(review)) if review else None,
    }


def _audit_bundle(evidence: bytes, trust: Trust) -> wire.Json:
    found = verify_bundle(lines_of(evidence), trust)
    if found.fault is not None:
        return {"verdict": Verdict("bad", FAILS, [found.fault.message])._asdict()}
    if trust.receipts and not found.receipts:
        raise BadInput(_STRAY_RECEIPTS)
    return {
        "verdict": Verdict("good", VERIFIES, [found.summary(), *found.grounds()])._asdict(),
        "matches": [[match_id, _title(file)] for match_id, file in matches_in(lines_of(evidence))],
    }


def _title(evidence: bytes) -> str:
    _, first = read_envelope(lines_of(evidence)).records[0]
    setup = Record.FromString(first).command.begin
    return f"Round {setup.tournament.round}, table {setup.tournament.table}: {' v '.join(setup.names)}"
