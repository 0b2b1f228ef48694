"""Chooses a few files of a corpus that between them have its features, and packs them."""

import io
import re
import tarfile
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from corpus.cases import PACKED, Case, Corpus
from corpus.making.drawing import SERIES

# In bytes. Only a card that no short match plays is worth a longer file.
_LARGEST = 180_000
_LARGEST_FORGERY = 120_000
_GAME_BEFORE_A_RULING = re.compile(r"^\S+ (?=RULING_KIND_(?!REWIND|ROUND_LOSS)|ended by REF)")


def sample(corpus: Corpus, folder: Path) -> tuple[list[Case], list[str]]:
    """Returns the cases chosen, and the features that only long files have."""
    sizes = {case.name: corpus.file(case.name).stat().st_size for case in corpus.cases()}
    cases = [case for case in corpus.cases() if _is_short(case, sizes[case.name])]
    had = {feature for case in cases for feature in _wanted(case)}
    cases += [
        case
        for case in corpus.cases()
        if case.name.startswith("match")
        and any(one.startswith("played ") for one in set(_wanted(case)) - had)
    ]
    chosen = sorted(_cover(cases, sizes), key=lambda case: case.name)
    with tempfile.TemporaryDirectory(prefix="referee-corpus-") as temporary:
        small = Corpus.create(Path(temporary), corpus.commit, corpus.protocol)
        for case in chosen:
            small.add(case, corpus.file(case.name).read_bytes())
        folder.mkdir(parents=True, exist_ok=True)
        _pack(small.folder, folder / PACKED)
    lost = {feature for case in corpus.cases() for feature in _wanted(case)}
    return chosen, sorted(lost.difference(*map(_wanted, chosen)))


def _is_short(case: Case, size: int) -> bool:
    return size <= (_LARGEST if case.fails_at is None else _LARGEST_FORGERY)


def _cover(cases: list[Case], sizes: dict[str, int]) -> list[Case]:
    wanted = {case.name: set(_wanted(case)) for case in cases}
    missing = set().union(*wanted.values())
    # Common features come along with the rare ones.
    counts = Counter(feature for features in wanted.values() for feature in features)

    def worth(case: Case) -> float:
        return sum(1 / counts[feature] for feature in wanted[case.name] & missing) / sizes[case.name]

    chosen = []
    while missing:
        chosen.append(max(cases, key=worth))
        missing -= wanted[chosen[-1].name]
    # Later choices may have all that an earlier one was taken for.
    for case in sorted(chosen, key=lambda case: -sizes[case.name]):
        if wanted[case.name] <= set().union(*(wanted[other.name] for other in chosen if other is not case)):
            chosen.remove(case)
    return chosen


def _wanted(case: Case) -> Iterator[str]:
    """Drawn cards are too many to have them all, and most rulings are the same in every game."""
    for feature in case.features:
        if f" {SERIES}/" not in feature:
            yield _GAME_BEFORE_A_RULING.sub("", feature)


def _pack(folder: Path, packed: Path) -> None:
    # "x": a frozen sample is never written over. The members have no owner and no date.
    with tarfile.open(packed, "x:xz") as archive:
        for path in sorted(path for path in folder.rglob("*") if path.is_file()):
            member = tarfile.TarInfo(path.relative_to(folder).as_posix())
            member.size = path.stat().st_size
            archive.addfile(member, io.BytesIO(path.read_bytes()))
