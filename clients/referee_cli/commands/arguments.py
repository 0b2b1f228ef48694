"""Reads the words of a command line."""

from collections.abc import Sequence
from pathlib import Path

from referee.errors import BadInput
from referee.games.seats import SEAT_BY_LETTER, VIEWER_BY_NAME, Seat, Viewer
from referee.match.rulings import KIND_BY_WORD
from referee.text.typed import fold, quoted, suggestion, tidy
from referee.v1.dispute_pb2 import RulingKind
from referee.v1.seat_pb2 import SEAT_UNSPECIFIED, VIEWER_UNSPECIFIED


def viewer_named(name: str) -> Viewer:
    if name and fold(name) not in VIEWER_BY_NAME:
        raise BadInput(f"--as takes {', '.join(VIEWER_BY_NAME)}, not {quoted(name)}.")
    return VIEWER_BY_NAME.get(fold(name), VIEWER_UNSPECIFIED)


def seat_named(name: str) -> Seat:
    if name and fold(name) not in SEAT_BY_LETTER:
        raise BadInput(f"A seat is a or b, not {quoted(name)}.")
    return SEAT_BY_LETTER.get(fold(name), SEAT_UNSPECIFIED)


def options_given(pairs: Sequence[str] | None) -> dict[str, str]:
    options: dict[str, str] = {}
    for pair in pairs or ():
        name, equals, value = tidy(pair).partition("=")
        if not equals or name in options:
            raise BadInput(f"--option takes NAME=VALUE, and each name once; this is {quoted(pair)}.")
        options[name] = value
    return options


def tls_files(certificate: Path | None, key: Path | None) -> tuple[Path, Path] | None:
    if (certificate is None) != (key is None):
        raise BadInput("TLS needs both --tls-cert and --tls-key.")
    return (certificate, key) if certificate and key else None


def ruling_named(name: str) -> RulingKind.ValueType:
    word = fold(name).replace("_", "-").replace(" ", "-")
    if word == "rewind":
        raise BadInput("Use `referee judge rewind`, which first shows what the players have seen.")
    if word not in KIND_BY_WORD:
        raise BadInput(
            f"Unknown ruling {quoted(name)}.{suggestion(word, KIND_BY_WORD)} "
            f"Rulings: {', '.join(KIND_BY_WORD)}."
        )
    return KIND_BY_WORD[word]
