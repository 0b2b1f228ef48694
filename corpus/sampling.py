"""Chooses a few files of a corpus that between them have its features, and packs them."""

import io
import tarfile
import tempfile
from pathlib import Path

from corpus.cases import PACKED, Case, Corpus
from corpus.making.drawing import SERIES

# A forged copy has one feature, and that isn't worth a long match.
_LARGEST_FORGERY = {"match": 45_000, "bundle": 130_000}


def sample(corpus: Corpus, folder: Path) -> list[Case]:
    sizes = {case.name: corpus.file(case.name).stat().st_size for case in corpus.cases()}
    cases = [
        case
        for case in corpus.cases()
        if case.fails_at is None or sizes[case.name] <= _LARGEST_FORGERY[case.name.partition("-")[0]]
    ]
    chosen = sorted(_cover(cases, sizes), key=lambda case: case.name)
    with tempfile.TemporaryDirectory(prefix="referee-corpus-") as temporary:
        small = Corpus.create(Path(temporary), corpus.commit, corpus.protocol)
        for case in chosen:
            small.add(case, corpus.file(case.name).read_bytes())
        folder.mkdir(parents=True, exist_ok=True)
        _pack(small.folder, folder / PACKED)
    return chosen


def _cover(cases: list[Case], sizes: dict[str, int]) -> list[Case]:
    """Drawn cards are too many to have them all, and come along with the written ones."""
    wanted = {case.name: {one for one in case.features if f" {SERIES}/" not in one} for case in cases}
    missing = set().union(*wanted.values())
    chosen = []
    while missing:
        best = max(cases, key=lambda case: len(wanted[case.name] & missing) / sizes[case.name])
        chosen.append(best)
        missing -= wanted[best.name]
    # Later choices may have all that an earlier one was taken for.
    for case in sorted(chosen, key=lambda case: -sizes[case.name]):
        if wanted[case.name] <= set().union(*(wanted[other.name] for other in chosen if other is not case)):
            chosen.remove(case)
    return chosen


def _pack(folder: Path, packed: Path) -> None:
    # "x": a frozen sample is never written over. The members have no owner and no date.
    with tarfile.open(packed, "x:xz") as archive:
        for path in sorted(path for path in folder.rglob("*") if path.is_file()):
            member = tarfile.TarInfo(path.relative_to(folder).as_posix())
            member.size = path.stat().st_size
            archive.addfile(member, io.BytesIO(path.read_bytes()))
