"""Verifies files, one or a whole event's, on every core."""

import multiprocessing
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

from referee import limits
from referee.errors import BadInput
from referee.files import read_bytes
from referee.log.envelope import Fault, lines_of
from referee.match.narration import narrate_result
from referee_replay.verify.bundle import verify_bundle
from referee_replay.verify.bundle_file import bundle_lines, is_bundle, is_large_bundle
from referee_replay.verify.match import verify_match
from referee_replay.verify.trust import Trust

# Below this, starting more processes costs more than it saves.
_BYTES_WORTH_SHARING = 2_000_000


class Audit(NamedTuple):
    path: Path
    fault: Fault | None = None
    # False if it is no evidence at all; `fault` says why.
    is_readable: bool = True
    # What the file shows, and what believing it rests on.
    summary: str = ""
    grounds: Sequence[str] = ()
    match_ids: Sequence[str] = ()
    public_key: str = ""
    records: int = 0


def evidence_files(paths: Sequence[Path]) -> list[Path]:
    """A folder stands for every .jsonl file under it."""
    files: list[Path] = []
    for path in paths:
        found = [path]
        if path.is_dir():
            found = sorted(one for one in path.rglob("*") if one.suffix.lower() == ".jsonl" and one.is_file())
        if not found:
            raise BadInput(f"{path} holds no evidence: no file under it ends in .jsonl.")
        files += found
    return files


def audit_all(files: Sequence[Path], trust: Trust) -> Iterator[Audit]:
    """In the files' order."""
    audit = partial(audit_file, trust=trust)
    workers = min(len(files), os.cpu_count() or 1)
    if workers == 1 or sum(file.stat().st_size for file in files if file.is_file()) < _BYTES_WORTH_SHARING:
        yield from map(audit, files)
        return
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"))
    try:
        yield from pool.map(audit, files, chunksize=max(1, min(20, len(files) // (8 * workers))))
    finally:
        pool.shutdown(cancel_futures=True)


def audit_file(path: Path, trust: Trust) -> Audit:
    try:
        if is_large_bundle(path):
            return _audit_bundle(path, bundle_lines(path), trust)
        data = read_bytes(path, limits.EVIDENCE_BYTES)
        if is_bundle(data):
            return _audit_bundle(path, lines_of(data), trust)
        return _audit_match(path, data, trust)
    except BadInput as error:
        return Audit(path, Fault(str(error)), is_readable=False)


def _audit_bundle(path: Path, lines: Iterator[bytes], trust: Trust) -> Audit:
    found = verify_bundle(lines, trust)
    records = len(found.envelope.records) + found.match_records
    audit = Audit(
        path, found.fault, match_ids=found.match_ids, public_key=found.envelope.public_key, records=records
    )
    return audit if found.fault else audit._replace(summary=found.summary(), grounds=found.grounds())


def _audit_match(path: Path, data: bytes, trust: Trust) -> Audit:
    found = verify_match(data, trust)
    envelope = found.envelope
    audit = Audit(
        path,
        found.fault,
        match_ids=[envelope.id],
        public_key=envelope.public_key,
        records=len(envelope.records),
    )
    if not found.is_verified:
        return audit
    state = found.history.latest
    names = state.setup.names
    outcome = "Not finished." if state.result is None else narrate_result(state.result, names).text
    return audit._replace(
        summary=f"{state.game.title}, {' v '.join(names)}. {outcome}", grounds=found.grounds()
    )
