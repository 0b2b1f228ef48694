"""Holds today's code to a corpus."""

import multiprocessing
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import NamedTuple

from corpus import product
from corpus.cases import Case, Corpus, opened
from corpus.digests import VIEWERS, lenses
from corpus.envelopes import split


class Kind(StrEnum):
    REJECTED = "an honest file fails"
    ACCEPTED = "a forged file verifies"
    MOVED = "a forged file fails at another record"
    VALUE = "a value in a view has changed"
    WORDING = "only the wording of a view has changed"
    CRASH = "the check raised an error"


class Difference(NamedTuple):
    kind: Kind
    case: str
    detail: str = ""
    # For a view.
    match_id: str = ""
    viewer: str = ""

    def __str__(self) -> str:
        return f"{self.case}: {self.kind}: {self.detail or f'match {self.match_id}, as {self.viewer}'}"


@dataclass
class Report:
    honest: int
    forged: int
    views: int
    differences: list[Difference] = field(default_factory=list)
    # Views whose wording alone has changed, where that was allowed.
    reworded: int = 0

    def summary(self) -> str:
        lines = [
            f"Checked {self.honest:,} honest files, {self.forged:,} forged ones and {self.views:,} views."
        ]
        lines += [f"{self.reworded:,} views are reworded, as allowed."] * bool(self.reworded)
        kinds = Counter(difference.kind for difference in self.differences)
        return "\n".join(
            lines + ([f"{count:,} times, {kind}." for kind, count in kinds.items()] or ["All hold."])
        )


def check(folder: Path, *, reworded: bool = False, workers: int = 1) -> Report:
    """With one worker it runs in this process, and so sees what a test has patched."""
    with opened(folder) as corpus:
        cases = corpus.cases()
        found = [one for some in _each(corpus, cases, workers) for one in some]
    forged = sum(case.fails_at is not None for case in cases)
    views = sum(len(viewers) for case in cases for viewers in case.views.values())
    kept = [one for one in found if not (reworded and one.kind == Kind.WORDING)]
    return Report(len(cases) - forged, forged, views, kept, len(found) - len(kept))


def _each(corpus: Corpus, cases: list[Case], workers: int) -> Iterable[list[Difference]]:
    if workers == 1:
        return map(partial(_check_case, corpus), cases)
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn")) as pool:
        return list(pool.map(partial(_check_case, corpus), cases, chunksize=4))


def _check_case(corpus: Corpus, case: Case) -> list[Difference]:
    try:
        return list(_honest(corpus, case) if case.fails_at is None else _forged(corpus, case))
    except Exception as error:  # One broken case must not hide the others.
        return [Difference(Kind.CRASH, case.name, repr(error))]


def _forged(corpus: Corpus, case: Case) -> Iterator[Difference]:
    failure = product.failure_of(corpus.file(case.name))
    if failure is None:
        yield Difference(Kind.ACCEPTED, case.name, f"the release said: {case.problem}")
    elif failure.seq != case.fails_at:
        detail = f"at {failure.seq} ({failure.problem}), not at {case.fails_at} ({case.problem})"
        yield Difference(Kind.MOVED, case.name, detail)


def _honest(corpus: Corpus, case: Case) -> Iterator[Difference]:
    path = corpus.file(case.name)
    parts = split(path.read_bytes())
    is_bundle = parts.keys() != case.views.keys()
    if is_bundle and (failure := product.failure_of(path)):
        yield Difference(Kind.REJECTED, case.name, failure.problem)
        return
    everything, values = lenses(corpus.protocol)
    for match_id, digests in case.views.items():
        match = product.Replayed(parts[match_id])
        if match.failure:
            yield Difference(Kind.REJECTED, case.name, match.failure.problem)
            continue
        for viewer, (of_everything, of_values) in digests.items():
            review = match.review(VIEWERS[viewer])
            if everything.digest(review) != of_everything:
                kind = Kind.WORDING if values.digest(review) == of_values else Kind.VALUE
                yield Difference(kind, case.name, match_id=match_id, viewer=viewer)
