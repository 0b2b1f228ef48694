"""All that the check asks of today's code."""

from pathlib import Path
from typing import NamedTuple

from referee.v1.seat_pb2 import Viewer
from referee_replay import verify_evidence
from referee_replay.verify.match import verify_match


class Failure(NamedTuple):
    # 0 blames no record.
    seq: int
    problem: str


def failure_of(path: Path) -> Failure | None:
    """A match's evidence or a bundle, as `referee verify` judges it."""
    audit = verify_evidence(path)
    return None if audit.verified else Failure(audit.seq, audit.problem)


class Replayed:
    """A match's evidence, verified."""

    def __init__(self, evidence: bytes) -> None:
        found = verify_match(evidence)
        self.failure = found.fault and Failure(found.fault.seq, found.fault.message)
        self._history = found.history

    def review(self, viewer: Viewer.ValueType) -> list[bytes]:
        """What ReviewMatch would send."""
        return [step.SerializeToString() for step in self._history.review(viewer)]
