"""Adds forged copies to a corpus, each with the release's own verdict."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from random import Random

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from corpus.cases import Case, Corpus
from corpus.envelopes import Envelope, split
from corpus.forging import bundles, matches
from corpus.forging.damage import DAMAGE, Damage
from corpus.release import Release
from referee.v1.log_pb2 import Record

_Forger = Callable[[bytes], bytes | None]
# The release passes some copies, such as one with an altered card that was never played.
_TRIES_PER_COPY = 4


def forge(
    release: Release, corpus: Corpus, key: Ed25519PrivateKey, copies: int, rng: Random, scratch: Path
) -> list[str]:
    """Up to `copies` of each kind. Returns what it falls short in."""
    honest = corpus.cases()
    verdicts = release.ask("verify", corpus.folder / "files")["files"]
    gaps = [
        f"The release fails its own {one['file']}: {one['problem']}"
        for one in verdicts
        if not one["verified"]
    ]
    forgers = dict(_forgers(key, rng))
    (folder := scratch / "forged").mkdir()
    tried: dict[str, tuple[str, str]] = {}
    for kind, forger in forgers.items():
        originals = [case.name for case in honest if case.name.startswith(kind.split()[0])]
        rng.shuffle(originals)
        forged = ((name, forger(corpus.file(name).read_bytes())) for name in originals)
        for at, (original, data) in enumerate(
            islice((one for one in forged if one[1]), copies * _TRIES_PER_COPY)
        ):
            name = f"forged-{re.sub('[^a-z]+', '-', kind.lower())}-{at}"
            (folder / f"{name}.jsonl").write_bytes(data or b"")
            tried[name] = kind, original
    kept: Counter[str] = Counter()
    for verdict in release.ask("verify", folder)["files"]:
        path = Path(verdict["file"])
        kind, original = tried[path.stem]
        if not verdict["verified"] and kept[kind] < copies:
            kept[kind] += 1
            case = Case(
                path.stem, [f"forged {kind}"], {}, original, verdict.get("seq", 0), verdict["problem"]
            )
            corpus.add(case, path.read_bytes())
    return gaps + [f"No copy with a forged {kind} fails." for kind in forgers if not kept[kind]]


def _forgers(key: Ed25519PrivateKey, rng: Random) -> Iterator[tuple[str, _Forger]]:
    """A kind's first word says what it is a copy of."""
    for name, of_match in matches.FORGERIES.items():
        yield f"match {name}", partial(_forged_match, of_match, key, rng)
    for name, of_bundle in bundles.FORGERIES.items():
        yield f"bundle {name}", partial(_forged_bundle, of_bundle, key, rng)
    for name, damage in DAMAGE.items():
        yield f"match {name}", partial(_damaged, damage, rng)
    for name in ("cut short", "missing line", "signature"):
        yield f"bundle {name}", partial(_damaged, DAMAGE[name], rng)


def _forged_match(forgery: matches.Forgery, key: Ed25519PrivateKey, rng: Random, data: bytes) -> bytes | None:
    match = Envelope.read(data, Record)
    length = forgery(match, rng)
    if length is None:
        return None
    del match.records[length:]
    return match.sealed(key)


def _forged_bundle(
    forgery: bundles.Forgery, key: Ed25519PrivateKey, rng: Random, data: bytes
) -> bytes | None:
    parts = list(split(data).values())
    return b"".join(parts) if forgery(parts, key, rng) else None


def _damaged(damage: Damage, rng: Random, data: bytes) -> bytes:
    lines = data.splitlines(keepends=True)
    return b"".join(damage(lines, rng.randint(1, len(lines) - 2)))
