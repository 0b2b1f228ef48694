"""Finds where a view differs, by having the release replay the match again."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from google.protobuf.json_format import MessageToDict

from corpus import product
from corpus.cases import Corpus
from corpus.checking import Difference, Kind
from corpus.digests import VIEWERS, lenses
from corpus.envelopes import split
from corpus.release import Release

# No command prints a review's events. So the release's own `corpus.product` is asked, which 1.0 lacks.
_REVIEW = """
import pathlib, sys
evidence, viewer = sys.stdin.buffer.read(), int(sys.argv[1])
if pathlib.Path("corpus/product.py").exists():
    sys.path.append(".")
    from corpus.product import Replayed
    review = Replayed(evidence).review(viewer)
else:
    from replay.verify import verify_match
    review = [step.SerializeToString() for step in verify_match(evidence).history.review(viewer)]
print(*(step.hex() for step in review))
"""
_MOST_FIELDS = 5


def explain(corpus: Corpus, difference: Difference) -> list[str]:
    evidence = split(corpus.file(difference.case).read_bytes())[difference.match_id]
    viewer = VIEWERS[difference.viewer]
    printed = Release(corpus.commit).python(_REVIEW, str(viewer), stdin=evidence)
    then = [bytes.fromhex(step) for step in printed.decode().split()]
    everything, values = lenses(corpus.protocol)
    lens = values if difference.kind == Kind.VALUE else everything
    for seq, steps in enumerate(
        zip_longest(then, product.Replayed(evidence).review(viewer), fillvalue=b""), 1
    ):
        was, now = map(lens.read, steps)
        if was != now:
            fields = _changes(f"record {seq}", *(MessageToDict(one, False, True) for one in (was, now)))
            return list(fields)[:_MOST_FIELDS]
    return ["The release replays it as today's code does, and not as its own server showed it."]


def _changes(path: str, was: Any, now: Any) -> Iterator[str]:
    if isinstance(was, dict) and isinstance(now, dict):
        for name in was | now:
            yield from _changes(f"{path} {name}", was.get(name), now.get(name))
    elif isinstance(was, list) and isinstance(now, list):
        for at, (one, other) in enumerate(zip_longest(was, now)):
            yield from _changes(f"{path}[{at}]", one, other)
    elif was != now:
        yield f"{path}: was {was!r:.300}, is {now!r:.300}"
