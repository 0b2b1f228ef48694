"""A corpus on disk: its evidence files, and what the release said of each."""

import json
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

# A sample is a whole corpus in this one file.
PACKED = "sample.tar.xz"
# By match id, then by viewer: the digest of everything, and that of the values alone.
Views = dict[str, dict[str, list[str]]]


@dataclass
class Case:
    name: str
    # What happens in it, such as "played K-ON/01-001". A sample is chosen to have them all.
    features: list[str]
    views: Views = field(default_factory=dict)
    # For a forged copy: the honest case, and the release's verdict. 0 blames no record.
    original: str = ""
    fails_at: int | None = None
    problem: str = ""


@dataclass(frozen=True)
class Corpus:
    folder: Path

    @classmethod
    def create(cls, folder: Path, commit: str, protocol: bytes) -> Self:
        (folder / "files").mkdir(parents=True)
        (folder / "release").write_text(f"{commit}\n")
        (folder / "protocol.binpb").write_bytes(protocol)
        (folder / "cases.jsonl").touch()
        return cls(folder)

    @property
    def commit(self) -> str:
        return (self.folder / "release").read_text().strip()

    @property
    def protocol(self) -> bytes:
        return (self.folder / "protocol.binpb").read_bytes()

    def file(self, name: str) -> Path:
        return self.folder / "files" / f"{name}.jsonl"

    def cases(self) -> list[Case]:
        return [Case(**json.loads(line)) for line in (self.folder / "cases.jsonl").read_text().splitlines()]

    def add(self, case: Case, evidence: bytes) -> None:
        self.file(case.name).write_bytes(evidence)
        with (self.folder / "cases.jsonl").open("a") as cases:
            cases.write(json.dumps(asdict(case)) + "\n")


@contextmanager
def opened(folder: Path) -> Iterator[Corpus]:
    """A corpus, or a sample, which is unpacked for the while."""
    if not (folder / PACKED).exists():
        yield Corpus(folder)
        return
    with tempfile.TemporaryDirectory(prefix="referee-corpus-") as unpacked:
        with tarfile.open(folder / PACKED) as archive:
            archive.extractall(unpacked, filter="data")
        yield Corpus(Path(unpacked))
