"""The public Python API."""

import subprocess
import sys

import pytest
from google.protobuf.json_format import MessageToJson

import referee_replay
from referee.v1.log_pb2 import Receipt
from referee.v1.seat_pb2 import VIEWER_A, VIEWER_B, VIEWER_SPECTATOR, VIEWER_UNSPECIFIED
from referee_replay import replay_match, verify_evidence
from tests.support.matches import MATCH_ID, SIGNER, LocalMatch


@pytest.fixture
def match():
    return LocalMatch().play("a: parry 6", "b: hit 4", "b: concede")


def without_record(evidence, seq):
    lines = evidence.splitlines(keepends=True)
    return b"".join(lines[:seq] + lines[seq + 1 :])


def test_the_public_names_only_ever_grow():
    assert {"Audit", "Line", "Replay", "replay_match", "verify_evidence"} <= set(referee_replay.__all__)
    assert all(getattr(referee_replay, name).__name__ == name for name in referee_replay.__all__)


def test_drawing_a_table_does_not_load_the_verifier():
    code = "import sys, referee_replay.terminal.screen; sys.exit('referee_replay.verify' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_path_and_its_content_verify_alike_with_a_key_and_receipts(match, tmp_path):
    path, kept = tmp_path / "match.jsonl", tmp_path / "kept"
    path.write_bytes(match.evidence())
    kept.write_text(MessageToJson(match.receipt(3)))
    trust = {"public_keys": [SIGNER.public_key.upper()], "receipts": [match.receipt(2), kept]}
    audit = verify_evidence(match.evidence(), **trust)
    assert (audit.verified, audit.match_ids, audit.records) == (True, (MATCH_ID,), 4)
    assert "It agrees with the receipts given (2)." in audit.grounds
    assert verify_evidence(path, **trust) == verify_evidence(str(path), **trust) == audit


def test_a_fault_is_told_from_a_file_that_cant_be_judged(match, tmp_path):
    doctored = verify_evidence(without_record(match.evidence(), 3))
    assert (doctored.verified, doctored.judged, doctored.seq, doctored.grounds) == (False, True, 3, ())
    assert "another key" in verify_evidence(match.evidence(), public_keys=["0" * 64]).problem
    for source in (b"hello", tmp_path / "missing"):
        audit = verify_evidence(source)
        assert (audit.verified, audit.judged) == (False, False)
        with pytest.raises(ValueError):
            replay_match(source)


@pytest.mark.parametrize("check", [verify_evidence, lambda *a, **k: replay_match(*a, **k).audit])
def test_what_the_reader_brings_must_be_sound_and_for_this_match(match, check):
    assert "None of the receipts" in check(match.evidence(), receipts=[Receipt(match_id="another")]).problem
    with pytest.raises(ValueError, match="64 hex digits"):
        check(match.evidence(), public_keys=["abc"])


def test_each_viewer_is_shown_only_what_they_saw(match):
    replay = replay_match(match.evidence())
    assert (replay.audit.verified, replay.last_seq, replay.view().result.winner) == (True, 4, 1)
    told = {eyes: replay.narration(eyes, at=2)[0].text for eyes in (VIEWER_A, VIEWER_B, VIEWER_SPECTATOR)}
    assert ["6" in text for text in told.values()] == [True, False, False]
    assert replay.update(VIEWER_B, at=2) == match.history.update_at(2, VIEWER_B)
    assert replay.narration(at=4)[0] == ("Bo concedes.", "REF-1")


def test_a_doctored_match_replays_up_to_its_first_bad_record(match):
    replay = replay_match(without_record(match.evidence(), 3))
    assert (replay.audit.seq, replay.last_seq, replay.view().seq) == (3, 2, 2)
    for at in (0, 3):
        with pytest.raises(ValueError, match="no record"):
            replay.view(at=at)
    with pytest.raises(ValueError, match="no viewer"):
        replay.view(VIEWER_UNSPECIFIED)
